package dev.winnow.cli;

import static dev.winnow.cli.Winnow.winnow;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.Winnow.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeysTest {
    @TempDir
    static Path directory;

    static Path table;

    @BeforeAll
    static void write() throws Exception {
        table = DuckDb.write(directory.resolve("data.parquet"), """
                SELECT * FROM (VALUES (1, '007', unhex('01')), (2, '7', unhex('02')), (3, 'Zoë', unhex('03')),
                  (4, 'a, b', unhex('04')), (5, ' x ', unhex('05')), (6, 'code', unhex('06')),
                  (7, 'a,', unhex('4BF9')), (8, '|b', NULL), (9, 'a', NULL), (10, 'b', NULL)) AS t(id, code, raw)
                """);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "007\nZoë",
                "\uFEFF007\r\nZoë\r\n\r\n",
                "007\rZoë\r",
                "  007 \n\n\tZoë\n007\n",
                "\"007\"\n\"Zoë\"\n",
                "007\u00A0\n\u200BZoë\n",
                "007\nZoe\u0308\n",
                "n,Co de\n7,007\n7,Zoë\n",
                "code\n007\nZoë\n",
                "\n CODE \n007\nZoë\n",
                "n,code\n7,007\n7,Zoë\n7,\n",
                "n;Code;x\r\n1,5;007;\r\n;;\r\n2,5;\"Zoë\";\"two\r\nlines\"\r\n",
                "n\tcode\n\t007\n7\tZoë\n",
                "n , code\n7 , \"007\" \n7 , Zoë\n",
                "sep=;\n\"Export\" of today, 7\n\ncode;n\n007;7\nZoë;7\n",
                "Code\nn,code\n7,007\n7,Zoë\n"
            })
    void filesAsPeopleSaveThemGiveTheSameRows(String text) {
        assertThat(find(text, "code").out().lines()).containsExactly("id", "1", "3");
        assertThat(find(("\uFEFF" + text.replace("\uFEFF", "")).getBytes(UTF_16LE), "code")
                        .out()
                        .lines())
                .containsExactly("id", "1", "3");
    }

    @Test
    void keysTakeTheColumnsType() {
        assertThat(find("My ids\n\nID\n001\n 3\n", "id").lines()).containsExactly("id", "1", "3");
        assertThat(find("X'02'\n", "raw").lines()).containsExactly("id", "2");
    }

    @Test
    void textThatLooksLikeStructureIsKept() {
        assertThat(find("007\na, b\n\" x \"\n", "code").lines()).containsExactly("id", "1", "4", "5");
        assertThat(find("007\ncode\n7\n", "code").lines()).containsExactly("id", "1", "2", "6");
        assertThat(find("code\na, b\n x \n", "code", "--keys-verbatim").lines()).containsExactly("id", "4", "5", "6");
    }

    @Test
    void keysAboveTheHeaderAreKeys() {
        for (String text : List.of(
                "1\n2\n3\nid\n4\n", "1,a\n2,b\n3,c\nid,name\n4,d\n", "1\n2\n3\n4\n" + "99\n".repeat(60) + "id\n")) {
            assertThat(find(text, "id").out().lines()).containsExactly("id", "1", "2", "3", "4");
        }
        assertThat(find("007,1\ncode,n\nZoë,2\n", "code").out().lines()).containsExactly("id", "1", "3");
        assertThat(find("007,\ncode,n\nZoë,2\n", "code").err()).contains("Line 1", "title");
    }

    @Test
    void separatorsAtAKeysEdgeAreNotCutInSilence() {
        assertThat(find("a,\n|b\n", "code").lines()).containsExactly("id", "7", "8");
        Result padded = find("007,\nZoë,\n", "code");
        assertThat(padded.out().lines()).containsExactly("id", "1", "3");
        assertThat(padded.err()).contains("with and without");
        assertThat(find("1,\n3,\n", "id").lines()).containsExactly("id", "1", "3");
    }

    @Test
    void aHeaderThatIsAlsoAKeyIsWarnedOf() {
        assertThat(find("code\n007\n", "code").err()).contains("Line 1", "may be a key");
        assertThat(find("CODE\n007\n", "code").lines()).containsExactly("id", "1");
        assertThat(find("code\ncode\n", "code").out().lines()).containsExactly("id", "6");
    }

    @Test
    void binaryKeysMayBeHexadecimal() {
        assertThat(find("4bf9\n0x01\nX'02'\n", "raw").lines()).containsExactly("id", "1", "2", "7");
    }

    @Test
    void theHeadingMayDifferFromTheColumn() {
        String text = "Customer,Name\n2,x\n";
        assertThat(find(text, "id").failure(2)).contains("Line 1", "--keys-header");
        assertThat(find(text, "id", "--keys-header", "customer").lines()).containsExactly("id", "2");
        assertThat(find(text, "id", "--keys-header", "client").failure(2)).contains("'client'");
    }

    @Test
    void problemsNameTheirLine() {
        assertThat(find("id\n1\n\n2\nn/a\n3\n", "id").failure(2)).contains("Line 5 of standard input", "n/a");
        assertThat(find("code\n\"a\nb\"\n\"open\n7\n", "code").failure(2)).contains("Line 4", "quote");
        assertThat(find("n,code\n1,7\n2,a, b\n", "code").failure(2)).contains("Line 3", "has 3");
        assertThat(find("code,code\n1,2\n", "code").failure(2)).contains("Line 1", "Two columns");
        assertThat(find("007\nZoë\n".getBytes(ISO_8859_1), "code").failure(2)).contains("Line 2", "UTF-8");
        assertThat(find("1\n", "idd").failure(2)).contains("Did you mean id?").doesNotContain("Line");
        assertThat(winnow("find", table, "--keys", "absent.txt", "--column", "id")
                        .failure(2))
                .contains("absent.txt");
    }

    @Test
    void likelyMistakesAreWarnedOf() {
        assertThat(find("id\n", "id").err()).contains("no keys");
        assertThat(find("1\n1.23457E+15\n", "id").err()).contains("Line 2", "rounded");
    }

    @Test
    void manyKeysInAFileCombineWithAPredicate() throws Exception {
        String keys = IntStream.range(2, 100_000).mapToObj(String::valueOf).collect(Collectors.joining("\n"));
        Path file = Files.writeString(directory.resolve("keys.txt"), keys);
        assertThat(winnow("find", table, "id = 1 OR id = 2", "--keys", file, "--column", "id", "--count")
                        .lines())
                .containsExactly("1");
    }

    private static Result find(String keys, String column, String... options) {
        return find(keys.getBytes(UTF_8), column, options);
    }

    private static Result find(byte[] keys, String column, String... options) {
        List<Object> args = new ArrayList<>(
                List.of("find", table, "--keys", "-", "--column", column, "--columns", "id", "--format", "csv"));
        args.addAll(List.of(options));
        return new Winnow().withInput(keys).run(args.toArray());
    }
}
