package dev.winnow.spark.table;

import java.util.Objects;
import org.apache.orc.OrcConf;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils;
import org.apache.spark.sql.internal.SQLConf;

/**
 * The settings that decide which stored values Spark's reader returns for a column.
 *
 * @param fieldIds whether Parquet columns are matched by their ids
 * @param positions whether ORC columns are matched by their positions
 * @param shiftsInt96 whether some writers' INT96 timestamps are moved by the session's time zone
 */
public record ReaderOptions(
        ScanFormat format, boolean caseSensitive, boolean fieldIds, boolean positions, boolean shiftsInt96) {
    public static ReaderOptions of(HadoopFsRelation relation) {
        ScanFormat format = Objects.requireNonNull(ScanFormat.of(relation));
        SQLConf conf = relation.sparkSession().sessionState().conf();
        boolean caseSensitive = conf.caseSensitiveAnalysis();
        if (format == ScanFormat.ORC) {
            boolean positions = OrcConf.FORCE_POSITIONAL_EVOLUTION.getBoolean(IndexedTable.configuration(relation));
            return new ReaderOptions(format, caseSensitive, false, positions, false);
        }
        // The reader takes this one from its Hadoop configuration, which is slow to make and seldom matters.
        boolean fieldIds = ParquetUtils.hasFieldIds(relation.dataSchema())
                && IndexedTable.configuration(relation)
                        .getBoolean(SQLConf.PARQUET_FIELD_ID_READ_ENABLED().key(), false);
        return new ReaderOptions(format, caseSensitive, fieldIds, false, conf.isParquetINT96TimestampConversion());
    }
}
