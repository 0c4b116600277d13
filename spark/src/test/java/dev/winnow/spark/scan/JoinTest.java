package dev.winnow.spark.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.spark.SparkTestBase;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.LongAccumulator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pruning by a join's keys, with adaptive execution on and off. */
@Tag(SparkTestBase.EVERY_LINE)
class JoinTest extends ScanTestBase {
    private void tables(boolean adaptive) {
        set("spark.sql.adaptive.enabled=" + adaptive);
        spark.sql(
                        "SELECT id, IF(id % 999 = 1, NULL, hash(id)) AS k, CAST(hash(id) AS STRING) AS s FROM range(0, 8000, 1, 8)")
                .write()
                .parquet(table().toString());
        index("k", "s");
        view("parquet");
        // Three keys in two files, one of them twice, one key in no file, and a null. They are wider than the column.
        sql(
                "CREATE TEMP VIEW small AS SELECT CAST(IF(n = 0, NULL, hash(n)) AS BIGINT) AS k, CAST(hash(n) AS STRING) AS s, n"
                        + " FROM VALUES (5L), (5L), (6L), (7005L), (-1L), (0L) AS v(n)");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void prunesTheSideWhoseLoneRowsAreDropped(boolean adaptive) {
        tables(adaptive);
        for (String query : List.of(
                "SELECT * FROM t JOIN small USING (k)",
                "SELECT * FROM small JOIN t ON t.s = small.s AND t.k = small.k",
                "SELECT * FROM t WHERE k IN (SELECT k FROM small)",
                "SELECT * FROM small LEFT JOIN (SELECT k AS renamed, id FROM t WHERE id > 1) ON k = renamed",
                "SELECT * FROM small WHERE NOT EXISTS (SELECT 1 FROM t WHERE t.k = small.k)",
                "SELECT /*+ MERGE(t) */ * FROM t JOIN small USING (k)")) {
            Outcome outcome = check(query);
            assertThat(outcome.rows()).as(query).isNotEmpty();
            assertThat(outcome.filesRead()).as(outcome.plan()).isEqualTo(2);
        }
        // A side that might differ on a second run gives its keys only through the join's own broadcast or shuffle.
        String limited = "(SELECT * FROM small ORDER BY n DESC LIMIT 2) AS few USING (k)";
        assertThat(check("SELECT * FROM t JOIN " + limited).scan().rowsDecoded())
                .isEqualTo(2);
        assertThat(check("SELECT /*+ MERGE(t) */ * FROM t JOIN " + limited).filesRead())
                .isEqualTo(adaptive ? 2 : 8);
        set("spark.winnow.join.maxKeys=2");
        assertThat(check("SELECT * FROM t JOIN small USING (k)").scan().notes())
                .anyMatch(note -> note.contains("maxKeys"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void keepsTheRowsThatAJoinKeeps(boolean adaptive) {
        tables(adaptive);
        for (String from : List.of(
                "t LEFT JOIN small USING (k)",
                "t FULL JOIN small USING (k)",
                "t ANTI JOIN small USING (k)",
                "t JOIN small ON t.k <=> small.k",
                "t WHERE k NOT IN (SELECT k FROM small WHERE n > 0)",
                "t WHERE id < 9 OR k IN (SELECT k FROM small)",
                "(SELECT k, rank() OVER (ORDER BY id) AS id FROM t) JOIN small USING (k)")) {
            assertThat(check("SELECT count(*), sum(id) FROM " + from).filesRead())
                    .as(from)
                    .isEqualTo(8);
        }
    }

    @Test
    void aKeyThatOnlyThePruningFailsOnLeavesTheQueryAlone() {
        tables(true);
        set("spark.sql.ansi.enabled=true", "spark.sql.autoBroadcastJoinThreshold=-1");
        String path = directory.resolve("texts").toString();
        spark.sql("SELECT * FROM VALUES (STRING(hash(5L)), 1), ('abc', 0) AS v(text, ok)")
                .write()
                .parquet(path);

        assertThat(run("SELECT id FROM t JOIN (SELECT text FROM parquet.`" + path
                                + "` GROUP BY text HAVING max(ok) = 1) ON k = CAST(text AS INT)")
                        .rows())
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void bucketedJoinsDoNotShuffleAndExchangesAreReused(boolean adaptive) {
        set("spark.sql.adaptive.enabled=" + adaptive, "spark.sql.autoBroadcastJoinThreshold=-1");
        String name = "bucketed_" + adaptive;
        spark.sql("SELECT id, xxhash64(id) AS k, id % 2 AS p FROM range(0, 4000, 1, 1)")
                .write()
                .partitionBy("p")
                .bucketBy(4, "id")
                .option("path", table().toString())
                .saveAsTable(name);
        index("k");
        Outcome join = check("SELECT * FROM " + name + " a JOIN " + name
                + " b USING (id) WHERE a.k IN (xxhash64(77L), xxhash64(78L))");
        assertThat(join.rows()).hasSize(2);
        assertThat(join.plan()).doesNotContain("Exchange");
        assertThat(join.scans())
                .anyMatch(scan -> scan.before().files() == 8 && scan.after().files() == 2);

        String groups = "(SELECT k, count(*) FROM " + name + " WHERE p = 1 AND k = xxhash64(77L) GROUP BY k)";
        Outcome twice = check("SELECT * FROM " + groups + " UNION ALL " + groups);
        assertThat(twice.plan()).contains("ReusedExchange");
        assertThat(twice.filesRead()).isEqualTo(1);
        sql("DROP TABLE " + name);
    }

    @Test
    void aSideThatTurnsOutSmallPrunes() {
        tables(true);
        // Every table now seems far too large to broadcast, or to read twice.
        set("spark.sql.sources.fileCompressionFactor=1000000");
        spark.sql("SELECT id AS n, hash(id) AS k FROM range(0, 8000, 1, 2)")
                .write()
                .parquet(directory.resolve("c").toString());
        spark.read().parquet(directory.resolve("c").toString()).createOrReplaceTempView("c");
        for (String query : List.of(
                "SELECT * FROM t JOIN c USING (k) WHERE n IN (5, 7005)",
                "SELECT * FROM c LEFT JOIN t USING (k) WHERE n IN (5, 7005)",
                "SELECT * FROM t WHERE k IN (SELECT DISTINCT k FROM c WHERE n IN (5, 7005))",
                "SELECT * FROM t WHERE s IN (SELECT s FROM t WHERE id % 7000 = 5)")) {
            Outcome outcome = check(query);
            assertThat(outcome.rows()).as(query).hasSize(2);
            assertThat(outcome.scans())
                    .as(outcome.plan())
                    .anyMatch(scan -> scan.before().files() == 8 && scan.after().files() == 2);
        }
        check("SELECT count(*) FROM t JOIN c USING (k) WHERE n < 0");
        // Two joins of one table must not share its pruned rows.
        check(
                "SELECT id FROM t JOIN c USING (k) WHERE n = 5 UNION ALL SELECT id FROM t JOIN c USING (k) WHERE n = 7005");
        set("spark.winnow.join.maxKeys=100");
        assertThat(check("SELECT count(*) FROM t JOIN c USING (k) WHERE n % 2 = 0")
                        .scan()
                        .notes())
                .anyMatch(note -> note.contains("maxKeys"));
    }

    /** PySpark makes such a DataFrame of a list. This one has another key each time that it runs. */
    @Test
    void anRddPrunesByTheKeysOfItsOneRun() {
        tables(true);
        set("spark.sql.sources.fileCompressionFactor=1000000");
        LongAccumulator runs = spark.sparkContext().longAccumulator();
        JavaRDD<Row> rows = JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(List.of(0), 1)
                .map(unused -> {
                    runs.add(1);
                    return RowFactory.create(2 + System.nanoTime() / 1000 % 8 * 1000);
                });
        spark.createDataFrame(rows, new StructType().add("n", "long"))
                .selectExpr("hash(n) AS k")
                .createOrReplaceTempView("listed");
        Outcome outcome = run("SELECT * FROM t JOIN listed USING (k)", true, false);
        assertThat(outcome.rows()).hasSize(1);
        assertThat(outcome.filesRead()).as("%s", outcome.scan()).isOne();
        assertThat(runs.value()).isOne();
    }

    @Test
    void keysThatTheDriverHasCostNoJob() throws Exception {
        tables(true);
        String query = "SELECT id FROM t JOIN VALUES (hash(5L)), (hash(7005L)) AS wanted(k) USING (k)";
        assertThat(check(query).filesRead()).isEqualTo(2);
        String group = "local keys";
        spark.sparkContext().setJobGroup(group, query, false);
        try {
            assertThat(sql(query)).hasSize(2);
        } finally {
            spark.sparkContext().clearJobGroup();
        }
        spark.sparkContext().listenerBus().waitUntilEmpty();
        assertThat(spark.sparkContext().statusTracker().getJobIdsForGroup(group))
                .hasSize(1);
    }
}
