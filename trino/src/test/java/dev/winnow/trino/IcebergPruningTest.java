package dev.winnow.trino;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.Predicate;
import dev.winnow.Table;
import io.trino.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Trino's own Iceberg connector writes the tables and is the oracle. The Java API builds their indexes. */
class IcebergPruningTest {
    private static final Session PLAIN = Server.session("iceberg");

    @BeforeAll
    static void addCatalogs() {
        Map<String, String> properties = Map.of(
                "iceberg.catalog.type", "TESTING_FILE_METASTORE",
                "hive.metastore.catalog.dir", "local:///lake",
                "iceberg.unique-table-location", "false",
                "fs.local.enabled", "true",
                "local.location", Server.ROOT.toString());
        Server.RUNNER.createCatalog("iceberg", "iceberg", properties);
        Server.RUNNER.createCatalog("lake", "winnow_iceberg", properties);
        Server.run("CREATE SCHEMA iceberg.test");
    }

    @ParameterizedTest
    @ValueSource(strings = {"PARQUET", "ORC"})
    void filesAreSkippedThroughDeletesAndRenames(String format) throws IOException {
        String table = format.toLowerCase(Locale.ROOT);
        Session lake = Server.session("lake");
        Server.run(PLAIN, "CREATE TABLE %s (id BIGINT, k VARCHAR) WITH (format = '%s')".formatted(table, format));
        for (int file = 0; file < 4; file++) {
            Server.run(
                    PLAIN,
                    "INSERT INTO %s SELECT n, %s FROM UNNEST(sequence(%d, %d)) AS t(n)"
                            .formatted(table, key("n"), 100 * file, 100 * file + 99));
        }
        current(table).createIndex("k");
        Server.run(lake, "DELETE FROM %s WHERE k = %s".formatted(table, key("7")));
        Server.run(lake, "ALTER TABLE %s RENAME COLUMN k TO old".formatted(table));
        Server.run(lake, "ALTER TABLE %s ADD COLUMN k VARCHAR".formatted(table));
        Server.run(lake, "INSERT INTO %s VALUES (1000, %s, %s)".formatted(table, key("8"), key("250")));

        String lookup = "SELECT id FROM %s WHERE old IN (%s, %s)".formatted(table, key("7"), key("8"));
        String join = "SELECT id FROM %s JOIN (SELECT %s AS old FROM UNNEST(sequence(7, 8)) AS t(n)) USING (old)"
                .formatted(table, key("n"));
        for (String query : List.of(lookup, join)) {
            assertThat(Server.run(lake, query)).containsExactlyInAnyOrder(List.of(8L), List.of(1000L));
        }
        assertThat(Analysis.of(lake, lookup).count("files skipped")).isEqualTo(3);
        for (String filter :
                List.of("k = " + key("250"), "k IS NULL", "old <> " + key("9"), "old > 'F' OR old IS NULL")) {
            String query = "SELECT * FROM " + table + " WHERE " + filter;
            assertThat(Server.run(lake, query))
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(Server.run(PLAIN, query));
        }
        // Trino's own position deletes, as the Java API reads them.
        assertThat(current(table).plan(Predicate.all()).count()).isEqualTo(400);
    }

    private static String key(String number) {
        return "to_hex(md5(to_utf8(CAST(" + number + " AS VARCHAR))))";
    }

    private static Table current(String table) throws IOException {
        try (Stream<Path> files = Files.list(Server.ROOT.resolve("lake/test/" + table + "/metadata"))) {
            return Table.open(files.filter(file -> file.toString().endsWith(".metadata.json"))
                    .max(Comparator.naturalOrder())
                    .orElseThrow());
        }
    }
}
