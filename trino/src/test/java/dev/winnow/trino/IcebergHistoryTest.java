package dev.winnow.trino;

import static dev.winnow.trino.Lake.PLAIN;
import static dev.winnow.trino.Lake.WINNOW;
import static dev.winnow.trino.Lake.key;
import static dev.winnow.trino.Lake.same;
import static dev.winnow.trino.Server.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables with a past give the same rows with Winnow at every snapshot that they keep, and skip files. */
class IcebergHistoryTest {
    private static final Path SPARK_HISTORIES = Path.of("../spark/target/lake-histories");

    /** Trino's own connector changes a table at random. */
    private static final class History {
        final String table;
        final Random random;
        String keyName = "k";
        int ids;
        int steps;

        History(String table, long seed, String properties) {
            this.table = table;
            random = new Random(seed);
            change("CREATE TABLE @ (id INTEGER, k VARCHAR, p INTEGER, price DECIMAL(9, 2)) WITH (" + properties + ")");
            append();
            append();
            Lake.index(table, "k");
        }

        void change(String sql) {
            run(PLAIN, sql.replace("@", table).replace("#", keyName));
        }

        void append() {
            change("INSERT INTO @ (id, #, p, price) SELECT n, " + key("n")
                    + ", nullif(n % 3, 0), n / 4.0 FROM UNNEST(sequence(" + ids + ", " + (ids + 119) + ")) t(n)");
            ids += 120;
        }

        List<Long> snapshots() {
            return run(PLAIN, "SELECT snapshot_id FROM \"" + table + "$snapshots\" ORDER BY committed_at").stream()
                    .map(row -> (Long) row.getFirst())
                    .toList();
        }

        void step(int kind) {
            String some = "id % 7 = " + random.nextInt(7);
            steps++;
            switch (kind) {
                case 0 -> append();
                case 1 -> change("DELETE FROM @ WHERE " + some);
                case 2 -> change("UPDATE @ SET price = price + 1, # = " + key("id + 1") + " WHERE " + some);
                case 3 -> {
                    // The key's old name goes to a new column, which has other rows' keys.
                    change("ALTER TABLE @ RENAME COLUMN # TO k" + steps);
                    change("ALTER TABLE @ ADD COLUMN # VARCHAR");
                    change("UPDATE @ SET # = " + key("id + 2") + " WHERE " + some);
                    keyName = "k" + steps;
                }
                case 4 -> {
                    change("ALTER TABLE @ SET PROPERTIES partitioning = ARRAY['"
                            + (random.nextBoolean() ? "p" : "bucket(id, 2)") + "']");
                    append();
                }
                case 5 -> change("ALTER TABLE @ EXECUTE optimize");
                case 6 -> {
                    change("ALTER TABLE @ ALTER COLUMN id SET DATA TYPE BIGINT");
                    change("ALTER TABLE @ ALTER COLUMN price SET DATA TYPE DECIMAL(20, 2)");
                    append();
                }
                case 7 -> {
                    List<Long> snapshots = snapshots();
                    change("DELETE FROM @ WHERE " + some);
                    change("ALTER TABLE @ EXECUTE rollback_to_snapshot(" + snapshots.getLast() + ")");
                }
                default ->
                    change("ALTER TABLE @ EXECUTE expire_snapshots(retention_threshold => '0s', retain_last => 4)");
            }
            if (random.nextInt(3) > 0) {
                Lake.execute("CALL system.refresh_index('test', '" + table + "')");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"PARQUET, 2", "PARQUET, 3", "ORC, 2"})
    void trinosHistories(String format, int version) {
        long seed = Long.getLong("winnow.seed", 16) * 31 + format.length() + version;
        History history = new History(
                "history_" + format.toLowerCase(Locale.ROOT) + version,
                seed,
                "format = '%s', format_version = %d".formatted(format, version));
        List<Integer> kinds = new ArrayList<>(IntStream.range(0, 9).boxed().toList());
        Collections.shuffle(kinds, history.random);
        kinds.forEach(history::step);

        long fetched = 0;
        long skipped = 0;
        for (long snapshot : history.snapshots()) {
            String table = history.table + " FOR VERSION AS OF " + snapshot;
            List<String> names = Server.RUNNER
                    .execute(PLAIN, "SELECT * FROM " + table + " LIMIT 0")
                    .getColumnNames();
            String keys =
                    history.random.ints(8, 0, history.ids).mapToObj(Lake::key).collect(Collectors.joining(", "));
            String lookup = "SELECT * FROM %s WHERE %s IN (%s)".formatted(table, names.get(1), keys);
            same(lookup);
            same(
                    history.random.nextBoolean()
                            ? "SELECT * FROM %s JOIN (SELECT * FROM UNNEST(ARRAY[%s])) w(wanted) ON %s = wanted"
                                    .formatted(table, keys, names.get(1))
                            : "SELECT * FROM %s WHERE CAST(%s AS VARCHAR) IN (%s) OR (p = 1 AND price < 9)"
                                    .formatted(table, names.getLast(), keys));
            Analysis analysis = Analysis.of(WINNOW, lookup);
            fetched += analysis.sum("rows fetched");
            skipped += analysis.sum("files skipped");
        }
        assertThat(List.of(fetched, skipped)).allMatch(count -> count > 0);
    }

    /** These also have equality deletes, and an index that Spark built. */
    @Test
    void sparksHistories() throws IOException {
        assumeTrue(
                Files.isDirectory(SPARK_HISTORIES),
                "Needs the tables that Spark's LakesTest leaves with -Dwinnow.keepHistories=true.");
        List<Path> descriptions;
        try (Stream<Path> files = Files.list(SPARK_HISTORIES)) {
            descriptions = files.filter(file -> file.toString().endsWith(".json"))
                    .sorted()
                    .toList();
        }
        assertThat(descriptions).isNotEmpty();
        for (Path description : descriptions) {
            replay("spark_" + descriptions.indexOf(description), new ObjectMapper().readTree(description.toFile()));
        }
    }

    private static void replay(String name, JsonNode history) {
        Lake.execute("CALL system.register_table('test', '%s', 'file://%s', '%s')"
                .formatted(
                        name,
                        history.get("location").asText(),
                        history.get("metadataFile").asText()));
        long skipped = 0;
        for (JsonNode snapshot : history.get("snapshots")) {
            List<String> keys = texts(snapshot.get("keys"));
            String select = "SELECT %s FROM %s FOR VERSION AS OF %s WHERE %s"
                    .formatted(
                            texts(snapshot.get("columns")).stream()
                                    .map(column -> "CAST(" + column + " AS VARCHAR)")
                                    .collect(Collectors.joining(", ")),
                            name,
                            snapshot.get("id"),
                            snapshot.get("key").asText());
            assertThat(run(WINNOW, select + " IN ('" + String.join("', '", keys) + "')"))
                    .as("%s of %s", select, history.get("location"))
                    .containsExactlyInAnyOrderElementsOf(snapshot.get("rows")
                            .valueStream()
                            .map(IcebergHistoryTest::texts)
                            .filter(row -> keys.contains(row.get(1)))
                            .<List<Object>>map(ArrayList::new)
                            .toList());
            skipped += Analysis.of(
                            WINNOW, select + " = '" + history.get("absentKey").asText() + "'")
                    .sum("files skipped");
        }
        assertThat(skipped).isPositive();
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::textValue).toList();
    }
}
