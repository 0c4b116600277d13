package dev.winnow.build;

import dev.winnow.index.Definition;
import dev.winnow.index.IndexFile;
import dev.winnow.index.KeySegmentWriter;
import dev.winnow.index.KeySegmentWriter.Blocks;
import dev.winnow.index.Postings;
import dev.winnow.index.Zones;
import dev.winnow.key.Keys;
import dev.winnow.manifest.Coverage;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.work.Pipeline;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;

/**
 * Merges key segments without reading data, and drops their dead zones. Fingerprints are uniform, so equal ranges of
 * them are equal shares of the work; each range is gathered, sorted and encoded on its own core.
 */
final class KeyMerger {
    /** Each range decodes a part of a block in vain for every input, so it should span several. */
    private static final int MIN_POSTINGS_PER_INPUT = 1 << 15;

    private final Definition definition;
    private final List<Coverage.Part> inputs;
    private final SegmentOutput output;
    private final int bits;
    private final Zones zones = new Zones();

    /** For each input, the new number of each of its zones, or {@link Coverage#DEAD}. */
    private final int[][] renumbered;

    private final Queue<Postings> idleBuffers = new ConcurrentLinkedQueue<>();

    private record LiveZone(int input, int zone, int file, long start) {}

    KeyMerger(Definition definition, List<Coverage.Part> inputs, SegmentOutput output) {
        this.definition = definition;
        this.inputs = inputs;
        this.output = output;
        // A fingerprint can be cut but not lengthened.
        bits = inputs.stream().mapToInt(part -> part.segment().bits()).min().orElseThrow();
        renumbered = new int[inputs.size()][];
        List<LiveZone> live = new ArrayList<>();
        for (int input = 0; input < inputs.size(); input++) {
            Coverage.Part part = inputs.get(input);
            Zones old = part.segment().zones();
            renumbered[input] = new int[old.count()];
            Arrays.fill(renumbered[input], Coverage.DEAD);
            for (int zone = 0; zone < old.count(); zone++) {
                if (part.fileNumberOf(zone) != Coverage.DEAD) {
                    live.add(new LiveZone(input, zone, part.fileNumberOf(zone), old.start(zone)));
                }
            }
        }
        if (live.size() > Postings.maxZones(bits)) {
            throw new IllegalStateException("Too many zones for fingerprints of " + bits + " bits.");
        }
        live.sort(Comparator.comparingInt(LiveZone::file).thenComparingLong(LiveZone::start));
        List<List<FileIdentity>> files =
                inputs.stream().map(part -> part.segment().files().identities()).toList();
        for (LiveZone next : live) {
            Zones old = inputs.get(next.input).segment().zones();
            renumbered[next.input][next.zone] =
                    zones.add(files.get(next.input).get(old.file(next.zone)), next.start, old.end(next.zone));
        }
    }

    void merge() throws IOException {
        long postings =
                inputs.stream().mapToLong(part -> part.segment().postings()).sum();
        long perRange = Math.min(
                Memory.postingsPerWorker() / 4, Math.max(1 << 18, (long) MIN_POSTINGS_PER_INPUT * inputs.size()));
        int rangeBits = Math.min(bits, Long.SIZE - Long.numberOfLeadingZeros(postings / perRange));
        int capacity = (int) ((postings >> rangeBits) * 11 / 10);
        output.job.begin("Merging " + definition.name(), 1L << rangeBits);
        try (KeySegmentWriter writer = new KeySegmentWriter(output.store, definition, bits, zones);
                Pipeline<Blocks> ranges = new Pipeline<>(LongStream.range(0, 1L << rangeBits)
                        .<Callable<Blocks>>mapToObj(range -> () -> encode(range, Keys.BITS - rangeBits, capacity))
                        .iterator())) {
            for (Blocks blocks = ranges.next(); blocks != null; blocks = ranges.next()) {
                writer.add(blocks);
                output.job.advance(1);
            }
            output.wrote(writer.publish());
        }
    }

    private Blocks encode(long range, int shift, int capacity) {
        Postings idle = idleBuffers.poll();
        Postings buffer = idle == null ? new Postings(bits, capacity) : idle;
        long firstKey = range << shift;
        long lastKey = firstKey + ((1L << shift) - 1);
        List<IndexFile.Reader> readers = inputs.stream()
                .map(part -> part.segment().file().reader(new LongAdder()))
                .toList();
        try {
            for (int input = 0; input < inputs.size(); input++) {
                inputs.get(input).segment().expect(readers.get(input), firstKey, lastKey);
            }
            for (int input = 0; input < inputs.size(); input++) {
                int[] numbers = renumbered[input];
                try (IndexFile.Reader reader = readers.get(input)) {
                    inputs.get(input).segment().forEach(reader, firstKey, lastKey, (key, zone) -> {
                        if (numbers[zone] != Coverage.DEAD) {
                            buffer.add(buffer.pack(key, numbers[zone]));
                        }
                    });
                }
            }
        } finally {
            readers.forEach(IndexFile.Reader::close);
        }
        Blocks blocks = Blocks.of(buffer, zones);
        buffer.truncate(0);
        idleBuffers.add(buffer);
        return blocks;
    }
}
