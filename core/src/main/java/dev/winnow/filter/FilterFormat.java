package dev.winnow.filter;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.winnow.Remedy;
import dev.winnow.WinnowException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/**
 * A filter as bytes. Numbers are little-endian, and each CRC32C covers all bytes before it except earlier checksums.
 *
 * <pre>
 * magic (8 bytes), version u32, CRC
 * stages u32, fpp f64, first stage's items u64, last stage's room u64, CRC     the last three are 0 unless scalable
 * each stage's blocks u32, CRC
 * each stage's bitset as Parquet stores it, CRC
 * </pre>
 *
 * So no size is believed before its checksum has passed.
 */
final class FilterFormat {
    /** The first byte is not text in any usual encoding, so no list of keys is taken for a filter. */
    private static final byte[] MAGIC = "\0WNBLOOM".getBytes(US_ASCII);

    static final String DAMAGED = "is damaged or cut short. Build the filter again.";

    private static final int VERSION = 1;
    private static final int MAX_STAGES = 64;
    private static final int SETTINGS_BYTES = Integer.BYTES + 3 * Long.BYTES;
    private static final int LONGS_PER_PIECE = 8192;

    private FilterFormat() {}

    static boolean startsWithMagic(InputStream in) throws IOException {
        return Arrays.equals(in.readNBytes(MAGIC.length), MAGIC);
    }

    static void write(BloomFilter filter, OutputStream stream) throws IOException {
        if (filter instanceof ScalableFilter chain) {
            // Keys that slipped in meanwhile would not be counted against the room that is saved.
            synchronized (chain) {
                write(chain.state(), stream);
            }
        } else {
            write(new ScalableFilter.State(0, 0, 0, List.of((SplitBlockFilter) filter)), stream);
        }
    }

    private static void write(ScalableFilter.State state, OutputStream stream) throws IOException {
        CheckedOutputStream out = new CheckedOutputStream(stream, new CRC32C());
        out.write(MAGIC);
        out.write(buffer(Integer.BYTES).putInt(VERSION).array());
        writeChecksum(out, stream);
        out.write(buffer(SETTINGS_BYTES)
                .putInt(state.stages().size())
                .putDouble(state.fpp())
                .putLong(state.firstItems())
                .putLong(state.room())
                .array());
        writeChecksum(out, stream);
        for (SplitBlockFilter stage : state.stages()) {
            out.write(buffer(Integer.BYTES)
                    .putInt((int) (stage.sizeInBytes() / SplitBlockFilter.BLOCK_BYTES))
                    .array());
        }
        writeChecksum(out, stream);
        byte[] piece = new byte[LONGS_PER_PIECE * Long.BYTES];
        for (SplitBlockFilter stage : state.stages()) {
            LongBuffer longs = stage.longs();
            for (int at = 0; at < longs.limit(); at += LONGS_PER_PIECE) {
                int count = Math.min(LONGS_PER_PIECE, longs.limit() - at);
                ByteBuffer.wrap(piece).order(LITTLE_ENDIAN).asLongBuffer().put(longs.slice(at, count));
                out.write(piece, 0, count * Long.BYTES);
            }
        }
        writeChecksum(out, stream);
    }

    private static void writeChecksum(CheckedOutputStream checked, OutputStream stream) throws IOException {
        stream.write(buffer(Integer.BYTES)
                .putInt((int) checked.getChecksum().getValue())
                .array());
    }

    /** @param overLimit what it means, as the end of a sentence, if the bitsets take more than {@code maxBytes} */
    static BloomFilter read(InputStream stream, long maxBytes, String name, String overLimit) throws IOException {
        Reader in = new Reader(stream, name);
        in.checkVersion();
        ByteBuffer settings = in.checkedBytes(SETTINGS_BYTES);
        int count = settings.getInt();
        double fpp = settings.getDouble();
        long firstItems = settings.getLong();
        long room = settings.getLong();
        boolean scalable = fpp != 0;
        in.require(
                scalable
                        ? fpp > 0 && fpp < 1 && firstItems >= ScalableFilter.LEAST_ITEMS && room >= 0
                        : count == 1 && firstItems == 0 && room == 0);
        in.require(count >= 1 && count <= MAX_STAGES);
        ByteBuffer blocks = in.checkedBytes(count * Integer.BYTES);
        long[] sizes = new long[count];
        for (int i = 0; i < count; i++) {
            int stageBlocks = blocks.getInt();
            in.require(stageBlocks > 0 && stageBlocks <= SplitBlockFilter.MAX_BLOCKS);
            sizes[i] = (long) stageBlocks * SplitBlockFilter.BLOCK_BYTES;
        }
        long total = Arrays.stream(sizes).sum();
        if (total > maxBytes) {
            throw new WinnowException(name + " " + overLimit);
        }
        if (total > Runtime.getRuntime().maxMemory()) {
            throw new WinnowException(name + " needs " + total + " bytes of memory. Give Java a larger heap.");
        }
        List<SplitBlockFilter> stages = new ArrayList<>();
        for (long size : sizes) {
            stages.add(in.stage(size));
        }
        in.checkChecksum();
        return scalable ? new ScalableFilter(new ScalableFilter.State(fpp, firstItems, room, stages)) : stages.get(0);
    }

    private static ByteBuffer buffer(int bytes) {
        return ByteBuffer.allocate(bytes).order(LITTLE_ENDIAN);
    }

    private static final class Reader {
        private final InputStream stream;
        private final CheckedInputStream checked;
        private final String name;

        Reader(InputStream stream, String name) {
            this.stream = stream;
            this.checked = new CheckedInputStream(stream, new CRC32C());
            this.name = name;
        }

        void checkVersion() throws IOException {
            if (!startsWithMagic(checked)) {
                throw new WinnowException(name + " is not a Winnow filter. " + Remedy.BUILD_FILTER);
            }
            int version = checkedBytes(Integer.BYTES).getInt();
            require(version > 0);
            if (version > VERSION) {
                throw new WinnowException(name + " has format " + version + ", and this Winnow reads up to " + VERSION
                        + ". Upgrade Winnow to use it.");
            }
        }

        SplitBlockFilter stage(long size) throws IOException {
            SplitBlockFilter stage = SplitBlockFilter.ofBytes(size);
            for (LongBuffer longs = stage.longs(); longs.hasRemaining(); ) {
                longs.put(bytes(checked, Math.min(LONGS_PER_PIECE, longs.remaining()) * Long.BYTES)
                        .asLongBuffer());
            }
            return stage;
        }

        ByteBuffer checkedBytes(int length) throws IOException {
            ByteBuffer bytes = bytes(checked, length);
            checkChecksum();
            return bytes;
        }

        void checkChecksum() throws IOException {
            require(bytes(stream, Integer.BYTES).getInt()
                    == (int) checked.getChecksum().getValue());
        }

        private ByteBuffer bytes(InputStream from, int length) throws IOException {
            byte[] bytes = new byte[length];
            require(from.readNBytes(bytes, 0, length) == length);
            return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
        }

        void require(boolean sound) {
            if (!sound) {
                throw new WinnowException(name + " " + DAMAGED);
            }
        }
    }
}
