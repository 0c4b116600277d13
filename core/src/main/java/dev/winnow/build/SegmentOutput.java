package dev.winnow.build;

import dev.winnow.TableChangedException;
import dev.winnow.WinnowException;
import dev.winnow.index.IndexStore;
import dev.winnow.manifest.StoreFailure;
import dev.winnow.manifest.TableFile;
import dev.winnow.spi.storage.FileIdentity;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Where one build writes, and its record of what it wrote, read and had to leave. Thread-safe. */
final class SegmentOutput {
    final IndexStore store;

    final Job job;

    /** What an earlier build found in this version of a file, for each row group; empty if it must be found now. */
    volatile Function<TableFile, List<byte[]>> earlierSeekPoints = file -> List.of();

    private final boolean strict;
    private final Set<String> written = ConcurrentHashMap.newKeySet();
    private final Map<FileIdentity, List<Measurement>> measurements = new HashMap<>();
    private final BitSet read = new BitSet();
    private final Map<Integer, String> skipped = new TreeMap<>();

    /** A strict build fails on a file that cannot be read; any other leaves it for the next. */
    SegmentOutput(IndexStore store, Job job, boolean strict) {
        this.store = store;

        this.job = job;
        this.strict = strict;
    }

    void wrote(String name) {
        written.add(name);
    }

    boolean hasWritten(String name) {
        return written.contains(name);
    }

    synchronized void measured(FileIdentity file, List<Measurement> more) {
        measurements
                .computeIfAbsent(file, unused -> new ArrayList<>(more.size()))
                .addAll(more);
    }

    synchronized List<Measurement> measurementsOf(FileIdentity file) {
        return List.copyOf(measurements.getOrDefault(file, List.of()));
    }

    synchronized boolean hasSkipped(TableFile file) {
        return skipped.containsKey(file.number());
    }

    synchronized void read(TableFile file) {
        read.set(file.number());
    }

    /** Leaving a file out is safe, since queries read whatever no segment covers. */
    synchronized void skip(TableFile file, WinnowException reason) {
        if (reason instanceof StoreFailure || (strict && !(reason instanceof TableChangedException))) {
            throw reason;
        }
        skipped.putIfAbsent(file.number(), String.valueOf(reason.getMessage()));
    }

    synchronized List<TableFile> filesRead(List<TableFile> files) {
        return read.stream()
                .filter(number -> !skipped.containsKey(number))
                .mapToObj(files::get)
                .toList();
    }

    synchronized Task.Outcome outcome(List<TableFile> files) {
        Map<FileIdentity, String> reasons = new HashMap<>();
        skipped.forEach((number, reason) -> reasons.put(files.get(number).identity(), reason));
        return new Task.Outcome(
                List.copyOf(written),
                filesRead(files).stream().map(TableFile::identity).toList(),
                reasons,
                Map.copyOf(measurements));
    }

    synchronized List<String> skipped() {
        return List.copyOf(skipped.values());
    }
}
