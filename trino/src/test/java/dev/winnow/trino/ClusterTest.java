package dev.winnow.trino;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A coordinator and two workers, each a process on loopback, with a table on S3. */
class ClusterTest {
    /** Sorting the table's keys at once would take 16 bytes for each, which is more than the coordinator's whole heap. */
    private static final int MILLIONS = 24;

    private static final int HEAP_MEGABYTES = 360;

    private static final String LOOKUP = "SELECT id, p FROM events WHERE id IN (70, 71, 7000007) ORDER BY id";
    private static final String JOIN =
            "SELECT count(*), sum(id) FROM events JOIN (SELECT 7 * n AS id FROM UNNEST(sequence(1, 100)) t(n)) USING (id)";

    @TempDir
    Path home;

    private Sidecar node(String name, String... more) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "@jvm.options",
                "-Xmx" + (more.length == 0 ? HEAP_MEGABYTES : 1000) + "m",
                "-XX:+ExitOnOutOfMemoryError",
                "-Djava.io.tmpdir=" + home,
                "-cp",
                System.getProperty("java.class.path"),
                ClusterNode.class.getName(),
                home.resolve("plugin").toString()));
        arguments.addAll(List.of(more));
        return new Sidecar(name, arguments);
    }

    /** Millions of rows, in four partitions, whose ids are the multiples of 7 from one million of them to another. */
    private static String rows(int from, int to) {
        return "SELECT 7 * (a * 10000 + b) AS id, a %% 4 AS p FROM UNNEST(sequence(%d, %d)) t(a), UNNEST(sequence(0, 9999)) u(b)"
                .formatted(100 * from, 100 * to - 1);
    }

    @Test
    void rowsAreRightOrTheQueryFailsWhileWorkersDie() throws Exception {
        Installation.addHive(home.resolve("plugin"));
        try (Sidecar s3 = Sidecar.s3("cluster-s3");
                Sidecar trino = node("coordinator")) {
            String address = trino.answer();
            try (Sidecar first = node("worker-1", address);
                    Sidecar second = node("worker-2", address)) {
                createCatalog(trino, s3.s3Properties());
                awaitWorkers(trino, 2, first, second);
                succeed(
                        trino,
                        "CREATE TABLE events WITH (external_location = 's3://lake/events', partitioned_by = ARRAY['p']) AS "
                                + rows(0, 1));
                succeed(trino, "CALL system.create_index('test', 'events', 'id')");
                assertThat(trino.ask(LOOKUP)).isEqualTo("[[70, 0]]");
                succeed(trino, "INSERT INTO events " + rows(1, MILLIONS));
                checkRows(trino);

                s3.ask("hold /events/p");
                trino.send("SELECT count(*) FROM events WHERE id > 6");
                s3.ask("held");
                first.kill();
                s3.ask("pass");
                assertThat(trino.answer()).matches("FAILED .*|\\[\\[" + (MILLIONS * 1_000_000 - 1) + "]]");
                awaitWorkers(trino, 1);
                checkRows(trino);

                s3.ask("hold /events/p");
                trino.send("CALL system.refresh_index('test', 'events')");
                s3.ask("held");
                second.kill();
                s3.ask("pass");
            }
            try (Sidecar third = node("worker-3", address)) {
                assertThat(trino.answer()).doesNotStartWith("FAILED");
                awaitWorkers(trino, 1, third);
                assertThat(trino.ask("SELECT rows_covered, needs FROM \"events$indexes\""))
                        .isEqualTo("[[" + MILLIONS * 1_000_000 + ", null]]");
                checkRows(trino);
                for (String sql : List.of(LOOKUP, JOIN)) {
                    Analysis analysis = new Analysis(trino.ask("EXPLAIN ANALYZE VERBOSE " + sql));
                    assertThat(analysis.count("files not indexed")).isZero();
                    assertThat(analysis.count("rows ruled out")).isGreaterThan((MILLIONS - 1) * 1_000_000L);
                    assertThat(analysis.count("rows fetched")).isPositive();
                }
            }
        }
    }

    private void createCatalog(Sidecar trino, Map<String, String> s3) {
        Map<String, String> properties = new HashMap<>(s3);
        properties.putAll(Map.of(
                "hive.metastore",
                "file",
                "hive.metastore.catalog.dir",
                "local:///metastore",
                "fs.local.enabled",
                "true",
                "local.location",
                home.toString(),
                "hive.non-managed-table-writes-enabled",
                "true",
                "hive.collect-column-statistics-on-write",
                "false",
                "winnow.join-wait",
                "1m",
                "winnow.log",
                "off"));
        succeed(
                trino,
                "CREATE CATALOG s3 USING winnow WITH (%s)"
                        .formatted(properties.entrySet().stream()
                                .map(property -> "\"%s\" = '%s'".formatted(property.getKey(), property.getValue()))
                                .collect(Collectors.joining(", "))));
        succeed(trino, "CREATE SCHEMA test");
    }

    private static void awaitWorkers(Sidecar trino, int count, Sidecar... starting) throws InterruptedException {
        Stream.of(starting).forEach(Sidecar::answer);
        Await.until(count + " workers", () -> trino.ask("workers").equals(String.valueOf(count)));
    }

    private static void checkRows(Sidecar trino) {
        assertThat(trino.ask(LOOKUP)).isEqualTo("[[70, 0], [7000007, 0]]");
        assertThat(trino.ask(JOIN)).isEqualTo("[[100, " + 7 * 5050 + "]]");
    }

    private static void succeed(Sidecar trino, String sql) {
        assertThat(trino.ask(sql)).as(sql).doesNotStartWith("FAILED");
    }
}
