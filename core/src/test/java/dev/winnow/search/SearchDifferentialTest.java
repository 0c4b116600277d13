package dev.winnow.search;

import static dev.winnow.testing.DataTypes.STRING;
import static dev.winnow.testing.DataTypes.column;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.Plan;
import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.testing.CheckedTable;
import dev.winnow.testing.Data;
import dev.winnow.testing.DuckDb;
import dev.winnow.testing.ParquetJavaWriter;
import dev.winnow.testing.RandomText;
import dev.winnow.testing.Sql;
import dev.winnow.testing.Values;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random searches give DuckDB's rows, with every kind of index and with none. */
class SearchDifferentialTest {
    private static final int FILES = 24;
    private static final int ROWS = 10 * FILES;
    private static final int QUERIES = Integer.getInteger("winnow.searches", 200);

    /** DuckDB's upper gives ẞ for ß, and Unicode's own mapping does not. Nor does it know the capital of ɤ, as JDK 25 does. */
    private static final String UPPER = "upper(translate(%s, 'ßɤ', '\uE000\uE001')).translate('\uE000\uE001', 'ß"
            + Character.toString(Character.toUpperCase((int) 'ɤ')) + "')";

    private static final String LOWER =
            "lower(%s).translate('\uA7CB', '" + Character.toString(Character.toLowerCase(0xA7CB)) + "')";

    private static final String CASELESS = LOWER.formatted(UPPER);

    @TempDir
    Path directory;

    private record Query(String winnow, String duckDb) {
        Query(String both) {
            this(both, both);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"lower(trim(s))", "trim(s)", "tokens(s)", "ngrams(s)"})
    void text(String index) {
        Random random = new Random(index.hashCode());
        RandomText text = new RandomText(random);
        List<@Nullable String> values = new ArrayList<>();
        IntStream.range(0, ROWS).forEach(n -> values.add(n % 31 == 0 ? null : text.line()));
        compare(values, index, random, value -> search("s", "s", value, text, random));
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "lower(%s)", "tokens(%s)", "ngrams(%s)"})
    void json(String index) {
        Random random = new Random(index.hashCode());
        RandomText text = new RandomText(random);
        List<@Nullable String> values = new ArrayList<>();
        IntStream.range(0, ROWS)
                .forEach(n -> values.add(n < 30 ? text.oddJson() : n < 60 ? text.json() : text.plainJson()));
        // DuckDB fails on a broken document, takes NaN, refuses half a surrogate pair, and spells fractions anew.
        values.replaceAll(value -> String.valueOf(value)
                .replaceAll(
                        "NaN|\\\\ud83d(?=\")|-0\\b|[-\\d.]+[eE]\\+?\\d+\\b(?=[ }\\]])|(?<=\\d\\.5)0(?=[ }\\]])|12345678901234567890",
                        "1"));
        String field = "get_json_object(s, '$.a')";
        String theirs = "(CASE WHEN json_valid(s) THEN json_extract_string(s, '$.a') END)";
        compare(values, index.formatted(field), random, document -> {
            byte[] bytes = document.getBytes(UTF_8);
            return search(
                    field, theirs, String.valueOf(JsonPath.parse("$.a").extract(bytes, 0, bytes.length)), text, random);
        });
    }

    private static Query search(String ours, String theirs, String value, RandomText text, Random random) {
        String part = Sql.string(text.part(value));
        String whole = Sql.string(value);
        String pattern = Sql.string(text.like(random.nextBoolean() ? value : text.inSomeCase(value)));
        String regex = Sql.string(text.regex(value));
        String word = Sql.string(text.inSomeCase(random.nextBoolean() ? text.part(value) : value.split("[ /]", -1)[0]));
        String edge = "[^\\pL\\p{Nd}\\p{Mn}\\p{Mc}]";
        Query query = switch (random.nextInt(12)) {
            case 0 ->
                new Query(
                        "lower(@) = " + Sql.string(lower(value)),
                        LOWER.formatted("@") + " = " + Sql.string(lower(value)));
            case 1 ->
                new Query(
                        "upper(@) IN ('X', " + Sql.string(upper(value)) + ")",
                        UPPER.formatted("@") + " IN ('X', " + Sql.string(upper(value)) + ")");
            case 2 ->
                new Query("trim(@) = " + Sql.string(value.strip()), "trim(@, ' ') = " + Sql.string(value.strip()));
            case 3 -> new Query("@ = " + whole);
            case 4 -> new Query("@ LIKE " + pattern + " ESCAPE '\\'");
            case 5 ->
                new Query(
                        "@ ILIKE " + pattern,
                        LOWER.formatted("@") + " LIKE " + LOWER.formatted(pattern) + " ESCAPE '\\'");
            case 6 -> new Query("contains(@, " + part + ")");
            case 7 ->
                new Query(
                        "(startswith(@, " + part + ") OR endswith(@, " + part + "))",
                        "(prefix(@, " + part + ") OR suffix(@, " + part + "))");
            case 8, 9 -> new Query("@ RLIKE " + regex, "regexp_matches(@, " + regex + ")");
            default ->
                new Query(
                        "has_token(@, " + word + ")",
                        "(regexp_matches(" + CASELESS.formatted("@") + ", '(^|" + edge
                                + ")' || regexp_escape(" + CASELESS.formatted(word) + ") || '($|" + edge
                                + ")') AND (" + word + " <> '' OR @ <> @))");
        };
        String sign = random.nextInt(8) == 0 ? "NOT " : "";
        String column = "(?<![^( ])@(?=[,) ])(?=(?:[^']*+'[^']*+')*+[^']*+$)";
        return new Query(
                sign + query.winnow.replaceAll(column, Matcher.quoteReplacement(ours)),
                sign + query.duckDb.replaceAll(column, Matcher.quoteReplacement(theirs)));
    }

    private static String lower(String text) {
        return text.codePoints()
                .map(Character::toLowerCase)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }

    private static String upper(String text) {
        return text.codePoints()
                .map(Character::toUpperCase)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }

    private void compare(List<@Nullable String> values, String index, Random random, Function<String, Query> draw) {
        Data data = Data.numbered("s", STRING, values);
        Table table = new CheckedTable(new ParquetJavaWriter().writeParts(directory, data.split(ROWS / FILES)))
                .index(index)
                .table();
        Snapshot indexed = table.snapshot();
        Snapshot plain = Table.open(
                        directory.toString(), TableOptions.defaults().withoutIndex())
                .snapshot();
        int pruned = 0;
        int found = 0;
        try (DuckDb duckDb = new DuckDb()) {
            duckDb.load("t", data);
            for (int i = 0; i < QUERIES; i++) {
                Query query = draw.apply(String.valueOf(values.get(random.nextInt(ROWS))));
                List<List<@Nullable Object>> expected =
                        duckDb.query("SELECT n FROM t WHERE " + query.duckDb + " ORDER BY n").stream()
                                .map(Values::comparable)
                                .toList();
                Plan plan = indexed.plan(query.winnow);
                CheckedTable.assertSameRows(
                        query.winnow, CheckedTable.rows(plain.plan(query.winnow), List.of("n")), expected);
                CheckedTable.assertSameRows(
                        query.winnow + " with the index", CheckedTable.rows(plan, List.of("n")), expected);
                found += expected.isEmpty() ? 0 : 1;
                pruned += !expected.isEmpty()
                                && CheckedTable.stage(plan, "Bloom index").files()
                                        <= CheckedTable.stage(plan, "zone maps").files() / 2
                        ? 1
                        : 0;
            }
        }
        assertThat(found).as("queries with rows").isGreaterThan(QUERIES / 2);
        assertThat(pruned)
                .as("of those, the ones for which the index skips half the files")
                .isGreaterThan(QUERIES / 25);
    }
}
