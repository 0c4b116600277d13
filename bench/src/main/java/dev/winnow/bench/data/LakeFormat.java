package dev.winnow.bench.data;

import java.nio.file.Path;
import java.util.Locale;

/** The table formats of the lake workloads. */
public enum LakeFormat {
    ICEBERG("Iceberg", "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions", "metadata"),
    DELTA("Delta", "io.delta.sql.DeltaSparkSessionExtension", "_delta_log");

    private final String title;
    private final String extension;
    private final String log;

    LakeFormat(String title, String extension, String log) {
        this.title = title;
        this.extension = extension;
        this.log = log;
    }

    public String title() {
        return title;
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Its extension of Spark. */
    public String extension() {
        return extension;
    }

    Path log(Path table) {
        return table.resolve(log);
    }

    /** What Spark calls the table in this folder of the warehouse. */
    public String sqlName(Path table) {
        return this == ICEBERG ? "lake." + table.getFileName() : "delta.`" + table + "`";
    }
}
