package dev.winnow.spark.scan;

import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.spark.SparkTestBase;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The extension leaves Spark its tasks, its reuse and its own pruning. */
@Tag(SparkTestBase.EVERY_LINE)
class PlansTest extends ScanTestBase {
    private static final AtomicLong CALLS = new AtomicLong();
    private static final String SOME = "id BETWEEN 2100 AND 2199 OR id BETWEEN 6100 AND 6199";

    /** Eight files of 1,000 rows, each with a task of its own. */
    @BeforeEach
    void tables() {
        set("spark.sql.files.minPartitionNum=8");
        spark.sql("SELECT id, xxhash64(id) AS k, id DIV 2000 AS p FROM range(0, 8000, 1, 8)")
                .write()
                .partitionBy("p")
                .parquet(table().toString());
        index("k");
        view("parquet");
        sql("CREATE TEMP VIEW two AS SELECT xxhash64(n) AS k, n FROM VALUES (5L), (7005L) AS v(n)");
    }

    /** A small indexed table. */
    private void dimension() {
        String path = directory.resolve("dim").toString();
        spark.sql("SELECT id AS n, xxhash64(id) AS k, INT(id % 4) AS p FROM range(0, 400, 1, 2)")
                .write()
                .parquet(path);
        index(directory.resolve("dim"), "k");
        spark.read().parquet(path).createOrReplaceTempView("dim");
    }

    @Test
    void whatFollowsAQuerySeesSparksOwnTasks() {
        List<Function<Dataset<Row>, Object>> uses = List.of(
                rows -> rows.cache().sample(0.5, 7).collectAsList(),
                rows -> rows.cache()
                        .selectExpr("id", "rand(7)", "spark_partition_id()", "monotonically_increasing_id()")
                        .collectAsList(),
                // A collect comes first, since the checkpoint then runs the same plan again.
                rows -> List.of(
                        rows.collectAsList(),
                        rows.localCheckpoint().sample(0.5, 7).collectAsList()),
                rows -> rows.javaRDD().glom().collect(),
                rows -> rows.coalesce(3).javaRDD().glom().collect(),
                rows -> rows.repartition(3).javaRDD().glom().collect(),
                rows -> rows.agg(expr("sum(1 / sqrt(id))")).collectAsList());
        for (int i = 0; i < uses.size(); i++) {
            configure(false, true);
            Object expected = uses.get(i).apply(spark.table("t").where(SOME));
            spark.catalog().clearCache();
            configure(true, true);
            Object found = uses.get(i).apply(spark.table("t").where(SOME));
            spark.catalog().clearCache();
            assertThat(found).as("use %d", i).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void noTaskIsStartedForSkippedFiles(boolean adaptive) {
        set("spark.sql.adaptive.enabled=" + adaptive);
        for (String query : List.of(
                "SELECT * FROM t WHERE k = 7",
                "SELECT * FROM t WHERE k = xxhash64(7005L) LIMIT 5",
                "SELECT * FROM t WHERE k = xxhash64(7005L) ORDER BY id LIMIT 5",
                "SELECT count(*), max(id) FROM t WHERE k = 7",
                "SELECT p, count(*) FROM t WHERE k = xxhash64(7005L) GROUP BY p",
                "SELECT id FROM t WHERE k = xxhash64(5L) UNION ALL SELECT p FROM t WHERE k = xxhash64(7005L)",
                "SELECT * FROM t JOIN two USING (k)")) {
            List<String> expected = run(query, false, true).rows();
            assertThat(tasksOf(() -> check(query, expected))).as(query).isLessThanOrEqualTo(4);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAggregateOfOneBucketKeepsItsRowWhenAllIsSkipped(boolean adaptive) {
        set("spark.sql.adaptive.enabled=" + adaptive);
        set("spark.sql.sources.bucketing.autoBucketedScan.enabled=false");
        Path path = directory.resolve("one");
        spark.range(1000)
                .write()
                .bucketBy(1, "id")
                .option("path", path.toString())
                .saveAsTable("one_bucket");
        try {
            index(path, "id");
            String counts =
                    "SELECT count(*) FROM one_bucket WHERE id = -1 UNION ALL SELECT count(*) FROM one_bucket WHERE id = ";
            assertThat(check(counts + 5).rows()).hasSize(2);
            assertThat(check(counts + -2).rows()).hasSize(2);
        } finally {
            sql("DROP TABLE one_bucket");
        }
    }

    private long nextTask() {
        return spark.range(0, 1, 1, 1)
                .javaRDD()
                .map(row -> TaskContext.get().taskAttemptId())
                .first();
    }

    private int tasksOf(Runnable query) {
        long before = nextTask();
        query.run();
        long after = nextTask();
        return (int) (after - before - 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void joinsRunWithoutDynamicPartitionPruning(boolean adaptive) {
        set("spark.sql.adaptive.enabled=" + adaptive, "spark.sql.optimizer.dynamicPartitionPruning.enabled=false");
        assertThat(check("SELECT * FROM t JOIN two USING (k)").rows()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSideThatChangesWithEachRunIsRunOnce(boolean adaptive) {
        dimension();
        set("spark.sql.adaptive.enabled=" + adaptive);
        spark.udf().register("next", udf((UDF1<Long, Long>) n -> CALLS.incrementAndGet(), DataTypes.LongType));
        CALLS.set(0);
        Outcome outcome = run(
                "SELECT /*+ BROADCAST(d) */ length(uuid()) FROM t JOIN (SELECT xxhash64(next(n)) AS k FROM dim"
                        + " WHERE k IN (xxhash64(1L), xxhash64(2L))) d USING (k)",
                true,
                true);
        assertThat(outcome.rows()).hasSize(2);
        assertThat(CALLS).hasValue(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void keepsSparksPartitionPruning(boolean adaptive) {
        dimension();
        set("spark.sql.adaptive.enabled=" + adaptive);
        for (String side : List.of(
                "SELECT p FROM dim WHERE k = xxhash64(1L)",
                // Spark prunes by a copy of this side, which keys of its own would set apart from it.
                "SELECT /*+ BROADCAST(two) */ p FROM dim JOIN two USING (k) WHERE dim.n < 300")) {
            Outcome outcome =
                    check("SELECT /*+ BROADCAST(d) */ id, length(uuid()) FROM t JOIN (" + side + ") d USING (p)");
            assertThat(outcome.scans())
                    .filteredOn(scan -> scan.table().endsWith("/t"))
                    .singleElement()
                    .satisfies(scan -> assertThat(scan.after().files()).as(side).isEqualTo(2));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void keepsSparksReuse(boolean adaptive) {
        set("spark.sql.adaptive.enabled=" + adaptive);
        String join = "SELECT /*+ MERGE(t) */ id FROM t JOIN (SELECT k FROM two WHERE n %s) USING (k)";
        String groups = "(SELECT sum(id) FROM (SELECT id FROM t WHERE k = xxhash64(5L) GROUP BY id))";
        for (String query : List.of(
                join.formatted("< 9") + " UNION ALL " + join.formatted("> 9"),
                join.formatted("< 9") + " UNION ALL " + join.formatted("< 9"),
                "SELECT length(uuid()), id, " + groups + " FROM t WHERE k = xxhash64(5L) GROUP BY id")) {
            long expected = reuses(query, false);
            assertThat(expected).as(query).isPositive();
            assertThat(reuses(query, true)).as(query).isGreaterThanOrEqualTo(expected);
        }
    }

    private long reuses(String query, boolean winnow) {
        configure(winnow, true);
        Dataset<Row> result = spark.sql(query);
        assertThat(result.collectAsList()).isNotEmpty();
        SparkPlan plan = result.queryExecution().executedPlan();
        return ScanReport.nodes(plan).stream()
                .filter(ReusedExchangeExec.class::isInstance)
                .count();
    }

    @Test
    void aSubqueryThatIsNotReusedPrunesNothing() {
        set("spark.sql.execution.reuseSubquery=false", "spark.sql.adaptive.enabled=false");
        spark.udf().register("next", udf((UDF0<Long>) CALLS::incrementAndGet, DataTypes.LongType));
        CALLS.set(0);
        Outcome outcome = run(
                "SELECT id FROM t WHERE k = (SELECT max(xxhash64(3000 * next())) FROM range(0, 1, 1, 1))", true, false);
        assertThat(outcome.rows()).hasSize(1);
    }

    @Test
    void aSampleOfAShuffledJoinIsSparksOwn() {
        set("spark.sql.adaptive.coalescePartitions.minPartitionSize=1k", "spark.sql.shuffle.partitions=8");
        check("SELECT id, rand(7) FROM (SELECT /*+ MERGE(t) */ id FROM t"
                + " JOIN (SELECT xxhash64(id) AS k FROM range(0, 20, 1, 1)) USING (k))");
    }
}
