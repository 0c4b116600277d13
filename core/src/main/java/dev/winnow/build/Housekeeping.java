package dev.winnow.build;

import dev.winnow.Remedy;
import dev.winnow.WinnowException;
import dev.winnow.index.Definition;
import dev.winnow.index.FileNames;
import dev.winnow.index.IndexStore;
import dev.winnow.index.IndexStore.Stored;
import dev.winnow.index.SavedSnapshot;
import dev.winnow.index.UnusableIndexException;
import dev.winnow.index.UnusableIndexException.Fault;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.IndexView;
import dev.winnow.spi.storage.IoFailures;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Removes and repairs index files. It touches only those with Winnow's own names. */
public record Housekeeping(IndexStore store) {
    public List<String> drop(List<String> names) {
        // A definition that cannot be read may be the one that is meant, so "no such index" could be untrue.
        List<Definition> existing = definitions(problem -> {
            throw new WinnowException(problem);
        });
        List<Definition> dropped = names.isEmpty() ? List.of() : Definitions.named(names, existing);
        try {
            remove(dropped);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        return dropped.stream().map(Definition::name).toList();
    }

    public List<String> dropAll() {
        List<String> names =
                definitions(problem -> {}).stream().map(Definition::name).toList();
        try {
            removeFiles(id -> true);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        return names;
    }

    void remove(List<Definition> indexes) throws IOException {
        Set<String> ids = indexes.stream().map(index -> index.keys().id()).collect(Collectors.toSet());
        boolean othersRemain = store.list().stream()
                .anyMatch(file -> file.isDefinition() && !ids.contains(FileNames.indexOf(file.name())));
        removeFiles(id -> !othersRemain || ids.contains(id));
    }

    /** Definitions go first: an index without one is gone, whatever else a crash leaves. */
    private void removeFiles(Predicate<String> ids) throws IOException {
        List<Stored> files = new ArrayList<>(store.list());
        files.sort((a, b) -> Boolean.compare(b.isDefinition(), a.isDefinition()));
        for (Stored file : files) {
            if (ids.test(FileNames.indexOf(file.name()))) {
                storage().delete(file.name());
            }
        }
        // The saved snapshot is deleted together with the zone maps, whose id is empty.
        if (ids.test("")) {
            SavedSnapshot.replace(storage(), null);
        }
        storage().deleteAbandonedDrafts();
        storage().deleteIfEmpty();
    }

    /**
     * Deletes what is damaged, abandoned or of no index, so that the build that follows covers those rows again.
     *
     * @param whole whether to read each segment whole, or only its footer
     * @return the number of segments that were deleted
     */
    int repair(Job job, boolean whole, Consumer<String> warnings) throws IOException {
        storage().deleteAbandonedDrafts();
        List<Stored> files = store.list();
        Set<String> defined = files.stream()
                .filter(Stored::isDefinition)
                .map(file -> FileNames.indexOf(file.name()))
                .collect(Collectors.toSet());
        int removed = 0;
        for (Stored file : files) {
            job.checkCancelled();
            String id = FileNames.indexOf(file.name());
            // A listing is not one moment, so the definition is looked for again before its segment is deleted.
            boolean orphan = file.isKeySegment() && !defined.contains(id) && !store.isDefined(id);
            if (!orphan && !isDamaged(file, whole)) {
                continue;
            }
            if (!file.isDefinition()) {
                storage().delete(file.name());
                removed++;
            } else if (isStillListedVersion(file) && !restore(file, files)) {
                storage().delete(file.name());
                warnings.accept("An index's definition was damaged beyond repair. Create the index again.");
            }
        }
        return removed;
    }

    /** A definition that another process has replaced since the listing only looks damaged. */
    private boolean isStillListedVersion(Stored file) throws IOException {
        Storage.Entry now = storage().stat(file.name());
        return now != null && now.identity().equals(file.entry().identity());
    }

    private static boolean isDamaged(Stored file, boolean whole) throws IOException {
        try {
            if (whole || file.isDefinition()) {
                file.verify(false);
            } else {
                file.open(new LongAdder());
            }
            return false;
        } catch (UnusableIndexException e) {
            // A file that is too new or cannot be read just now may be whole, and is left alone.
            return e.fault() == Fault.DAMAGED;
        }
    }

    private boolean restore(Stored damaged, List<Stored> files) throws IOException {
        for (Stored file : files) {
            if (file.isKeySegment() && FileNames.indexOf(file.name()).equals(FileNames.indexOf(damaged.name()))) {
                try {
                    store.readableBy(file.entry().permission())
                            .define(file.keySegment(new LongAdder()).definition());
                    return true;
                } catch (UnusableIndexException e) {
                    if (e.fault() == Fault.UNREADABLE) {
                        throw new IOException(e.getMessage(), e);
                    }
                }
            }
        }
        return false;
    }

    /** Takes read access away from whoever has lost it to some of the data. Never gives any. */
    void narrowTo(Storage guarded) throws IOException {
        for (Stored file : store.list()) {
            try {
                guarded.narrow(file.entry());
            } catch (NoSuchFileException e) {
                // Another process has merged it away.
            }
        }
    }

    String noIndex(DataFiles data) {
        return data.location() + " has no index in " + storage().locate("") + ". " + Remedy.CREATE_INDEX;
    }

    WinnowException cannotWrite(IOException cause) {
        return new WinnowException(
                "Cannot write the index in " + storage().locate("") + ": " + IoFailures.reason(cause) + ". "
                        + Remedy.INDEX_ELSEWHERE,
                cause);
    }

    private List<Definition> definitions(Consumer<String> problems) {
        return IndexFiles.all(store, problems).use(IndexView::definitions);
    }

    private Storage storage() {
        return store.storage();
    }
}
