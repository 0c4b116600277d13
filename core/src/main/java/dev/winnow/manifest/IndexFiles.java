package dev.winnow.manifest;

import dev.winnow.index.IndexStore;
import dev.winnow.index.IndexStore.Stored;
import dev.winnow.index.UnusableIndexException;
import dev.winnow.spi.storage.IoFailures;
import dev.winnow.spi.storage.UnreachableException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The index files that can be used with one manifest. When one turns out lost or damaged, the work starts again without
 * it, so that the file takes its coverage with it and nothing half-learned from it remains. Thread-safe.
 */
public final class IndexFiles {
    private final IndexStore store;
    private final Predicate<String> wanted;
    private final Consumer<String> warnings;
    private final LongAdder meter = new LongAdder();
    private final Set<String> excluded = new HashSet<>();
    private final List<String> problems = new CopyOnWriteArrayList<>();
    private final IndexView empty = new IndexView(List.of(), meter);
    private final boolean dispensable;
    private volatile IndexView view = empty;

    /** Lists the store's files, of which only those with wanted names count. */
    public IndexFiles(IndexStore store, Predicate<String> wanted, Consumer<String> warnings) {
        this(store, wanted, warnings, false);
    }

    private IndexFiles(IndexStore store, Predicate<String> wanted, Consumer<String> warnings, boolean dispensable) {
        this.dispensable = dispensable;
        this.store = store;
        this.wanted = wanted;
        this.warnings = warnings;
        view = list();
    }

    private IndexFiles(IndexStore store) {
        this.store = store;
        wanted = name -> false;
        warnings = warning -> {};
        dispensable = false;
    }

    /** Lists all the store's files. */
    public static IndexFiles all(IndexStore store, Consumer<String> warnings) {
        return new IndexFiles(store, name -> true, warnings);
    }

    /** The same for queries, which go on without an index that does not fit the heap. */
    public static IndexFiles forQueries(IndexStore store, Consumer<String> warnings) {
        return new IndexFiles(store, name -> true, warnings, true);
    }

    /** No index at all. The store is not touched. */
    public static IndexFiles none(IndexStore store) {
        return new IndexFiles(store);
    }

    /** Does work that has no side effects, as many times as it takes. */
    public <T> T use(Function<IndexView, T> work) {
        while (true) {
            IndexView current = view;
            try {
                return work.apply(current);
            } catch (UnusableIndexException e) {
                exclude(current, e);
            } catch (OutOfMemoryError e) {
                dispenseWith(current.files(), e);
            }
        }
    }

    /** What the failed work had allocated is garbage by now, and the index is all that a plain scan would not hold. */
    private void dispenseWith(List<Stored> files, OutOfMemoryError failure) {
        if (!dispensable || files.isEmpty()) {
            throw failure;
        }
        IndexView abandoned = view;
        view = empty;
        abandoned.forget();
        store.forget();
        report("The index in " + store.storage().locate("")
                + " does not fit in Java's heap, so the table is read without it. Raise the heap's limit, -Xmx.");
    }

    public IndexStore store() {
        return store;
    }

    public List<Stored> files() {
        return view.files();
    }

    /** One line for each file that had to be left out for good. */
    public List<String> problems() {
        return problems;
    }

    /** The bytes of definitions and footers that were fetched. */
    public long bytesRead() {
        return meter.sum();
    }

    private synchronized void exclude(IndexView seen, UnusableIndexException failure) {
        if (!excluded.add(failure.file())) {
            return;
        }
        for (Stored file : seen.files()) {
            if (file.name().equals(failure.file())) {
                file.remember(failure);
            }
        }
        // A merge publishes its output before it deletes its inputs, so a new listing has what replaced a lost file.
        if (failure.fault() != UnusableIndexException.Fault.GONE) {
            report(failure);
        }
        // If the store is out of reach, every other file would fail too, each after the same retries.
        view = failure.getCause() instanceof UnreachableException ? empty : list();
    }

    private IndexView list() {
        List<Stored> files = new ArrayList<>();
        try {
            files.addAll(store.list());
            files.removeIf(file -> excluded.contains(file.name()) || !wanted.test(file.name()));
            if (store.storage().prefetches()) {
                openAll(files);
            }
        } catch (IOException e) {
            report("Cannot list the index in " + store.storage().locate("") + ": " + IoFailures.reason(e)
                    + ". The table is read without it.");
        } catch (OutOfMemoryError e) {
            dispenseWith(files, e);
            return empty;
        }
        return new IndexView(files, meter);
    }

    /** Reads the footers side by side, and leaves out the files that the store will not give. */
    private void openAll(List<Stored> files) throws IOException {
        Map<String, UnusableIndexException> refused = new ConcurrentSkipListMap<>();
        store.storage().map(files, file -> {
            try {
                file.open(meter);
            } catch (UnusableIndexException e) {
                // Other faults are dealt with if the file is ever needed.
                if (e.fault() == UnusableIndexException.Fault.UNREADABLE) {
                    refused.put(file.name(), e);
                }
            }
            return true;
        });
        files.removeIf(file -> refused.containsKey(file.name()));
        refused.values().stream().findFirst().ifPresent(this::report);
    }

    private void report(UnusableIndexException failure) {
        report(failure.getMessage() + " Meanwhile its rows are read without it.");
    }

    private void report(String problem) {
        problems.add(problem);
        warnings.accept(problem);
    }
}
