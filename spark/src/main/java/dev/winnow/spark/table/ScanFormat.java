package dev.winnow.spark.table;

import dev.winnow.spark.lake.DeltaTables;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.orc.OrcFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.jspecify.annotations.Nullable;

/** The readers whose ways of finding and converting columns are known. */
public enum ScanFormat {
    PARQUET,
    ORC;

    /** Null for any other reader, subclasses included. */
    public static @Nullable ScanFormat of(HadoopFsRelation relation) {
        FileFormat format = relation.fileFormat();
        if (format.getClass() == ParquetFileFormat.class || DeltaTables.isFormat(format)) {
            return PARQUET;
        }
        return format.getClass() == OrcFileFormat.class ? ORC : null;
    }
}
