package dev.winnow.build;

import static java.util.Objects.requireNonNull;

import dev.winnow.WinnowException;
import dev.winnow.index.ClusterTask;
import dev.winnow.index.Definition;
import dev.winnow.index.IndexStore;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.manifest.Coverage;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.work.Cluster;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Cuts the steps of a build into tasks, each of which runs the local builders on its share. */
record ClusterRunner(Cluster cluster, Manifest manifest, SegmentOutput output) implements Runner {
    /** Opening a file takes about as long as reading this many keys. */
    private static final long ROWS_PER_OPEN = 5_000;

    /** Less is not worth a task, a segment and its merge. */
    private static final long MIN_TASK_ROWS = 200_000;

    /** More would only lose more work when a task fails. */
    private static final long MAX_TASK_ROWS = 32_000_000;

    /** Rows from {@code start} up to {@code end}. */
    private record Rows(FileIdentity file, long start, long end) implements Serializable {}

    @Override
    public void mapZones(List<TableFile> files, List<List<String>> columns, boolean seekPoints) throws IOException {
        List<Task> tasks = new ArrayList<>();
        for (List<TableFile> share : shares(files, file -> ROWS_PER_OPEN + (seekPoints ? file.rowCount() : 0))) {
            Map<FileIdentity, List<Measurement>> measured = new HashMap<>();
            share.forEach(file -> measured.put(file.identity(), output.measurementsOf(file.identity())));
            tasks.add(new Task(share.stream().map(TableFile::identity).toList(), manifest, output, runner -> {
                measured.forEach(runner.output()::measured);
                runner.mapZones(runner.manifest().files(), columns, seekPoints);
            }));
        }
        run(ZoneMapBuilder.step(seekPoints), tasks);
    }

    @Override
    public void indexKeys(Definition index, SegmentSizing sizing, List<TableFile.Slice> slices) throws IOException {
        byte[] definition = index.toBytes();
        List<Task> tasks = new ArrayList<>();
        for (List<TableFile.Slice> share :
                shares(slices, slice -> ROWS_PER_OPEN + slice.rows().rowCount())) {
            List<Rows> rows = new ArrayList<>();
            for (TableFile.Slice slice : share) {
                RowRanges ranges = slice.rows();
                for (int i = 0; i < ranges.size(); i++) {
                    rows.add(new Rows(slice.file().identity(), ranges.start(i), ranges.end(i)));
                }
            }
            tasks.add(new Task(
                    rows.stream().map(Rows::file).distinct().toList(),
                    manifest,
                    output,
                    runner -> runner.indexKeys(Definition.of(definition), sizing, slices(rows, runner.manifest()))));
        }
        run("Indexing " + index.name(), tasks);
    }

    private static List<TableFile.Slice> slices(List<Rows> share, Manifest manifest) {
        List<TableFile.Slice> slices = new ArrayList<>();
        for (Rows rows : share) {
            TableFile file = manifest.file(rows.file);
            if (file != null) {
                slices.addAll(file.slices(file.allRows().slice(rows.start, rows.end)));
            }
        }
        return slices;
    }

    @Override
    public boolean mergeKeys(Definition index, List<Coverage.Part> inputs) throws IOException {
        byte[] definition = index.toBytes();
        Map<String, int[]> fileNumbers = new LinkedHashMap<>();
        inputs.forEach(part -> fileNumbers.put(part.segment().file().name(), part.fileNumbers()));
        return merge("Merging " + index.name(), runner -> {
            Map<String, IndexStore.Stored> stored = runner.output().store.byName();
            if (stored.keySet().containsAll(fileNumbers.keySet())) {
                List<Coverage.Part> parts = new ArrayList<>();
                fileNumbers.forEach((name, numbers) -> parts.add(
                        new Coverage.Part(requireNonNull(stored.get(name)).keySegment(new LongAdder()), numbers, 1)));
                runner.mergeKeys(Definition.of(definition), parts);
            }
        });
    }

    @Override
    public boolean mergeZoneMaps(List<List<ZoneMapSegment.Entry>> inputs) throws IOException {
        Map<String, Set<Integer>> live = new LinkedHashMap<>();
        for (List<ZoneMapSegment.Entry> entries : inputs) {
            live.put(
                    entries.get(0).segment().file().name(),
                    entries.stream().map(ZoneMapSegment.Entry::number).collect(Collectors.toSet()));
        }
        return merge("Merging zone maps", runner -> {
            Map<String, IndexStore.Stored> stored = runner.output().store.byName();
            if (stored.keySet().containsAll(live.keySet())) {
                List<List<ZoneMapSegment.Entry>> entries = new ArrayList<>();
                live.forEach((name, files) ->
                        entries.add(requireNonNull(stored.get(name)).zoneMap(new LongAdder()).entries().stream()
                                .filter(entry -> files.contains(entry.number()))
                                .toList()));
                runner.mergeZoneMaps(entries);
            }
        });
    }

    private boolean merge(String name, Task.Step step) throws IOException {
        return run(name, List.of(new Task(List.of(), manifest, output, step)));
    }

    /** Returns whether any segment was published. */
    private boolean run(String step, List<Task> tasks) throws IOException {
        output.job.begin(step, tasks.size());
        boolean published = false;
        for (Task.Outcome outcome : ClusterTask.runAll(cluster, step, tasks, Task.Outcome.class)) {
            published |= !outcome.written().isEmpty();
            outcome.written().forEach(output::wrote);
            outcome.measurements().forEach(output::measured);
            outcome.read().forEach(file -> output.read(requireNonNull(manifest.file(file))));
            outcome.skipped()
                    .forEach((file, why) -> output.skip(requireNonNull(manifest.file(file)), new WinnowException(why)));
        }
        output.job.advance(tasks.size());
        return published;
    }

    /** Consecutive items of about equal cost: a share for each slot, within the bounds on a task's size. */
    private <T> List<List<T>> shares(List<T> items, ToLongFunction<T> cost) {
        long total = items.stream().mapToLong(cost).sum();
        long perTask = Math.max(MIN_TASK_ROWS, Math.min(MAX_TASK_ROWS, (total - 1) / cluster.slots() + 1));
        List<List<T>> shares = new ArrayList<>();
        long filled = perTask;
        for (T item : items) {
            if (filled >= perTask) {
                shares.add(new ArrayList<>());
                filled = 0;
            }
            shares.get(shares.size() - 1).add(item);
            filled += cost.applyAsLong(item);
        }
        return shares;
    }
}
