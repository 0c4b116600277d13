package dev.winnow.spark.scan;

import com.google.common.collect.MapMaker;
import dev.winnow.spark.predicate.Columns;
import dev.winnow.spark.predicate.Filters;
import dev.winnow.spark.storage.SparkStorages;
import dev.winnow.spark.table.ReaderOptions;
import dev.winnow.spark.table.ScanFormat;
import dev.winnow.spark.table.Settings;
import dev.winnow.spark.tree.RowSchemas;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.ScanLog;
import dev.winnow.spi.ScanPlan;
import dev.winnow.spi.data.Field;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.util.QueryExecutionListener;

/** Adds each filtered file scan to the query log, indexed or not. Spark calls it on another thread, after the query. */
public final class ScanLogger implements QueryExecutionListener {
    /** By identity. A command's plan is reported again when its result is collected. */
    private final Set<SparkPlan> logged =
            Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

    public static void addTo(SparkSession session) {
        if (Stream.of(session.listenerManager().listListeners()).noneMatch(ScanLogger.class::isInstance)) {
            session.listenerManager().register(new ScanLogger());
        }
    }

    @Override
    public void onSuccess(String action, QueryExecution query, long nanos) {
        ShowScans.remember(query);
        for (SparkPlan node : ScanReport.nodes(query.executedPlan())) {
            if (node instanceof FilterExec filter) {
                log(filter, query);
            }
        }
    }

    @Override
    public void onFailure(String action, QueryExecution query, Exception failure) {
        // What a failed query would have read is not known.
        ShowScans.forget(query);
    }

    private void log(FilterExec filter, QueryExecution query) {
        SparkPlan below = filter.child();
        while (below instanceof ColumnarToRowExec
                || below instanceof InputAdapter
                || below instanceof WholeStageCodegenExec) {
            below = below.children().head();
        }
        PrunedScan pruned = below instanceof PrunedScanExec wrapper ? wrapper.pruned() : null;
        if (!((pruned == null ? below : below.children().head()) instanceof FileSourceScanExec scan)) {
            return;
        }
        SQLConf conf = scan.relation().sparkSession().sessionState().conf();
        List<Path> tables = Scala.list(scan.relation().location().rootPaths()).stream()
                .map(SparkStorages::abovePartitions)
                .distinct()
                .toList();
        boolean filtered = pruned != null || !Filters.of(scan).isEmpty();
        // Spark counts a scan's files when it starts.
        boolean ran = scan.longMetric("numFiles").value() > 0;
        boolean wanted = filtered
                && ran
                && tables.size() == 1
                && ScanFormat.of(scan.relation()) != null
                && Settings.enabled(conf);
        Optional<java.nio.file.Path> directory = wanted ? SparkStorages.queryLog(conf) : Optional.empty();
        if (directory.isEmpty() || !logged.add(scan)) {
            return;
        }
        ScanLog log = new ScanLog(directory.get(), tables.get(0).toString());
        ScanPlan plan = pruned == null ? null : pruned.plan();
        OptionalLong bytesRead = pruned == null
                ? OptionalLong.empty()
                : OptionalLong.of(below.longMetric(ScanMetrics.DATA_BYTES).value());
        if (plan != null && plan.before().files() > 0) {
            log.add(describe(scan, filter, query, bytesRead), plan);
        } else {
            Field schema = RowSchemas.root(scan.relation().dataSchema());
            log.add(describe(scan, filter, query, bytesRead), schema, () -> {
                Columns columns = new Columns(scan, ReaderOptions.of(scan.relation()), schema);
                return new Filters(columns, Settings.maxJoinKeys(conf), note -> {}).allOf(Filters.of(scan));
            });
        }
    }

    private static ScanLog.Scan describe(
            FileSourceScanExec scan, FilterExec filter, QueryExecution query, OptionalLong bytesRead) {
        long matches = filter.longMetric("numOutputRows").value();
        boolean cutShort = matches > 0 && query.optimizedPlan().exists(LocalLimit.class::isInstance);
        List<String> partitionColumns = Scala.list(scan.partitionFilters()).stream()
                .flatMap(part -> Scala.list(part.references().toSeq()).stream())
                .map(Attribute::name)
                .toList();
        return new ScanLog.Scan(
                scan.longMetric("numFiles").value(),
                scan.longMetric("filesSize").value(),
                scan.longMetric("numOutputRows").value(),
                partitionColumns,
                cutShort ? OptionalLong.empty() : OptionalLong.of(matches),
                bytesRead);
    }
}
