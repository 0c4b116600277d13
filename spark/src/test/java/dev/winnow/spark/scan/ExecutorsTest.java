package dev.winnow.spark.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same answers from executors in JVMs of their own, to which every plan and predicate has to travel. */
class ExecutorsTest extends ScanTestBase {
    @BeforeAll
    static void startExecutors() throws IOException {
        // Spark's launcher wants this folder under SPARK_HOME. The classes come from this JVM's class path.
        Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
        restart(builder("local-cluster[1,2,1024]")
                .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
                .config(
                        "spark.executor.extraJavaOptions",
                        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Duser.timezone=Asia/Kolkata"));
    }

    @AfterAll
    static void stop() {
        sharedSession().stop();
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc"})
    void randomFiltersAndAJoin(String format) {
        assertThat(spark.sparkContext().isLocal()).isFalse();
        set("spark.winnow.probe.maxOnDriver=10");
        RandomScans scans = new RandomScans(this, format);
        scans.compare(2, new Random(2), 12);
        scans.report(12);
        Outcome join = check("SELECT seq, text FROM t JOIN (SELECT xxhash64(id) AS big FROM range(20)) USING (big)");
        assertThat(join.rows()).hasSize(20);
        assertThat(join.filesRead()).isEqualTo(1);
    }
}
