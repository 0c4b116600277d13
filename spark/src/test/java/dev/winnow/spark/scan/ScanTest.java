package dev.winnow.spark.scan;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.not;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.BuildOptions;
import dev.winnow.IndexSpec;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.spark.SparkTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.metrics.source.CodegenMetrics;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is skipped, and what is read although an index exists. */
@Tag(SparkTestBase.EVERY_LINE)
class ScanTest extends ScanTestBase {
    private static final String ONE_KEY = "k = xxhash64(12345L)";

    /** Eight files of 5,000 rows, in several row groups or stripes each. */
    private void events(String format) {
        spark.sql("SELECT id, xxhash64(id) AS k, md5(CAST(id AS STRING)) AS s FROM range(0, 40000, 1, 8)")
                .write()
                .format(format)
                .options(pairs(
                        "parquet.block.size=60000",
                        "parquet.page.size=4000",
                        "orc.stripe.row.count=2000",
                        "orc.rows.between.memory.checks=100",
                        "orc.row.index.stride=1000"))
                .save(table().toString());
        index("k");
        view(format);
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(table())) {
            return files.filter(file -> file.getFileName().toString().startsWith("part-"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc"})
    void skipsFilesRowGroupsAndRows(String format) {
        events(format);
        ScanReport scan = where(ONE_KEY, 1).scan();
        assertThat(scan.before().files()).isEqualTo(8);
        assertThat(scan.before().rowGroups()).isGreaterThan(16);
        assertThat(scan.before().rows()).isEqualTo(40_000);
        assertThat(scan.after().files()).isEqualTo(1);
        assertThat(scan.after().rowGroups()).isEqualTo(1);
        assertThat(scan.indexBytes()).isPositive();
        assertThat(scan.rowsDecoded()).isEqualTo(1);
        set("spark.winnow.fetch.maxRows=0");
        assertThat(where(ONE_KEY, 1).scan().rowsDecoded()).isLessThanOrEqualTo(format.equals("orc") ? 1024 : 1);
        assertThat(where("k = 7", 0).filesRead()).isZero();
        // The bounds of a column without an index are its writer's, which count only while Spark believes them too.
        assertThat(where("id BETWEEN 7000 AND 7009", 10).filesRead()).isEqualTo(8);
        assertThat(run("SELECT * FROM t WHERE id BETWEEN 7000 AND 7009", true, true)
                        .filesRead())
                .isEqualTo(1);
        // Spark 3 does not hand a scalar subquery to the scan.
        assertThat(check("SELECT s FROM t WHERE k = (SELECT max(xxhash64(id)) FROM range(5))")
                        .filesRead())
                .isEqualTo(spark.version().startsWith("3.") ? 8 : 1);

        set("spark.winnow.lateMaterialization.enabled=false");
        assertThat(where(ONE_KEY, 1).scan().rowsDecoded()).isBetween(2L, 3_000L);
        set("spark.sql." + format + ".enableVectorizedReader=false");
        assertThat(where(ONE_KEY, 1).scan().rowsDecoded()).isLessThanOrEqualTo(format.equals("orc") ? 3_000 : 5_000);
    }

    @Test
    void keepsWhatAQueryCanSeeOfItsSplitsAndTasks() {
        events("parquet");
        set("spark.sql.files.maxPartitionBytes=100000", "spark.sql.files.openCostInBytes=1");
        String keys = " FROM " + path("parquet") + " WHERE k IN (xxhash64(4999L), xxhash64(22222L), xxhash64(39000L))";
        Outcome outcome =
                check("SELECT id, _metadata.row_index, _metadata.file_block_start, _metadata.file_block_length" + keys);
        assertThat(outcome.scan().rowsDecoded()).isEqualTo(3);
        assertThat(check("SELECT id, rand(7), spark_partition_id(), monotonically_increasing_id(), input_file_name()"
                                + keys)
                        .filesRead())
                .isEqualTo(3);

        check("SELECT id FROM t WHERE rand(7) < 0.5 AND id % 100 = 0 AND id BETWEEN 33000 AND 39000");

        String many = "SELECT id FROM t WHERE id % 100 = 0 AND (id < 9000 OR id > 31000)";
        configure(false, false);
        List<Row> inOrder = sql(many);
        configure(true, false);
        assertThat(sql(many)).isEqualTo(inOrder);
    }

    @Test
    void aPatternThatMatchesTheIndexFolderReadsOnlyData() {
        events("parquet");
        assertThat(spark.read().parquet(table() + "/*").count())
                .isEqualTo(spark.table("t").count());
    }

    @Test
    void aCastThatOverflowsPrunesNothing() {
        append("parquet", "SELECT CAST('9999999999999999999' AS DECIMAL(19, 0)) AS d");
        index("d");
        view("parquet");
        where("try_cast(d AS BIGINT) IS NULL", 1);
    }

    @Test
    void aFileThatSparkPassesOverAsCorruptGivesNoRows() {
        append("parquet", "SELECT id, id AS v FROM range(1000)");
        append("orc", "SELECT id, id AS v FROM range(1000)");
        index("id");
        set("spark.sql.files.ignoreCorruptFiles=true");
        view("parquet", "id BIGINT, v BIGINT");
        where("id = 5", 1);
    }

    @Test
    void rowsBehindABadPageStayLostWhereSparkIgnoresCorruptFiles() throws IOException {
        append("parquet", "SELECT id, md5(STRING(id)) AS s FROM range(0, 20000, 1, 1)", "parquet.page.size=4000");
        Path file = files().get(0);
        byte[] bytes = Files.readAllBytes(file);
        Arrays.fill(bytes, bytes.length / 2, bytes.length / 2 + 5000, (byte) -1);
        Files.write(file, bytes);
        Files.delete(file.resolveSibling("." + file.getFileName() + ".crc"));
        append("parquet", "SELECT -1L AS id, '' AS s");
        index("id");
        set("spark.sql.files.ignoreCorruptFiles=true");
        view("parquet");
        assertThat(where("id = 19000", 0).filesRead()).isEqualTo(1);
        where("id = -1", 1);
    }

    @Test
    void anEmptyListThatSparkHasNotOptimizedAway() {
        append("parquet", "SELECT CAST(NULL AS INT) AS k, 1 AS v");
        index("k");
        view("parquet");
        set(
                "spark.sql.optimizer.excludedRules=org.apache.spark.sql.catalyst.optimizer.OptimizeIn,"
                        + "org.apache.spark.sql.catalyst.optimizer.NullPropagation",
                "spark.sql.constraintPropagation.enabled=false",
                "spark.sql.legacy.nullInEmptyListBehavior=false");
        configure(true, false);
        assertThat(spark.table("t").where(not(col("k").isin())).collectAsList()).hasSize(1);
    }

    @Test
    void explainAnalyzeRunsNoStatementButAQuery() {
        events("parquet");
        set("spark.sql.legacy.parseQueryWithoutEof=true");
        for (String statement : List.of(
                "DROP VIEW t",
                "FROM t INSERT INTO t SELECT *",
                "INSERT INTO t SELECT * FROM t",
                "DROP VIEW IDENTIFIER('t')",
                "INSERT INTO IDENTIFIER('t') SELECT * FROM t",
                "INSERT OVERWRITE DIRECTORY '" + directory.resolve("out") + "' USING parquet SELECT 1",
                "EXECUTE IMMEDIATE 'DROP VIEW t'")) {
            assertThatThrownBy(() -> sql("EXPLAIN ANALYZE " + statement), "%s", statement)
                    .isInstanceOf(ParseException.class);
        }
        assertThat(spark.catalog().tableExists("t")).isTrue();
        assertThat(directory.resolve("out")).doesNotExist();
        // Spark 3.5 binds no parameter inside a command.
        String value = spark.version().startsWith("3.") ? "2" : ":n";
        assertThat(spark.sql(
                                "EXPLAIN ANALYZE WITH few AS (FROM IDENTIFIER('t') SELECT k LIMIT 2) SELECT k, " + value
                                        + " FROM few;",
                                Map.<String, Object>of("n", 2))
                        .head()
                        .getString(0))
                .startsWith("2 rows in");
    }

    @Test
    void lookupsByOtherKeysCompileNothing() {
        events("parquet");
        where("k = xxhash64(1L) AND id BETWEEN 0 AND 5", 1);
        long compiled = CodegenMetrics.METRIC_COMPILATION_TIME().getCount();
        Outcome other = run("SELECT * FROM t WHERE k = xxhash64(9000L) AND id BETWEEN 8000 AND 9000", true, false);
        assertThat(other.rows()).singleElement().asString().startsWith("[9000,");
        assertThat(CodegenMetrics.METRIC_COMPILATION_TIME().getCount()).isEqualTo(compiled);
    }

    @Test
    void probesLongListsOnTheDriverOrAsAJob() {
        events("parquet");
        String keys = LongStream.range(0, 1_500)
                .mapToObj(i -> i < 3 ? "xxhash64(" + i + "L)" : i + "L")
                .collect(Collectors.joining(", ", "k IN (", ")"));
        Outcome onDriver = where(keys, 3);
        assertThat(onDriver.filesRead()).isEqualTo(1);

        set("spark.winnow.probe.maxOnDriver=100");
        Dataset<Row> query = spark.sql("SELECT * FROM t WHERE " + keys);
        // Making the RDD runs no job but the probe, and that takes two RDDs of its own.
        int withJob = rddsMadeBy(query);
        set("spark.winnow.probe.maxOnDriver=many");
        assertThat(withJob).isEqualTo(rddsMadeBy(spark.sql("SELECT * FROM t WHERE " + keys)) + 2);
        assertThat(query.collectAsList()).hasSize(3);
        assertThat(ScanReport.of(query).get(0).after())
                .isEqualTo(onDriver.scan().after());
    }

    private int rddsMadeBy(Dataset<Row> query) {
        int first = spark.sparkContext().newRddId();
        return query.queryExecution().executedPlan().execute().id() - first;
    }

    @Test
    void readsNewChangedAndUnindexedFiles() throws IOException {
        events("parquet");
        assertThat(where(ONE_KEY, 1).filesRead()).isEqualTo(1);
        Files.copy(files().get(2), table().resolve("copy.parquet"));
        view("parquet");
        assertThat(where(ONE_KEY, 2).scan().filesNotCovered()).isEqualTo(1);

        for (String kind : List.of(".keys", ".zones")) {
            try (Stream<Path> index = Files.list(table().resolve("_winnow"))) {
                for (Path file :
                        index.filter(each -> each.toString().endsWith(kind)).toList()) {
                    Files.write(file, new byte[(int) Files.size(file)]);
                }
            }
            assertThat(where(ONE_KEY, 2).filesRead()).isEqualTo(9);
        }
    }

    @Test
    void seesAFileChangeBehindSparksListing() throws IOException {
        append("parquet", "SELECT 1 AS k", "compression=none");
        append("parquet", "SELECT 2 AS k", "compression=none");
        index("k");
        view("parquet");
        assertThat(where("k = 1", 1).filesRead()).isEqualTo(1);
        Path source = files().get(0);
        Path target = files().get(1);
        assertThat(Files.size(source)).isEqualTo(Files.size(target));
        FileTime modified = Files.getLastModifiedTime(target);
        Files.write(target, Files.readAllBytes(source));
        Files.setLastModifiedTime(target, modified);
        Files.delete(target.resolveSibling("." + target.getFileName() + ".crc"));
        assertThat(check("SELECT * FROM t WHERE k = 1").rows().size()
                        + check("SELECT * FROM t WHERE k = 2").rows().size())
                .isEqualTo(2);
    }

    @Test
    void findsTheIndexAboveAPartitionOrOutsideTheTable() {
        String rows = "SELECT id, xxhash64(id) AS k, CONCAT('a b%:', id % 2) AS p FROM range(0, 20000, 1, 3)";
        spark.sql(rows).write().partitionBy("p").parquet(table().toString());
        view("parquet");
        assertThat(where(ONE_KEY, 1).scan().notes()).singleElement().asString().contains("has no index");

        Path elsewhere = directory.resolve("indexes");
        Table.open(table().toString(), TableOptions.defaults().withIndexDirectory(elsewhere.toString() + table()))
                .createIndex(List.of(IndexSpec.on("k")), BuildOptions.defaults());
        set("spark.winnow.indexRoot=" + elsewhere);
        assertThat(where(ONE_KEY, 1).filesRead()).isEqualTo(1);
        assertThat(where(ONE_KEY + " AND p = 'a b%:0'", 0).scan().before().files())
                .isEqualTo(3);
        spark.read().parquet(table() + "/p=a b%25%3A1").createOrReplaceTempView("t");
        assertThat(where(ONE_KEY, 1).filesRead()).isEqualTo(1);
    }

    @Test
    void reportsMetricsAndCanBeTurnedOff() {
        events("parquet");
        Dataset<Row> query = spark.sql("SELECT * FROM t WHERE " + ONE_KEY);
        assertThat(query.collectAsList()).hasSize(1);
        SparkPlan scan = query.queryExecution()
                .executedPlan()
                .find(PrunedScanExec.class::isInstance)
                .get();
        assertThat(scan.longMetric("filesBefore").value()).isEqualTo(8);
        assertThat(scan.longMetric("filesAfter").value()).isEqualTo(1);

        assertThat(explainAnalyze("SELECT count(s) FROM t WHERE " + ONE_KEY + " AND upper(s) > 'A'"))
                .contains(
                        "1 row in",
                        "files: 1 of 8",
                        "of 40,000",
                        "was probed for 1 key",
                        "a test of s: the index cannot follow the expression upper");
        assertThat(explainAnalyze("SELECT s, count(*) FROM t WHERE k = 7 GROUP BY s"))
                .contains("0 rows in", "files: 0 of 8");

        assertThat(run("SELECT * FROM t WHERE " + ONE_KEY, false, true).plan()).doesNotContain("Winnow");
        set("odps.sql.enable.bloom.filter.index=false");
        Outcome off = where(ONE_KEY, 1);
        assertThat(off.filesRead()).isEqualTo(8);
        assertThat(off.scan().notes()).singleElement().asString().contains("turned off");
    }

    private String explainAnalyze(String query) {
        return sql("EXPLAIN ANALYZE " + query).get(0).getString(0);
    }
}
