package dev.winnow.build;

import dev.winnow.BuildOptions;
import dev.winnow.WinnowException;
import dev.winnow.index.ClusterTask;
import dev.winnow.index.IndexStore;
import dev.winnow.index.UnusableIndexException;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.spi.source.SourceSnapshot;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.ReadPermission;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.io.Serializable;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** A share of a build, for another process. It names files and rows, and publishes its segments itself. */
final class Task implements ClusterTask<Task.Outcome> {
    private static final long serialVersionUID = 1L;

    private final List<FileIdentity> files;
    private final ReadPermission readers;
    private final boolean immutableFiles;
    private final Step step;

    private record Share(Storage storage, SourceSnapshot snapshot, boolean hasImmutableFiles) implements TableSource {}

    @FunctionalInterface
    interface Step extends Serializable {
        void run(LocalRunner runner) throws IOException;
    }

    /**
     * What a task did.
     *
     * @param written the names of the segments that it published
     * @param skipped why it left each of these files out
     */
    record Outcome(
            List<String> written,
            List<FileIdentity> read,
            Map<FileIdentity, String> skipped,
            Map<FileIdentity, List<Measurement>> measurements)
            implements Serializable {}

    Task(List<FileIdentity> files, Manifest table, SegmentOutput output, Step step) {
        immutableFiles = table.data().source().hasImmutableFiles();
        this.files = files;
        readers = output.store.storage().permission();
        this.step = step;
    }

    @Override
    public Outcome run(Storage data, IndexStore store, int slots, BooleanSupplier cancelled) throws IOException {
        Job job = new Job(BuildOptions.defaults().withCancellation(cancelled), ZoneOffset.UTC);
        SegmentOutput output = new SegmentOutput(store.readableBy(readers), job, false);
        List<Storage.Entry> listing = files.stream().map(Storage.Entry::new).toList();
        Manifest manifest = new Manifest(new DataFiles(new Share(data, () -> listing, immutableFiles)), () -> listing);
        for (TableFile file : manifest.files()) {
            WinnowException failure = file.failure();
            if (failure != null) {
                output.skip(file, failure);
            }
        }
        try {
            step.run(new LocalRunner(manifest, output, 1, Memory.postingsPerTask(slots)));
        } catch (UnusableIndexException e) {
            if (e.fault() != UnusableIndexException.Fault.DAMAGED) {
                throw e;
            }
            // A merge has met damage. Without that segment its rows are read, until the next build covers them again.
            store.storage().delete(e.file());
        }
        return output.outcome(manifest.files());
    }
}
