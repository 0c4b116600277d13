package dev.winnow.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.BuildOptions;
import dev.winnow.Column;
import dev.winnow.testing.CheckedTable;
import dev.winnow.testing.DuckDb;
import dev.winnow.testing.Haystack;
import dev.winnow.testing.Sql;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** VARIANT columns as DuckDB writes them, which shreds what it can. */
class VariantTest {
    @TempDir
    Path directory;

    private void write(String file, String query) {
        try (DuckDb duckDb = new DuckDb()) {
            duckDb.execute("COPY (" + query + ") TO "
                    + Sql.string(directory.resolve(file).toString()) + " (FORMAT parquet)");
        }
    }

    @Test
    void aPathIsIndexedWhetherItIsShreddedOrResidual() {
        for (int file = 0; file < Haystack.FILES; file++) {
            // Most ids are numbers, so the strings and the whole of an array go to the residual columns.
            write(file + ".parquet", """
                    SELECT n::INT AS n, (CASE WHEN n = 13 THEN '[1,"a"]' WHEN n %% 7 = 5 THEN '{"id":"s' || n || '","rare":{"x":[null,1.5]}}'
                                         ELSE '{"id":' || n || ',"tags":["t' || n || '"]}' END)::JSON::VARIANT AS v
                    FROM range(%d, 100, 5) AS t(n)""".formatted(file));
        }
        CheckedTable table = new CheckedTable(directory)
                .index("variant_get(v, '$.id')", "tokens(variant_get(v, '$.tags[0]'))")
                .prunesTo("variant_get(v, '$.id') = '46'", 46)
                .prunesTo("get_json_object(v, '$.id') = 's47'", 47)
                .prunesTo("has_token(variant_get(v, '$.tags[0]'), 'T46')", 46)
                .finds("variant_get(v, '$.id') IS NULL", 13)
                .finds("n = 13", "v", List.of("[1,\"a\"]"))
                .finds("n = 46", "v", List.of("{\"id\":46,\"tags\":[\"t46\"]}"))
                .finds("v = '{\"id\":\"s47\",\"rare\":{\"x\":[null,1.5]}}'", 47);
        assertThat(table.table().snapshot().columns()).contains(new Column("v", "VARIANT"));
        assertThat(table.table().verify(true, BuildOptions.defaults())).isEmpty();
    }

    @Test
    void everyTypePrintsAsJson() {
        String values =
                "{a: true, b: 1.50::DECIMAL(4,2), c: 'é\"'::VARCHAR, d: DATE '2024-11-15', e: TIMESTAMP '2024-11-15 10:30:00', f: 'nan'::DOUBLE, g: '\\x0A'::BLOB, h: 7::TINYINT}::VARIANT";
        write("a.parquet", "SELECT 0 AS n, " + values + " AS v");
        write(
                "b.parquet",
                "SELECT n, CASE WHEN n = 1 THEN " + values
                        + " ELSE n::VARIANT END AS v FROM (SELECT unnest([1, 2, 3, 4]) AS n)");
        String json =
                "{\"a\":true,\"b\":1.50,\"c\":\"é\\\"\",\"d\":\"2024-11-15\",\"e\":\"2024-11-15T10:30:00\",\"f\":\"NaN\",\"g\":\"X'0A'\",\"h\":7}";
        new CheckedTable(directory).finds("n < 3", "v", List.of(json, json, "2"));
    }

    @Test
    void aStructOfTheSameShapeStaysAStruct() {
        write("a.parquet", "SELECT {metadata: 'a'::BLOB, value: 'b'::BLOB} AS v");
        assertThat(new CheckedTable(directory)
                        .table()
                        .snapshot()
                        .columns()
                        .get(0)
                        .type())
                .startsWith("STRUCT");
    }
}
