package dev.winnow.sql;

import static dev.winnow.sql.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OverwriteTest {
    private static List<String> after(String table, String overwrite) {
        List<String> lines = run("INSERT OVERWRITE TABLE " + table + " " + overwrite + "; SELECT concat(a, b, n) FROM "
                + table + " ORDER BY 1");
        return lines.subList(1, lines.size());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "USING csv", "STORED AS ORC", "STORED AS TEXTFILE"})
    void replacesOnlyThePartitionsThatItNamesOrWrites(String format) {
        String table = "overwritten_" + format.replace(' ', '_');
        run("CREATE TABLE " + table + " (n INT) " + format + " PARTITIONED BY (a STRING, b STRING)");
        run("INSERT INTO " + table + " VALUES (1, 'a', 'x'), (2, 'a', 'y'), (3, 'b', 'x')");

        assertThat(after(table, "PARTITION (a, b) SELECT 4, 'a', 'x'")).containsExactly("ax4", "ay2", "bx3");
        assertThat(after(table, "PARTITION (a = 'a', b) SELECT 5, 'y'")).containsExactly("ax4", "ay5", "bx3");
        assertThat(after(table, "SELECT 6, 'b', 'x'")).containsExactly("ax4", "ay5", "bx6");
        assertThat(after(table, "PARTITION (a = 'a', b) SELECT 7, 'x' WHERE FALSE"))
                .hasSize(3);
        assertThat(after(table, "PARTITION (a = 'a', b = 'x') SELECT 7 WHERE FALSE"))
                .containsExactly("ay5", "bx6");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"whole | | ", "part | PARTITIONED BY (ds STRING) | PARTITION (ds = 'a')"})
    void aFailedOverwriteLeavesTheOldRows(String name, String partitioning, String partition) {
        String table = "failed_" + name;
        String overwrite = "INSERT OVERWRITE TABLE " + table + " " + Objects.toString(partition, "");
        String rows = "SELECT n FROM " + table + " WHERE n IN (1, 2)";
        run("CREATE TABLE " + table + " (n INT) " + Objects.toString(partitioning, ""));
        run("CREATE BLOOMFILTER INDEX by_n ON " + table + " FOR COLUMNS (n); " + overwrite + " SELECT 1");

        assertThat(Sql.failure(overwrite + " SELECT id * 9999999999 FROM range(2)"))
                .contains("OVERFLOW");
        assertThat(run(rows)).containsExactly("n", "1");

        assertThat(run(overwrite + " SELECT 2; " + rows)).containsExactly("n", "2");
        assertThat(run("SHOW INDEXES ON " + table)).anyMatch(line -> line.endsWith(",1,1,ready"));
    }

    @Test
    void theIndexCoversKeptAndNewPartitions() {
        List<String> lines = run("""
                CREATE TABLE overwritten_indexed (n INT) PARTITIONED BY (ds STRING);
                CREATE BLOOMFILTER INDEX by_n ON overwritten_indexed FOR COLUMNS (n);
                INSERT INTO overwritten_indexed VALUES (1, 'a'), (2, 'b');
                RESET;
                INSERT OVERWRITE TABLE overwritten_indexed PARTITION (ds) SELECT 3, 'a';
                SHOW INDEXES ON overwritten_indexed;
                SELECT n FROM overwritten_indexed WHERE n IN (1, 2, 3) ORDER BY n""");
        assertThat(lines).endsWith("n", "2", "3").anyMatch(line -> line.endsWith(",2,2,ready"));
    }
}
