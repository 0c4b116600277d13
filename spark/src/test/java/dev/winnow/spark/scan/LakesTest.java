package dev.winnow.spark.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.winnow.Column;
import dev.winnow.Rows;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.spark.WinnowExtension;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.util.QueryExecutionListener;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A log decides which files and rows count. Spark without the index is the oracle, for Spark and for the Java API. */
class LakesTest extends ScanTestBase {
    private static final String FORMATS =
            "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions,io.delta.sql.DeltaSparkSessionExtension";

    /** In no row of a history, but between the bounds of most files. */
    private static final String ABSENT = "8";

    /** With {@code -Dwinnow.keepHistories=true}, the Iceberg histories stay here for Trino's tests. */
    private static final Path KEPT = Path.of("target", "lake-histories").toAbsolutePath();

    private static SparkSession withoutExtension;

    /** What a statement's function commits while the statement runs. */
    private static volatile FutureTask<?> rival;

    private SparkSession plain;

    /** What Spark without the extension has read of a snapshot, and the keys that were looked up in it. */
    record Expected(long id, List<String> columns, String key, List<String> keys, List<List<String>> rows) {}

    @BeforeAll
    static void startWithBothFormats() {
        restart(builder("local[2]")
                .config("spark.sql.extensions", FORMATS + "," + WinnowExtension.class.getName())
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                .config("spark.databricks.delta.snapshotPartitions", "1"));
        // A new session takes its extensions from the context.
        sharedSession().sparkContext().conf().set("spark.sql.extensions", FORMATS);
        SparkSession.clearActiveSession();
        SparkSession.clearDefaultSession();
        withoutExtension = SparkSession.builder().getOrCreate();
    }

    @BeforeEach
    void addCatalog() {
        plain = withoutExtension.newSession();
        // Compiling takes longer than these tables take to read.
        plain.conf().set("spark.sql.codegen.wholeStage", false);
        useWarehouse(directory.toUri().toString());
    }

    private void useWarehouse(String location) {
        for (SparkSession session : List.of(spark, plain)) {
            session.conf().set("spark.sql.catalog.ice", "org.apache.iceberg.spark.SparkCatalog");
            session.conf().set("spark.sql.catalog.ice.type", "hadoop");
            session.conf().set("spark.sql.catalog.ice.cache-enabled", false);
            session.conf().set("spark.sql.catalog.ice.warehouse", location);
        }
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
            ScanReport scan =
                    check(query, List.of("[1499]", "[1501]", "[7000]")).scan();
            assertThat(scan.after().files()).isEqualTo(2);
            assertThat(scan.rowsDecoded()).isEqualTo(rowIndexes ? 4 : 4000);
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
                () -> sql("REORG TABLE " + delta + " APPLY (PURGE)"),
                () -> sql("OPTIMIZE " + delta))) {
            write.run();
            assertIsCurrent(delta);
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
    @Tag(EVERY_LINE)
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
        assertThat(scan.rowsDecoded()).isEqualTo(2);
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

    private void assertIsCurrent(String table) {
        assertThat(sql("SHOW INDEXES ON " + table))
                .extracting(row -> row.getString(8))
                .containsOnly("ready");
    }

    @Test
    @Tag(EVERY_LINE)
    void aDeltaLookupStartsNoJobForItsFilesAndGetsDeltasOwn() {
        String delta = path("delta");
        sql(
                "CREATE TABLE " + delta
                        + " USING delta PARTITIONED BY (p) AS SELECT id, md5(string(id)) AS k, id % 2 AS p FROM range(0, 400, 1, 4)");
        sql("CREATE BLOOMFILTER INDEX keys ON " + delta + " FOR COLUMNS (k, id)");
        for (String filter :
                List.of("id = 150", "id IN (120, NULL, 250) AND p = 0", "k = md5('7') AND id < 300", "id = -1")) {
            String query = "SELECT *, spark_partition_id(), rand(1) FROM " + delta + " WHERE " + filter;
            Dataset<Row> alone = plain.sql(query);
            Dataset<Row> indexed = spark.sql(query);
            assertThat(indexed.collectAsList()).as(filter).isEqualTo(alone.collectAsList());
            assertThat(ScanReport.of(indexed).get(0).before().files())
                    .as(filter)
                    .isEqualTo(ScanReport.of(alone).get(0).before().files());
        }
        assertThat(jobsOfLookups(delta)).isOne();

        sql("ALTER TABLE " + delta + " SET TBLPROPERTIES ('delta.enableDeletionVectors' = true)");
        sql("DELETE FROM " + delta + " WHERE id IN (152, 156)");
        assertThat(sql("SELECT * FROM " + delta + " WHERE id = 152")).isEmpty();
        assertThat(jobsOfLookups(delta)).isOne();
    }

    @Test
    void aDeltaPartitionColumnInAnotherLetterCaseStillFilters() {
        String delta = path("delta");
        sql(
                "CREATE TABLE " + delta
                        + " USING delta PARTITIONED BY (Region) AS SELECT id, if(id % 2 = 0, 'EU', 'US') AS Region FROM range(0, 10, 1, 1)");
        sql("CREATE BLOOMFILTER INDEX keys ON " + delta + " FOR COLUMNS (id)");

        assertThat(sql("SELECT * FROM " + delta + " WHERE region LIKE '%E%'")).hasSize(5);
        assertThat(sql("SELECT * FROM " + delta + " WHERE ID IN (4, 5) AND lower(region) = 'eu'"))
                .hasSize(1);
    }

    @Test
    void aDeltaTableThatIsMadeAgainIsNotTakenForTheOldOne() throws IOException {
        String delta = path("delta");
        File folder = new File(table().toString());
        for (long first : List.of(1000L, 2000L)) {
            File written = directory.resolve("written" + first).toFile();
            plain.range(first, first + 100, 1, 1)
                    .write()
                    .option("compression", "none")
                    .parquet(written.toString());
            FileUtils.deleteDirectory(new File(folder, "_delta_log"));
            FileUtils.copyFile(
                    FileUtils.listFiles(written, new String[] {"parquet"}, false)
                            .iterator()
                            .next(),
                    new File(folder, "part-0.parquet"));
            plain.sql("CONVERT TO DELTA " + path("parquet"));
            if (first == 1000) {
                sql("CREATE BLOOMFILTER INDEX keys ON " + delta + " FOR COLUMNS (id)");
            }
            assertThat(sql("SELECT * FROM " + delta + " WHERE id = " + (first + 5)))
                    .hasSize(1);
        }
    }

    /** Those of the second of two lookups. */
    private int jobsOfLookups(String table) {
        String group = UUID.randomUUID().toString();
        assertThat(sql("SELECT * FROM " + table + " WHERE id = 151")).hasSize(1);
        spark.sparkContext().setJobGroup(group, "A lookup", false);
        assertThat(sql("SELECT * FROM " + table + " WHERE id = 154")).hasSize(1);
        spark.sparkContext().clearJobGroup();
        assertThatCode(() -> spark.sparkContext().listenerBus().waitUntilEmpty())
                .doesNotThrowAnyException();
        return spark.sparkContext().statusTracker().getJobIdsForGroup(group).length;
    }

    @Test
    @Tag(EVERY_LINE)
    void icebergsFewRowsHaveTheValuesOfItsOwnReader() throws AnalysisException {
        sql("""
            CREATE TABLE ice.t USING iceberg PARTITIONED BY (part, day) TBLPROPERTIES ('format-version' = 3) AS
            SELECT md5(string(id)) AS k, int(id) AS i, float(id / 3) AS f, CAST(id / 4 AS DECIMAL(9, 2)) AS d, id % 3 = 0 AS b, unhex(md5(string(id))) AS bytes,
                   timestamp_micros(id * 1000001) AS ts, CAST(timestamp_micros(id) AS TIMESTAMP_NTZ) AS ntz, date_add('1900-12-25', int(id)) AS old,
                   IF(id < 100, NULL, 'a/b') AS part, DATE '2026-01-01' AS day, id AS dropped FROM range(0, 200, 1, 1)""");
        sql("CREATE BLOOMFILTER INDEX keys ON ice.t FOR COLUMNS (k)");
        org.apache.iceberg.Table table = Spark3Util.loadIcebergTable(spark, "ice.t");
        table.updateSchema()
                .deleteColumn("dropped")
                .updateColumn("i", Types.LongType.get())
                .updateColumn("f", Types.DoubleType.get())
                .updateColumn("d", Types.DecimalType.of(20, 2))
                .moveFirst("ts")
                .commit();
        table.updateSchema().addColumn("dropped", Types.LongType.get()).commit();
        String query = "SELECT *, input_file_name() FROM ice.t WHERE k IN (md5('50'), md5('150'))";
        for (boolean vectorized : List.of(true, false)) {
            set("spark.sql.iceberg.vectorization.enabled=" + vectorized);
            assertThat(binariesAsText(query).scan().rowsDecoded()).isEqualTo(2);
        }
        // These are left to Iceberg: a date before 1901, and a default.
        assertThat(binariesAsText(query.replace("'50'", "'1'")).scan().rowsDecoded())
                .isEqualTo(101);
        table.updateSchema()
                .addColumn("given", Types.IntegerType.get(), Literal.of(5))
                .commit();
        check("SELECT i, given FROM ice.t WHERE k = md5('50') AND given = 5", List.of("[50,5]"));
    }

    @Test
    void icebergsOrcFilesKeepTheirOldDates() {
        sql("""
            CREATE TABLE ice.t USING iceberg TBLPROPERTIES ('write.format.default' = 'orc') AS
            SELECT DATE '0001-01-01' AS d, TIMESTAMP_NTZ '1000-01-01 12:00:00' AS at""");

        assertThat(Table.open(directory.resolve("t"))
                        .snapshot()
                        .plan("d = DATE '0001-01-01' AND at = TIMESTAMP '1000-01-01 12:00:00'")
                        .count())
                .isOne();
    }

    @Test
    void aJoinOnIcebergsUuidTakesAnyText() throws AnalysisException {
        sql("CREATE TABLE ice.t (id INT) USING iceberg");
        Spark3Util.loadIcebergTable(spark, "ice.t")
                .updateSchema()
                .addColumn("u", Types.UUIDType.get())
                .commit();
        String uuid = UUID.randomUUID().toString();
        sql("INSERT INTO ice.t VALUES (1, '" + uuid + "')");
        Table.open(directory.resolve("t")).createIndex("u");

        check(
                "SELECT /*+ BROADCAST(k) */ id FROM ice.t JOIN (VALUES ('n/a'), ('" + uuid + "')) k(s) ON u = s",
                List.of("[1]"));
    }

    private Outcome binariesAsText(String query) {
        return check("SELECT to_json(struct(*)) FROM (" + query + ")");
    }

    @ParameterizedTest
    @Tag(EVERY_LINE)
    @ValueSource(strings = {"copy-on-write", "merge-on-read"})
    void icebergsStatementsFindTheirFilesByTheIndexAndKeepItCurrent(String mode) {
        String rows = "SELECT id, xxhash64(id) AS k FROM range(0, 4000, 1, 8)";
        sql(
                "CREATE TABLE ice.t USING iceberg TBLPROPERTIES ('write.delete.mode' = '%1$s', 'write.update.mode' = '%1$s', 'write.merge.mode' = '%1$s') AS "
                                .formatted(mode)
                        + rows);
        sql("CREATE BLOOMFILTER INDEX keys ON ice.t FOR COLUMNS (k)");
        String merge =
                "MERGE INTO ice.t t USING (SELECT -id AS id, xxhash64(id) AS k FROM VALUES %s AS v(id)) s ON t.k = s.k WHEN MATCHED THEN UPDATE SET *";
        for (String statement : List.of(
                "DELETE FROM ice.t WHERE k = xxhash64(1L)",
                "UPDATE ice.t SET id = -id WHERE k = xxhash64(1000L)",
                merge.formatted("(2000L), (4001L)"),
                merge.formatted("(3000L), (4002L)") + " WHEN NOT MATCHED THEN INSERT *")) {
            assertThat(ScanReport.of(spark.sql(statement)))
                    .as(statement)
                    .filteredOn(scan -> scan.before().files() > 0)
                    .extracting(scan -> scan.after().files())
                    .containsOnly(1L);
            assertIsCurrent("ice.t");
        }
        assertThatThrownBy(() -> sql(merge.formatted("(7L), (7L)")))
                .hasStackTraceContaining("MERGE_CARDINALITY_VIOLATION");
        assertThat(plain.sql("SELECT count(*), sum(id) FILTER (WHERE id < 0) FROM ice.t")
                        .first())
                .hasToString("[4000,-10002]");
        assertConflictIsSeen("ice.t", "ValidationException");

        sql("CALL ice.system.rewrite_data_files(table => 't', options => map('rewrite-all', 'true'))");
        assertIsCurrent("ice.t");
        sql("REPLACE TABLE ice.t USING iceberg AS " + rows);
        assertIsCurrent("ice.t");
    }

    /** Another writer adds a row with the key while an update by that key runs. */
    private void assertConflictIsSeen(String table, String failure) {
        rival = new FutureTask<>(() -> plain.sql("INSERT INTO " + table + " SELECT 9L, xxhash64(9L)"));
        spark.udf().register("meddle", (UDF1<Long, Long>) LakesTest::meddle, DataTypes.LongType);
        assertThatThrownBy(() -> sql("UPDATE " + table + " SET id = meddle(id) WHERE k = xxhash64(9L)"))
                .hasStackTraceContaining(failure);
    }

    private static long meddle(long id) throws ExecutionException, InterruptedException {
        // A thread that inherits nothing, since a task may start no job.
        new Thread(null, rival, "rival", 0, false).start();
        rival.get();
        return id;
    }

    @Test
    void deltasStatementsFindTheirFilesByTheIndex() {
        String delta = path("delta");
        sql("CREATE TABLE " + delta + " USING delta AS SELECT id, xxhash64(id) AS k FROM range(0, 4000, 1, 8)");
        sql("CREATE BLOOMFILTER INDEX keys ON " + delta + " FOR COLUMNS (k)");
        // Delta runs queries of its own for a statement.
        List<ScanReport> scans = new CopyOnWriteArrayList<>();
        spark.listenerManager().register(new QueryExecutionListener() {
            @Override
            public void onSuccess(String action, QueryExecution query, long nanos) {
                scans.addAll(ScanReport.of(query.executedPlan()));
            }

            @Override
            public void onFailure(String action, QueryExecution query, Exception failure) {}
        });
        for (String statement : List.of(
                "DELETE FROM %s WHERE k = xxhash64(1L)",
                "UPDATE %s SET id = -id WHERE k = xxhash64(1000L)",
                "MERGE INTO %s t USING (SELECT -id AS id, xxhash64(id) AS k FROM VALUES (2000L), (4001L) AS v(id)) s ON t.k = s.k WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *")) {
            scans.clear();
            sql(statement.formatted(delta));
            assertThatCode(() -> spark.sparkContext().listenerBus().waitUntilEmpty())
                    .doesNotThrowAnyException();
            assertThat(scans)
                    .as(statement)
                    .filteredOn(scan -> scan.before().files() >= 8)
                    .extracting(scan -> scan.after().files())
                    .containsOnly(1L);
        }
        assertThat(plain.sql("SELECT count(*), sum(id) FILTER (WHERE id < 0) FROM " + delta)
                        .first())
                .hasToString("[4000,-7001]");
        assertThat(sql("DESCRIBE HISTORY " + delta + " LIMIT 1")
                        .get(0)
                        .<scala.collection.Map<String, String>>getAs("operationMetrics")
                        .apply("numSourceRows"))
                .isEqualTo("2");
        assertConflictIsSeen(delta, "ConcurrentAppendException");
        sql("REPLACE TABLE " + delta + " USING delta AS SELECT 1L AS id, 2L AS k");
        assertIsCurrent(delta);
    }

    /** {@code -Dwinnow.seed=N -Dwinnow.rounds=N -Dwinnow.steps=N} draw other and longer ones. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, RandomHistory.DELTA})
    void randomHistories(int version) throws IOException {
        boolean keep = version != RandomHistory.DELTA && Boolean.getBoolean("winnow.keepHistories");
        Path warehouse = keep ? KEPT : directory;
        // Trino opens only locations that have a scheme.
        useWarehouse(keep ? "file://" + warehouse : warehouse.toString());
        long first = Long.getLong("winnow.seed", 1);
        for (long seed = first; seed < first + Integer.getInteger("winnow.rounds", 1); seed++) {
            Random random = new Random((seed * 4 + version) * 0x9E3779B97F4A7C15L);
            String fileFormat = (seed + version) % 2 == 0 ? "parquet" : "orc";
            Path folder = warehouse.resolve("v" + version + "_seed" + seed);
            // Only its own, since the tests of another line of Spark may be running.
            FileUtils.deleteDirectory(folder.toFile());
            Files.deleteIfExists(Path.of(folder + ".json"));
            RandomHistory history = new RandomHistory(plain, random, version, fileFormat, folder);
            Table table = Table.open(folder);
            table.createIndex("k");
            for (int step = 0; step < Integer.getInteger("winnow.steps", history.usualSteps()); step++) {
                history.step();
                if (random.nextBoolean()) {
                    table.refresh();
                }
                compare(table, history.name(), history, 0);
            }
            table.refresh();
            // This one starts from what the refresh has saved of the log.
            compare(Table.open(folder), history.name(), history, 0);
            List<Expected> snapshots = new ArrayList<>();
            for (String id : history.versions()) {
                Table then =
                        Table.open(folder.toString(), TableOptions.defaults().asOf(id));
                snapshots.add(compare(then, history.name() + " VERSION AS OF " + id, history, Long.parseLong(id)));
            }
            String absent = history.key() + " = '" + ABSENT + "'";
            assertThat(table.snapshot().plan(absent).files()).isEmpty();
            ScanReport scan = check("SELECT * FROM " + history.name() + " WHERE " + absent, List.of())
                    .scan();
            assertThat(scan.before().files()).isPositive();
            assertThat(scan.after().files()).isZero();
            if (keep) {
                String current = Files.readString(folder.resolve("metadata/version-hint.text"))
                        .strip();
                new ObjectMapper()
                        .writeValue(
                                new File(folder + ".json"),
                                Map.of(
                                        "location",
                                        folder.toString(),
                                        "metadataFile",
                                        "v" + current + ".metadata.json",
                                        "formatVersion",
                                        version,
                                        "fileFormat",
                                        fileFormat,
                                        "absentKey",
                                        ABSENT,
                                        "snapshots",
                                        snapshots));
            }
        }
    }

    private Expected compare(Table table, String name, RandomHistory history, long id) {
        Dataset<Row> all = plain.sql("SELECT * FROM " + name);
        List<Row> expected = all.collectAsList();
        String what = name + ", after " + history;
        assertThat(table.snapshot().columns()).as(what).extracting(Column::name).containsExactly(all.columns());
        assertThat(rows(table, "true"))
                .as(what)
                .isEqualTo(expected.stream().map(Row::toString).sorted().toList());

        String key = all.columns()[1];
        List<String> keys = history.someKeys();
        String filter = key + " IN ('" + String.join("', '", keys) + "')";
        List<String> matches = expected.stream()
                .filter(row -> keys.contains(String.valueOf((Object) row.get(1))))
                .map(Row::toString)
                .sorted()
                .toList();
        assertThat(rows(table, filter)).as(what).isEqualTo(matches);
        Outcome outcome = run("SELECT * FROM " + name + " WHERE " + filter);
        assertThat(outcome.rows()).as(what).isEqualTo(matches);
        assertThat(outcome.scans())
                .flatExtracting(ScanReport::notes)
                .as(what)
                .noneMatch(note -> note.contains("failed"));

        List<List<String>> texts = expected.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> Objects.toString(row.get(i), null))
                        .toList())
                .toList();
        return new Expected(id, List.of(all.columns()), key, keys, texts);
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
