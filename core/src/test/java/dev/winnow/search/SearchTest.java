package dev.winnow.search;

import static dev.winnow.testing.Data.list;
import static dev.winnow.testing.Data.map;
import static dev.winnow.testing.DataTypes.BINARY;
import static dev.winnow.testing.DataTypes.INT;
import static dev.winnow.testing.DataTypes.STRING;
import static dev.winnow.testing.DataTypes.column;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.AdviceOptions;
import dev.winnow.BuildOptions;
import dev.winnow.ColumnChoice;
import dev.winnow.Predicate;
import dev.winnow.Table;
import dev.winnow.UsageException;
import dev.winnow.testing.CheckedTable;
import dev.winnow.testing.Data;
import dev.winnow.testing.DataType;
import dev.winnow.testing.DataTypes;
import dev.winnow.testing.DataWriter;
import dev.winnow.testing.DuckDbWriter;
import dev.winnow.testing.Haystack;
import dev.winnow.testing.ParquetJavaWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Indexes and predicates that look inside strings. */
class SearchTest {
    @TempDir
    Path directory;

    private CheckedTable haystack(IntFunction<String> text) {
        return Haystack.write(
                directory, new ParquetJavaWriter(), List.of(column("s", STRING)), n -> list(text.apply(n)));
    }

    /** Each value is in a file of its own. */
    private CheckedTable table(@Nullable String... values) {
        return new CheckedTable(new ParquetJavaWriter()
                .writeParts(
                        directory,
                        Data.numbered("s", STRING, Arrays.asList(values)).split(1)));
    }

    @ParameterizedTest
    @MethodSource("dev.winnow.testing.Haystack#writers")
    void anIndexOnLowerServesAnyLetterCase(DataWriter writer) {
        CheckedTable table = Haystack.write(
                        directory,
                        writer,
                        List.of(column("email", STRING)),
                        n -> list("Zoë" + (100 + n) + "@Example.com"))
                .index("lower(email)")
                .prunesTo("lower(email) = 'zoë147@example.com'", 47)
                .prunesTo("upper(email) IN ('ZOË147@EXAMPLE.COM', 'ZOË148@EXAMPLE.COM')", 47, 48)
                .prunesTo("email ILIKE 'zOË147@example.COM'", 47)
                .prunesTo("email = 'Zoë147@Example.com'", 47)
                .finds("lower(email) = 'Zoë147@Example.com'");
        Predicate anyCase = Predicate.inIgnoringCase("email", List.of("ZOË147@example.com"));
        assertThat(table.rows(anyCase, List.of("n"))).hasSize(1);
        assertThat(table.table().snapshot().plan(anyCase).files()).hasSize(1);
        assertThat(table.table()
                        .snapshot()
                        .gate("lower(email)")
                        .mightContainEach(List.of("zoë147@example.com", "nobody")))
                .containsExactly(true, false);
        assertThat(table.table().verify(true, BuildOptions.defaults())).isEmpty();
    }

    @Test
    void textGivenInJavaHasNoWildcards() {
        CheckedTable table = table("50%_off", "now 50%_off", "50 a off", "50%_OFF!");
        List<String> s = List.of("s");
        assertThat(table.rows(Predicate.containsText("s", "%_o"), s))
                .containsExactlyInAnyOrder(list("50%_off"), list("now 50%_off"));
        assertThat(table.rows(Predicate.startsWith("s", "50%"), s))
                .containsExactlyInAnyOrder(list("50%_off"), list("50%_OFF!"));
        assertThat(table.rows(Predicate.endsWith("s", " 50%_off"), s)).containsExactly(list("now 50%_off"));
    }

    @Test
    void functionsNest() {
        haystack(n -> "{\"order\": {\"id\": " + n + ", \"code\": \" Ab" + n + " \"}, \"note\": \"sent to Depot" + n
                        + "\"}")
                .index(
                        "get_json_object(s, '$.order.id')",
                        "lower(trim(get_json_object(s, '$.order.code')))",
                        "tokens(get_json_object(s, '$[\"note\"]'))")
                .prunesTo("get_json_object(s, '$.order.id') = '47'", 47)
                .prunesTo("get_json_object(s, '$.order.id') IN (47, 48.0)", 47, 48)
                .prunesTo("trim(upper(get_json_object(s, '$.order.code'))) = 'AB47'", 47)
                .prunesTo("has_token(get_json_object(s, '$.note'), 'depot47')", 47)
                .finds("get_json_object(s, '$.order.id') BETWEEN 9 AND 10", 10, 9)
                .finds("get_json_object(s, '$.order') = '{\"id\":4,\"code\":\" Ab4 \"}'", 4);
    }

    @Test
    void numbersInJsonMayHaveAnySize() {
        String p = "get_json_object(s, '$.p')";
        table("{\"p\": 1e-100}", "{\"p\": 1e40}", "{\"p\": 5}", "{\"p\": -1e-100}", "{\"p\": \"none\"}")
                .index(p)
                .finds(p + " < 1e-50", 0, 3)
                .finds(p + " > 1e-50", 1, 2)
                .finds(p + " = 1e-100", 0)
                .finds(p + " IN (5, 1e40)", 1, 2)
                .finds(p + " BETWEEN 0 AND 1e-38", 0)
                .finds(p + " <> 5", 0, 1, 3);
    }

    @Test
    void addressesPruneAlthoughTheirPartsAreCommon() {
        List<String> names = List.of("ann", "bo", "cy", "di", "ed", "flo", "gus");
        // Every file has each name and each part of an address, but no address occurs twice.
        haystack(n -> "GET /10.%d.%d.%d:443 <%s.%s@mail%d.example> id=0000000%d-000%d-000%d-0000-000000000000;"
                        .formatted(
                                n % 3, n % 7, n % 11, names.get(n % 7), names.get(n % 3), n % 11, n % 3, n % 7, n % 8))
                .index("tokens(s)")
                .prunesTo("has_token(s, '10.2.5.3')", 47)
                .prunesTo("s LIKE '%/10.2.5.3:%'", 47)
                .prunesTo("s RLIKE '/10\\.2\\.5\\.3:\\d+'", 47)
                .prunesTo("has_token(s, 'Flo.Cy@mail3.example')", 47)
                .prunesTo("has_token(s, '00000002-0005-0007-0000-000000000000')", 47);
    }

    @Test
    void aTokenHasNoLetterOrDigitAtEitherEnd() {
        table("a Cat.", "cats", "scat", "cat_1", "cat\u0301", "écat", "ΟΔΟΣ 7", "cat-cat5", "", null)
                .index("tokens(s)", "ngrams(s)")
                .finds("has_token(s, 'cAt')", 0, 3, 7)
                .finds("NOT has_token(s, 'cat')", 1, 2, 4, 5, 6, 8)
                .finds("has_token(s, 'οδος')", 6)
                .finds("has_token(s, 'cat.')", 0)
                .finds("has_token(s, 'cat-')")
                .finds("has_token(s, '')");
    }

    @Test
    void ngramsServeSubstringsInAnyScript() {
        haystack(n -> "req=Ab" + (1000 + n) + "xY 用户" + (char) ('一' + n) + "登录失败了")
                .index("ngrams(s)")
                .prunesTo("contains(s, 'b1047x')", 47)
                .prunesTo("s ILIKE '%B1047X%'", 47)
                .prunesTo("s LIKE '%户" + (char) ('一' + 47) + "登录失%'", 47)
                .prunesTo("startswith(s, 'req=Ab1047')", 47)
                .prunesTo("endswith(s, '" + (char) ('一' + 47) + "登录失败了')", 47)
                .prunesTo("s RLIKE '(?i)AB1047|(b1048x)+'", 47, 48)
                .prunesTo("has_token(s, 'ab1047xy')", 47)
                .finds("s RLIKE 'b1047x|Ab100[12]'", 1, 2, 47);
    }

    @Test
    void fieldsListsAndMapsAreSearched() {
        List<DataType.Member> columns = List.of(
                column("u", DataTypes.structOf(column("bio", STRING))),
                column("tags", DataTypes.listOf(STRING)),
                column("attrs", DataTypes.mapOf(STRING, STRING)));
        Haystack.write(
                        directory,
                        new ParquetJavaWriter(),
                        columns,
                        n -> list(map("bio", "likes W" + n), list("x", "Tag" + n + " y"), map("k", "Value" + n + "!")))
                .index("tokens(u.bio)", "tokens(tags)", "lower(tags)", "ngrams(map_values(attrs))")
                .prunesTo("has_token(u.bio, 'w47')", 47)
                .prunesTo("has_token(tags, 'tag47')", 47)
                .prunesTo("array_contains(lower(tags), 'tag47 y')", 47)
                .prunesTo("attrs['k'] LIKE '%lue47!%'", 47)
                .prunesTo("map_values(attrs) ILIKE '%LUE47!%'", 47)
                .finds("NOT has_token(tags, 'tag1') AND n < 3", 0, 2);
    }

    @Test
    void aValueThatHasNoKeysIsRead() {
        List<byte[]> values =
                List.of("caf\u00e9 needle".getBytes(ISO_8859_1), "needle".getBytes(UTF_8), "other".getBytes(UTF_8));
        new CheckedTable(new ParquetJavaWriter()
                        .writeParts(
                                directory, Data.numbered("s", BINARY, values).split(1)))
                .index("tokens(s)", "ngrams(s)", "lower(s)")
                .finds("has_token(s, 'needle')", 0, 1)
                .opens("has_token(s, 'needle')", 2)
                .finds("s RLIKE '^caf. n'", 0)
                .finds("s ILIKE 'CAF_ NEEDLE'", 0)
                .finds("lower(s) = X'636166E9206E6565646C65'", 0);
    }

    @Test
    void filesOfAnotherTypeAndFoldersAreSearchedAsText() {
        new ParquetJavaWriter()
                .write(directory.resolve("k=Ab/a.parquet"), Data.numbered("s", INT, List.of(1234567, 5)));
        new ParquetJavaWriter()
                .write(directory.resolve("k=cd/b.parquet"), Data.numbered("s", STRING, List.of("x", "y", "x234567")));
        new CheckedTable(directory)
                .index("ngrams(s)")
                .finds("contains(s, '23456')", 0, 2)
                .finds("lower(k) = 'ab'", 0, 1)
                .opens("k RLIKE '^c'", 1);
    }

    @Test
    void aColumnMayBeNamedLikeAnExpression() {
        Data data = Data.of(column("n", INT), column("s", STRING), column("lower(s)", STRING))
                .row(0, "A", "b");
        CheckedTable table = new CheckedTable(new ParquetJavaWriter().writeParts(directory, List.of(data)));
        assertThat(table.rows(Predicate.equal("lower(s)", "b"), List.of("n"))).hasSize(1);
        assertThat(table.rows(Predicate.equal("upper(s)", "A"), List.of("n"))).hasSize(1);
        table.finds("lower(s) = 'a'", 0).finds("s ILIKE 'a'", 0);
    }

    @Test
    void explainNamesTheTermsOrTheIndexThatIsMissing() {
        Data data = Data.of(column("s", STRING)).rows(30_000, n -> list("error in job" + n));
        CheckedTable table =
                new CheckedTable(new ParquetJavaWriter().writeParts(directory, data.split(10_000))).index("tokens(s)");
        assertThat(notes(table, "has_token(s, 'in Job7')"))
                .contains("was probed for 'in', 'job7'.")
                .doesNotContain("too common");
        assertThat(notes(table, "has_token(s, 'error')")).contains("too common");
        assertThat(notes(table, "s LIKE '%job777%'")).contains("no whole word", "An index on ngrams(s) would serve");
        assertThat(notes(table, "s LIKE '%b7%'")).contains("too short for any index");
        assertThat(notes(table, "get_json_object(s, '$.a') = 'x'"))
                .contains("An index on get_json_object(s, '$.a') would serve");
    }

    private static String notes(CheckedTable table, String predicate) {
        return String.join("\n", table.plan(predicate).explain().notes());
    }

    @Test
    void columnsAreChosenAndAdvisedByWhatTheyHold() {
        Data data = Data.of(column("email", STRING), column("message", STRING), column("body", STRING))
                .rows(40_000, n -> {
                    String id = Long.toHexString(new SplittableRandom(n).nextLong());
                    return list(
                            "U" + id + "@example.com",
                            "took request " + id + " in",
                            "{\"kind\":\"a\",\"order\":{\"id\":\"" + id + "\"}}");
                });
        Table table = new CheckedTable(new ParquetJavaWriter().writeParts(directory, data.split(2_000))).table();
        assertThat(table.chooseColumns(BuildOptions.defaults()).stream()
                        .filter(ColumnChoice::chosen)
                        .map(ColumnChoice::column))
                .containsExactly("lower(email)", "tokens(message)", "get_json_object(body, '$.order.id')");

        List<Predicate> workload = Stream.of(
                        "email ILIKE 'ua@example.com'",
                        "has_token(message, 'abc123')",
                        "body LIKE '%0123456789%'",
                        "email LIKE '%@example%'")
                .map(Predicate::parse)
                .toList();
        assertThat(
                        table
                                .advise(AdviceOptions.defaults().withWorkload(workload), BuildOptions.defaults())
                                .steps()
                                .stream()
                                .map(step -> step.index().orElseThrow().columns()))
                .containsExactlyInAnyOrder("lower(email)", "tokens(message)", "ngrams(body)");
    }

    @Test
    void zonesOfLongTextAreCutAndAHugeValueIsRead() {
        Random random = new Random(1);
        List<String> values = new ArrayList<>();
        for (int n = 0; n < 700; n++) {
            byte[] bytes = new byte[n == 699 ? 1_500_000 : 1_500];
            random.nextBytes(bytes);
            values.add(Base64.getEncoder().encodeToString(bytes));
        }
        CheckedTable table = new CheckedTable(new DuckDbWriter()
                        .writeParts(
                                directory, Data.numbered("s", STRING, values).split(699)))
                .index("ngrams(s)");
        String early = "contains(s, '" + values.get(5).substring(100, 130) + "')";
        table.finds(early, 5).finds("contains(s, '" + values.get(699).substring(1_900_000, 1_900_030) + "')", 699);
        assertThat(table.plan(early).explain().planned().rows()).isLessThan(350);
        assertThat(table.table().verify(true, BuildOptions.defaults())).isEmpty();
    }

    @Test
    void wrongUseGetsARemedy() {
        CheckedTable table = table("a")
                .refuses("lower(n) = 'a'", "lower needs a string, but n is INT")
                .refuses("has_token(n, '1')", "has_token needs a string")
                .refuses("tokens(s) = 'a'", "makes the keys of an index")
                .refuses("get_json_object(s, 'a.b') = 'a'", "not a JSON path")
                .refuses("get_json_object(s, '$.a[*]') = 'a'", "no wildcard")
                .refuses("s RLIKE '(a)\\1'", "without backreferences")
                .refuses("s RLIKE '((a{1000}){1000}){1000}'", "repeats too much")
                .refuses("s RLIKE '(((){1000}){1000}){1000}'", "repeats too much")
                .refuses("s RLIKE '(?i)[\\x{80}-\\x{FFFF}]'", "lower(column)")
                .refuses("s RLIKE '(?i)\u1C80'", "lower(column)");
        Map.of(
                        "lower(n)",
                        "needs a string",
                        "lower(tokens(s))",
                        "outermost",
                        "lower(s),n",
                        "only columns",
                        "lowr(s)",
                        "no function lowr",
                        "get_json_object(lower(s), '$.a')",
                        "innermost",
                        "get_json_object(s, $.a)",
                        "a JSON path in single quotes")
                .forEach((spec, text) -> assertThatThrownBy(() -> table.index(spec))
                        .isInstanceOf(UsageException.class)
                        .hasMessageContaining(text));
    }
}
