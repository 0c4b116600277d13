package dev.winnow.cli;

import static dev.winnow.cli.Winnow.winnow;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.Winnow.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormatTest {
    private static final List<String> AWKWARD = List.of(
            "",
            " ",
            "a,b",
            "say \"hi\"",
            "two\nlines",
            "cr\r\nlf",
            "tab\t",
            "NULL",
            "東京 🙂",
            "=1+1",
            "'=x",
            "\033[2J",
            "\u009b1m");

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true                                 | true                        | true
            9007199254740993                     | 9007199254740993            | 9007199254740993
            18446744073709551615::UBIGINT        | 18446744073709551615        | 18446744073709551615
            0.000000010::DECIMAL(38,9)           | 0.000000010                 | 0.000000010
            0.1::FLOAT                           | 0.1                         | 0.1
            -1e300::DOUBLE                       | -1.0E300                    | -1.0E300
            'NaN'::DOUBLE                        | NaN                         | "NaN"
            '-Infinity'::FLOAT                   | -Infinity                   | "-Infinity"
            unhex('00FF')                        | X'00FF'                     | "00FF"
            DATE '2024-11-15'                    | 2024-11-15                  | "2024-11-15"
            TIME '10:30:00'                      | 10:30:00                    | "10:30:00"
            TIMESTAMP '2024-11-15 10:30:00'      | 2024-11-15T10:30:00         | "2024-11-15T10:30:00"
            TIMESTAMPTZ '2024-11-15 10:30:00.5Z' | 2024-11-15T11:30:00.5+01:00 | "2024-11-15T11:30:00.5+01:00"
            """)
    void scalarsAreExactAndCanBePastedBack(String sql, String text, String json) throws Exception {
        Path file = write("SELECT " + sql + " AS v");
        assertThat(find(file, "table", "--time-zone=Europe/Berlin").lines().get(2))
                .isEqualTo(text);
        assertThat(find(file, "csv", "--time-zone=Europe/Berlin").lines()).containsExactly("v", text);
        assertThat(find(file, "jsonl", "--time-zone=Europe/Berlin").lines()).containsExactly("{\"v\":" + json + "}");
        String literal = json.startsWith("\"") && !text.startsWith("X'") ? "'" + text + "'" : text;
        assertThat(winnow("find", file, "v = " + literal, "--count").lines()).containsExactly("1");
    }

    @Test
    void nestedValuesAreJson() throws Exception {
        Path file = write("SELECT {'a': [1, NULL], 'm': MAP {7: 'x'}} AS v");
        String json = "{\"a\":[1,null],\"m\":{\"7\":\"x\"}}";
        assertThat(find(file, "jsonl").lines()).containsExactly("{\"v\":" + json + "}");
        assertThat(find(file, "table").lines()).endsWith(json);
        assertThat(find(file, "csv").lines()).endsWith('"' + json.replace("\"", "\"\"") + '"');
    }

    @Test
    void csvAndJsonRoundTrip() throws Exception {
        Path file = awkwardStrings();
        Path csv = Files.writeString(
                directory.resolve("out.csv"), find(file, "csv", "--verbatim").out());
        List<String> stored = DuckDb.firstColumn("SELECT v FROM " + DuckDb.literal(file));
        assertThat(stored).hasSize(AWKWARD.size() + 1).containsNull();
        assertThat(DuckDb.firstColumn("SELECT v FROM read_csv(" + DuckDb.literal(csv)
                        + ", header = true, allow_quoted_nulls = false, delim = ',', quote = '\"', new_line = '\\n')"))
                .isEqualTo(stored);
        assertThat(find(file, "jsonl").json("/v")).startsWith(AWKWARD.toArray(String[]::new));
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "csv", "jsonl"})
    void controlCharactersNeverReachATerminal(String format) throws Exception {
        Result result = new Winnow().onTerminal().run("find", awkwardStrings(), "TRUE", "--format", format);
        assertThat(result.out().replace("\n", ""))
                .doesNotContainPattern("\\p{Cc}")
                .contains("東京 🙂", "\\u009b1m");
    }

    @Test
    void formulasAreGuardedAndNumbersAreNot() throws Exception {
        Path file = write(
                "SELECT -1 AS \"=n\", unnest(['=1+1', '@a', '-a', '+1+1', '''=x', '-5', '-', '''a', 'a;=1']) AS v");
        Result guarded = find(file, "csv");
        assertThat(guarded.out().lines())
                .containsExactly(
                        "'=n,v",
                        "-1,'=1+1",
                        "-1,'@a",
                        "-1,'-a",
                        "-1,'+1+1",
                        "-1,''=x",
                        "-1,-5",
                        "-1,-",
                        "-1,'a",
                        "-1,\"a;=1\"");
        assertThat(guarded.err()).hasLineCount(1).contains("--verbatim");
        assertThat(find(file, "csv", "--verbatim").lines()).startsWith("=n,v", "-1,=1+1");
    }

    @Test
    void aTableAlignsWideCharactersAndCutsNothing() throws Exception {
        Path file = write("SELECT CASE range WHEN 0 THEN '東京' WHEN 1999 THEN repeat('x', 300) ELSE 'a' END AS v,"
                + " 1 AS n FROM range(2000)");
        assertThat(find(file, "table").lines())
                .hasSize(2002)
                .startsWith("v     n", "----  -", "東京  1", "a     1")
                .endsWith("x".repeat(300) + "  1");
    }

    private Path awkwardStrings() throws Exception {
        String strings = AWKWARD.stream().map(DuckDb::literal).collect(Collectors.joining(", "));
        return write("SELECT 1 AS n, unnest([" + strings + ", NULL]) AS v");
    }

    private Path write(String query) throws Exception {
        return DuckDb.write(directory.resolve("data.parquet"), query);
    }

    private static Result find(Path file, String format) {
        return winnow("find", file, "TRUE", "--format", format);
    }

    private static Result find(Path file, String format, String option) {
        return winnow("find", file, "TRUE", "--format", format, option);
    }

    @Test
    void aVariantPrintsAsJson() throws Exception {
        Path file = DuckDb.write(directory.resolve("v.parquet"), "SELECT {a: [1, 2], b: 'x'}::VARIANT AS v");
        assertThat(winnow("find", file, "variant_get(v, '$.a[1]') = 2", "--format", "jsonl")
                        .lines())
                .containsExactly("{\"v\":{\"a\":[1,2],\"b\":\"x\"}}");
        assertThat(winnow("find", file, "TRUE").lines()).contains("{\"a\":[1,2],\"b\":\"x\"}");
    }
}
