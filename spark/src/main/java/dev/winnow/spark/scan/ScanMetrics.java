package dev.winnow.spark.scan;

import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.ScanPlan;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** The SQL metrics of a pruned scan. */
final class ScanMetrics implements Serializable {
    private static final long serialVersionUID = 1;

    static final String DATA_BYTES = "dataBytes";

    private final LinkedHashMap<String, SQLMetric> metrics = new LinkedHashMap<>();

    ScanMetrics(SparkContext context) {
        for (String when : List.of("Before", "After")) {
            String words = when.toLowerCase(Locale.ROOT) + " pruning";
            metrics.put("files" + when, SQLMetrics.createMetric(context, "files " + words));
            metrics.put("rowGroups" + when, SQLMetrics.createMetric(context, "row groups " + words));
            metrics.put("rows" + when, SQLMetrics.createMetric(context, "rows " + words));
        }
        metrics.put("filesNotCovered", SQLMetrics.createMetric(context, "files not covered by the index"));
        metrics.put("indexBytes", SQLMetrics.createSizeMetric(context, "index bytes read", -1));
        metrics.put(DATA_BYTES, SQLMetrics.createSizeMetric(context, "data bytes read", -1));
        metrics.put("pruningTime", SQLMetrics.createTimingMetric(context, "pruning time", -1));
    }

    scala.collection.immutable.Map<String, SQLMetric> byName() {
        return Scala.map(metrics);
    }

    void post(ScanReport scan, Duration time, SparkContext context) {
        set("Before", scan.before());
        set("After", scan.after());
        set("filesNotCovered", scan.filesNotCovered());
        set("indexBytes", scan.indexBytes());
        set("pruningTime", time.toMillis());
        String execution = context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
        List<SQLMetric> ofDriver = new ArrayList<>(metrics.values());
        ofDriver.remove(metrics.get(DATA_BYTES));
        SQLMetrics.postDriverMetricUpdates(context, execution, Scala.seq(ofDriver));
    }

    private void set(String when, ScanPlan.Totals totals) {
        set("files" + when, totals.files());
        set("rowGroups" + when, totals.rowGroups());
        set("rows" + when, totals.rows());
    }

    private void set(String name, long value) {
        Objects.requireNonNull(metrics.get(name)).set(value);
    }
}
