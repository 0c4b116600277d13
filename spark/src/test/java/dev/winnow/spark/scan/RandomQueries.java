package dev.winnow.spark.scan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Random joins, subqueries, non-deterministic columns and caches on the table of {@link RandomScans}, in random settings. */
final class RandomQueries {
    /** Each setting, without its {@code spark.sql.}, and a value other than the default. */
    private static final List<String> SETTINGS = List.of(
            "adaptive.enabled=false",
            "adaptive.enabled=false",
            "adaptive.forceApply=true",
            "adaptive.coalescePartitions.enabled=false",
            "adaptive.localShuffleReader.enabled=false",
            "autoBroadcastJoinThreshold=-1",
            "cbo.enabled=true",
            "codegen.wholeStage=false",
            "constraintPropagation.enabled=false",
            "exchange.reuse=false",
            "execution.reuseSubquery=false",
            "files.ignoreCorruptFiles=true",
            "files.maxPartitionBytes=150000",
            "files.minPartitionNum=9",
            "files.minPartitionNum=9",
            "join.preferSortMergeJoin=false",
            "optimizer.dynamicPartitionPruning.enabled=false",
            "optimizer.dynamicPartitionPruning.reuseBroadcastOnly=false",
            "optimizer.inSetConversionThreshold=1",
            "optimizer.nestedSchemaPruning.enabled=false",
            "optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold=0",
            "orc.enableVectorizedReader=false",
            "parquet.enableVectorizedReader=false",
            "planChangeValidation=true");

    private static final List<String> RULES = List.of(
            "BooleanSimplification",
            "CollapseProject",
            "ColumnPruning",
            "CombineFilters",
            "ConvertToLocalRelation",
            "InferFiltersFromConstraints",
            "NullPropagation",
            "OptimizeIn",
            "PushDownPredicates",
            "SimplifyCasts",
            "UnwrapCastInBinaryComparison");

    /** F is a filter, and S a small table. Where the rows pass no shuffle, Spark fixes their partitions and order. */
    private static final List<String> UNSHUFFLED = List.of(
            "SELECT seq, big FROM t WHERE {F}",
            "SELECT seq, big FROM t WHERE {F} AND rand(3) < 0.5",
            "SELECT seq, big FROM t WHERE {F} UNION ALL SELECT seq, big FROM t WHERE {F}",
            "SELECT seq, big FROM t WHERE big = (SELECT max(big) FROM {S})",
            "SELECT /*+ BROADCAST(s) */ seq, big FROM t JOIN {S} s USING (big)",
            "SELECT /*+ BROADCAST(s) */ seq, t.big FROM t JOIN {S} s USING (p) WHERE seq % 50 = 0");

    private static final List<String> SHUFFLED = List.of(
            "SELECT seq, big FROM t WHERE big IN (SELECT big FROM {S})",
            "SELECT seq, big FROM t WHERE {F} AND NOT EXISTS (SELECT 1 FROM {S} s WHERE s.big = t.big)",
            "SELECT /*+ MERGE(s) */ seq, big FROM {S} s LEFT JOIN t USING (big)",
            "SELECT seq, big FROM t JOIN {S} USING (big) UNION ALL SELECT seq, big FROM t JOIN {S} USING (big)",
            "WITH j AS (SELECT seq, big FROM t JOIN {S} USING (big)) SELECT a.seq, big FROM j a JOIN j b USING (big)",
            "SELECT seq, (SELECT max(seq) FROM t JOIN {S} USING (big)) AS big FROM t WHERE {F}",
            "SELECT count(*) AS seq, max(big) AS big FROM t WHERE {F}",
            "SELECT count(*) AS seq, max(big) AS big FROM t WHERE {F} GROUP BY tiny",
            "SELECT seq, big FROM t WHERE {F} ORDER BY big LIMIT 7");

    private final ScanTestBase test;
    private final RandomScans scans;
    private final Random random;

    RandomQueries(ScanTestBase test, RandomScans scans, Random random) {
        this.test = test;
        this.scans = scans;
        this.random = random;
    }

    void compare(long seed) {
        SparkSession spark = test.session();
        Map<String, String> settings = settings();
        boolean fixed = random.nextBoolean();
        String text = pick(fixed ? UNSHUFFLED : SHUFFLED);
        while (text.contains("{")) {
            // Spark would take "t WHERE (flag)" for an alias, so a filter gets a second pair of parentheses.
            int at = text.indexOf('{');
            text = text.substring(0, at)
                    + (text.charAt(at + 1) == 'F' ? "(" + scans.filter(random) + ")" : small())
                    + text.substring(at + 3);
        }
        String query = text;
        int kept = random.nextInt(5);
        int use = random.nextInt(fixed ? 6 : 2);
        boolean pushdown = random.nextInt(4) > 0;
        settings.forEach(spark.conf()::set);
        try {
            scans.compare(
                    "seed %d: %s, kept %d, use %d, with %s".formatted(seed, query, kept, use, settings),
                    pushdown,
                    () -> rows(query, kept, use, fixed));
        } finally {
            settings.keySet().forEach(spark.conf()::unset);
        }
    }

    private List<String> rows(String query, int kept, int use, boolean ordered) {
        try {
            Dataset<Row> made = test.session().sql(query);
            Dataset<Row> rows = kept == 0 ? made.cache() : kept == 1 ? made.localCheckpoint() : made;
            List<?> result = switch (use) {
                case 0 -> rows.collectAsList();
                case 1 -> rows.selectExpr("*", "length(uuid())").collectAsList();
                case 2 -> rows.sample(0.5, 7).collectAsList();
                case 3 ->
                    rows.selectExpr("*", "rand(7)", "spark_partition_id()", "monotonically_increasing_id()")
                            .collectAsList();
                case 4 -> rows.javaRDD().glom().collect();
                default -> rows.takeAsList(9);
            };
            Stream<String> text = result.stream().map(Object::toString);
            return (ordered ? text : text.sorted()).toList();
        } finally {
            test.session().catalog().clearCache();
        }
    }

    private Map<String, String> settings() {
        List<String> settings = new ArrayList<>();
        for (int i = random.nextInt(7); i > 0; i--) {
            settings.add("spark.sql." + pick(SETTINGS));
        }
        Map<String, String> chosen =
                new TreeMap<>(ScanTestBase.pairs(settings.stream().distinct().toArray(String[]::new)));
        if (random.nextInt(3) == 0) {
            chosen.put(
                    "spark.sql.optimizer.excludedRules",
                    Stream.generate(() -> "org.apache.spark.sql.catalyst.optimizer." + pick(RULES))
                            .limit(2)
                            .collect(Collectors.joining(",")));
        }
        return chosen;
    }

    /** A few keys, from a list or from the indexed table itself. */
    private String small() {
        int row = random.nextInt(RandomScans.ROWS);
        String keys = "xxhash64(" + row + "L), xxhash64(" + (row + random.nextInt(3000)) + "L)";
        return pick(List.of(
                "(SELECT explode(array(" + keys + ", NULL)) AS big, 1 AS p)",
                "(SELECT big, p FROM t WHERE big IN (" + keys + "))",
                "(SELECT xxhash64(id) AS big, 0 AS p FROM range(" + row + ", " + (row + 9) + ") ORDER BY id LIMIT 3)"));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
