package dev.winnow.sql;

import dev.winnow.spark.spi.EmbeddedExtension;
import dev.winnow.sql.samples.TpcdsCatalog;
import dev.winnow.sql.samples.TpchCatalog;
import java.io.File;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Spark in this process, with the extension and the sample catalogs, and without its web UI. */
public final class EmbeddedSpark {
    /** All the cores of this machine. */
    public static final String LOCAL = "local[*]";

    private EmbeddedSpark() {}

    public static SparkSession.Builder builder(String master, Path warehouse) {
        SparkSession.Builder builder = SparkSession.builder()
                .appName("winnow")
                .master(master)
                .config("spark.sql.extensions", EmbeddedExtension.NAME)
                .config("spark.sql.catalog.tpch", TpchCatalog.class.getName())
                .config("spark.sql.catalog.tpcds", TpcdsCatalog.class.getName())
                .config("spark.sql.warehouse.dir", warehouse.toAbsolutePath().toString())
                // S3A's default stream fetches ahead and caches, which undoes reading a few pages.
                .config("spark.hadoop.fs.s3a.input.stream.type", "classic")
                .config("spark.ui.enabled", false)
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.datetime.java8API.enabled", true);
        if (!master.startsWith("local")) {
            // Executors elsewhere must reach the driver, and have nothing but Spark's own jars.
            return builder.config("spark.jars", ownJars());
        }
        // Spark's default of 200 is for a cluster.
        return builder.config(
                        "spark.sql.shuffle.partitions",
                        4L * Runtime.getRuntime().availableProcessors())
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1");
    }

    private static String ownJars() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(File::new)
                .filter(jar -> jar.getName().matches("(winnow|tpch|tpcds|delta|iceberg)-.*\\.jar"))
                .map(jar -> jar.toURI().toString())
                .collect(Collectors.joining(","));
    }
}
