package dev.winnow;

import static dev.winnow.testing.Data.list;
import static dev.winnow.testing.Data.map;
import static dev.winnow.testing.DataTypes.INT;
import static dev.winnow.testing.DataTypes.column;
import static dev.winnow.testing.DataTypes.structOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.testing.CheckedTable;
import dev.winnow.testing.Corpus;
import dev.winnow.testing.Data;
import dev.winnow.testing.DataWriter;
import dev.winnow.testing.FarStorage;
import dev.winnow.testing.ParquetJavaWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No column shows another's values. */
class NamesTest {
    private final DataWriter writer = new ParquetJavaWriter();

    @TempDir
    Path directory;

    @Test
    void aRepeatedNameIsNumbered() {
        TableOptions options = TableOptions.defaults().withIndexDirectory(directory.toString());
        new CheckedTable(Corpus.resolve("others/bug13053-2.parquet"), options)
                .index("column", "column#2")
                .finds("TRUE", "column", List.of(1, 2, 3))
                .finds("\"column#2\" = 8", "column", List.of(2));
    }

    @Test
    void letterCaseCountsWhereAFileHasTwoSpellings() {
        Data one = Data.of(column("n", INT), column("id", INT)).row(0, 1);
        Data both =
                Data.of(column("n", INT), column("ID", INT), column("id", INT)).row(1, 3, 2);
        Data other = Data.of(column("n", INT), column("ID", INT)).row(2, 1);
        new CheckedTable(writer.writeParts(directory, List.of(one, both, other)))
                .index("id", "ID")
                .finds("TRUE", "id", list(1, 2, null))
                .finds("TRUE", "ID", list(null, 3, 1))
                .finds("id = 1", 0)
                .finds("ID = 1", 2)
                .finds("ID IS NULL", 0);
    }

    @Test
    void soItDoesInAStruct() {
        Data one = Data.numbered("s", structOf(column("id", INT)), List.of(map("id", 1)));
        Data both = Data.numbered("s", structOf(column("id", INT), column("ID", INT)), List.of(map("id", 2, "ID", 3)));
        new CheckedTable(writer.writeParts(directory, List.of(one, both)))
                .index("s.ID")
                .finds("TRUE", "s", List.of(map("id", 1, "ID", null), map("id", 2, "ID", 3)))
                .finds("s.ID = 1");
    }

    @Test
    void aFolderOverridesOnlyItsOwnColumn() {
        writer.write(
                directory.resolve("id=1/p=4/P=5/p=6/f"),
                Data.of(column("id", INT), column("ID", INT)).row(2, 3));
        for (Table table : List.of(Table.open(directory), FarStorage.table(directory, TableOptions.defaults()))) {
            try (Rows rows = table.plan(Predicate.parse("ID = 3 AND P = 5")).rows()) {
                assertThat(rows.columns()).extracting(Column::name).containsExactly("ID", "id", "p", "P", "p#2");
                assertThat(rows.iterator().next().values()).containsExactly(3L, 1L, 4L, 5L, 6L);
            }
        }
    }

    @Test
    void everyRowOfAResultGivesTheSameColumnForAName() {
        Data data = Data.of(column("n", INT), column("ID", INT), column("id", INT))
                .row(0, 1, 2)
                .row(3, 4, 5);
        List<List<@Nullable Object>> found = new ArrayList<>();
        try (Rows rows = Table.open(writer.writeParts(directory, List.of(data)))
                .plan(Predicate.all())
                .rows()) {
            for (Row row : rows) {
                found.add(Arrays.asList(row.get("id"), row.get("ID"), row.get("N")));
                assertThat(row).isEqualTo(new Row(List.copyOf(rows.columns()), row.values()));
                assertThatThrownBy(() -> row.get("url"))
                        .isInstanceOf(UsageException.class)
                        .hasMessageStartingWith("There is no column url.");
            }
        }
        assertThat(found).containsExactly(List.of(2L, 1L, 0L), List.of(5L, 4L, 3L));
    }
}
