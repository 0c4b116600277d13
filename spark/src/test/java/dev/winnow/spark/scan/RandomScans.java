package dev.winnow.spark.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.spark.scan.ScanTestBase.Outcome;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** A partitioned table with small row groups and pages, and random filters on it. */
final class RandomScans {
    static final int ROWS = 24_000;

    /** Columns as functions of a row's number, which the dollar sign stands for. */
    private static final Map<String, String> COLUMNS = new LinkedHashMap<>();

    static {
        COLUMNS.put("seq", "CAST($ AS INT)");
        COLUMNS.put("big", "xxhash64(CAST($ AS BIGINT))");
        COLUMNS.put("tiny", "CAST($ DIV 200 - 60 AS TINYINT)");
        COLUMNS.put("small", "CAST(IF($ % 7 = 0, NULL, $ * 31 % 9973) AS SMALLINT)");
        COLUMNS.put("flag", "IF($ % 5 = 0, NULL, $ % 1999 < 3)");
        COLUMNS.put(
                "f",
                "CAST(ELT(CAST(LEAST($ % 997 + 1, 4) AS INT), 'NaN', '-0.0', '0.0', CAST($ / 8 AS STRING)) AS FLOAT)");
        COLUMNS.put("d", "IF($ BETWEEN 9000 AND 9600, NULL, IF($ % 4001 = 0, DOUBLE('NaN'), $ / 10))");
        COLUMNS.put("money", "CAST($ * 7 % 20011 / 100 AS DECIMAL(9, 2))");
        COLUMNS.put("wide", "CAST($ * 1234567.891 AS DECIMAL(30, 3))");
        COLUMNS.put(
                "word",
                "CONCAT(ELT(CAST($ DIV 8001 + 1 AS INT), 'a', 'é', 'z'), $ DIV 40, REPEAT(' ', CAST($ % 2 AS INT)))");
        COLUMNS.put("text", "IF($ % 11 = 0, NULL, md5(CAST($ AS STRING)))");
        COLUMNS.put("bytes", "unhex(substr(md5(CAST($ AS STRING)), 1, 6))");
        COLUMNS.put("day", "date_add(DATE'1890-01-01', CAST($ * 3 AS INT))");
        COLUMNS.put("at", "timestamp_micros(CAST($ - 2000 AS BIGINT) * 3600000123)");
        COLUMNS.put("wall", "CAST(timestamp_micros(CAST($ * 17 % 23993 AS BIGINT) * 1000001) AS TIMESTAMP_NTZ)");
    }

    private static final Map<String, String> NESTED = Map.of(
            "owner", "IF($ % 13 = 0, NULL, named_struct('id', $ * 3, 'name', CONCAT('n', $ % 50)))",
            "tags", "IF($ % 17 = 0, NULL, slice(array($ * 5, NULL, $ + 100000), 1, CAST($ % 4 AS INT)))",
            "items", "array(named_struct('sku', CONCAT('s', $), 'n', $ % 3), named_struct('sku', 'any', 'n', 1L))",
            "attrs", "map(CONCAT('k', $ % 3), CONCAT('v', $))");

    private static final List<String> NESTED_TESTS = List.of(
            "owner.id = $ * 3",
            "owner.id IS NULL",
            "array_contains(tags, $ * 5L)",
            "array_contains(items.sku, CONCAT('s', $))",
            "attrs[CONCAT('k', $ % 3)] = CONCAT('v', $)",
            "attrs['k1'] IS NULL",
            "array_contains(map_values(attrs), CONCAT('v', $))",
            "map_contains_key(attrs, 'k9')");

    private static final List<String> OTHER_TESTS = List.of(
            "seq % 1000 = $ % 1000",
            "CAST(big AS STRING) LIKE '12%'",
            "length(word) = 2",
            "p = $ % 2",
            "seq = small",
            "word LIKE CONCAT('é', $ % 600, '%')",
            "flag",
            "seq = CAST($ AS BIGINT)",
            "money = $ % 200",
            "f = 0.1D");

    private final ScanTestBase test;
    private final boolean deltaEncoded;
    private int pruned;
    private int exact;
    private int faultsOfSpark;
    private Random random = new Random(0);

    RandomScans(ScanTestBase test, String format, String... options) {
        this.test = test;
        deltaEncoded = List.of(options).contains("parquet.writer.version=v2");
        String columns = Stream.of(COLUMNS, new java.util.TreeMap<>(NESTED))
                .flatMap(each -> each.entrySet().stream())
                .map(column -> column.getValue().replace("$", "id") + " AS " + column.getKey())
                .collect(Collectors.joining(", "));
        test.session()
                .sql("SELECT " + columns + ", id DIV 6000 % 2 AS p FROM range(0, " + ROWS + ", 1, 4)")
                .write()
                .format(format)
                .partitionBy("p")
                .options(ScanTestBase.pairs(options))
                .options(ScanTestBase.pairs(
                        "parquet.block.size=200000",
                        "parquet.page.size=2000",
                        "parquet.dictionary.page.size=4000",
                        "parquet.page.size.row.check.min=10",
                        "orc.stripe.row.count=2500",
                        "orc.rows.between.memory.checks=100",
                        "orc.row.index.stride=1000"))
                .save(test.table().toString());
        test.index(
                "big",
                "small",
                "f",
                "money",
                "wide",
                "word",
                "text",
                "bytes",
                "day",
                "at",
                "wall",
                "owner.id",
                "tags",
                "items.sku",
                "tiny,flag");
        test.session()
                .sql("SELECT *, _metadata.file_name FROM " + test.path(format))
                .createOrReplaceTempView("t");
    }

    /** One query without the extension evaluates every filter on every row, where no pushdown can reach it. */
    void compare(long seed, Random source, int count) {
        random = source;
        List<String> filters =
                Stream.generate(() -> filter(random.nextInt(3))).limit(count).toList();
        // Pages are skipped only if every column that is read allows it, so some queries read few.
        List<String> hashes = List.of(
                "xxhash64(" + String.join(", ", COLUMNS.keySet())
                        + ", owner, tags, items, map_keys(attrs), map_values(attrs), p, file_name)",
                "xxhash64(big, bytes, word, flag, at)",
                // Without a time that may lie before 1901, few matches are fetched by the core's readers.
                "xxhash64(big, tiny, small, flag, f, d, money, wide, word, text, bytes, wall, p, file_name)");
        test.configure(false, false);
        List<Row> all = test.session()
                .sql("SELECT seq, " + String.join(", ", hashes) + ", " + String.join(", ", filters) + " FROM t")
                .collectAsList();
        for (int i = 0; i < count; i++) {
            int column = 1 + hashes.size() + i;
            int hash = i % hashes.size();
            List<String> expected = all.stream()
                    .filter(each -> Boolean.TRUE.equals(each.get(column)))
                    .map(each ->
                            RowFactory.create(each.get(0), each.get(1 + hash)).toString())
                    .sorted()
                    .toList();
            String query = "SELECT seq, " + hashes.get(hash) + " FROM t WHERE (" + filters.get(i) + ")";
            test.set(
                    "spark.sql.files.maxPartitionBytes=" + (random.nextBoolean() ? 300_000 : 1 << 27),
                    "spark.sql.codegen.wholeStage=" + (random.nextInt(5) > 0),
                    "spark.winnow.fetch.maxRows=" + (random.nextInt(4) > 0 ? 4096 : 0),
                    "spark.winnow.lateMaterialization.enabled=" + (random.nextInt(5) > 0));
            boolean pushdown = random.nextInt(4) > 0;
            Supplier<List<String>> rows = () -> {
                Outcome outcome = test.run(query);
                if (Boolean.parseBoolean(test.session().conf().get("spark.winnow.enabled"))) {
                    count(outcome.scans());
                }
                return outcome.rows();
            };
            compare("seed " + seed + ": " + filters.get(i), pushdown, rows, expected);
        }
    }

    private void count(List<ScanReport> scans) {
        for (ScanReport scan : scans) {
            assertThat(scan.notes()).noneMatch(note -> note.contains("failed"));
            pruned += scan.after().rows() < scan.before().rows() ? 1 : 0;
            exact += scan.rowsDecoded() < scan.after().rows() ? 1 : 0;
        }
    }

    /** The right rows are those that Spark gives with no skipping at all. */
    void compare(String what, boolean pushdown, Supplier<List<String>> query) {
        test.configure(false, false);
        compare(what, pushdown, query, query.get());
    }

    /**
     * Spark's own pushdown is faulty: it loses NaNs, fails on a NULL in ORC's IN, and skips pages in the delta encodings
     * wrongly. Only where Spark alone misses the right rows may the extension, which leaves that pushdown on, miss them too.
     */
    private void compare(String what, boolean pushdown, Supplier<List<String>> query, List<String> right) {
        test.configure(true, pushdown);
        List<String> found = attempt(query);
        if (pushdown && !found.equals(right)) {
            test.configure(false, true);
            List<String> alone = attempt(query);
            if (alone.equals(found) || (deltaEncoded && !alone.equals(right))) {
                faultsOfSpark++;
                test.configure(true, false);
                found = attempt(query);
            }
        }
        assertThat(found).as(what).isEqualTo(right);
    }

    private static List<String> attempt(Supplier<List<String>> query) {
        try {
            return query.get();
        } catch (Exception e) { // Spark's own are checked, and not declared.
            return List.of(ExceptionUtils.getRootCauseMessage(e));
        }
    }

    /** Fails if the filters so far have hardly made use of the index. */
    void report(int filters) {
        assertThat(pruned).as("scans that were pruned").isGreaterThan(filters / 4);
        assertThat(exact).as("scans that decoded fewer rows than were planned").isPositive();
        System.out.printf(
                "%d filters. Spark's own pushdown was wrong in %d queries, which were compared without it.%n",
                filters, faultsOfSpark);
    }

    String filter(Random source) {
        random = source;
        return filter(random.nextInt(2));
    }

    private String filter(int depth) {
        String filter = depth == 0
                ? test()
                : "(" + filter(depth - 1) + pick(List.of(" AND ", " OR ")) + filter(depth - 1) + ")";
        return random.nextInt(7) == 0 ? "(NOT " + filter + ")" : filter;
    }

    private String test() {
        String column = pick(List.copyOf(COLUMNS.keySet()));
        String value = COLUMNS.get(column);
        String test = switch (random.nextInt(12)) {
            case 0 -> at(pick(NESTED_TESTS));
            case 1 -> at(pick(random.nextBoolean() ? NESTED_TESTS : OTHER_TESTS));
            case 2 -> column + pick(List.of(" < ", " <= ", " > ", " >= ", " <> ", " <=> ")) + at(value);
            case 3 -> random.nextBoolean() ? column + " IS NULL" : at(value) + " > " + column;
            case 4 -> {
                int first = random.nextInt(ROWS - 300);
                yield column + " BETWEEN " + value.replace("$", first + "L") + " AND "
                        + value.replace("$", first + random.nextInt(300) + "L");
            }
            case 5, 6, 7 ->
                Stream.generate(() -> at(value))
                        .limit(pick(List.of(2, 5, 25)))
                        .collect(Collectors.joining(", ", column + " IN (", ")"));
            default -> column + " = " + at(value);
        };
        return "(" + test + ")";
    }

    /** An expression for one row, often one with a NaN or a zero. */
    private String at(String expression) {
        int row = random.nextInt(6) == 0 ? 997 * random.nextInt(24) + random.nextInt(3) : random.nextInt(ROWS);
        return expression.replace("$", row + "L");
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
