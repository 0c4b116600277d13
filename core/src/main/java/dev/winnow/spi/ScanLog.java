package dev.winnow.spi;

import dev.winnow.Predicate;
import dev.winnow.index.Zones;
import dev.winnow.log.Entry;
import dev.winnow.log.Entry.Extent;
import dev.winnow.log.QueryLog;
import dev.winnow.log.Recorder;
import dev.winnow.log.Shape;
import dev.winnow.plan.ProbeMetrics;
import dev.winnow.plan.ReadPlan;
import dev.winnow.predicate.Condition;
import dev.winnow.spi.data.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** Adds the scans that an engine has run to a table's query log, from which Winnow gives advice. */
public final class ScanLog {
    private final QueryLog log;

    /**
     * What an engine knows of a scan that has ended.
     *
     * @param files those that it would read without Winnow, which have the {@code bytes}
     * @param partitionColumns those that it filtered itself
     * @param matches the rows that passed the filter; empty if a limit may have ended the scan early
     * @param bytesRead those that it fetched of the data files; empty if nobody counted them
     */
    public record Scan(
            long files,
            long bytes,
            long rowsDecoded,
            List<String> partitionColumns,
            OptionalLong matches,
            OptionalLong bytesRead) {
        public Scan(long files, long bytes, long rowsDecoded, List<String> partitionColumns, OptionalLong matches) {
            this(files, bytes, rowsDecoded, partitionColumns, matches, OptionalLong.empty());
        }
    }

    public ScanLog(Path directory, String table) {
        log = new QueryLog(directory, table);
    }

    /** The log's directory for a setting, which may be blank for the usual one; empty if the log is turned off. */
    public static Optional<Path> directory(String setting) {
        return setting.isBlank() ? QueryLog.usualDirectory() : QueryLog.directory(setting);
    }

    /** A scan without a plan. The filter is for files that store each column as this struct has it. */
    public void add(Scan scan, Field columns, Supplier<Predicate> filter) {
        Extent read = new Extent(scan.files, scan.rowsDecoded, scan.bytes);
        log.add(() -> entry(scan, ScanPlan.bind(filter.get(), columns), read, read, 0, List.of()));
    }

    /** A scan whose plan knew some of its files. */
    public void add(Scan scan, ScanPlan planned) {
        log.add(() -> {
            ReadPlan plan = planned.plan();
            ProbeMetrics metrics = new ProbeMetrics(plan);
            List<Entry.Probe> probes = Recorder.probes(metrics, Entry.UNKNOWN);
            Extent covered = Recorder.extent(plan.files(), 1);
            long files = Math.max(0, scan.files - planned.before().files()) + covered.files();
            // Finding the exact rows first hides from the engine's count the rows that were read for that.
            Extent read = new Extent(files, Math.max(covered.rows(), scan.rowsDecoded), covered.bytes());
            Extent unaided = read;
            if (!probes.isEmpty()) {
                ProbeMetrics.Sampled sample = metrics.withoutBloomIndexes();
                Extent estimate = Recorder.extent(sample.files(), sample.scale());
                unaided = estimate.rows() > read.rows() ? estimate : read;
            }
            return entry(scan, plan.condition(), unaided, read, planned.indexBytesRead(), probes);
        });
    }

    private static Entry.Query entry(
            Scan scan, Condition condition, Extent unaided, Extent read, long indexBytes, List<Entry.Probe> probes) {
        Shape shape = Shape.of(condition);
        List<Shape> parts = new ArrayList<>(shape.operator() == Shape.Operator.AND ? shape.parts() : List.of(shape));
        scan.partitionColumns.forEach(column -> parts.add(Shape.test(Shape.Operator.OTHER, List.of(column), 0, 0)));
        long zones = Math.max(read.rows() / Zones.MAX_ROWS, probes.isEmpty() ? 0 : read.files());
        long matches = scan.matches.orElse(Entry.UNKNOWN);
        long inVain = scan.matches.isEmpty() ? Entry.UNKNOWN : Math.max(0, zones - matches);
        Entry.Outcome outcome = new Entry.Outcome(read.rows(), scan.bytesRead.orElse(Entry.UNKNOWN), matches, inVain);
        return new Entry.Query(
                System.currentTimeMillis(),
                Shape.junction(Shape.Operator.AND, parts),
                Extent.NONE,
                unaided,
                read,
                outcome,
                indexBytes,
                probes);
    }
}
