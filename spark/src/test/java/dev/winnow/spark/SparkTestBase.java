package dev.winnow.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a session of its own, on one loopback Spark context that all tests share. */
public abstract class SparkTestBase {
    /** The tag of the short suite, which also runs on the other Spark lines. */
    public static final String EVERY_LINE = "every-line";

    private static SparkSession shared;

    protected SparkSession spark;

    /** Starts Spark, or starts it again if a test has stopped it to use another master. */
    protected static SparkSession sharedSession() {
        if (shared == null || shared.sparkContext().isStopped()) {
            shared = builder("local[2]").getOrCreate();
        }
        return shared;
    }

    /** Replaces the shared context for the tests of one class, which stops it afterwards. */
    protected static void restart(SparkSession.Builder builder) {
        if (shared != null) {
            shared.stop();
        }
        shared = builder.getOrCreate();
    }

    protected static SparkSession.Builder builder(String master) {
        return SparkSession.builder()
                .master(master)
                .config("spark.sql.extensions", WinnowExtension.class.getName())
                .config("spark.ui.enabled", "false")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.sql.shuffle.partitions", "2")
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.warehouse.dir", newWarehouse().toString());
    }

    private static Path newWarehouse() {
        try {
            return Files.createTempDirectory(
                    Files.createDirectories(Path.of("target")).toAbsolutePath(), "warehouse");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Settings and temporary views end with the test. Catalog tables do not. */
    @BeforeEach
    protected void openSession() {
        spark = sharedSession().newSession();
        SparkSession.setActiveSession(spark);
    }

    protected List<Row> sql(String statement) {
        return spark.sql(statement).collectAsList();
    }
}
