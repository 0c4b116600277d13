package dev.winnow.orc;

import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Vector;
import java.io.IOException;
import java.util.Arrays;

/** Collects strings or binaries that are stored one after another, with their lengths in a second stream. */
final class BytesDecoder implements Decoder {
    /** Neighbours share an array up to this size. */
    private static final int SHARED_BYTES = 256 * 1024;

    private static final Vector.Bytes EMPTY = Vector.Bytes.allocate(0, null);

    private final OrcStream bytes;
    private final Integers lengths;
    private final boolean padded;
    private Vector.Bytes slots = EMPTY;
    private int size;

    BytesDecoder(OrcStream bytes, Integers lengths, boolean padded) {
        this.bytes = bytes;
        this.lengths = lengths;
        this.padded = padded;
    }

    @Override
    public void skip(long count) throws IOException {
        bytes.pass(lengths.sumLengths(count));
    }

    @Override
    public void read(int count) throws IOException {
        int end = size + count;
        if (end > slots.size()) {
            int room = Decoder.grown(slots.size(), end);
            slots = new Vector.Bytes(
                    room,
                    null,
                    Arrays.copyOf(slots.buffers(), room),
                    Arrays.copyOf(slots.starts(), room),
                    Arrays.copyOf(slots.lengths(), room));
        }
        int[] slotLengths = slots.lengths();
        for (int i = size; i < end; i++) {
            slotLengths[i] = lengths.nextLength();
        }
        while (size < end) {
            readNeighbours(end);
        }
    }

    /** Reads the bytes of the next slots, at least one, into one array. */
    private void readNeighbours(int end) throws IOException {
        int[] slotLengths = slots.lengths();
        int first = size;
        int total = 0;
        do {
            slots.starts()[size] = total;
            total += slotLengths[size++];
        } while (size < end && slotLengths[size] <= SHARED_BYTES - total);
        byte[] shared = bytes.readBytes(total);
        Arrays.fill(slots.buffers(), first, size, shared);
        for (int i = first; padded && i < size; i++) {
            slotLengths[i] = Codes.unpadded(shared, slots.starts()[i], slotLengths[i]);
        }
    }

    /** What has been read so far, while the batch goes on. */
    Vector.Bytes soFar() {
        return new Vector.Bytes(size, null, slots.buffers(), slots.starts(), slots.lengths());
    }

    @Override
    public Vector take() {
        Vector batch = soFar();
        slots = EMPTY;
        size = 0;
        return batch;
    }
}
