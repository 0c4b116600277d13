package dev.winnow.plan;

import dev.winnow.index.IndexFile;
import dev.winnow.index.KeySegment;
import dev.winnow.key.Probe;
import dev.winnow.spi.storage.Paced;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.IntConsumer;

/** Looks keys up in segments. An engine may spread that work over its cluster. */
public class Prober {
    /** Probes in the calling thread. */
    public static final Prober HERE = new Prober();

    /** How often a long list of keys checks whether every zone is hit already. */
    private static final int CHECK_EVERY = 1024;

    protected Prober() {}

    /** Runs the probes of one query. An engine's prober may need the calling thread, which names its job. */
    <T, R> List<R> runAll(List<T> probes, Paced index, Function<T, R> probe) {
        return equals(HERE)
                ? index.overlapUnchecked(probes, probe::apply)
                : probes.stream().map(probe).toList();
    }

    /** For each segment, the zones that may hold one of the keys, which come in rising order. */
    public List<BitSet> zones(List<KeySegment> segments, long[] keys, LongAdder meter) {
        return forEach(segments, segment -> probe(segment, keys, meter));
    }

    /** For each segment, the zones that satisfy an AND/OR of keys. All keys of a row are in one zone of one segment. */
    static List<BitSet> probe(List<KeySegment> segments, Probe probe, LongAdder meter) {
        long[] keys = probe.keys();
        return forEach(segments, segment -> {
            try (IndexFile.Reader reader = segment.file().reader(meter)) {
                segment.prefetch(reader, keys, 0, keys.length);
                return zones(segment, segment.cursor(reader), probe);
            }
        });
    }

    private static BitSet zones(KeySegment segment, KeySegment.Cursor cursor, Probe probe) {
        BitSet zones = new BitSet();
        if (probe instanceof Probe.And) {
            zones.set(0, segment.zones().count());
            for (int i = 0; i < probe.parts().size() && !zones.isEmpty(); i++) {
                zones.and(zones(segment, cursor, probe.parts().get(i)));
            }
        } else if (probe instanceof Probe.Or) {
            probe.parts().forEach(part -> zones.or(zones(segment, cursor, part)));
        } else {
            for (long key : probe.keys()) {
                cursor.probe(key, zones::set);
            }
        }
        return zones;
    }

    private static List<BitSet> forEach(List<KeySegment> segments, Function<KeySegment, BitSet> probe) {
        return segments.isEmpty() ? List.of() : segments.get(0).file().overlapUnchecked(segments, probe::apply);
    }

    static BitSet probe(KeySegment segment, long[] keys, LongAdder meter) {
        BitSet zones = new BitSet();
        IntConsumer hit = zones::set;
        try (IndexFile.Reader reader = segment.file().reader(meter)) {
            KeySegment.Cursor cursor = segment.cursor(reader);
            for (int i = 0, fetched = 0; i < keys.length; i++) {
                if (i % CHECK_EVERY == 0
                        && zones.cardinality() == segment.zones().count()) {
                    break;
                }
                if (i == fetched) {
                    fetched = segment.prefetch(reader, keys, i, keys.length);
                }
                cursor.probe(keys[i], hit);
            }
        }
        return zones;
    }
}
