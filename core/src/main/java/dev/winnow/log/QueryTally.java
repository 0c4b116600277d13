package dev.winnow.log;

import dev.winnow.index.Zones;
import dev.winnow.log.Entry.Extent;
import dev.winnow.log.Entry.Outcome;
import dev.winnow.manifest.TableFile;
import dev.winnow.plan.ProbeMetrics;
import dev.winnow.plan.ReadPlan;
import dev.winnow.plan.ReadPlan.FileRows;
import dev.winnow.scan.Tally;
import dev.winnow.spi.data.RowRanges;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows one scan, and logs it. */
final class QueryTally extends Tally {
    private final ReadPlan plan;
    private final Recorder recorder;
    private final QueryLog log;
    private final ProbeMetrics probeMetrics;

    /** By file number, the zones that are false positives unless they hold a match; null if that cannot be told. */
    private final @Nullable Map<Integer, List<RowRanges>> suspects;

    private long rowsSeen;
    private long rowsRead;
    private long rowsMatched;
    private long filterBytes;
    private long zonesInVain;
    private long zonesConfirmed;
    private boolean ended;

    QueryTally(ReadPlan plan, Recorder recorder, QueryLog log) {
        this.plan = plan;
        this.recorder = recorder;
        this.log = log;
        probeMetrics = new ProbeMetrics(plan);
        suspects = probeMetrics.zonesThatShouldMatch();
    }

    @Override
    protected synchronized void filtered(TableFile.Slice slice, RowRanges read, RowRanges matches) {
        rowsSeen += slice.rows().rowCount();
        rowsRead += read.rowCount();
        rowsMatched += matches.rowCount();
        for (int range = 0; range < read.size(); range++) {
            for (RowRanges zone : Zones.split(read.start(range), read.end(range))) {
                zonesInVain += matches.slice(zone.start(0), zone.end(0)).isEmpty() ? 1 : 0;
            }
        }
        if (suspects != null) {
            for (RowRanges zone : suspects.getOrDefault(slice.file().number(), List.of())) {
                zonesConfirmed += matches.slice(zone.start(0), zone.end(0)).isEmpty() ? 0 : 1;
            }
        }
    }

    @Override
    protected synchronized void ruledOut(long bytes) {
        filterBytes += bytes;
    }

    @Override
    protected synchronized void end() {
        if (!ended) {
            ended = true;
            log.add(this::scanned);
        }
    }

    void handOver(List<FileRows> files) {
        log.add(() -> {
            Extent planned = Recorder.extent(files, 1);
            return query(planned, plan.wasProbed() ? unaided(planned) : planned, Outcome.UNSEEN, Entry.UNKNOWN);
        });
    }

    private Entry.Query scanned() {
        Extent planned = Recorder.extent(plan.files(), 1);
        // A limit or a failure ends a scan early, and then nobody knows what the rest held or would have cost.
        boolean whole = rowsSeen == planned.rows();
        double shareRead = (double) rowsRead / Math.max(1, planned.rows());
        Extent read = new Extent(planned.files(), rowsRead, Math.round(planned.bytes() * shareRead));
        long falseZones = Entry.UNKNOWN;
        if (whole && suspects != null) {
            falseZones = -zonesConfirmed;
            for (List<RowRanges> zones : suspects.values()) {
                falseZones += zones.size();
            }
        }
        return query(
                planned,
                whole && plan.wasProbed() ? unaided(planned) : read,
                new Outcome(rowsRead, bytesRead(), whole ? rowsMatched : Entry.UNKNOWN, zonesInVain, filterBytes),
                falseZones);
    }

    private Extent unaided(Extent planned) {
        ProbeMetrics.Sampled sample = probeMetrics.withoutBloomIndexes();
        Extent estimate = Recorder.extent(sample.files(), sample.scale());
        return estimate.rows() > planned.rows() ? estimate : planned;
    }

    private Entry.Query query(Extent planned, Extent unaided, Outcome outcome, long falseZones) {
        return new Entry.Query(
                System.currentTimeMillis(),
                Shape.of(plan.condition()),
                recorder.table(),
                unaided,
                planned,
                outcome,
                probeMetrics.ownIndexBytes() + recorder.chargeSharedBytes(),
                Recorder.probes(probeMetrics, falseZones));
    }
}
