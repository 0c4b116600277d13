package dev.winnow.spark.scan;

import dev.winnow.spark.lake.IcebergObjects;
import dev.winnow.spark.table.IndexedTable;
import dev.winnow.spark.table.ScanFormat;
import dev.winnow.spark.table.Settings;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.ScanPlan.Totals;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;

/**
 * What the index did for one scan of an executed query.
 *
 * @param before what Spark would have read. Row groups and rows count only in the files that the index covers
 * @param after what the index left
 * @param rowsDecoded the rows that Spark's reader returned, before the filter
 * @param notes sentences on which indexes were used, and why others were not
 */
public record ScanReport(
        String table,
        Totals before,
        Totals after,
        long filesNotCovered,
        long indexBytes,
        long rowsDecoded,
        List<String> notes) {
    /** Reports on the file scans of a query, after an action such as {@code collect} has run on this very object. */
    public static List<ScanReport> of(Dataset<?> query) {
        return of(query.queryExecution().executedPlan());
    }

    public static List<ScanReport> of(SparkPlan executed) {
        return of(executed, true);
    }

    /** The same without a look for the indexes of the tables that were not pruned, so some notes are less exact. */
    static List<ScanReport> withoutRequests(SparkPlan executed) {
        return of(executed, false);
    }

    private static List<ScanReport> of(SparkPlan executed, boolean mayLook) {
        List<ScanReport> reports = new ArrayList<>();
        nodes(executed).forEach(node -> report(node, mayLook, reports));
        return reports;
    }

    private static void report(SparkPlan node, boolean mayLook, List<ScanReport> reports) {
        Pruning pruned = node instanceof PruningExec<?> wrapper ? wrapper.pruned() : null;
        if (pruned != null) {
            reports.add(pruned.report(node.children().head()));
        } else if (node instanceof BatchScanExec scan) {
            String note = IcebergObjects.isQuery(scan.scan())
                    ? "The table has no index, pruning is off, or the scan has no filter or join that an index can serve."
                    : "The index does not work with this kind of scan.";
            reports.add(new ScanReport(name(scan), Totals.NONE, Totals.NONE, 0, 0, rowsDecoded(scan), List.of(note)));
        } else if (node instanceof FileSourceScanExec scan) {
            long files = scan.longMetric("numFiles").value();
            Totals all = new Totals(files, 0, 0);
            reports.add(
                    new ScanReport(name(scan), all, all, files, 0, rowsDecoded(scan), List.of(whyNot(scan, mayLook))));
        }
    }

    /** Each node of an executed plan once, with those of its stages and subqueries. A wrapper stands for its scan. */
    static List<SparkPlan> nodes(SparkPlan executed) {
        List<SparkPlan> nodes = new ArrayList<>();
        collect(executed, Collections.newSetFromMap(new IdentityHashMap<>()), nodes);
        return nodes;
    }

    private static void collect(SparkPlan node, Set<SparkPlan> seen, List<SparkPlan> nodes) {
        if (!seen.add(node)) {
            return;
        }
        nodes.add(node);
        List<SparkPlan> below = Scala.list(node.subqueries());
        if (node instanceof PruningExec<?> wrapper && wrapper.costs() != null) {
            below.addAll(Scala.list(node.children().head().subqueries()));
        } else if (node instanceof AdaptiveSparkPlanExec adaptive) {
            below.add(adaptive.executedPlan());
            // A stage that returned no rows may be gone from the final plan.
            below.addAll(Scala.list(adaptive.context().stageCache().values()));
        } else if (node instanceof QueryStageExec stage) {
            below.add(stage.plan());
        } else if (node instanceof CommandResultExec command) {
            below.add(command.commandPhysicalPlan());
        } else if (!(node instanceof PruningExec<?>)) {
            below.addAll(Scala.list(node.children()));
        }
        below.forEach(child -> collect(child, seen, nodes));
    }

    static String name(SparkPlan node) {
        if (!(node instanceof FileSourceScanExec scan)) {
            return ((BatchScanExec) node).table().name();
        }
        return scan.tableIdentifier().isDefined()
                ? scan.tableIdentifier().get().unquotedString()
                : scan.redact(
                        scan.relation().location().rootPaths().headOption().fold(() -> "no files", Object::toString));
    }

    static long rowsDecoded(SparkPlan scan) {
        return scan.longMetric("numOutputRows").value();
    }

    private static String whyNot(FileSourceScanExec scan, boolean mayLook) {
        if (!Settings.enabled(scan.relation().sparkSession().sessionState().conf())) {
            return "Pruning is turned off by spark.winnow.enabled or odps.sql.enable.bloom.filter.index.";
        }
        if (ScanFormat.of(scan.relation()) == null) {
            return "The index works only with Spark's own Parquet and ORC readers, Iceberg and Delta.";
        }
        if (!mayLook) {
            return "The table has no index, or the scan has no filter or join that an index can serve.";
        }
        return IndexedTable.of(scan) == null
                ? "The table has no index. Run CREATE BLOOMFILTER INDEX, or winnow index."
                : "The scan has no filter on a stored column, and no join with a small side on an indexed one.";
    }

    /** The report as EXPLAIN ANALYZE prints it. */
    public String text() {
        StringBuilder text = new StringBuilder("Scan of " + table + "\n");
        if (before.files() > 0) {
            text.append(line("files", before.files(), after.files()));
        }
        if (filesNotCovered < before.files()) {
            text.append(line("row groups", before.rowGroups(), after.rowGroups()));
            text.append(line("rows", before.rows(), after.rows()));
        }
        text.append(
                String.format(Locale.ROOT, "  rows decoded: %,d\n  index bytes read: %,d\n", rowsDecoded, indexBytes));
        notes.forEach(note -> text.append("  ").append(note).append('\n'));
        return text.toString();
    }

    private static String line(String what, long before, long after) {
        return String.format(Locale.ROOT, "  %s: %,d of %,d\n", what, after, before);
    }
}
