package dev.winnow.cli;

import static dev.winnow.cli.Winnow.winnow;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.winnow.Predicate;
import dev.winnow.Table;
import dev.winnow.UsageException;
import dev.winnow.cli.Winnow.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reports, advice and errors say what is really the matter. */
class PlainAnswersTest {
    @TempDir
    Path directory;

    @Test
    void dictionariesThatRuleRowsOutAreACost() throws Exception {
        Path table = Files.createDirectory(directory.resolve("t"));
        try (Connection connection = DuckDb.connect();
                Statement statement = connection.createStatement()) {
            for (int file = 0; file < 4; file++) {
                // As pyarrow writes unique ids: all in the dictionary, and with no Bloom filter.
                statement.execute(
                        "COPY (SELECT (hash(range % 20000, " + file + ") >> 2)::BIGINT * 2 AS id FROM range(40000)) TO "
                                + DuckDb.literal(table.resolve(file + ".parquet"))
                                + " (DICTIONARY_SIZE_LIMIT 50000, WRITE_BLOOM_FILTER false)");
            }
        }
        String absent = "id = " + ((1L << 62) + 1);
        assertThat(winnow("find", table, absent, "--count").lines()).containsExactly("0");
        long read = number(winnow("status", table, "--format", "json"), "/costs/data_bytes_read");
        assertThat(read).isGreaterThan(4 * 20_000 * Long.BYTES);

        Result plan = winnow("explain", table, absent, "--format", "json");
        assertThat(number(plan, "/rows_read")).isZero();
        assertThat(number(plan, "/filter_bytes"))
                .isEqualTo(number(plan, "/data_bytes"))
                .isCloseTo(read, withinPercentage(15));
        for (Result advice : List.of(winnow("advise", table, "--format", "json"), advise(table, absent))) {
            assertThat(number(advice, "/bytes_per_query")).isCloseTo(read, withinPercentage(15));
            assertThat(advice.json("/advice/*/(action|columns/0)")).containsExactly("create", "id");
            assertThat(number(advice, "/advice/0/saved_bytes_per_query")).isGreaterThan(read * 9 / 10);
        }
    }

    @Test
    void noIndexIsSuggestedWhereNoneWouldHelp() throws Exception {
        Path table = DuckDb.writeTable(directory.resolve("t"));
        assertThat(winnow("explain", table, "hash LIKE '%a%'").out())
                .contains("No Bloom index can serve", "too short")
                .doesNotContain("has no index", "winnow index");
        assertThat(winnow("explain", table, "hash LIKE '%abcdef%'").out()).contains("has no index", "ngrams(hash)");

        winnow("index", table, "id").lines();
        for (String predicate : List.of("hash LIKE '%a%'", "hash <> 'a'", "hash IS NULL", "odd > 0")) {
            assertThat(winnow("explain", table, predicate).out())
                    .as(predicate)
                    .contains("No Bloom index can serve")
                    .doesNotContain("has no index");
        }
        assertThat(advise(table, "hash LIKE '%a%'\ncode <> '1'")
                        .json("/summary")
                        .get(0))
                .contains("the 50% of the queries that search hash for too little text", "exclude values of code");
    }

    @Test
    void aFolderOfAnIndexedTableNamesThatTable() throws Exception {
        Path table = DuckDb.writeTable(directory.toRealPath().resolve("t"));
        Path folder = table.resolve("part=1");
        winnow("find", folder, "id = 11").lines();

        for (String root : List.of("--index-root=" + directory.resolve("root"), "--index-root=")) {
            winnow("index", table, "id", root).lines();
            String reason = "the one of " + table + " serves only that whole table";
            warns(folder, root, reason);
            assertThat(winnow("refresh", folder, root).failure(1)).contains(reason);
        }
        winnow("index", folder, "id").lines();
        winnow("find", folder, "id = 11").lines();
    }

    @Test
    void aWrongIndexDirectoryOrACopyIsNamed() throws Exception {
        Path table = DuckDb.writeTable(directory.toRealPath().resolve("t"));
        Path index = directory.resolve("indexes");
        winnow("index", table, "id", "--index-dir", index).lines();
        winnow("index", table, "id").lines();
        Path copy = directory.resolve("copy");
        PathUtils.copyDirectory(table, copy);

        warns(table, "--index-dir=" + directory.resolve("indexs"), "Did you mean " + index + "?");
        warns(table, "--index-dir=" + directory.resolve("elsewhere"), "Check that path");
        warns(copy, "--index-dir=" + index, "It was built for " + table);
        warns(copy, "--index-root=", "Copying a file");
        assertThat(Table.open(copy).snapshot().whyUnindexed()).isPresent();
        winnow("refresh", copy).lines();
        winnow("find", copy, "id = 11").lines();
    }

    private static void warns(Path table, String option, String reason) throws IOException {
        Result found = winnow("find", table, "id = 11", "--count", option);
        assertThat(found.out()).isEqualTo("1\n");
        assertThat(found.err()).hasLineCount(1).contains("warning", reason);
        assertThat(winnow("status", table, option).err()).contains(reason);
        assertThat(winnow("explain", table, "id = 11", option, "--format", "json")
                        .json("/notes/*"))
                .singleElement()
                .asString()
                .contains(reason);
        winnow("find", table, "id = 11", option, "--no-index").lines();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            day = 2024-11-01                     ~ as in '2024-11-01'.
            ts IN (2024-11-01 10:30:00)          ~ as in '2024-11-01 10:30:00'.
            at > 10:30 AND a = 1                 ~ as in '10:30'.
            WHERE x = 1                          ~ Leave out the word WHERE, as in id = 7.
            where (x = 1)                        ~ Leave out the word WHERE, as in id = 7.
            First Name = 'x'                     ~ as in "First Name".
            a = 1 AND Größe netto > 5            ~ as in "Größe netto".
            a = 1 OR Date of birth IS NULL       ~ as in "Date of birth".
            (user-id = 1)                        ~ as in "user-id".
            a = 1 ORDER BY b                     ~ leave out ORDER BY and what follows.
            a = 1 limit 5                        ~ leave out limit and what follows.
            a = 1 && b = 2                       ~ OR for ||.
            a = 1;                               ~ Leave out the semicolon.
            a = 1 b = 2                          ~ but found b.
            where = 1 2                          ~ but found 2.
            """)
    void aSyntaxErrorHasItsRemedy(String predicate, String ending) {
        assertThatThrownBy(() -> Predicate.parse(predicate))
                .isInstanceOf(UsageException.class)
                .hasMessageEndingWith(ending);
    }

    @Test
    void estimatesAndBudgetsCountTheSeekPoints() throws Exception {
        Path table = directory.resolve("t");
        for (int file = 0; file < 3; file++) {
            DuckDb.write(
                    table.resolve(file + ".parquet"),
                    "SELECT range * 3 + " + file + " AS id, repeat(md5(id::VARCHAR), 4) AS text FROM range(30000)");
        }
        Result dryRun = winnow("index", table, "id", "text", "--dry-run", "--format", "json");
        long points = number(dryRun, "/estimates/0/seek_point_bytes");
        assertThat(number(dryRun, "/estimates/1/seek_point_bytes")).isZero();
        assertThat(winnow("index", table, "id", "--dry-run", "--no-seek-points").out())
                .doesNotContain("Seek points");
        Result advice = advise(table, "id = 4000");
        assertThat(number(advice, "/seek_point_bytes")).isEqualTo(points);

        long budget = number(advice, "/index_bytes") + points * 9 / 10;
        advise(table, "id = 4000", "--budget", budget, "--apply").lines();
        Result status = winnow("status", table, "--format", "json");
        assertThat(number(status, "/seek_point_bytes")).isCloseTo(points, withinPercentage(5));
        assertThat(number(status, "/seek_point_bytes") + number(status, "/indexes/0/bytes"))
                .isLessThan(budget);
        assertThat(winnow("index", table, "text", "--dry-run").out()).doesNotContain("Seek points");
    }

    private static Result advise(Path table, String workload, Object... options) {
        return new Winnow()
                .withInput(workload.getBytes(UTF_8))
                .run(Stream.concat(
                                Stream.of("advise", table, "--workload", "-", "--format", "json"), Stream.of(options))
                        .toArray());
    }

    private static long number(Result result, String pointer) throws IOException {
        return Long.parseLong(result.json(pointer).get(0));
    }
}
