package dev.winnow.plan;

import dev.winnow.data.Bounds;
import dev.winnow.index.IndexFile;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.BoundPredicate;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.source.Trust;
import dev.winnow.spi.storage.FileIdentity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** Rules out row groups by the index's zone maps, without opening their files. For one thread. */
final class ZoneMapEvidence implements Evidence, AutoCloseable {
    private final Map<FileIdentity, ZoneMapSegment.Entry> entries;
    private final Trust trust;
    private final LongAdder meter;
    private final Map<ZoneMapSegment, IndexFile.Reader> readers = new HashMap<>();

    ZoneMapEvidence(Map<FileIdentity, ZoneMapSegment.Entry> entries, Trust trust, LongAdder meter) {
        this.trust = trust;
        this.entries = entries;
        this.meter = meter;
    }

    /** The bounds of a leaf in each of a file's row groups; empty if the zone maps do not know them. */
    List<Bounds> bounds(TableFile file, Field leaf) {
        ZoneMapSegment.Entry entry = entries.get(file.identity());

        if (entry == null || !entry.hasCurrentBounds(file.schema())) {
            return List.of();
        }
        if (trust == Trust.CHECKED_ONLY && !entry.checks().hasMeasured(leaf)) {
            return List.of();
        }
        IndexFile.Reader reader = readers.computeIfAbsent(
                entry.segment(), segment -> segment.file().reader(meter));
        return entry.bounds(reader, leaf);
    }

    @Override
    public RowRanges narrow(TableFile file, BoundPredicate predicate, Field leaf, RowRanges rows) {
        List<Bounds> bounds = bounds(file, leaf);
        if (bounds.isEmpty()) {
            return rows;
        }
        BoundPredicate.Binding binding = predicate.in(file.schema());
        RowRanges.Builder kept = new RowRanges.Builder();
        for (int group = 0; group < bounds.size(); group++) {
            if (binding.mayMatch(bounds.get(group))) {
                kept.add(file.groupStarts()[group], file.groupStarts()[group + 1]);
            }
        }
        return rows.intersect(kept.build());
    }

    @Override
    public void close() {
        readers.values().forEach(IndexFile.Reader::close);
    }
}
