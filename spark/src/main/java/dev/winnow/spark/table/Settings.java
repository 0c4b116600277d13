package dev.winnow.spark.table;

import dev.winnow.spi.source.Trust;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/** The settings of pruning. None can fail a query: a switch is on only if it says true, and a bad number is ignored. */
public final class Settings {
    private Settings() {}

    public static boolean enabled(SQLConf conf) {
        return isOn(conf, "spark.winnow.enabled") && isOn(conf, "odps.sql.enable.bloom.filter.index");
    }

    public static boolean lateMaterialization(SQLConf conf) {
        return isOn(conf, "spark.winnow.lateMaterialization.enabled");
    }

    /** No more than Spark would hold in a batch. */
    public static long maxFetchedRows(SQLConf conf, ScanFormat format) {
        int batch = format == ScanFormat.ORC
                ? conf.orcVectorizedReaderBatchSize()
                : conf.parquetVectorizedReaderBatchSize();
        return Math.min(batch, number(conf, "spark.winnow.fetch.maxRows", batch));
    }

    /** Turning pushdown off, or a part of it, is Spark's remedy for files whose statistics are wrong. */
    public static Trust trust(HadoopFsRelation relation, ScanFormat format) {
        SQLConf conf = relation.sparkSession().sessionState().conf();
        boolean believed = format == ScanFormat.ORC
                ? conf.orcFilterPushDown()
                : conf.parquetFilterPushDown()
                        && conf.parquetFilterPushDownDate()
                        && conf.parquetFilterPushDownTimestamp()
                        && conf.parquetFilterPushDownDecimal()
                        && conf.parquetFilterPushDownStringPredicate()
                        && !isOffInHadoop(relation, ParquetInputFormat.STATS_FILTERING_ENABLED);
        return believed ? Trust.WRITERS : Trust.CHECKED_ONLY;
    }

    /** Looks where the reader's Hadoop configuration comes from, since making that is slow. */
    private static boolean isOffInHadoop(HadoopFsRelation relation, String key) {
        SparkSession session = relation.sparkSession();
        String ofContext = session.sparkContext().hadoopConfiguration().get(key, "true");
        String ofSession = session.sessionState().conf().getConfString(key, ofContext);
        Option<String> ofReader = relation.options().get(key);
        return (ofReader.isDefined() ? ofReader.get() : ofSession).strip().equalsIgnoreCase("false");
    }

    public static boolean joins(SQLConf conf) {
        return enabled(conf) && isOn(conf, "spark.winnow.join.enabled");
    }

    public static long maxJoinKeys(SQLConf conf) {
        return number(conf, "spark.winnow.join.maxKeys", 1_000_000);
    }

    public static long maxDriverProbes(SQLConf conf) {
        return number(conf, "spark.winnow.probe.maxOnDriver", 1_000_000);
    }

    private static boolean isOn(SQLConf conf, String key) {
        return Boolean.parseBoolean(conf.getConfString(key, "true").strip());
    }

    private static long number(SQLConf conf, String key, long usual) {
        return NumberUtils.toLong(conf.getConfString(key, "").strip(), usual);
    }
}
