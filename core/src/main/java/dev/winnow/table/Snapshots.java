package dev.winnow.table;

import dev.winnow.TableOptions;
import dev.winnow.index.IndexStore;
import dev.winnow.log.QueryLog;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.Manifest;
import dev.winnow.spi.source.SourceSnapshot;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.Storage;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Joins a source's snapshots with an index, and gives the last result back while neither has changed. Thread-safe. */
public final class Snapshots {
    private final IndexStore store;
    private final TableOptions options;
    private final Consumer<String> warnings;
    private final boolean readsFooters;
    private volatile @Nullable TableSnapshot latest;

    private record Listings(IndexFiles index, SourceSnapshot data) {}

    /** Unless it reads footers, a snapshot has only the files that the index knows. */
    public Snapshots(IndexStore store, TableOptions options, Consumer<String> warnings, boolean readsFooters) {
        this.store = store;
        this.options = options;
        this.warnings = warnings;
        this.readsFooters = readsFooters;
    }

    public TableSnapshot of(TableSource source, @Nullable QueryLog log) {
        DataFiles data = new DataFiles(source);
        Listings now = list(data);
        TableSnapshot earlier = latest;
        Manifest manifest =
                earlier != null && earlier.described().stillDescribes(now.data) ? earlier.described() : null;
        if (earlier != null && manifest != null && earlier.index().files().equals(now.index.files())) {
            return earlier;
        }
        UnopenedFiles unopened = null;
        if (readsFooters && now.data.schema().isPresent() && !source.mayHaveStrayFiles()) {
            manifest = new Manifest(data, now.data, now.index, file -> false);
            unopened = new UnopenedFiles(
                    manifest, now.index, (wider, rest) -> new TableSnapshot(wider, now.index, options, log, rest));
        } else if (manifest == null || !readsFooters) {
            List<Storage.Entry> files = now.data.files();
            manifest = new Manifest(data, now.data, files, now.index.use(view -> view.zoneMaps(files)), readsFooters);
        }
        TableSnapshot snapshot = new TableSnapshot(manifest, now.index, options, log, unopened);
        latest = snapshot;
        return snapshot;
    }

    public void forget() {
        latest = null;
    }

    private Listings list(DataFiles data) {

        // If the data is out of reach too, that is the one thing to say.
        List<String> heldBack = new CopyOnWriteArrayList<>();
        AtomicReference<Consumer<String>> listener = new AtomicReference<>(heldBack::add);
        Supplier<IndexFiles> index = store.storage()
                .startEarly(() -> listIndex(
                        warning -> Objects.requireNonNull(listener.get()).accept(warning)));
        SourceSnapshot files = data.snapshot();
        Listings listings = new Listings(index.get(), files);
        listener.set(warnings);
        heldBack.forEach(warnings);
        return listings;
    }

    private IndexFiles listIndex(Consumer<String> listener) {
        return options.usesIndex() ? IndexFiles.all(store, listener) : IndexFiles.none(store);
    }
}
