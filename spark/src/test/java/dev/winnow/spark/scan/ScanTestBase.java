package dev.winnow.spark.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.BuildOptions;
import dev.winnow.IndexSpec;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.spark.SparkTestBase;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.io.TempDir;

/** Compares queries with the extension on against Spark alone. Indexes are built by the core, as the command line does. */
abstract class ScanTestBase extends SparkTestBase {
    @TempDir
    Path directory;

    /** Writes a query's rows as one more file of the table {@code t}, with options such as {@code "k=v"}. */
    void append(String format, String query, String... options) {
        spark.sql(query)
                .coalesce(1)
                .write()
                .mode("append")
                .format(format)
                .options(pairs(options))
                .save(table().toString());
    }

    static Map<String, String> pairs(String... options) {
        return Stream.of(options)
                .map(option -> option.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    SparkSession session() {
        return spark;
    }

    Path table() {
        return directory.resolve("t");
    }

    void index(String... columns) {
        index(table(), columns);
    }

    static void index(Path table, String... columns) {
        Table.open(table.toString(), TableOptions.defaults())
                .createIndex(Stream.of(columns).map(IndexSpec::on).toList(), BuildOptions.defaults());
    }

    /** Makes {@code t} a view of the table. */
    void view(String format) {
        spark.read().format(format).load(table().toString()).createOrReplaceTempView("t");
    }

    /** The table by its path, which unlike a view has the column {@code _metadata}. */
    String path(String format) {
        return format + ".`" + table() + "`";
    }

    void view(String format, String schema) {
        spark.read().format(format).schema(schema).load(table().toString()).createOrReplaceTempView("t");
    }

    void set(String... settings) {
        pairs(settings).forEach(spark.conf()::set);
    }

    void configure(boolean winnow, boolean pushdown) {
        set(
                "spark.winnow.enabled=" + winnow,
                "spark.sql.parquet.filterPushdown=" + pushdown,
                "spark.sql.orc.filterPushdown=" + pushdown);
    }

    /** What a query returned, as sorted text, and how. */
    record Outcome(List<String> rows, List<ScanReport> scans, String plan) {
        /** The scan that had the most files to begin with. */
        ScanReport scan() {
            return Collections.max(
                    scans, Comparator.comparing(scan -> scan.before().files()));
        }

        long filesRead() {
            return scan().after().files();
        }
    }

    Outcome run(String query, boolean winnow, boolean pushdown) {
        configure(winnow, pushdown);
        return run(query);
    }

    Outcome run(String query) {
        Dataset<Row> result = spark.sql(query);
        List<String> rows =
                result.collectAsList().stream().map(Row::toString).sorted().toList();
        return new Outcome(
                rows,
                ScanReport.of(result),
                result.queryExecution().executedPlan().toString());
    }

    /** Runs a query with the index, and checks that it gives what Spark gives without any skipping. */
    Outcome check(String query) {
        return check(query, run(query, false, false).rows());
    }

    /** Spark's own pushdown is off, so the index alone decides what is read. */
    Outcome check(String query, List<String> expected) {
        Outcome outcome = run(query, true, false);
        assertThat(outcome.rows()).as(query).isEqualTo(expected);
        assertThat(outcome.scans()).flatExtracting(ScanReport::notes).noneMatch(note -> note.contains("failed"));
        return outcome;
    }

    /** The same for a filter on {@code t} that so many rows pass. */
    Outcome where(String filter, int rows) {
        Outcome outcome = check("SELECT * FROM t WHERE " + filter);
        assertThat(outcome.rows()).as(filter).hasSize(rows);
        return outcome;
    }
}
