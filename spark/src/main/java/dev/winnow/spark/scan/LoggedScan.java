package dev.winnow.spark.scan;

import dev.winnow.Predicate;
import dev.winnow.data.Field;
import dev.winnow.data.TableSchema;
import dev.winnow.engine.EnginePlan;
import dev.winnow.index.Zones;
import dev.winnow.log.Entry;
import dev.winnow.log.Entry.Extent;
import dev.winnow.log.Recorder;
import dev.winnow.log.Shape;
import dev.winnow.plan.ProbeMetrics;
import dev.winnow.plan.ReadPlan;
import dev.winnow.predicate.Binder;
import dev.winnow.spark.tree.RowSchemas;
import dev.winnow.spark.tree.Scala;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * What the driver knows of a scan that has ended, as an entry of the query log.
 *
 * @param cutShort whether a limit may have ended it early
 */
record LoggedScan(FileSourceScanExec scan, long matches, boolean cutShort) {
    Entry.Query entry(@Nullable PrunedScan pruned, SQLConf conf) {
        EnginePlan plan = pruned == null ? null : pruned.plan();
        long decoded = metric("numOutputRows");
        if (pruned == null || plan == null || plan.plans().isEmpty()) {
            Extent read = new Extent(metric("numFiles"), decoded, metric("filesSize"));
            return entry(shapeWithoutIndex(conf), read, read, 0, List.of());
        }
        List<ReadPlan.FileRows> files = new ArrayList<>();
        List<Entry.Probe> probes = new ArrayList<>();
        for (ReadPlan family : plan.plans()) {
            files.addAll(family.files());
            probes.addAll(Recorder.probes(new ProbeMetrics(family), Entry.UNKNOWN));
        }
        Extent covered = Recorder.extent(files, 1);
        // Finding the exact rows first hides from Spark's count the rows that were read for that.
        Extent planned = new Extent(pruned.after().files(), Math.max(covered.rows(), decoded), covered.bytes());
        ReadPlan first = plan.plans().get(0);
        return entry(
                Shape.of(first.condition(), first.manifest().schema()),
                probes.isEmpty() ? planned : unaided(plan, planned),
                planned,
                pruned.indexBytes(),
                probes);
    }

    private Entry.Query entry(Shape shape, Extent unaided, Extent planned, long indexBytes, List<Entry.Probe> probes) {
        List<Shape> parts = new ArrayList<>(shape.operator() == Shape.Operator.AND ? shape.parts() : List.of(shape));
        Scala.list(scan.partitionFilters()).stream()
                .flatMap(filter -> Scala.list(filter.references().toSeq()).stream())
                .forEach(column -> parts.add(Shape.test(Shape.Operator.OTHER, List.of(column.name()), 0, 0)));
        long zones = Math.max(planned.rows() / Zones.MAX_ROWS, probes.isEmpty() ? 0 : planned.files());
        return new Entry.Query(
                System.currentTimeMillis(),
                Shape.junction(Shape.Operator.AND, parts),
                Extent.NONE,
                unaided,
                planned,
                new Entry.Outcome(
                        planned.rows(),
                        Entry.UNKNOWN,
                        cutShort ? Entry.UNKNOWN : matches,
                        cutShort ? Entry.UNKNOWN : Math.max(0, zones - matches)),
                indexBytes,
                probes);
    }

    /** Zone maps are taken to leave the same share of the scan's files as of all. */
    private Extent unaided(EnginePlan plan, Extent planned) {
        double left = 0;
        double all = 0;
        for (ReadPlan family : plan.plans()) {
            ProbeMetrics.Sampled sample = new ProbeMetrics(family).withoutBloomIndexes();
            left += (double) Recorder.extent(sample.files(), sample.scale()).rows();
            all += family.manifest().files().stream()
                    .mapToDouble(file -> (double) file.rowCount())
                    .sum();
        }
        double share = left / Math.max(1, all);
        Extent estimate = new Extent(
                Math.round(share * (double) plan.before().files()),
                Math.round(share * (double) plan.before().rows()),
                Math.round(share * (double) metric("filesSize")));
        return estimate.rows() > planned.rows() ? estimate : planned;
    }

    /** The filters as they would be planned if the files stored each column just as Spark reads it. */
    private Shape shapeWithoutIndex(SQLConf conf) {
        Field schema = RowSchemas.root(scan.relation().dataSchema());
        Columns columns = new Columns(scan, ReaderOptions.of(scan.relation()), schema);
        Predicate predicate = new Filters(columns, Settings.maxJoinKeys(conf), note -> {}).allOf(Filters.of(scan));
        TableSchema table = TableSchema.of(List.of(schema), List.of());
        return Shape.of(new Binder(table, ZoneOffset.UTC).bind(predicate), table);
    }

    private long metric(String name) {
        return scan.longMetric(name).value();
    }
}
