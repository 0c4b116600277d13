package dev.winnow;

import static dev.winnow.testing.Data.list;
import static dev.winnow.testing.DataTypes.INT;
import static dev.winnow.testing.DataTypes.STRING;
import static dev.winnow.testing.DataTypes.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.testing.CheckedTable;
import dev.winnow.testing.Data;
import dev.winnow.testing.DataWriter;
import dev.winnow.testing.DuckDbWriter;
import dev.winnow.testing.Haystack;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Indexes on several columns as one key, and on the first bytes of a string. */
@ParameterizedClass
@MethodSource("dev.winnow.testing.Haystack#writers")
class CompositeAndPrefixTest {
    @Parameter
    DataWriter writer;

    @TempDir
    Path directory;

    @Test
    void aRarePairOfCommonPartsPrunes() {
        // Every file has each row key and each qualifier, but no pair occurs twice.
        CheckedTable table = Haystack.write(
                directory,
                writer,
                List.of(column("row_key", STRING), column("qualifier", INT)),
                n -> list("r" + n % 11, n % 13));
        table.index("row_key", "qualifier").opens("row_key = 'r3' AND qualifier = 8", Haystack.FILES);
        table.index("row_key,qualifier")
                .prunesTo("row_key = 'r3' AND qualifier = 8", 47)
                .prunesTo("qualifier = '8' AND n > 20 AND row_key = 'r3'", 47)
                .prunesTo("row_key IN ('r3', 'r4') AND qualifier IN (8, 9)", 47, 48)
                .prunesTo("(row_key = 'r3' AND qualifier = 8) OR (row_key = 'r4' AND qualifier = 9)", 47, 48)
                .prunesTo("row_key = 'r3' AND qualifier = 9");
    }

    @Test
    void aCompositeIndexLosesNoRowWithANullOrUnnamedPart() {
        Data data = Data.of(column("n", INT), column("a", STRING), column("b", STRING))
                .row(0, "ab", "c")
                .row(1, "a", "bc")
                .row(2, "a", null)
                .row(3, null, "c")
                .row(4, "a ", "");
        new CheckedTable(writer.writeParts(directory, data.split(1)))
                .index("a,b")
                .finds("a = 'a' AND b = 'bc'", 1)
                .finds("a = 'a'", 1, 2)
                .finds("b = 'c'", 0, 3)
                .finds("a = 'a' AND b IS NULL", 2)
                .finds("a <=> NULL AND b <=> 'c'", 3)
                .finds("a = 'a' AND (b = 'bc' OR b IS NULL)", 1, 2)
                .finds("a = 'a' AND b <> 'c'", 1)
                .finds("a = 'a ' AND b = ''", 4)
                .finds("a = 'ab' OR b = 'bc'", 0, 1);
    }

    @Test
    void aPrefixPrunesUnsortedData() {
        Haystack.write(
                        directory,
                        writer,
                        List.of(column("path", STRING)),
                        n -> list("u%02d/page%d".formatted(n, n % 7)))
                .index(List.of(IndexSpec.on("path").withPrefix(3)))
                .prunesTo("path = 'u47/page5'", 47)
                .prunesTo("path IN ('u47/page5', 'u48/page6')", 47, 48)
                .prunesTo("path LIKE 'u47%'", 47)
                .prunesTo("path LIKE 'u47/p_ge%5'", 47)
                .prunesTo("path BETWEEN 'u47/a' AND 'u47/z'", 47)
                .prunesTo("path > 'u47' AND path < 'u47~'", 47)
                .prunesTo("path LIKE 'u4x%'")
                .finds("path LIKE 'u4%5'", 40, 47)
                .finds("path LIKE 'u_7/page5'", 47)
                .finds("path BETWEEN 'u47/a' AND 'u48/z'", 47, 48);
    }

    @Test
    void aPrefixIsCutInBytesAndMayBeLongerThanTheValue() {
        List<String> values = List.of("", "a", "a ", "a  b", "ab", "abc", "abé", "abü", "😀");
        new CheckedTable(writer.writeParts(
                        directory, Data.numbered("x", STRING, values).split(2)))
                .index(List.of(IndexSpec.on("x").withPrefix(3)))
                .findsEachInOrder("x", values)
                .finds("x LIKE 'a %'", 2, 3)
                .finds("x LIKE 'a  %'", 3)
                .finds("x LIKE 'ab%'", 4, 5, 6, 7)
                .finds("x LIKE 'abé%'", 6)
                .finds("x NOT LIKE 'abé%' AND x > 'ab'", 5, 7, 8)
                .finds("x LIKE '😀%'", 8);
    }

    @Test
    void explainSuggestsAPrefixIndexOnlyWhereOneWouldBeUsed() {
        writer.writeParts(
                directory,
                Data.numbered("x", STRING, List.of("abc", "abd", "é1")).split(1));
        Table table = Table.open(directory);
        assertThat(prefixNotes(table, "x LIKE 'abc%'"))
                .singleElement()
                .asString()
                .contains("at most 3 bytes");

        table.createIndex("x");
        assertThat(prefixNotes(table, "x LIKE 'é_%'"))
                .singleElement()
                .asString()
                .contains("at most 2 bytes");
        assertThat(prefixNotes(table, "x BETWEEN 'abc' AND 'abd'"))
                .singleElement()
                .asString()
                .contains("at most 2 bytes");
        for (String other : List.of("x LIKE '%c'", "x NOT LIKE 'abc%'", "x LIKE 'abc'", "x > 'abc'", "n > 1")) {
            assertThat(prefixNotes(table, other)).as(other).isEmpty();
        }

        table.createIndex(List.of(IndexSpec.on("x").withPrefix(3)), BuildOptions.defaults());
        assertThat(prefixNotes(table, "x LIKE 'abc%'")).isEmpty();
        assertThat(prefixNotes(table, "x LIKE 'a%'")).singleElement().asString().contains("at most 1 bytes");
    }

    private static List<String> prefixNotes(Table table, String predicate) {
        return table.snapshot().plan(predicate).explain().notes().stream()
                .filter(note -> note.startsWith("A prefix index on x "))
                .toList();
    }

    @Test
    void aPrefixOfANumberIsRefused() {
        CheckedTable table = Haystack.write(directory, writer, List.of(), n -> list());
        assertThatThrownBy(() -> table.index(List.of(IndexSpec.on("n").withPrefix(2))))
                .isInstanceOf(UsageException.class);
    }

    @Test
    void aPrefixIndexLeavesWorkForTheFilesOwnFilters() {
        CheckedTable table = Haystack.write(
                directory,
                new DuckDbWriter(),
                List.of(column("url", STRING)),
                n -> list("https://" + n % 5 + "/" + n % 2 * 2));
        table.index(List.of(IndexSpec.on("url").withPrefix(8)))
                .opens("url = 'https://3/1'", 0)
                .finds("url = 'https://3/1'");
    }
}
