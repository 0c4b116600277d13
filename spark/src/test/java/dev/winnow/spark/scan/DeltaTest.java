package dev.winnow.spark.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.spark.WinnowExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A Delta table's log decides which files and rows count. */
class DeltaTest extends ScanTestBase {
    @BeforeAll
    static void startWithDelta() {
        restart(builder("local[2]")
                .config(
                        "spark.sql.extensions",
                        "io.delta.sql.DeltaSparkSessionExtension," + WinnowExtension.class.getName())
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                .config("spark.databricks.delta.snapshotPartitions", "1"));
    }

    @AfterAll
    static void stop() {
        sharedSession().stop();
    }

    @Test
    void deletionVectorsAndColumnMapping() throws IOException {
        spark.sql("SELECT id, xxhash64(id) AS k, -id AS other FROM range(0, 8000, 1, 4)")
                .write()
                .format("delta")
                .option("parquet.block.size", 10_000)
                .option("delta.enableDeletionVectors", true)
                .save(table().toString());
        String delta = path("delta");
        sql("CREATE BLOOMFILTER INDEX keys ON " + delta + " FOR COLUMNS (k, id)");
        sql("DELETE FROM " + delta + " WHERE k IN (xxhash64(1500L), xxhash64(3L))");

        try (Stream<Path> files = Files.list(table())) {
            assertThat(files).anyMatch(file -> file.getFileName().toString().startsWith("deletion_vector"));
        }

        String query = "SELECT id FROM " + delta
                + " WHERE k IN (xxhash64(1499L), xxhash64(1500L), xxhash64(1501L), xxhash64(7000L))";
        for (boolean rowIndexes : List.of(true, false)) {
            set("spark.databricks.delta.deletionVectors.useMetadataRowIndex=" + rowIndexes);
            assertThat(check(query, List.of("[1499]", "[1501]", "[7000]")).filesRead())
                    .isEqualTo(2);
        }
        assertThat(check("SELECT id FROM " + delta + " JOIN VALUES (3L), (4L) AS v(id) USING (id)", List.of("[4]"))
                        .filesRead())
                .isEqualTo(1);

        // The new row is in a file that the index lacks, and the old one is behind a deletion vector.
        sql("MERGE INTO " + delta + " t USING (SELECT xxhash64(1499L) AS k) s ON t.k = s.k"
                + " WHEN MATCHED THEN UPDATE SET id = -1");
        check(query, List.of("[-1]", "[1501]", "[7000]"));

        sql("ALTER TABLE " + delta + " SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')");
        sql("ALTER TABLE " + delta + " RENAME COLUMN id TO old");
        sql("ALTER TABLE " + delta + " RENAME COLUMN other TO id");
        check("SELECT old FROM " + delta + " WHERE id = -7000", List.of("[7000]"));
        for (String statement : List.of(
                "CREATE BLOOMFILTER INDEX mapped ON " + delta + " FOR COLUMNS (old)",
                "ALTER TABLE " + delta + " REBUILD BLOOMFILTER INDEX")) {
            assertThatThrownBy(() -> sql(statement)).hasMessageContaining("column mapping");
        }
        sql("DROP INDEX keys ON " + delta);
    }
}
