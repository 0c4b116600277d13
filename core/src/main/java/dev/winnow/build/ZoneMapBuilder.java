package dev.winnow.build;

import dev.winnow.WinnowException;
import dev.winnow.data.Bounds;
import dev.winnow.format.DataFile;
import dev.winnow.index.Checks;
import dev.winnow.index.IndexFile;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.index.ZoneMapWriter;
import dev.winnow.index.ZoneMapWriter.Facts;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import dev.winnow.work.Pipeline;
import dev.winnow.work.Workers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** Writes zone-map segments, from footers and measurements, or from other segments. */
record ZoneMapBuilder(Manifest manifest, SegmentOutput output) {

    private static final int FILES_PER_JOB = 16;
    private static final long BYTES_PER_JOB = 64 << 20;

    private record Request(List<List<String>> columns, boolean seekPoints, boolean allCores) {}

    /** The primitive fields of a file that these columns name. */
    static List<Reference> leavesOf(List<List<String>> columns, TableFile file) {
        List<Reference> leaves = new ArrayList<>();
        for (List<String> column : columns) {
            Reference leaf = Reference.find(file.schema(), column);
            if (leaf != null
                    && !leaf.target().type().isNested()
                    && leaf.target().type().kind() != Type.Kind.NULL) {
                leaves.add(leaf);
            }
        }
        return leaves;
    }

    static String step(boolean seekPoints) {
        return seekPoints ? "Finding seek points" : "Reading footers";
    }

    /** Finding seek points reads all the data, and so takes all cores only if it may. */
    void build(List<TableFile> files, List<List<String>> columns, boolean seekPoints, boolean allCores)
            throws IOException {
        output.job.begin(step(seekPoints), files.size());
        Request request = new Request(columns, seekPoints, allCores);
        List<Callable<List<Facts>>> jobs = new ArrayList<>();
        for (int first = 0, end = 0; first < files.size(); first = end) {
            for (long bytes = 0; end < files.size() && end - first < FILES_PER_JOB && bytes < BYTES_PER_JOB; end++) {
                bytes += seekPoints ? files.get(end).identity().size() : 0;
            }
            List<TableFile> some = files.subList(first, end);
            jobs.add(() -> read(some, request));
        }
        try (Pipeline<List<Facts>> footers = seekPoints && !allCores
                ? Pipeline.inTurn(jobs.iterator())
                : new Pipeline<>(jobs.iterator(), manifest.data().storage().width())) {
            for (List<Facts> next = footers.next(); next != null; ) {
                try (ZoneMapWriter writer = new ZoneMapWriter(output.store)) {
                    for (; next != null && !writer.isFull(); next = footers.next()) {
                        for (Facts facts : next) {
                            writer.add(facts);
                        }
                    }
                    if (!writer.isEmpty()) {
                        output.wrote(writer.publish());
                    }
                }
            }
        }
    }

    private List<Facts> read(List<TableFile> files, Request request) {
        List<Facts> facts = new ArrayList<>();
        for (TableFile file : files) {
            try {
                facts.add(manifest.data().read(file, (source, footer) -> factsOf(file, request, source, footer)));
                output.read(file);
            } catch (WinnowException e) {
                output.skip(file, e);
            }
        }
        output.job.advance(files.size());
        return facts;
    }

    private Facts factsOf(TableFile file, Request request, Source source, DataFile footer) throws IOException {
        FileMeasurements measured = new FileMeasurements(file, output.measurementsOf(file.identity()));
        // Reading the keys has measured nearly all. The rest was read by a build that ended before its zone maps.
        for (Reference leaf : leavesOf(request.columns, file)) {
            for (TableFile.Slice slice : file.slices(measured.missingRows(leaf.target()))) {
                output.job.checkCancelled();
                measured.add(Measurement.take(leaf, slice, source, footer));
            }
        }
        Checks checks = measured.checks();
        int groups = file.groupCount();
        List<List<Bounds>> bounds = new ArrayList<>();
        for (Field leaf : file.schema().leaves()) {
            if (checks.hasMeasured(leaf)) {
                bounds.add(measured.bounds(leaf));
            } else if (checks.statisticsWrong()) {
                bounds.add(Collections.nCopies(groups, Bounds.UNKNOWN));
            } else {
                bounds.add(file.claimedBounds(footer, leaf));
            }
        }
        List<List<Range>> metadata =
                IntStream.range(0, groups).mapToObj(footer::metadataRanges).toList();
        return new Facts(
                file.identity(),
                file.schema(),
                file.groupStarts(),
                bounds,
                checks,
                metadata,
                footer.pageMap(source),
                seekPoints(file, request, source, footer));
    }

    private List<byte[]> seekPoints(TableFile file, Request request, Source source, DataFile footer)
            throws IOException {
        List<byte[]> points = request.seekPoints ? output.earlierSeekPoints.apply(file) : List.of();
        if (!request.seekPoints || !points.isEmpty()) {
            return points;
        }
        List<Integer> groups = IntStream.range(0, file.groupCount()).boxed().toList();
        Workers.Job<Integer, byte[]> find = group -> {
            output.job.checkCancelled();
            return footer.seekPoints(source, group);
        };
        if (request.allCores) {
            return Workers.map(groups, find);
        }
        points = new ArrayList<>();
        for (int group : groups) {
            points.add(find.apply(group));
        }
        return points;
    }

    /** Copies entries, grouped by their segments, into as few new segments as hold them. */
    void merge(List<List<ZoneMapSegment.Entry>> inputs) throws IOException {
        for (Iterator<List<ZoneMapSegment.Entry>> left = inputs.iterator(); left.hasNext(); ) {
            try (ZoneMapWriter writer = new ZoneMapWriter(output.store)) {
                while (left.hasNext() && !writer.isFull()) {
                    copy(left.next(), writer);
                }
                output.wrote(writer.publish());
            }
        }
    }

    private void copy(List<ZoneMapSegment.Entry> entries, ZoneMapWriter writer) throws IOException {
        ZoneMapSegment segment = entries.get(0).segment();
        List<FileIdentity> identities = segment.files().identities();
        try (IndexFile.Reader reader = segment.file().reader(new LongAdder())) {
            segment.expectAll(reader);
            for (ZoneMapSegment.Entry entry : entries) {
                output.job.checkCancelled();
                List<List<Bounds>> bounds = entry.schema().leaves().stream()
                        .map(leaf -> entry.bounds(reader, leaf))
                        .toList();
                writer.add(new Facts(
                        identities.get(entry.number()),
                        entry.schema(),
                        entry.groupStarts(),
                        bounds,
                        entry.checks(),
                        entry.metadataRanges(reader),
                        entry.pageMap(reader),
                        entry.seekPoints(reader)));
            }
        }
    }
}
