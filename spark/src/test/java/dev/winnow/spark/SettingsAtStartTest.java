package dev.winnow.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Settings that Spark reads only when it starts. */
@Tag(SparkTestBase.EVERY_LINE)
class SettingsAtStartTest extends SparkTestBase {
    private static final String URI = "redis://me:hunter2@127.0.0.1:1";

    @TempDir
    Path directory;

    private void start(SparkSession.Builder builder) {
        restart(builder);
        openSession();
    }

    private void lookUp() {
        String table = "parquet.`" + directory.resolve("t") + "`";
        spark.range(0, 100, 1, 2).write().parquet(directory.resolve("t").toString());
        sql("CREATE BLOOMFILTER INDEX ids ON " + table + " FOR COLUMNS (id)");
        assertThat(sql("SELECT * FROM " + table + " WHERE id IN (5, 77)")).hasSize(2);
    }

    @Test
    void theEventLogAndSetNeverShowTheCachesPassword() throws IOException {
        Path events = Files.createDirectory(directory.resolve("events"));
        start(builder("local[2]")
                .config("spark.eventLog.enabled", "true")
                .config("spark.eventLog.compress", "false")
                .config("spark.eventLog.rolling.enabled", "false")
                .config("spark.eventLog.dir", events.toString())
                .config("spark.winnow.cache.password", "hunter2"));
        try {
            for (String statement : List.of("SET spark.winnow.cache = " + URI, "SET spark.winnow.cache", "SET")) {
                assertThat(sql(statement).toString())
                        .contains("spark.winnow.cache")
                        .doesNotContain("hunter2");
            }
            assertThat(spark.conf().get("spark.winnow.cache")).isEqualTo(URI);
            lookUp();
        } finally {
            spark.stop();
        }
        try (Stream<Path> files = Files.list(events)) {
            Path log = files.filter(file -> !file.toString().endsWith(".crc"))
                    .findFirst()
                    .orElseThrow();
            assertThat(Files.readAllLines(log))
                    .filteredOn(line -> line.contains("spark.winnow.cache"))
                    .isNotEmpty()
                    .map(line -> line.contains("hunter2") ? line.substring(0, 100) : "")
                    .containsOnly("");
        }
    }

    @Test
    void kryoCarriesProbesAndTheUiHidesAPasswordGivenAtStart() {
        start(builder("local[2]")
                .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .config("spark.winnow.probe.maxOnDriver", "0")
                .config("spark.winnow.cache", URI));
        try {
            lookUp();
            // The UI's page of the environment passes the settings through this call.
            assertThat(Utils.redact(
                                    spark.sparkContext().conf(),
                                    spark.sparkContext()
                                            .statusStore()
                                            .environmentInfo()
                                            .sparkProperties())
                            .toString())
                    .contains("spark.winnow.cache")
                    .doesNotContain("hunter2");
        } finally {
            spark.stop();
        }
    }
}
