package dev.winnow.spark.scan;

import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.orc.OrcFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.jspecify.annotations.Nullable;

/** The readers whose ways of finding and converting columns are known. */
public enum ScanFormat {
    PARQUET,
    ORC;

    private static final String DELTA = "org.apache.spark.sql.delta.DeltaParquetFileFormat";

    /** Null for any other reader, subclasses included. */
    static @Nullable ScanFormat of(HadoopFsRelation relation) {
        FileFormat format = relation.fileFormat();
        if (format.getClass() == ParquetFileFormat.class || isDeltaWithPlainNames(format)) {
            return PARQUET;
        }
        return format.getClass() == OrcFileFormat.class ? ORC : null;
    }

    static boolean isSparksOwn(HadoopFsRelation relation) {
        Class<?> format = relation.fileFormat().getClass();
        return format == ParquetFileFormat.class || format == OrcFileFormat.class;
    }

    public static boolean mapsColumns(HadoopFsRelation relation) {
        return relation.fileFormat().getClass().getName().equals(DELTA) && of(relation) == null;
    }

    /** With column mapping, a name in the query may be another column's name in the files. */
    private static boolean isDeltaWithPlainNames(FileFormat format) {
        try {
            return format.getClass().getName().equals(DELTA)
                    && "none"
                            .equals(MethodUtils.invokeMethod(
                                    MethodUtils.invokeMethod(format, "columnMappingMode"), "name"));
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }
}
