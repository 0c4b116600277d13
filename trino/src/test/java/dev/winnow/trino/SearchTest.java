package dev.winnow.trino;

import static dev.winnow.trino.Server.index;
import static dev.winnow.trino.Server.run;
import static dev.winnow.trino.Server.session;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Searches inside strings give the Hive connector's rows, and skip files. */
class SearchTest {
    private static final List<String> WORDS = List.of(
            "İzmir",
            "ılık",
            "Straße",
            "GROẞ",
            "ΟΔΟΣ",
            "οδός",
            "\u212Aelvin",
            "ᾳdo",
            "cafe\u0301",
            "\uA7CBa",
            "\u0264b",
            "\uD803\uDD50",
            "用户登录失败",
            "\u2003",
            "\u001F",
            "c:\\tmp",
            "50%");

    private static final List<String> DOCUMENTS = List.of(
            "{\"a\":1.50}",
            "{\"a\":1e2}",
            "{\"a\":-0}",
            "{\"a\":\" 7\"}",
            "{\"a\":7}",
            "{\"a\":\"x1\",\"a\":\"x2\"}",
            "{\"a\":\"x3\"} x",
            "{\"a\":\"x4\",\"b\":\"cut",
            "{\"a\":\"x5\",,}",
            "{\"a\":{\"0\":\"x6\"}}",
            "{\"a\":[\"x7\"]}",
            "{\"\\u0061\":\"\\u0041\"}",
            "{\"a\":true}",
            "plain");

    private static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** Each value is in a file of its own. */
    private static void create(String table, List<String> values) {
        run(
                "CREATE TABLE %s WITH (format = 'PARQUET', partitioned_by = ARRAY['n']) AS SELECT CAST(s AS VARCHAR) AS s, n FROM UNNEST(ARRAY[%s]) WITH ORDINALITY AS v(s, n)"
                        .formatted(
                                table, values.stream().map(SearchTest::literal).collect(Collectors.joining(", "))));
    }

    /** Returns the number of files that were kept. */
    private static long finds(String table, String filter, int leastRows) {
        String sql = "SELECT * FROM " + table + " WHERE " + filter;
        assertThat(run(session("winnow"), sql))
                .as(filter)
                .containsExactlyInAnyOrderElementsOf(run(session("hive"), sql))
                .hasSizeGreaterThanOrEqualTo(leastRows);
        Analysis analysis = Analysis.of(session("winnow"), sql);
        return analysis.count("files kept");
    }

    /** Asks for what Trino itself makes of half of the rows at a time. */
    private static void findsEach(String table, String function, UnaryOperator<String> test, long mostFiles) {
        for (int half = 0; half < 2; half++) {
            List<List<Object>> images = run(
                    session("hive"),
                    "SELECT %1$s FROM %2$s WHERE n %% 2 = %3$d AND %1$s IS NOT NULL".formatted(function, table, half));
            String filter = images.stream()
                    .map(row -> test.apply((String) row.getFirst()).replace("@", function))
                    .collect(Collectors.joining(" OR "));
            assertThat(finds(table, filter, images.size() - 1)).as(filter).isBetween(1L, mostFiles);
        }
    }

    @Test
    void awkwardText() {
        Random random = new Random(17);
        create(
                "words",
                WORDS.stream()
                        .map(word -> word + " Id" + random.nextInt(100_000, 1_000_000) + " "
                                + WORDS.get(random.nextInt(WORDS.size())))
                        .toList());
        int most = WORDS.size() / 2 + 1;
        index("words", "lower(trim(s))");
        findsEach("words", "lower(s)", text -> "@ = " + literal(text), most);
        findsEach("words", "upper(trim(s))", text -> "@ IN ('x', " + literal(text) + ")", most);
        index("words", "tokens(s)");
        findsEach("words", "s", text -> "@ LIKE " + literal("% " + text.split(" ", -1)[1] + " %"), most);
        index("words", "ngrams(s)");
        findsEach("words", "lower(s)", text -> "@ LIKE " + literal("%" + text.replace("id", "_d") + "%"), most);
        findsEach("words", "s", text -> "@ LIKE " + literal("%" + text.replace("%", "!%")) + " ESCAPE '!'", most);
        findsEach("words", "upper(s)", text -> "strpos(@, " + literal(text) + ") > 0", most);
        findsEach("words", "lower(s)", text -> "starts_with(@, " + literal(text) + ")", most);
        findsEach(
                "words",
                "s",
                text -> "regexp_like(@, "
                        + literal("(?i)" + text.replace("\\", "\\\\").replace(" Id", "\\s+(id|key)")) + ")",
                most);
        assertThat(run(session("winnow"), "SELECT * FROM words WHERE s NOT LIKE '%no such text%' AND lower(s) <> 'x'"))
                .hasSameSizeAs(WORDS);
    }

    @Test
    void joinsOnAnIndexedExpression() {
        create("people", WORDS.stream().map(word -> " " + word + "@Example.com").toList());
        run("INSERT INTO people VALUES (NULL, 0)");
        index("people", "lower(trim(s))");
        run(
                "CREATE TABLE addresses AS SELECT lower(s) AS low, upper(trim(s)) AS up, n AS m FROM people WHERE n % 4 = 0");
        for (String query : List.of(
                "SELECT * FROM people JOIN addresses ON lower(s) = low",
                "SELECT n, lower(s), upper(trim(s)) FROM people JOIN addresses ON upper(trim(s)) = up WHERE n > 4",
                "SELECT count(*) FROM people WHERE lower(s) IN (SELECT low FROM addresses)")) {
            assertThat(run(query))
                    .as(query)
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(run(session("hive"), query));
            assertThat(Analysis.of(session("winnow", "winnow_join_wait", "1m"), query)
                            .count("files kept"))
                    .as(query)
                    .isBetween(1L, 5L);
        }
        // The connector sees no computed column, wherever the optimizer takes one.
        for (String query : List.of(
                "SELECT * FROM people JOIN addresses ON lower(s) IS NOT DISTINCT FROM low",
                "SELECT * FROM people LEFT JOIN addresses ON lower(s) = low AND n = m",
                "SELECT * FROM people JOIN addresses ON lower(s) > low WHERE s LIKE '%a%'",
                "SELECT * FROM people a JOIN people b ON lower(a.s) = lower(b.s) WHERE b.n = 3",
                "SELECT * FROM people JOIN (VALUES (VARCHAR ' 50%@example.com', 17), ('x', 1)) v(e, m) ON lower(s) = e AND n = m",
                "SELECT lower(s), lower(s), upper(lower(s)), count(*) FROM people GROUP BY 1, 2, 3")) {
            assertThat(run(query))
                    .as(query)
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(run(session("hive"), query));
        }
    }

    @Test
    void oddJson() {
        create("documents", DOCUMENTS);
        run("CALL system.create_index('test', 'documents', 'get_json_object(s, ''$.a'')')");
        findsEach("documents", "json_extract_scalar(s, '$.a')", text -> "@ = " + literal(text), DOCUMENTS.size() - 3);
        run("CALL system.create_index('test', 'documents', 'get_json_object(s, ''$.a[0]'')')");
        assertThat(finds("documents", "json_extract_scalar(s, '$.a[0]') IN ('x6', 'x7')", 2))
                .isBetween(2L, 4L);

        create("numbers", List.of("{\"id\":7}", "{\"id\":\"007\"}", "{\"id\":8}", "{\"id\":9}"));
        run("CALL system.create_index('test', 'numbers', 'get_json_object(s, ''$.id'')')");
        assertThat(finds("numbers", "CAST(json_extract_scalar(s, '$.id') AS BIGINT) = 7", 2))
                .isEqualTo(2);
    }
}
