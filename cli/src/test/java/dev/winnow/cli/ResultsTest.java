package dev.winnow.cli;

import static dev.winnow.cli.Winnow.winnow;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.Table;
import dev.winnow.scan.Scan;
import dev.winnow.scan.SortKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Orders, origins, unmatched keys and output files of find. The Python package's tests cover Arrow's types. */
class ResultsTest {
    private static final String ROWS = """
            SELECT (range + %1$d * 5000)::BIGINT AS id, if(hash(id) %% 9 = 0 AND %1$d = 1, NULL, id // 700) AS bucket,
                CASE hash(id, 1) %% 400 WHEN 0 THEN 'NaN'::DOUBLE WHEN 1 THEN NULL WHEN 2 THEN '-0.0'::DOUBLE
                    ELSE (id %% 97 - 40) * (4 - %1$d) END AS score,
                repeat(chr((hash(id, 2) %% 3)::INT), (hash(id, 3) %% 3)::INT) || if(id %% 5 = 0, '', 'é') AS name,
                ((hash(id, 4) %% 50)::INT - 25)::DECIMAL(30, 2) AS amount, {'n': -id} AS nested, [id] AS tags
            FROM range(5000)
            """;

    @TempDir
    static Path home;

    private static Path table;

    @BeforeAll
    static void write() throws Exception {
        table = home.resolve("t");
        for (int file = 0; file < 4; file++) {
            DuckDb.write(table.resolve("part=" + file % 3 + "/" + file + ".parquet"), ROWS.formatted(file));
        }
        winnow("index", table, "id").lines();
    }

    private static List<String> duckDb(String select) throws SQLException {
        String source = "read_parquet(" + DuckDb.literal(table.resolve("*/*.parquet"))
                + ", filename = true, file_row_number = true)";
        try (Connection connection = DuckDb.connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(select.replace("SOURCE", source))) {
            List<String> lines = new ArrayList<>();
            while (rows.next()) {
                lines.add(rows.getString(1));
            }
            return lines;
        }
    }

    private static List<String> csv(Object... more) {
        Object[] arguments = Stream.concat(Stream.of("find", table, "--format", "csv"), Stream.of(more))
                .toArray();
        return winnow(arguments).lines().stream().skip(1).toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id DESC",
                "bucket",
                "bucket desc nulls first, name",
                "bucket NULLS FIRST",
                "score DESC",
                "score, id DESC",
                "name DESC, amount",
                "\"amount\" DESC",
                "nested.n",
                "part DESC, score"
            })
    void ordersAsDuckDbDoesAndKeepsTiesInFileOrder(String order) throws SQLException {
        List<String> expected = duckDb("SELECT id FROM SOURCE WHERE id % 10 <> 3 OR id > 100 ORDER BY " + order
                + ", filename, file_row_number");
        String predicate = "id NOT IN (3, 13, 23, 33, 43, 53, 63, 73, 83, 93)";

        assertThat(csv(predicate, "--columns", "id", "--order-by", order)).isEqualTo(expected);
        for (int limit : new int[] {0, 1, 20, 6_000}) {
            List<String> first = expected.subList(0, limit);
            assertThat(csv(predicate, "--columns", "id", "--order-by", order, "--limit", limit))
                    .isEqualTo(first);
            assertThat(csv(predicate, "--columns", "id", "--order-by", order, "--limit", limit, "--no-index"))
                    .isEqualTo(first);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "id DESC", "part DESC"})
    void aLimitStopsAtTheFirstRowGroup(String order) {
        assertThat(bytesRead(order, 20)).isLessThan(bytesRead(order, Long.MAX_VALUE) / 3);
    }

    private static long bytesRead(String order, long limit) {
        try (Scan rows = Scan.of(Table.open(table).snapshot().plan("TRUE"), List.of())
                .orderBy(SortKey.parse(order))
                .limit(limit)) {
            assertThat(rows.stream().count()).isEqualTo(Math.min(limit, 20_000));
            return rows.bytesRead();
        }
    }

    @Test
    void refusesOrdersThatItCannotGive() {
        assertThat(winnow("find", table, "TRUE", "--order-by", "tags").failure(2))
                .contains("which is ARRAY");
        assertThat(winnow("find", table, "TRUE", "--order-by", "id,").failure(2))
                .contains("like ts DESC, id");
        assertThat(winnow("find", table, "TRUE", "--order-by", "idd").failure(2))
                .contains("no column");
    }

    @Test
    void saysWhereRowsCameFrom() throws SQLException {
        assertThat(csv("bucket = 8 AND score > 0", "--columns", "id,_file,_row"))
                .isNotEmpty()
                .isEqualTo(
                        duckDb(
                                "SELECT concat_ws(',', id, filename, file_row_number) FROM SOURCE WHERE bucket = 8 AND score > 0"));
        assertThat(winnow("find", table, "FALSE", "--columns", "_row,*", "--format", "csv")
                        .lines())
                .containsExactly("_row,id,bucket,score,name,amount,nested,tags,part");
    }

    @Test
    void listsTheKeysThatFoundNoRow(@TempDir Path directory) throws IOException {
        assertThat(unmatched(directory, "id", "7\n007\n7.5\n20000\n19999\n-1\n", "TRUE"))
                .containsExactly("7.5", "20000", "-1");
        assertThat(unmatched(directory, "id", "7\n5007\n", "part = 1")).containsExactly("7");
        assertThat(unmatched(directory, "part", "5\n02\n1\n0\n", "id >= 5000 AND id < 15000"))
                .containsExactly("5", "0");
        assertThat(unmatched(directory, "name", "é\ne\n", "TRUE")).containsExactly("e");
        assertThat(unmatched(directory, "score", "NaN\n0\n0.5\n", "TRUE")).containsExactly("0.5");
        assertThat(unmatched(directory, "upper(name)", "é\nÉ\nX\n", "TRUE")).containsExactly("é", "X");
        assertThat(unmatched(directory, "name", "É\nX\né\n", "--ignore-case")).containsExactly("X");
        assertThat(new Winnow()
                        .run("find", table, "--keys", "-", "--column", "id", "--unmatched", directory.resolve("none"))
                        .status())
                .isZero();
        assertThat(unmatched(directory, "nested.n", "-3\n", "TRUE")).isEmpty();
    }

    /** A limit cuts the rows, but makes no key unmatched. */
    private static List<String> unmatched(Path directory, String column, String keys, String predicate)
            throws IOException {
        Path file = directory.resolve("unmatched.txt");
        new Winnow()
                .withInput(keys.getBytes(UTF_8))
                .run("find", table, predicate, "--keys", "-", "--column", column, "--limit", 1, "--unmatched", file)
                .lines();
        return Files.readAllLines(file);
    }

    @Test
    void aFileAppearsWholeOrNotAtAll(@TempDir Path directory) throws Exception {
        Path damaged = directory.resolve("t");
        DuckDb.write(damaged.resolve("0.parquet"), "SELECT range AS id FROM range(50000)");
        Path last = DuckDb.write(damaged.resolve("1.parquet"), "SELECT range AS id FROM range(50000)");
        Path out = Files.createDirectory(directory.resolve("out"));
        List<Path> files = Stream.of("txt", "csv", "jsonl", "arrow", "parquet")
                .map(end -> out.resolve("rows." + end))
                .toList();
        for (Path file : files) {
            assertThat(winnow("find", damaged, "id = 7", "-o", file).lines()).isEmpty();
        }
        assertThat(files.get(1)).hasContent("id\n7\n7");
        assertThat(csvOf(files.get(4))).containsExactly("id", "7", "7");
        Files.setPosixFilePermissions(files.get(1), PosixFilePermissions.fromString("rw-------"));
        winnow("find", damaged, "id = 8", "-o", files.get(1)).lines();
        assertThat(Files.getPosixFilePermissions(files.get(1))).hasSize(2);

        byte[] bytes = Files.readAllBytes(last);
        Arrays.fill(bytes, 4, 100, (byte) 0);
        Files.write(last, bytes);
        for (Path file : files) {
            byte[] before = Files.readAllBytes(file);
            assertThat(winnow("find", damaged, "TRUE", "-o", file).failure(1)).contains("1.parquet");
            assertThat(file).hasBinaryContent(before);
        }
        assertThat(out.toFile().list()).hasSize(files.size());
    }

    @Test
    void aFileThatTheShellHasOpenedIsAddedTo(@TempDir Path directory) throws Exception {
        Path all = Files.writeString(directory.resolve("all.csv"), "earlier\n");
        Process find = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "find",
                        table.toString(),
                        "id = 7",
                        "--columns",
                        "id",
                        "--format",
                        "csv",
                        "-o",
                        "/dev/stdout")
                .redirectOutput(ProcessBuilder.Redirect.appendTo(all.toFile()))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();

        assertThat(find.waitFor()).isZero();
        assertThat(all).hasContent("earlier\nid\n7");
    }

    private static List<String> csvOf(Path file) {
        return winnow("find", file, "TRUE", "--format", "csv").lines();
    }

    @Test
    void duckDbReadsTheParquetThatIsWritten(@TempDir Path directory) throws SQLException {
        Path file = directory.resolve("out.parquet");
        winnow("find", table, "TRUE", "--output", file).lines();

        assertThat(duckDb("SELECT t::VARCHAR FROM " + DuckDb.literal(file) + " t"))
                .isEqualTo(
                        duckDb(
                                "SELECT t::VARCHAR FROM (SELECT id, bucket, score, name, amount, nested, tags, part FROM SOURCE) t"));
    }

    @Test
    void aWideResultKeepsItsValuesAndTheDictionariesThatPay(@TempDir Path directory) throws Exception {
        String unique = IntStream.range(0, 300)
                .mapToObj(i -> "range + " + i + " AS c" + i)
                .collect(Collectors.joining(", "));
        Path wide = directory.resolve("t/a.parquet");
        DuckDb.write(
                wide,
                "SELECT range % 100 AS few, md5((range % 1500)::VARCHAR) AS text, " + unique + " FROM range(6000)");
        Path file = directory.resolve("out.parquet");
        winnow("find", wide, "TRUE", "--output", file).lines();

        String all = "SELECT md5(t::VARCHAR) FROM %s t";
        assertThat(duckDb(all.formatted(DuckDb.literal(file)))).isEqualTo(duckDb(all.formatted(DuckDb.literal(wide))));
        assertThat(duckDb("SELECT path_in_schema FROM parquet_metadata(" + DuckDb.literal(file)
                        + ") WHERE encodings LIKE '%DICTIONARY%'"))
                .containsExactly("few", "text");
    }

    @Test
    void resultsNeverBecomeDataOfTheTable() {
        assertThat(winnow("find", table, "TRUE", "-o", table.resolve("new.parquet"))
                        .failure(2))
                .contains("data file");
        assertThat(winnow("find", table, "TRUE", "--format", "csv", "-o", table.resolve("part=0/0.parquet"))
                        .failure(2))
                .contains("data file");
        assertThat(winnow("find", table, "TRUE", "-o", home.resolve("no/such.csv"))
                        .failure(1))
                .contains("Cannot write");
        assertThat(new Winnow()
                        .onTerminal()
                        .run("find", table, "TRUE", "--format", "arrow")
                        .failure(2))
                .contains("--output");
    }

    @Test
    void otherSqlGetsItsCommand() {
        assertThat(winnow("find", table, "id > 5 GROUP BY bucket").failure(2))
                .contains("winnow sql -e 'SELECT bucket, count(*) FROM parquet.`" + table
                        + "` WHERE id > 5 GROUP BY bucket'");
        assertThat(winnow("find", table, "select max(id) from t").failure(2))
                .contains("'select max(id) from parquet.`" + table + "`'");
        assertThat(winnow("find", table, "id > 5 ORDER BY id").failure(2)).contains("--order-by");
        assertThat(winnow("find", table, "WHERE id > 5").failure(2)).contains("Leave out the word WHERE");
        assertThat(winnow("find", table, "name = 'GROUP BY' AND").failure(2)).contains("Cannot parse");
    }
}
