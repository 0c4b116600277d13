package dev.winnow.build;

import dev.winnow.catalog.Catalog;
import dev.winnow.catalog.Coverage;
import dev.winnow.catalog.TableFile;
import dev.winnow.index.Definition;
import dev.winnow.index.UnusableIndexException;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.work.Workers;
import java.io.IOException;
import java.util.List;

/**
 * Builds in this process.
 *
 * @param cores how many threads may read keys
 * @param postings the most postings that each of them may hold
 */
record LocalRunner(Catalog catalog, Output output, int cores, int postings) implements Runner {
    @FunctionalInterface
    private interface Merge {
        void run() throws IOException;
    }

    LocalRunner(Catalog catalog, Output output) {
        this(catalog, output, Workers.COUNT, Memory.postingsPerWorker());
    }

    @Override
    public void mapZones(List<TableFile> files, List<List<String>> columns) throws IOException {
        new ZoneMapBuilder(catalog, output).build(files, columns);
    }

    @Override
    public void indexKeys(Definition index, Sizing sizing, List<TableFile.Slice> slices) throws IOException {
        new KeyIndexBuilder(catalog.data(), index, sizing.bits(), output, postings)
                .build(slices, sizing.keysPerRow(), cores);
    }

    @Override
    public boolean mergeKeys(Definition index, List<Coverage.Part> inputs) throws IOException {
        return unlessGone(() -> new KeyMerger(index, inputs, output).merge());
    }

    @Override
    public boolean mergeZoneMaps(List<List<ZoneMapSegment.Entry>> inputs) throws IOException {
        return unlessGone(() -> new ZoneMapBuilder(catalog, output).merge(inputs));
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
