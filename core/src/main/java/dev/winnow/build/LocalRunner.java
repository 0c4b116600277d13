package dev.winnow.build;

import dev.winnow.index.Definition;
import dev.winnow.index.UnusableIndexException;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.manifest.Coverage;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.work.Workers;
import java.io.IOException;
import java.util.List;

/**
 * Builds in this process.
 *
 * @param cores how many threads may read keys
 * @param postings the most postings that each of them may hold
 */
record LocalRunner(Manifest manifest, SegmentOutput output, int cores, int postings) implements Runner {
    @FunctionalInterface
    private interface Merge {
        void run() throws IOException;
    }

    LocalRunner(Manifest manifest, SegmentOutput output) {
        this(
                manifest,
                output,
                Workers.count(),
                Memory.postingsPerWorker(manifest.files().size()));
    }

    @Override
    public void mapZones(List<TableFile> files, List<List<String>> columns, boolean seekPoints) throws IOException {
        new ZoneMapBuilder(manifest, output).build(files, columns, seekPoints, cores > 1);
    }

    @Override
    public void indexKeys(Definition index, SegmentSizing sizing, List<TableFile.Slice> slices) throws IOException {
        new KeyIndexBuilder(manifest.data(), index, sizing.bits(), output, postings).build(slices, sizing, cores);
    }

    @Override
    public boolean mergeKeys(Definition index, List<Coverage.Part> inputs) throws IOException {
        return unlessGone(() -> new KeyMerger(index, inputs, output).merge());
    }

    @Override
    public boolean mergeZoneMaps(List<List<ZoneMapSegment.Entry>> inputs) throws IOException {
        return unlessGone(() -> new ZoneMapBuilder(manifest, output).merge(inputs));
    }

    private static boolean unlessGone(Merge merge) throws IOException {
        try {
            merge.run();
            return true;
        } catch (UnusableIndexException e) {
            if (e.fault() == UnusableIndexException.Fault.GONE) {
                return false; // Another process has merged or dropped these.
            }
            throw e;
        }
    }
}
