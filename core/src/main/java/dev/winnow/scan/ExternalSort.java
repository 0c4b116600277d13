package dev.winnow.scan;

import dev.winnow.WinnowException;
import dev.winnow.spi.storage.IoFailures;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts byte strings in bounded memory, and keeps only the first so many. For one thread. */
final class ExternalSort implements Feed<byte[]> {
    private static final long MEMORY = Math.min(Runtime.getRuntime().maxMemory() / 8, 1 << 30);
    private static final int OVERHEAD_PER_ITEM = 32;

    /** So many runs of one size are merged into one, which bounds the open files and their buffers. */
    private static final int FAN_IN = 32;

    private final long limit;
    private final long memory;
    private final List<byte[]> items = new ArrayList<>();
    private final List<Run> runs = new ArrayList<>();
    private long bytes;
    private volatile byte @Nullable [] cutoff;
    private @Nullable Iterator<byte[]> sorted;

    private record Run(FileChannel file, long count, int level) {}

    private record Head(byte[] item, Iterator<byte[]> rest) {}

    ExternalSort(long limit) {
        this(limit, MEMORY);
    }

    ExternalSort(long limit, long memory) {
        this.limit = limit;
        this.memory = memory;
    }

    void add(byte[] item) {
        items.add(item);
        bytes += item.length + OVERHEAD_PER_ITEM;
        if (items.size() / 2 > limit) {
            trim();
        }
        if (bytes > memory) {
            trim();
            spill();
        }
    }

    /** An item past which none will be kept, if one is known. Any thread may ask. */
    byte @Nullable [] cutoff() {
        return cutoff;
    }

    /** Sorts what is in memory, and drops what is past the limit. */
    void trim() {
        items.sort(Arrays::compareUnsigned);
        if (items.size() >= limit) {
            List<byte[]> surplus = items.subList((int) limit, items.size());
            surplus.forEach(item -> bytes -= item.length + OVERHEAD_PER_ITEM);
            surplus.clear();
            cutoff = items.get(items.size() - 1);
        }
    }

    private void spill() {
        runs.add(write(items.iterator(), 0));
        items.clear();
        bytes = 0;
        while (runs.size() >= FAN_IN && runs.get(runs.size() - FAN_IN).level == runs.get(runs.size() - 1).level) {
            List<Run> alike = runs.subList(runs.size() - FAN_IN, runs.size());
            Run merged = write(merge(alike, List.of()), alike.get(0).level + 1);
            alike.forEach(run -> discard(run.file));
            alike.clear();
            runs.add(merged);
        }
    }

    private Run write(Iterator<byte[]> inOrder, int level) {
        FileChannel file = null;
        try {
            // Only this user can read it, and on Unix it has no name from here on, so that a crash leaves nothing.
            file = FileChannel.open(
                    Files.createTempFile("winnow-sort-", ""),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
            DataOutputStream out =
                    new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), 1 << 16));
            long count = 0;
            for (; count < limit && inOrder.hasNext(); count++) {
                byte[] item = inOrder.next();
                out.writeInt(item.length);
                out.write(item);
            }
            out.flush();
            Run run = new Run(file.position(0), count, level);
            file = null;
            return run;
        } catch (IOException e) {
            throw failure(e);
        } finally {
            discard(file);
        }
    }

    private static Iterator<byte[]> read(Run run) {
        DataInputStream in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(run.file), 1 << 16));
        return Stream.generate(() -> {
                    try {
                        return in.readNBytes(in.readInt());
                    } catch (IOException e) {
                        throw failure(e);
                    }
                })
                .limit(run.count)
                .iterator();
    }

    private static Iterator<byte[]> merge(List<Run> spilled, List<byte[]> inMemory) {
        PriorityQueue<Head> heads = new PriorityQueue<>((a, b) -> Arrays.compareUnsigned(a.item, b.item));
        Consumer<Iterator<byte[]>> advance = rest -> {
            if (rest.hasNext()) {
                heads.add(new Head(rest.next(), rest));
            }
        };
        spilled.forEach(run -> advance.accept(read(run)));
        advance.accept(inMemory.iterator());
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return !heads.isEmpty();
            }

            @Override
            public byte[] next() {
                Head first = heads.remove();
                advance.accept(first.rest);
                return first.item;
            }
        };
    }

    /** Nothing may be added after the first call. It may go on past the limit. */
    @Override
    public byte @Nullable [] next() {
        if (sorted == null) {
            trim();
            sorted = merge(runs, items);
        }
        return sorted.hasNext() ? sorted.next() : null;
    }

    private static WinnowException failure(IOException cause) {
        return new WinnowException(
                "Cannot sort in " + System.getProperty("java.io.tmpdir") + ": " + IoFailures.reason(cause)
                        + ". Make room there, or set java.io.tmpdir.",
                cause);
    }

    private static void discard(@Nullable FileChannel file) {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            // Nobody needs its contents any more.
        }
    }

    @Override
    public void close() {
        runs.forEach(run -> discard(run.file));
    }
}
