package dev.winnow.trino;

import static dev.winnow.trino.ForeignFiles.declare;
import static dev.winnow.trino.ForeignFiles.editFooter;
import static dev.winnow.trino.ForeignFiles.parquet;
import static dev.winnow.trino.Server.index;
import static dev.winnow.trino.Server.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.trino.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs on which other skipping indexes have lost rows, with the answers that Trino's semantics give. */
class CasesTest {
    private final Oracle oracle = Oracle.with();

    @ParameterizedTest
    @ValueSource(strings = {"orc", "parquet"})
    void valuesThatTrinoWrites(String format) {
        String t = "cases_" + format;
        String filters = format.equals("orc") ? ", orc_bloom_filter_columns = ARRAY['tiny']" : "";
        run("""
                CREATE TABLE %s WITH (format = '%s'%s) AS SELECT * FROM (VALUES
                  (1, REAL '-0.0', 3e0, TINYINT '1', CAST(4 AS DECIMAL(19,2)), CAST('z' AS CHAR(3)), 'abc123', 'A', 1,
                      BIGINT '1', TIMESTAMP '2024-01-01 00:00:00.255'),
                  (2, REAL '1.0', nan(), TINYINT '2', 5, CAST('z\t' AS CHAR(3)), 'abc345', 'A', 2,
                      2147483647, TIMESTAMP '2024-01-01 00:00:00.256'),
                  (3, NULL, 3e0, NULL, 6, CAST('za' AS CHAR(3)), lpad('', 9000, 'b'), NULL, NULL,
                      4294967297, TIMESTAMP '2023-12-31 23:00:00.000')
                ) t(id, f, x, tiny, d, c, s, v, n, a, ts)
                """.formatted(t, format, filters));
        index(t, "id", "f", "x", "tiny", "d", "c", "s", "v", "n", "a", "ts");

        assertThat(oracle.ids(t, "f = 0.0")).containsExactly(1L);
        assertThat(oracle.ids(t, "x <> 3")).containsExactly(2L);
        // In Trino NaN is not greater than anything, nor less.
        assertThat(oracle.ids(t, "x > 5")).isEmpty();
        assertThat(oracle.ids(t, "NOT (x <= 5)")).containsExactly(2L);
        assertThat(oracle.ids(t, "tiny = 1")).containsExactly(1L);
        assertThat(oracle.ids(t, "d = 5")).containsExactly(2L);
        assertThat(oracle.ids(t, "c = 'z'")).containsExactly(1L);
        assertThat(oracle.ids(t, "c = 'z\t'")).containsExactly(2L);
        assertThat(oracle.ids(t, "c = 'za'")).containsExactly(3L);
        assertThat(oracle.ids(t, "s = 'abc123'")).containsExactly(1L);
        assertThat(oracle.ids(t, "s LIKE 'abc%'")).containsExactly(1L, 2L);
        // Trino has no collations. This is how it ignores case.
        assertThat(oracle.ids(t, "lower(v) = 'a'")).containsExactly(1L, 2L);
        assertThat(oracle.ids(t, "NOT (v IS NOT DISTINCT FROM 'A')")).containsExactly(3L);
        assertThat(oracle.ids(t, "n NOT IN (1, NULL)")).isEmpty();
        assertThat(oracle.ids(t, "n IN (1, NULL)")).containsExactly(1L);
        assertThat(oracle.ids(t, "try_cast(a AS INTEGER) > 100")).containsExactly(2L);
        assertThat(oracle.ids(t, "id = 1 OR reverse(s) = '543cba'")).containsExactly(1L, 2L);
        assertThat(oracle.ids(t, "ts = TIMESTAMP '2024-01-01 00:00:00.255'")).containsExactly(1L);
        assertThat(oracle.ids(t, "ts = TIMESTAMP '2024-01-01 00:00:00.256'")).containsExactly(2L);
        assertThat(oracle.ids(t, "ts = TIMESTAMP '2023-12-31 23:00:00.000'")).containsExactly(3L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"orc", "parquet"})
    void typesThatTheReaderConverts(String format) {
        String files = "narrow_" + format;
        run("""
                CREATE TABLE %s WITH (format = '%s') AS SELECT 1 id, 7 i, REAL '0.1' f, VARCHAR 'abcdef' s,
                  VARCHAR 'ab  ' p, CAST(1.25 AS DECIMAL(5,2)) d, 12 n
                """.formatted(files, format));
        index(files, "i", "f", "s", "p", "d", "n");
        String t = "wide_" + format;
        declare(
                t,
                "id INT, i BIGINT, f DOUBLE, s VARCHAR(3), p CHAR(6), d DECIMAL(9,3), n VARCHAR",
                format,
                Server.directory(files));

        // Trino's Parquet reader fails on the statistics of a FLOAT that it reads as DOUBLE.
        Oracle converting = Oracle.with("parquet_ignore_statistics", "true");
        converting.check(
                t,
                List.of(
                        "f > 0.1e0",
                        "f < 0.10000001e0",
                        "f = 0.1e0",
                        "s <= 'abc'",
                        "s > 'abc'",
                        "p = 'ab'",
                        "n = '12'"));
        for (String stored : List.of("i = 7", "f = CAST(REAL '0.1' AS DOUBLE)", "d = 1.25")) {
            assertThat(converting.ids(t, stored)).as(stored).containsExactly(1L);
        }
        String fetched = "SELECT i, f, s, id FROM " + t + " WHERE i = 7";
        assertThat(run(fetched)).isEqualTo(run(converting.hive(), fetched));
        assertThat(Analysis.of("SELECT * FROM " + t + " WHERE i = 8").count("files skipped"))
                .isOne();
        // The Hive connector may lose this row by its own statistics, so only the plan can show that it is kept.
        assertThat(Analysis.of("SELECT * FROM " + t + " WHERE s = 'abc' AND p = 'ab' AND n = '12'")
                        .count("files kept"))
                .isOne();
    }

    @Test
    void unsignedIntegersAreReadAsSigned() throws Exception {
        parquet("unsigned/a.parquet", "SELECT 1 id, 4294967295::UINTEGER u");
        declare("unsigned", "id INT, u INT", "PARQUET");
        index("unsigned", "u");
        assertThat(oracle.ids("unsigned", "u = -1")).containsExactly(1L);
    }

    @Test
    void daysInTheOldCalendarAreNotMoved() throws Exception {
        // The number that Spark's LEGACY mode stores for 0001-01-01.
        Path file = parquet("legacy/a.parquet", "SELECT 1 id, DATE '1970-01-01' - 719164 AS d");
        editFooter(
                file,
                footer -> footer.setKey_value_metadata(
                        List.of(new KeyValue("org.apache.spark.version").setValue("2.4.8"))));
        declare("legacy", "id INT, d DATE", "PARQUET");
        index("legacy", "d");
        assertThat(oracle.ids("legacy", "d = DATE '0000-12-30'")).containsExactly(1L);
        assertThat(oracle.ids("legacy", "d = DATE '0001-01-01'")).isEmpty();
    }

    @Test
    void timestampsAreRoundedAndStillLookedUp() throws Exception {
        parquet("rounded/a.parquet", "SELECT 1 id, TIMESTAMP '2024-05-01 10:00:00.080758' ts");
        parquet(
                "rounded/b.parquet",
                "FROM (VALUES (2, TIMESTAMP '2024-05-01 09:00:00'), (3, TIMESTAMP '2024-05-01 11:00:00')) t(id, ts)");
        declare("rounded", "id INT, ts TIMESTAMP", "PARQUET");
        index("rounded", "ts");
        String shown = "ts = TIMESTAMP '2024-05-01 10:00:00.081'";
        oracle.check("rounded", List.of(shown, "ts >= TIMESTAMP '2024-05-01 10:00:00.081'"));

        // The second file's bounds hold the time, so only the Bloom index can rule it out.
        Analysis analysis = Analysis.of("SELECT * FROM rounded WHERE " + shown);
        assertThat(List.of(analysis.count("files kept"), analysis.count("files skipped")))
                .containsExactly(1L, 1L);
    }

    @Test
    void ignoredStatisticsRuleNothingOut() throws Exception {
        Path file = parquet("lying/a.parquet", "SELECT i::INT id, i::INT + 100 n FROM range(10) t(i)");
        editFooter(file, footer -> {
            List<ColumnChunk> chunks = footer.getRow_groups().getFirst().getColumns();
            chunks.get(1)
                    .getMeta_data()
                    .setStatistics(chunks.get(0).getMeta_data().getStatistics());
        });
        declare("lying", "id INT, n INT", "PARQUET");
        index("lying", "id");
        assertThat(run(oracle.hive(), "SELECT id FROM lying WHERE n = 105")).isEmpty();

        Oracle ignoring = Oracle.with("parquet_ignore_statistics", "true");
        assertThat(ignoring.ids("lying", "n = 105")).containsExactly(5L);
        assertThat(ignoring.ids("lying", "n = 105 AND id = 5")).containsExactly(5L);
        assertThat(Analysis.of(ignoring.winnow(), "SELECT * FROM lying WHERE id > 50")
                        .count("files skipped"))
                .isOne();
    }

    /** A catalog takes the JVM's zone when it is made, so two catalogs can stand for two nodes. */
    @Test
    void aWorkerMayBeInAnotherZoneThanTheCoordinator() throws Exception {
        parquet("zoned/a.parquet", "SELECT 1 id, TIMESTAMPTZ '2024-05-01 10:00:00+00' ts");
        declare("zoned", "id INT, ts TIMESTAMP", "PARQUET");
        index("zoned", "ts");
        TimeZone before = TimeZone.getDefault();
        try {
            TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
            Server.addCatalog("worker", "hive", Map.of("hive.parquet.time-zone", ""));
            TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
            Server.addCatalog("coordinator", "winnow", Map.of("hive.parquet.time-zone", ""));
        } finally {
            TimeZone.setDefault(before);
        }
        String query = "SELECT id FROM zoned WHERE ts = TIMESTAMP '2024-05-01 19:00:00'";
        assertThat(run(Server.session("worker"), "SELECT hour(ts) FROM zoned")).containsExactly(List.of(19L));
        assertThat(Analysis.of(Server.session("coordinator"), query).count("files kept"))
                .isOne();
        assertThat(Analysis.of(Server.session("coordinator"), query.replace("05-01", "05-03"))
                        .count("files skipped"))
                .isOne();
        // This catalog names the zone for all nodes.
        assertThat(Analysis.of(query).count("files skipped")).isOne();
    }

    @Test
    void aTruncatedBoundOfAnOrcTimestampHidesNothing() {
        Oracle micros = Oracle.with("timestamp_precision", "MICROSECONDS");
        run(micros.winnow(), "CREATE TABLE truncated AS SELECT 1 id, TIMESTAMP '2024-05-01 10:00:00.080758' ts");
        index("truncated", "ts");
        assertThat(micros.ids("truncated", "ts = TIMESTAMP '2024-05-01 10:00:00.080758'"))
                .containsExactly(1L);
    }

    @Test
    void anAddedColumnIsNullInOlderFiles() {
        run("CREATE TABLE added AS SELECT 1 id");
        run("ALTER TABLE added ADD COLUMN c VARCHAR");
        run("INSERT INTO added VALUES (2, 'US')");
        index("added", "c");
        assertThat(oracle.ids("added", "c = 'US'")).containsExactly(2L);
        assertThat(oracle.ids("added", "c IS NULL")).containsExactly(1L);
    }

    @Test
    void namesDifferInLetterCase() throws Exception {
        parquet("upper/a.parquet", "SELECT 1 AS \"ID\", '42' AS \"COL\"");
        declare("upper", "id INT, col VARCHAR", "PARQUET");
        index("upper", "col");
        assertThat(oracle.ids("upper", "col = '42'")).containsExactly(1L);
        assertThat(Analysis.of("SELECT * FROM upper WHERE col = '43'").count("files skipped"))
                .isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"orc", "parquet"})
    void columnsAreMatchedByPositionOrByName(String format) {
        String files = "written_" + format;
        run("CREATE TABLE %s WITH (format = '%s') AS SELECT 1 id, 10 a, 20 b".formatted(files, format));
        index(files, "a", "b");
        String t = "swapped_" + format;
        declare(t, "id INT, b INT, a INT", format, Server.directory(files));

        for (boolean byName : List.of(true, false)) {
            Oracle matching = Oracle.with(format + "_use_column_names", String.valueOf(byName));
            assertThat(matching.ids(t, "a = " + (byName ? 10 : 20))).containsExactly(1L);
            assertThat(Analysis.of(matching.winnow(), "SELECT * FROM %s WHERE a = %d".formatted(t, byName ? 20 : 10))
                            .count("files skipped"))
                    .isOne();
        }
    }

    @Test
    void aPartitionOfAnotherTypeIsKept() throws Exception {
        run("CREATE TABLE coerced WITH (partitioned_by = ARRAY['p']) AS SELECT 1 id, VARCHAR 'abcdef' s, 1 p");
        index("coerced", "s");
        Path partition = Server.directory("coerced").resolve("p=1/.trinoSchema");
        Files.writeString(partition, Files.readString(partition).replace("\"string\"", "\"varchar(3)\""));
        assertThat(run("SELECT s FROM coerced")).containsExactly(List.of("abc"));
        assertThat(Analysis.of("SELECT * FROM coerced WHERE s = 'abc'").count("files not indexed"))
                .isOne();
    }

    @Test
    void emptyRowGroupsDoNotShiftTheOthers() throws Exception {
        run(
                Server.session(
                        "winnow",
                        "parquet_writer_row_group_max_row_count",
                        "1000",
                        "parquet_writer_batch_size",
                        "1000"),
                "CREATE TABLE gaps WITH (format = 'PARQUET') AS SELECT id FROM UNNEST(sequence(0, 2999)) t(id)");
        editFooter(Server.dataFiles(Server.directory("gaps")).getFirst(), footer -> {
            addEmptyGroup(footer, 2);
            addEmptyGroup(footer, 0);
        });
        index("gaps", "id");
        assertThat(oracle.ids("gaps", "id IN (0, 2999)")).containsExactly(0L, 2999L);
        assertThat(oracle.ids("gaps", "id = 1500")).containsExactly(1500L);
        Session trinosReaders = Server.session("winnow", "winnow_fetch_rows", "false");
        assertThat(run(trinosReaders, "SELECT id FROM gaps WHERE id = 1500")).containsExactly(List.of(1500L));
        assertThat(Analysis.of(trinosReaders, "SELECT * FROM gaps WHERE id = 1500")
                        .rowsRead())
                .isEqualTo(1000);
    }

    private static void addEmptyGroup(FileMetaData footer, int position) {
        RowGroup empty = footer.getRow_groups().get(position).deepCopy().setNum_rows(0);
        empty.getColumns()
                .forEach(chunk -> chunk.getMeta_data().setNum_values(0).unsetStatistics());
        footer.getRow_groups().add(position, empty);
    }

    @Test
    void pagesThatDoNotLineUp() throws Exception {
        ForeignFiles.fromCorpus("tiny_pages", "parquet/alltypes_tiny_pages.parquet");
        declare("tiny_pages", "id INT, bigint_col BIGINT, date_string_col VARCHAR, timestamp_col TIMESTAMP", "PARQUET");
        index("tiny_pages", "id", "date_string_col");
        assertThat(oracle.ids("tiny_pages", "date_string_col = '03/01/09' AND bigint_col = 30"))
                .hasSize(1);
        oracle.check("tiny_pages", List.of("id IN (0, 4000, 7299)", "timestamp_col < TIMESTAMP '2009-01-02 00:00:00'"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.6.0", "1.6.11"})
    void wronglyHashedOrcFiltersRuleNothingOut(String version) throws Exception {
        String t = "bad_" + version.replace('.', '_');
        ForeignFiles.fromCorpus(t, "orc/bad_bloom_filter_" + version + ".orc");
        declare(t, "id BIGINT, name VARCHAR", "ORC");
        index(t, "id");
        // Trino's reader would trust them.
        Oracle unfiltered = Oracle.with("orc_bloom_filters_enabled", "false");
        List<List<Object>> stored = run(oracle.hive(), "SELECT id FROM " + t + " WHERE id IS NOT NULL");
        assertThat(stored).isNotEmpty();
        for (List<Object> row : stored) {
            assertThat(unfiltered.ids(t, "id = " + row.getFirst())).contains((Long) row.getFirst());
        }
    }

    @Test
    void aCutCharMayEndJustBelowASpace() {
        run("CREATE TABLE long_char WITH (format = 'ORC') AS SELECT 1 id, CAST('a' || chr(31) AS CHAR(5)) c");
        index("long_char", "c");
        declare("short_char", "id INT, c CHAR(3)", "ORC", Server.directory("long_char"));

        assertThat(oracle.ids("short_char", "c = CAST('a' || chr(31) AS CHAR(3))"))
                .containsExactly(1L);
    }
}
