package dev.winnow.table;

import dev.winnow.TableOptions;
import dev.winnow.index.IndexStore;
import dev.winnow.log.QueryLog;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.IndexView;
import dev.winnow.manifest.Manifest;
import dev.winnow.spi.source.SourceSnapshot;
import dev.winnow.spi.source.TableSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Joins a source's snapshots with an index, and gives an earlier result back while neither has changed. Thread-safe. */
public final class Snapshots {
    private static final int FILE_LISTS = 32;

    /** The most files in the snapshots that are kept beside the latest. */
    private static final long OLDER_FILES = 100_000;

    private final IndexStore store;
    private final TableOptions options;
    private final Consumer<String> warnings;
    private final Describer describer;
    private final int capacity;
    private final RecentListing listing;

    /** The last one used comes first. Replaced, and never changed. */
    private volatile List<TableSnapshot> kept = List.of();

    private record Listings(IndexFiles index, SourceSnapshot data) {}

    private interface Describer {
        Manifest describe(DataFiles data, SourceSnapshot snapshot, IndexFiles index);
    }

    private Snapshots(
            IndexStore store, TableOptions options, Consumer<String> warnings, Describer describer, int capacity) {
        this.store = store;
        this.options = options;
        this.warnings = warnings;
        this.describer = describer;
        this.capacity = capacity;
        listing = new RecentListing(store.storage());
    }

    /** Of a whole table, which does not go back to an earlier state. */
    public static Snapshots forScans(IndexStore store, TableOptions options, Consumer<String> warnings) {
        return new Snapshots(store, options, warnings, Manifest::forScans, 1);
    }

    /** Of the files that an engine lists, which differ with the partitions that a query names. */
    public static Snapshots forEngines(IndexStore store, TableOptions options, Consumer<String> warnings) {
        return new Snapshots(store, options, warnings, Manifest::forEngines, FILE_LISTS);
    }

    public TableSnapshot of(TableSource source, @Nullable QueryLog log) {
        DataFiles data = DataFiles.of(source, options, warnings);
        Listings now = list(data);
        TableSnapshot earlier = describing(now.data);
        if (earlier != null && earlier.index().files().equals(now.index.files())) {
            return keep(earlier);
        }
        Manifest manifest = earlier != null && earlier.described().suitsAnyIndex()
                ? earlier.described()
                // Inside use, so that it starts again without an index that leaves it no room.
                : now.index.use(view -> describer.describe(data, now.data, now.index));
        UnopenedFiles unopened = manifest.hasUnopenedFiles()
                ? new UnopenedFiles(
                        manifest, now.index, (wider, rest) -> new TableSnapshot(wider, now.index, options, log, rest))
                : null;
        return keep(new TableSnapshot(manifest, now.index, options, log, unopened));
    }

    private @Nullable TableSnapshot describing(SourceSnapshot files) {
        for (TableSnapshot snapshot : kept) {
            if (snapshot.described().stillDescribes(files)) {
                return snapshot;
            }
        }
        return null;
    }

    /** Two threads may each lose the other's snapshot here, which only costs making it again. */
    private TableSnapshot keep(TableSnapshot latest) {
        List<TableSnapshot> recent = new ArrayList<>(List.of(latest));
        long files = 0;
        for (TableSnapshot older : kept) {
            // A snapshot that was made with other index files is of no use, and would keep them in memory.
            if (recent.size() < capacity
                    && !older.equals(latest)
                    && older.index().files().equals(latest.index().files())) {
                files += older.described().listing().size();
                if (files <= OLDER_FILES) {
                    recent.add(older);
                }
            }
        }
        kept = recent;
        return latest;
    }

    public void forget() {
        kept = List.of();
    }

    private Listings list(DataFiles data) {

        // Warnings about the index wait, since they would only distract from a failure to list the data.
        List<String> heldBack = new CopyOnWriteArrayList<>();
        AtomicReference<Consumer<String>> listener = new AtomicReference<>(heldBack::add);
        Supplier<IndexFiles> index = store.storage()
                .startEarly(() -> listIndex(
                        data.source(),
                        warning -> Objects.requireNonNull(listener.get()).accept(warning)));
        SourceSnapshot files = data.snapshot(() -> index.get().use(IndexView::landmarks));
        Listings listings = new Listings(index.get(), files);
        listener.set(warnings);
        heldBack.forEach(warnings);
        return listings;
    }

    /** A table with a log reuses a recent listing of its index, which would otherwise be most of a snapshot's cost. */
    private IndexFiles listIndex(TableSource source, Consumer<String> listener) {
        if (!options.usesIndex()) {
            return IndexFiles.none(store);
        }
        return source.hasImmutableFiles()
                ? listing.orElse(() -> IndexFiles.forQueries(store, listener))
                : IndexFiles.forQueries(store, listener);
    }
}
