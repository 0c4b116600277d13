package dev.winnow.trino;

import static dev.winnow.trino.Lake.WINNOW;
import static dev.winnow.trino.Lake.execute;
import static dev.winnow.trino.Lake.index;
import static dev.winnow.trino.Lake.key;
import static dev.winnow.trino.Lake.same;
import static dev.winnow.trino.Server.run;
import static dev.winnow.trino.Server.session;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.IndexStatus;
import dev.winnow.Predicate;
import dev.winnow.Table;
import io.trino.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Trino's own Iceberg connector is the oracle. */
class IcebergPruningTest {
    /** Four files of 100 rows. The values are those of the number n. */
    private static void create(String table, String properties, String values) {
        String rows = "SELECT " + values + " FROM UNNEST(sequence(%d, 399, 4)) AS t(n)";
        execute("CREATE TABLE %s WITH (%s) AS ".formatted(table, properties) + rows.replace("%d", "0"));
        for (int file = 1; file < 4; file++) {
            execute("INSERT INTO " + table + " " + rows.replace("%d", String.valueOf(file)));
        }
    }

    private static void fetches(String sql, int rows, int filesSkipped) {
        assertThat(same(sql)).as(sql).hasSize(rows);
        Analysis analysis = Analysis.of(WINNOW, sql);
        assertThat(analysis.count("files skipped")).as(sql).isEqualTo(filesSkipped);
        assertThat(analysis.count("rows fetched")).as(sql).isEqualTo(rows);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PARQUET", "ORC"})
    void theJavaApisIndexHoldsThroughDeletesAndRenames(String format) throws IOException {
        String table = format.toLowerCase(Locale.ROOT);
        create(table, "format = '" + format + "'", "n AS id, " + key("n") + " AS k");
        current(table).createIndex("k");
        execute(
                "DELETE FROM %s WHERE k = %s".formatted(table, key(4)),
                "ALTER TABLE %s RENAME COLUMN k TO old".formatted(table),
                "ALTER TABLE %s ADD COLUMN k VARCHAR".formatted(table),
                "INSERT INTO %s VALUES (1000, %s, %s)".formatted(table, key(8), key(250)));

        String lookup = "SELECT id FROM %s WHERE old IN (%s, %s)".formatted(table, key(4), key(8));
        String join = "SELECT id FROM %s JOIN (SELECT %s AS old FROM UNNEST(ARRAY[4, 8]) AS t(n)) USING (old)"
                .formatted(table, key("n"));
        for (String query : List.of(lookup, join)) {
            assertThat(same(query)).containsExactlyInAnyOrder(List.of(8L), List.of(1000L));
            assertThat(Analysis.of(WINNOW, query).count("files skipped"))
                    .as(query)
                    .isEqualTo(3);
        }
        for (String filter : List.of("k = " + key(250), "k IS NULL", "old <> " + key(9), "old > 'F' OR old IS NULL")) {
            assertThat(same("SELECT * FROM " + table + " WHERE " + filter)).isNotEmpty();
        }
        // Trino's own position deletes, as the Java API reads them.
        assertThat(current(table).plan(Predicate.all()).count()).isEqualTo(400);
    }

    @Test
    void theProceduresKeepTheIndexThatTheJavaApiSees() throws IOException {
        create("kept", "format_version = 2", "n AS id, CAST(ROW(" + key("n") + ") AS ROW(k VARCHAR)) AS r");
        String coverage = "SELECT columns, rows_covered, row_count, needs FROM \"kept$indexes\"";
        assertThat(run(WINNOW, coverage)).isEmpty();
        index("kept", "r.k");
        Object before = run(WINNOW, "SELECT max_by(snapshot_id, committed_at) FROM \"kept$snapshots\"")
                .getFirst()
                .getFirst();
        execute("ALTER TABLE kept RENAME COLUMN r TO s", "ALTER TABLE kept EXECUTE optimize");
        assertThat(run(WINNOW, coverage)).containsExactly(List.of("s.k", 0L, 400L, "refresh"));
        execute("CALL system.refresh_index('test', 'kept')");
        assertThat(run(WINNOW, coverage)).containsExactly(Arrays.asList("s.k", 400L, 400L, null));
        assertThat(current("kept").status().indexes())
                .extracting(IndexStatus::rowsCovered)
                .containsExactly(400L);
        // The files of the older snapshot are still known.
        fetches("SELECT * FROM kept FOR VERSION AS OF " + before + " WHERE r.k = " + key(5), 1, 3);

        Map.of(
                        "create_index('test', 'kept', 'idd')",
                        "Did you mean id?",
                        "create_index('test', 'absent', 'id')",
                        "'test.absent' not found")
                .forEach((call, message) ->
                        assertThatThrownBy(() -> execute("CALL system." + call)).hasMessageContaining(message));
        assertThatThrownBy(() -> execute("SELECT * FROM \"absent$indexes\"")).hasMessageContaining("does not exist");
        execute("CALL system.drop_index('test', 'kept', 'r.k')");
        assertThat(run(WINNOW, coverage)).isEmpty();
        assertThat(same("SELECT * FROM \"kept$history\"")).hasSize(5);
    }

    @Test
    void fetchedRowsHaveTheirDefaultsPartitionsAndHiddenColumns() {
        create(
                "rich",
                "format_version = 3",
                "CAST(n AS INTEGER) AS id, " + key("n")
                        + " AS k, n % 4 AS p, ARRAY[n, 1] AS list, CAST(n AS REAL) / 3 AS f");
        execute(
                "ALTER TABLE rich SET PROPERTIES partitioning = ARRAY['p', 'bucket(id, 2)']",
                "ALTER TABLE rich ALTER COLUMN id SET DATA TYPE BIGINT",
                "ALTER TABLE rich ALTER COLUMN f SET DATA TYPE DOUBLE",
                "ALTER TABLE rich ADD COLUMN level INTEGER DEFAULT 5");
        index("rich", "k", "level");
        execute(
                "UPDATE rich SET f = 0, level = 6 WHERE k = " + key(8),
                "DELETE FROM rich WHERE k = " + key(12),
                "MERGE INTO rich USING (SELECT " + key("n")
                        + " AS k FROM UNNEST(ARRAY[16, 21]) t(n)) s ON rich.k = s.k WHEN MATCHED THEN DELETE",
                "CALL system.refresh_index('test', 'rich')");
        assertThat(run(Lake.PLAIN, "SELECT count(*), sum(level), sum(id) FROM rich"))
                .containsExactly(List.of(397L, 397L * 5 + 1, 399L * 200 - 12 - 16 - 21));

        String keys = Stream.of(4, 8, 12, 16, 20).map(Lake::key).collect(Collectors.joining(", "));
        fetches("SELECT *, \"$path\", \"$row_id\", \"$partition\" FROM rich WHERE k IN (" + keys + ")", 3, 3);
        fetches("SELECT k FROM rich WHERE level = 5 AND p = 0 AND k IN (" + keys + ")", 2, 0);
        assertThat(same("SELECT id FROM rich WHERE level = 5")).hasSize(396);
        assertThat(same("SELECT id FROM rich WHERE level IS NULL OR k = " + key(8)))
                .hasSize(1);
    }

    @Test
    void timesAndUuidsAreKeys() {
        String time = "TIMESTAMP '1969-12-31 23:00:00.000001' + n * INTERVAL '61.001' SECOND";
        create(
                "typed",
                "format_version = 3",
                "n AS id, " + time + " AS ts, with_timezone(" + time + ", 'Asia/Kolkata') AS tz, CAST(" + time
                        + " AS TIMESTAMP(9)) AS nanos, CAST(md5(to_utf8(CAST(n AS VARCHAR))) AS UUID) AS u");
        index("typed", "ts", "tz", "u");
        for (int n : List.of(7, 301)) {
            String at = time.replace("n *", n + " *");
            for (String filter : List.of(
                    "ts = " + at,
                    "tz = with_timezone(" + at + ", 'Asia/Kolkata')",
                    "u = CAST(md5(to_utf8('" + n + "')) AS UUID)")) {
                fetches("SELECT * FROM typed WHERE " + filter, 1, 3);
            }
            for (String filter : List.of(
                    "nanos = " + at,
                    "tz >= with_timezone(" + at + ", 'Asia/Kolkata')",
                    "ts < " + at,
                    "u > CAST(md5(to_utf8('" + n + "')) AS UUID)")) {
                assertThat(same("SELECT id FROM typed WHERE " + filter))
                        .as(filter)
                        .isNotEmpty();
            }
        }
        create(
                "typed_orc",
                "format = 'ORC'",
                "n AS id, " + time + " AS ts, CAST(md5(to_utf8(CAST(n AS VARCHAR))) AS UUID) AS u");
        index("typed_orc", "u");
        fetches("SELECT * FROM typed_orc WHERE u = CAST(md5(to_utf8('7')) AS UUID)", 1, 3);
    }

    @Test
    void searchesAndJoinsOnAnExpressionSkipFiles() {
        create("mails", "format_version = 2", "n AS id, " + key("n") + " || '@Example.com' AS email");
        index("mails", "lower(email)", "ngrams(email)");
        execute("DELETE FROM mails WHERE id = 5");
        for (String query : List.of(
                "SELECT * FROM mails WHERE email LIKE '%' || substr(" + key(9) + ", 4, 12) || '%'",
                "SELECT * FROM mails WHERE lower(email) = lower(" + key(9) + ") || '@example.com'",
                "SELECT * FROM mails JOIN (SELECT lower(" + key("n")
                        + ") || '@example.com' AS e FROM UNNEST(ARRAY[5, 9]) t(n)) ON lower(email) = e")) {
            assertThat(same(query)).as(query).hasSize(1);
            Analysis analysis = Analysis.of(WINNOW, query);
            assertThat(List.of(analysis.count("files skipped"), analysis.count("rows fetched")))
                    .as(query)
                    .containsExactly(3L, 1L);
        }
    }

    /** Files that were added have no field ids and keep their old names. */
    @ParameterizedTest
    @ValueSource(strings = {"PARQUET", "ORC"})
    void addedFilesAreReadByTheNameMapping(String format) {
        String table = "added_" + format.toLowerCase(Locale.ROOT);
        execute("CREATE TABLE %s (a BIGINT, b BIGINT) WITH (format = '%s')".formatted(table, format));
        Path imported = Lake.directory(table).resolve("imported");
        run(
                "CREATE TABLE %s WITH (format = '%s', external_location = 'local:///%s') AS SELECT 2 * n AS a, 2 * n + 1 AS b FROM UNNEST(sequence(0, 99)) t(n)"
                        .formatted(table, format, Server.ROOT.relativize(imported)));
        execute("ALTER TABLE %s EXECUTE add_files('local://%s', '%s')".formatted(table, imported, format));
        index(table, "a");
        fetches("SELECT * FROM " + table + " WHERE a = 10", 1, 0);
        assertThat(Analysis.of(WINNOW, "SELECT * FROM " + table + " WHERE a = 11")
                        .count("files skipped"))
                .isOne();
        execute(
                "ALTER TABLE %s RENAME COLUMN a TO c".formatted(table),
                "ALTER TABLE %s RENAME COLUMN b TO d".formatted(table));
        index(table, "d");
        for (String filter : List.of("d = 10", "d = 11", "c = 10", "c = 11", "c IS NULL")) {
            same("SELECT * FROM " + table + " WHERE " + filter);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"PARQUET", "ORC"})
    void splitsAreNarrowedToRowGroups(String format) {
        String table = "groups_" + format.toLowerCase(Locale.ROOT);
        Session small = session(
                "lake",
                "parquet_writer_row_group_max_row_count",
                "1000",
                "orc_writer_max_stripe_rows",
                "1000",
                "orc_writer_min_stripe_size",
                "1kB");
        run(
                small,
                "CREATE TABLE %s WITH (format = '%s') AS SELECT n AS id, %s AS k FROM UNNEST(sequence(0, 7999)) t(n)"
                        .formatted(table, format, key("n")));
        index(table, "k");
        String lookup = "SELECT * FROM %s WHERE k IN (%s, %s)".formatted(table, key(2500), key(7999));
        Session reading = session("lake", "winnow_fetch_rows", "false");
        for (int rows : List.of(2, 1)) {
            fetches(lookup, rows, 0);
            assertThat(run(reading, lookup)).containsExactlyInAnyOrderElementsOf(run(Lake.PLAIN, lookup));
            Analysis analysis = Analysis.of(reading, lookup);
            assertThat(analysis.count("row groups skipped")).isGreaterThan(3);
            assertThat(analysis.rowsRead()).isLessThanOrEqualTo(2500);
            execute("DELETE FROM %s WHERE id IN (2499, 2500)".formatted(table));
        }
    }

    @Test
    void bucketedJoinsTakeNarrowedSplits() {
        create("buckets", "partitioning = ARRAY['bucket(id, 2)']", "n AS id, " + key("n") + " AS k");
        index("buckets", "k");
        Session bucketed = Session.builder(WINNOW)
                .setSystemProperty("table_scan_node_partitioning_min_bucket_to_task_ratio", "0")
                .build();
        String sql = "SELECT id, count(*) FROM buckets WHERE k IN (%s, %s) GROUP BY id".formatted(key(1), key(2));
        assertThat(run(bucketed, sql)).containsExactlyInAnyOrder(List.of(1L, 1L), List.of(2L, 1L));
        assertThat(Analysis.of(bucketed, sql).count("rows fetched")).isEqualTo(2);
    }

    private static Table current(String table) throws IOException {
        try (Stream<Path> files = Files.list(Lake.directory(table).resolve("metadata"))) {
            return Table.open(files.filter(file -> file.toString().endsWith(".metadata.json"))
                    .max(Comparator.naturalOrder())
                    .orElseThrow());
        }
    }
}
