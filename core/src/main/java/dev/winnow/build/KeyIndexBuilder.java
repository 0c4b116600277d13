package dev.winnow.build;

import dev.winnow.WinnowException;
import dev.winnow.index.Definition;
import dev.winnow.index.KeySegmentWriter;
import dev.winnow.index.Postings;
import dev.winnow.index.Zones;
import dev.winnow.key.KeyScheme;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.TableFile;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.work.Workers;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * Builds key segments for some slices. Each core fills a buffer of its own and publishes it as a segment when it is
 * full, so that memory is bounded, cores share nothing, and a killed build keeps what it has finished.
 */
final class KeyIndexBuilder {
    /** Fewer rows than this are not worth a second segment and its merge. */
    private static final long ROWS_PER_WORKER = 100_000;

    private final DataFiles data;
    private final Definition definition;
    private final int bits;
    private final SegmentOutput output;
    private final int limit;

    /** The limit is on the postings in each buffer. */
    KeyIndexBuilder(DataFiles data, Definition definition, int bits, SegmentOutput output, int limit) {
        this.data = data;
        this.definition = definition;
        this.bits = bits;
        this.output = output;
        this.limit = limit;
    }

    void build(List<TableFile.Slice> slices, SegmentSizing sizing, int cores) throws IOException {
        double keysPerRow = sizing.keysPerRow();
        long rows = TableFile.Slice.rowCount(slices);
        output.job.begin("Indexing " + definition.name(), rows);
        SliceQueue queue = new SliceQueue(data, definition.keys(), slices);
        int workers = (int) Math.min(cores, 1 + rows / ROWS_PER_WORKER + slices.size() / 100);
        Workers.inParallel(workers, () -> {
            try (queue) {
                Buffer buffer = new Buffer((long) (rows * keysPerRow / workers), sizing);
                for (SliceQueue.Next next = queue.poll(); next != null; next = queue.poll()) {
                    buffer.add(next);
                }
                buffer.flush();
                return true;
            }
        });
    }

    private final class Buffer implements KeyScheme.Sink {
        private static final int RECENT_BITS = 13;

        private final SegmentSizing sizing;
        private final Postings postings;
        private Zones zones = new Zones();

        /** The zones that are read, but not yet known to be from the unchanged file. */
        private int unclaimed;

        /** The postings that were added last, by hash. Most repeats of a key in a zone end here, before the sort. */
        private final long[] recent = new long[1 << RECENT_BITS];

        Buffer(long expectedKeys, SegmentSizing sizing) {
            this.sizing = sizing;
            postings = new Postings(bits, (int) Math.min(limit, expectedKeys + expectedKeys / 8));
            Arrays.fill(recent, -1);
        }

        void add(SliceQueue.Next next) throws IOException {
            TableFile.Slice slice = next.slice();
            int whole = postings.size();
            try (DataFiles.Open file = next.opening().get();
                    KeyReader reader = file.read(
                            (source, footer) -> new KeyReader(definition.keys(), slice, source, footer).measuring())) {
                Deque<RowRanges> left =
                        new ArrayDeque<>(file.read((source, footer) -> reader.zones(sizing.zoneRows())));
                while (!left.isEmpty()) {
                    if (!hasRoomFor(left.getFirst())) {
                        flush();
                        whole = 0;
                    }
                    // A zone is claimed only after all its keys were read from the unchanged file.
                    for (RowRanges zone : file.read((source, footer) -> readSome(reader, left))) {
                        zones.add(slice.file().identity(), zone.start(0), zone.end(0));
                        output.job.advance(zone.rowCount());
                    }
                    whole = postings.size();
                }
                output.measured(slice.file().identity(), reader.measurements());
                output.read(slice.file());
            } catch (WinnowException e) {
                postings.truncate(whole);
                Arrays.fill(recent, -1);
                output.skip(slice.file(), e);
            }
        }

        private boolean hasRoomFor(RowRanges zone) {
            return postings.size() + zone.rowCount() * sizing.keysPerRow() <= limit
                    && number() < Postings.maxZones(bits)
                    && zones.fileCount() < Zones.MAX_FILES;
        }

        /** Small zones are read together, since checking the file costs as much as reading one. */
        private List<RowRanges> readSome(KeyReader reader, Deque<RowRanges> left) throws IOException {
            List<RowRanges> read = new ArrayList<>();
            try {
                for (long rows = 0;
                        rows < Zones.USUAL_ROWS && !left.isEmpty() && (rows == 0 || hasRoomFor(left.getFirst()));
                        unclaimed++) {
                    RowRanges zone = left.removeFirst();
                    long end = zone.start(0) + reader.read(zone.rowCount(), this, () -> postings.size() >= limit);
                    // A zone whose lists or texts have more keys than the buffer holds is cut where it is full.
                    if (end < zone.end(0)) {
                        left.addFirst(RowRanges.of(end, zone.end(0)));
                    }
                    read.add(RowRanges.of(zone.start(0), end));
                    rows += end - zone.start(0);
                }
                return read;
            } finally {
                unclaimed = 0;
            }
        }

        /** Of the zone that is being read. */
        private int number() {
            return zones.count() + unclaimed;
        }

        @Override
        public void accept(long[] keys, int count) {
            int zone = number();
            for (int i = 0; i < count; i++) {
                long posting = postings.pack(keys[i], zone);
                int slot = (int) keys[i] & (1 << RECENT_BITS) - 1;
                if (recent[slot] != posting) {
                    recent[slot] = posting;
                    postings.add(posting);
                }
            }
        }

        void flush() throws IOException {
            if (zones.count() == 0) {
                return;
            }
            try (KeySegmentWriter writer = new KeySegmentWriter(output.store, definition, bits, zones)) {
                writer.add(KeySegmentWriter.Blocks.of(postings, zones));
                output.wrote(writer.publish());
            }
            zones = new Zones();
            postings.truncate(0);
            // Zone numbers start again, so an old posting could pass for a new one.
            Arrays.fill(recent, -1);
        }
    }
}
