package dev.winnow.upkeep;

import static dev.winnow.testing.DataTypes.BIGINT;
import static dev.winnow.testing.DataTypes.INT;
import static dev.winnow.testing.DataTypes.STRING;
import static dev.winnow.testing.DataTypes.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.BuildOptions;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.testing.CheckedTable;
import dev.winnow.testing.Data;
import dev.winnow.testing.ParquetJavaWriter;
import dev.winnow.testing.StatisticsFault;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a build has found in the values outranks what a file says about itself. */
class WrongStatisticsTest {
    private static final int ROWS = 100;

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "GROUP_MAXIMUM_TOO_LOW, v BETWEEN 97 AND 97, 97",
        "GROUP_WITHOUT_NULLS, v IS NULL AND n < 100, 42",
        "GROUP_OF_ONLY_NULLS, v < 1, 0",
        "PAGE_MINIMUM_TOO_HIGH, v < 1, 0",
        "PAGES_WITHOUT_NULLS, v IS NULL AND n < 100, 42"
    })
    void anIndexedColumnsBoundsComeFromItsValues(StatisticsFault fault, String predicate, int row) throws IOException {
        fault.apply(write(0), "v"::equals);
        write(1);
        assertThat(countWithoutIndex(predicate))
                .as("the writer's claim misleads")
                .isZero();
        CheckedTable table = new CheckedTable(directory).withWrongStatistics().index("v");
        Runnable check = () -> {
            table.finds(predicate, row);
            assertThat(table.plan("v > 150").files()).singleElement().asString().endsWith("1.parquet");
            assertThat(table.table().verify(true, BuildOptions.defaults())).isEmpty();
        };
        check.run();

        table.index("text");
        check.run();
        table.table().rebuild(List.of("text"), OptionalDouble.empty(), BuildOptions.defaults());
        check.run();

        write(-1);
        assertThat(table.table().refresh().segmentsRemoved()).as("merged").isPositive();
        table.finds("(" + predicate + ") AND n >= 0", row);
        table.table().rebuild(List.of(), OptionalDouble.empty(), BuildOptions.defaults());
        table.finds("(" + predicate + ") AND n >= 0", row);
    }

    @Test
    void aColumnThatIsIndexedLaterIsMeasuredThen() throws IOException {
        StatisticsFault.GROUP_MAXIMUM_TOO_LOW.apply(write(0), "v"::equals);
        CheckedTable table = new CheckedTable(directory).withWrongStatistics().index("text");
        assertThat(table.table().verify(true, BuildOptions.defaults()))
                .singleElement()
                .asString()
                .contains("outside its zone map");

        table.index("v").finds("v > 98", 99);
        assertThat(table.table().verify(true, BuildOptions.defaults())).isEmpty();
    }

    @Test
    void aWriterThatWasCaughtOutIsNotBelievedOnOtherColumns() throws IOException {
        StatisticsFault.GROUP_MAXIMUM_TOO_LOW.apply(write(0), name -> true);
        assertThat(countWithoutIndex("text > 't098'")).isZero();
        new CheckedTable(directory).withWrongStatistics().index("v").finds("text > 't098'", 99);
    }

    private long countWithoutIndex(String predicate) {
        return Table.open(directory.toString(), TableOptions.defaults().withoutIndex())
                .snapshot()
                .plan(predicate)
                .count();
    }

    /** Rising values, and one null. */
    private Path write(int file) {
        Data data = Data.of(column("n", INT), column("v", BIGINT), column("text", STRING))
                .rows(ROWS, row -> {
                    int n = file * ROWS + row;
                    return Data.list(n, row == 42 ? null : n, "t%03d".formatted(n));
                });
        return new ParquetJavaWriter()
                .groupRows(ROWS / 2)
                .pageRows(10)
                .write(directory.resolve(file + ".parquet"), data);
    }
}
