package dev.winnow.spark.scan;

import org.apache.commons.lang3.math.NumberUtils;
import org.apache.spark.sql.internal.SQLConf;

/** The settings of pruning. None can fail a query: a switch is on only if it says true, and a bad number is ignored. */
final class Settings {
    private Settings() {}

    static boolean enabled(SQLConf conf) {
        return isOn(conf, "spark.winnow.enabled") && isOn(conf, "odps.sql.enable.bloom.filter.index");
    }

    static boolean lateMaterialization(SQLConf conf) {
        return isOn(conf, "spark.winnow.lateMaterialization.enabled");
    }

    /** No more than Spark would hold in a batch. */
    static long maxFetchedRows(SQLConf conf, ScanFormat format) {
        int batch = format == ScanFormat.ORC
                ? conf.orcVectorizedReaderBatchSize()
                : conf.parquetVectorizedReaderBatchSize();
        return Math.min(batch, number(conf, "spark.winnow.fetch.maxRows", batch));
    }

    static boolean joins(SQLConf conf) {
        return enabled(conf) && isOn(conf, "spark.winnow.join.enabled");
    }

    static long maxJoinKeys(SQLConf conf) {
        return number(conf, "spark.winnow.join.maxKeys", 1_000_000);
    }

    static long maxDriverProbes(SQLConf conf) {
        return number(conf, "spark.winnow.probe.maxOnDriver", 1_000_000);
    }

    private static boolean isOn(SQLConf conf, String key) {
        return Boolean.parseBoolean(conf.getConfString(key, "true").strip());
    }

    private static long number(SQLConf conf, String key, long usual) {
        return NumberUtils.toLong(conf.getConfString(key, "").strip(), usual);
    }
}
