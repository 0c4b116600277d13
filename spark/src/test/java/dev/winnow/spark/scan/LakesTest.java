package dev.winnow.spark.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.Column;
import dev.winnow.IndexStatus;
import dev.winnow.Rows;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.spark.WinnowExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A log decides which files and rows count. Spark with pruning off is the oracle, for Spark and for the Java API. */
class LakesTest extends ScanTestBase {
    @BeforeAll
    static void startWithBothFormats() {
        restart(builder("local[2]")
                .config(
                        "spark.sql.extensions",
                        "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions,io.delta.sql.DeltaSparkSessionExtension,"
                                + WinnowExtension.class.getName())
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                .config("spark.databricks.delta.snapshotPartitions", "1"));
    }

    @BeforeEach
    void addCatalog() {
        set(
                "spark.sql.catalog.ice=org.apache.iceberg.spark.SparkCatalog",
                "spark.sql.catalog.ice.type=hadoop",
                "spark.sql.catalog.ice.warehouse=" + directory);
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

        // The old row is behind a deletion vector.
        sql("MERGE INTO " + delta + " t USING (SELECT xxhash64(1499L) AS k) s ON t.k = s.k"
                + " WHEN MATCHED THEN UPDATE SET id = -1");
        assertThat(check(query, List.of("[-1]", "[1501]", "[7000]")).scan().filesNotCovered())
                .isZero();
        for (Runnable write : List.<Runnable>of(
                () -> append("delta", "SELECT 8000L AS id, 1L AS k, 0L AS other"),
                () -> sql("INSERT INTO " + delta + " VALUES (8001, 2, 0)"),
                () -> sql("UPDATE " + delta + " SET k = 3 WHERE k = 2"),
                () -> sql("OPTIMIZE " + delta))) {
            write.run();
            assertThat(Table.open(table()).status().indexes())
                    .allMatch(index -> index.upkeep() == IndexStatus.Upkeep.NONE);
        }

        sql("ALTER TABLE " + delta + " SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')");
        sql("ALTER TABLE " + delta + " RENAME COLUMN id TO old");
        sql("ALTER TABLE " + delta + " RENAME COLUMN other TO id");
        check("SELECT old FROM " + delta + " WHERE id = -7000", List.of("[7000]"));
        check("SELECT id FROM " + delta + " WHERE old = 7000", List.of("[-7000]"));
        assertThat(check("SELECT id FROM " + delta + " WHERE k = 77", List.of()).filesRead())
                .isZero();
        sql("CREATE BLOOMFILTER INDEX mapped ON " + delta + " FOR COLUMNS (id)");
        assertThat(sql("SHOW INDEXES ON " + delta))
                .extracting(row -> row.getString(3))
                .containsExactlyInAnyOrder("k", "old", "id");
        sql("DROP INDEX keys ON " + delta);
    }

    @Test
    void icebergIsPrunedToRowGroupsByFiltersAndJoins() {
        sql(
                "CREATE TABLE ice.t USING iceberg TBLPROPERTIES ('format-version' = 3, 'write.delete.mode' = 'merge-on-read',"
                        + " 'write.parquet.row-group-size-bytes' = 8000) AS SELECT id, xxhash64(id) AS k, named_struct('s', md5(string(id))) AS n FROM range(0, 8000, 1, 4)");
        sql("CREATE BLOOMFILTER INDEX keys ON ice.t FOR COLUMNS (k, n.s)");
        sql("DELETE FROM ice.t WHERE k = xxhash64(1500L)");
        sql("ALTER TABLE ice.t RENAME COLUMN k TO key");
        sql("INSERT INTO ice.t SELECT id, xxhash64(id), null FROM range(8000, 8010, 1, 1)");

        ScanReport scan = check(
                        "SELECT id FROM ice.t WHERE key IN (xxhash64(1499L), xxhash64(1500L), xxhash64(7000L))",
                        List.of("[1499]", "[7000]"))
                .scan();
        assertThat(scan.filesNotCovered()).isZero();
        assertThat(scan.after().files()).isEqualTo(2);
        assertThat(scan.rowsDecoded()).isLessThan(1500);
        assertThat(check("SELECT id FROM ice.t WHERE n.s = md5('77')", List.of("[77]"))
                        .filesRead())
                .isLessThanOrEqualTo(2);
        assertThat(check(
                                "SELECT id FROM ice.t JOIN (SELECT xxhash64(id) AS key FROM range(1500, 1502)) USING (key)",
                                List.of("[1501]"))
                        .filesRead())
                .isEqualTo(1);
        // Iceberg is told of neither filter, so its two scans are equal.
        String branch =
                "SELECT id, count(*) FROM ice.t WHERE CAST(key AS DECIMAL(30, 2)) IN (xxhash64(%dL), 0.5) GROUP BY id";
        check(branch.formatted(5) + " UNION ALL " + branch.formatted(7000), List.of("[5,1]", "[7000,1]"));
        check("SELECT id, spark_partition_id(), _pos FROM ice.t WHERE key = xxhash64(7000L)");
        check("SELECT count(*) FROM ice.t WHERE key = 1", List.of("[0]"));
        check("SELECT count(*) FROM ice.t.files WHERE record_count > 100", List.of("[4]"));
        assertThat(sql("SHOW INDEXES ON ice.t"))
                .extracting(row -> row.getString(3) + " " + row.getString(8))
                .containsExactlyInAnyOrder("key ready", "n.s ready");
        assertThat(Table.open(table()).refresh().filesIndexed()).isZero();
        sql("DROP INDEX keys ON ice.t");
        assertThat(Table.open(table()).status().indexes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"iceberg", "delta"})
    void randomHistories(String format) {
        long first = Long.getLong("winnow.seed", 1);
        for (long seed = first; seed < first + Integer.getInteger("winnow.rounds", 1); seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            Path folder = directory.resolve("t" + seed);
            RandomHistory history = new RandomHistory(spark, random, format, folder);
            Table table = Table.open(folder);
            table.createIndex("k");
            for (int step = 0; step < Integer.getInteger("winnow.steps", 8); step++) {
                configure(true, true);
                history.step();
                if (random.nextBoolean()) {
                    table.refresh();
                }
                compare(table, history.name(), history, "seed " + seed);
            }
            table.refresh();
            for (String version : history.versions()) {
                compare(
                        Table.open(folder.toString(), TableOptions.defaults().asOf(version)),
                        history.name() + " VERSION AS OF " + version,
                        history,
                        "seed " + seed);
            }
            String absent = history.key() + " = '8'";
            assertThat(table.snapshot().plan(absent).files()).isEmpty();
            assertThat(check("SELECT * FROM " + history.name() + " WHERE " + absent, List.of())
                            .filesRead())
                    .isZero();
        }
    }

    private void compare(Table table, String name, RandomHistory history, String seed) {
        configure(false, false);
        Dataset<Row> all = spark.sql("SELECT * FROM " + name);
        List<Row> expected = all.collectAsList();
        String what = seed + ", " + name + ", after " + history;
        assertThat(table.snapshot().columns()).as(what).extracting(Column::name).containsExactly(all.columns());
        assertThat(rows(table, "true"))
                .as(what)
                .isEqualTo(expected.stream().map(Row::toString).sorted().toList());

        List<String> keys = history.someKeys();
        String filter = all.columns()[1] + " IN ('" + String.join("', '", keys) + "')";
        List<String> matches = expected.stream()
                .filter(row -> keys.contains(String.valueOf((Object) row.get(1))))
                .map(Row::toString)
                .sorted()
                .toList();
        assertThat(rows(table, filter)).as(what).isEqualTo(matches);
        check("SELECT * FROM " + name + " WHERE " + filter, matches);
    }

    private static List<String> rows(Table table, String predicate) {
        try (Rows rows = table.snapshot().plan(predicate).rows()) {
            return rows.stream()
                    .map(row -> row.toString().replace(", ", ","))
                    .sorted()
                    .toList();
        }
    }
}
