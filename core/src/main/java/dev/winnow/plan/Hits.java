package dev.winnow.plan;

import dev.winnow.index.KeySegment;
import dev.winnow.index.Zones;
import dev.winnow.key.Probe;
import dev.winnow.manifest.Coverage;
import dev.winnow.manifest.TableFile;
import dev.winnow.spi.data.RowRanges;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** What one index answers for some keys: the zones that may hold one, and all the rows that it does not cover. */
final class Hits {
    private final Coverage coverage;
    private final Map<Integer, RowRanges> rowsByFile = new HashMap<>();

    /** The files whose rows are all hit. A common key in many small files would otherwise fill the map. */
    private final BitSet wholeFiles = new BitSet();

    private final List<Coverage.Part> live = new ArrayList<>();
    private final List<BitSet> hitZones;

    Hits(Coverage coverage, Probe probe, Prober prober, LongAdder meter) {
        this.coverage = coverage;
        List<KeySegment> segments = new ArrayList<>();
        for (Coverage.Part part : coverage.parts()) {
            if (part.liveShare() > 0) {
                live.add(part);
                segments.add(part.segment());
            }
        }
        hitZones = probe instanceof Probe.AnyKey
                ? prober.zones(segments, probe.keys(), meter)
                : Prober.probe(segments, probe, meter);
        for (int i = 0; i < live.size(); i++) {
            collect(live.get(i), hitZones.get(i));
        }
    }

    /** Zones become row ranges at once, since two segments may cut one file differently. */
    private void collect(Coverage.Part part, BitSet hit) {
        Zones zones = part.segment().zones();
        for (int zone = hit.nextSetBit(0); zone >= 0; ) {
            int entry = zones.file(zone);
            RowRanges.Builder rows = new RowRanges.Builder();
            for (; zone >= 0 && zones.file(zone) == entry; zone = hit.nextSetBit(zone + 1)) {
                rows.add(zones.start(zone), zones.end(zone));
            }
            int file = part.fileNumbers()[entry];
            if (file != Coverage.DEAD
                    && !wholeFiles.get(file)
                    && rowsByFile.merge(file, rows.build(), RowRanges::union).rowCount() == coverage.rowCount(file)) {
                rowsByFile.remove(file);
                wholeFiles.set(file);
            }
        }
    }

    long rowsNamed() {
        long rows = 0;
        for (int file = wholeFiles.nextSetBit(0); file >= 0; file = wholeFiles.nextSetBit(file + 1)) {
            rows += coverage.rowCount(file);
        }
        for (RowRanges named : rowsByFile.values()) {
            rows += named.rowCount();
        }
        return rows;
    }

    /** By file number, each zone that may hold a key. */
    Map<Integer, List<RowRanges>> zonesByFile() {
        Map<Integer, List<RowRanges>> named = new HashMap<>();
        for (int i = 0; i < live.size(); i++) {
            Zones zones = live.get(i).segment().zones();
            for (int zone = hitZones.get(i).nextSetBit(0);
                    zone >= 0;
                    zone = hitZones.get(i).nextSetBit(zone + 1)) {
                named.computeIfAbsent(live.get(i).fileNumberOf(zone), unused -> new ArrayList<>())
                        .add(RowRanges.of(zones.start(zone), zones.end(zone)));
            }
        }
        named.remove(Coverage.DEAD);
        return named;
    }

    Coverage coverage() {
        return coverage;
    }

    /** Whether the index has told, for the whole file, just which zones hold the values that were asked for. */
    boolean isExactFor(TableFile file) {
        return !coverage.definition().keys().scheme().isLossy()
                && coverage.uncovered(file).isEmpty();
    }

    /** The numbers of the files that may hold a key. */
    BitSet files() {
        BitSet files = coverage.incompleteFiles();
        files.or(wholeFiles);
        rowsByFile.keySet().forEach(files::set);
        return files;
    }

    /** A covered zone without a hit has no such fingerprint, and so no such key. */
    RowRanges rows(TableFile file) {
        return wholeFiles.get(file.number())
                ? file.allRows()
                : rowsByFile.getOrDefault(file.number(), RowRanges.NONE).union(coverage.uncovered(file));
    }
}
