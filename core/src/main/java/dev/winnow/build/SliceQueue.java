package dev.winnow.build;

import dev.winnow.index.KeySpec;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.TableFile;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Hands a build's slices to its threads. In a remote store the next few are opened and fetched meanwhile, so that the
 * cores do not wait for round trips. Thread-safe.
 */
final class SliceQueue implements AutoCloseable {
    private final DataFiles data;
    private final KeySpec keys;
    private final Deque<TableFile.Slice> waiting;
    private final Deque<Next> started = new ArrayDeque<>();

    /** The caller closes the file. */
    record Next(TableFile.Slice slice, Supplier<DataFiles.Open> opening) {}

    SliceQueue(DataFiles data, KeySpec keys, List<TableFile.Slice> slices) {
        this.data = data;
        this.keys = keys;
        waiting = new ArrayDeque<>(slices);
    }

    synchronized @Nullable Next poll() {

        while (started.size() < Math.max(1, data.storage().width() / 2) && !waiting.isEmpty()) {
            TableFile.Slice slice = waiting.remove();
            started.add(new Next(slice, data.storage().startEarly(() -> fetch(slice))));
        }
        return started.poll();
    }

    private DataFiles.Open fetch(TableFile.Slice slice) {
        DataFiles.Open file = data.open(slice.file());
        if (!data.storage().prefetches()) {
            return file;
        }
        try {
            return file.read((source, footer) -> {
                new KeyReader(keys, slice, source, footer).announce();
                return file;
            });
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Hands out nothing more. */
    @Override
    public synchronized void close() {
        waiting.clear();
        for (Next next = started.poll(); next != null; next = started.poll()) {
            try {
                next.opening.get().close();
            } catch (RuntimeException e) {
                // The build is ending with another failure, and this file did not even open.
            }
        }
    }
}
