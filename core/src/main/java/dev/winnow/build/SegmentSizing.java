package dev.winnow.build;

import dev.winnow.WinnowException;
import dev.winnow.format.ColumnReader;
import dev.winnow.index.Definition;
import dev.winnow.index.Zones;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.RowRanges;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/**
 * The width of an index's new segments. It is chosen for the whole table as if every value were distinct, so nobody
 * has to guess a count; repeats only make the index smaller.
 *
 * @param keysPerRow 1, or for a list, a map or a search the mean in a sample, if that is more
 * @param zoneRows the most rows of a zone
 */
public record SegmentSizing(int bits, double keysPerRow, long zoneRows) implements Serializable {
    private static final int SAMPLED_FILES = 16;

    public static SegmentSizing of(Definition definition, Manifest manifest) {
        Reference column = definition.keys().find(manifest.schema().root(), 0);
        boolean many = column != null
                && (column.isUnderRepeated() || definition.keys().scheme().hasManyKeysPerValue());
        double keysPerRow = many ? Math.max(1, meanLength(definition, manifest)) : 1;
        int bits = definition.bitsFor(
                (long) (manifest.rowCount() * keysPerRow), (long) (manifest.mostRowsInAFile() * keysPerRow));
        return new SegmentSizing(bits, keysPerRow, Zones.MAX_ROWS);
    }

    /** With the zones that suit these slices. */
    public SegmentSizing zonedFor(Definition definition, Manifest manifest, List<TableFile.Slice> slices) {
        return new SegmentSizing(bits, keysPerRow, new ZoneSizing(definition, manifest).rowsFor(slices, bits));
    }

    private static double meanLength(Definition definition, Manifest manifest) {
        LongAdder keys = new LongAdder();
        long rows = 0;
        for (TableFile file : manifest.sample(SAMPLED_FILES)) {
            TableFile.Slice slice = file.slices(RowRanges.of(0, Math.min(file.rowCount(), ColumnReader.BATCH_ROWS)))
                    .get(0);
            try {
                rows += manifest.data().read(file, (source, footer) -> {
                    try (KeyReader reader = new KeyReader(definition.keys(), slice, source, footer)) {
                        return reader.read(slice.rows().rowCount(), (batch, count) -> keys.add(count), () -> false);
                    }
                });
            } catch (WinnowException e) {
                // The build meets this file again, and reports it.
            }
        }
        return (double) keys.sum() / Math.max(1, rows);
    }
}
