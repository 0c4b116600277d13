package dev.winnow.log;

import dev.winnow.index.Definition;
import dev.winnow.log.Entry.Extent;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.Manifest;
import dev.winnow.plan.ProbeMetrics;
import dev.winnow.plan.ReadPlan;
import dev.winnow.plan.ReadPlan.FileRows;
import dev.winnow.scan.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Logs the queries on one snapshot, if there is a log. Thread-safe. */
public final class Recorder {
    private static final int MAX_PROBES = 16;

    private final @Nullable QueryLog log;
    private final Manifest manifest;
    private final IndexFiles index;

    /** The snapshot fetches some of the index once for all queries, and only one of them is charged for it. */
    private final AtomicLong sharedBytesCharged = new AtomicLong();

    private volatile @Nullable Extent table;

    public Recorder(@Nullable QueryLog log, Manifest manifest, IndexFiles index) {
        this.log = log;
        this.manifest = manifest;
        this.index = index;
    }

    /** For one reading of a plan's rows, which is logged when it ends. */
    public Tally tally(ReadPlan plan) {
        return log == null ? new Tally() : new QueryTally(plan, this, log);
    }

    /** For a plan whose rows another program reads. */
    public List<FileRows> handOver(ReadPlan plan) {
        List<FileRows> files = plan.byAllStages();
        if (log != null) {
            new QueryTally(plan, this, log).handOver(files);
        }
        return files;
    }

    public QueryLog.History history() {
        return log == null ? QueryLog.History.NONE : log.read();
    }

    public void check(Definition gate) {
        if (log != null) {
            log.add(() ->
                    new Entry.Check(System.currentTimeMillis(), gate.keys().id()));
        }
    }

    Extent table() {
        Extent whole = table;
        if (whole == null) {

            whole = new Extent(manifest.files().size(), manifest.rowCount(), manifest.bytes());
            table = whole;
        }
        return whole;
    }

    public long chargeSharedBytes() {
        long fetched = index.bytesRead();
        return Math.max(0, fetched - sharedBytesCharged.getAndSet(fetched));
    }

    public static List<Entry.Probe> probes(ProbeMetrics probeMetrics, long falseZones) {
        List<Entry.Probe> probes = new ArrayList<>();
        for (ProbeMetrics.Answer answer : probeMetrics.answers(MAX_PROBES)) {
            probes.add(new Entry.Probe(answer.index().keys().id(), answer.keys(), answer.rows(), falseZones));
        }
        return probes;
    }

    /** The extent of some rows, or of all that they are a sample of. */
    public static Extent extent(List<FileRows> files, double scale) {
        long rows = 0;
        long bytes = 0;
        for (FileRows planned : files) {
            rows += planned.rows().rowCount();
            bytes += planned.bytes();
        }
        return new Extent(Math.round(files.size() * scale), Math.round(rows * scale), Math.round(bytes * scale));
    }
}
