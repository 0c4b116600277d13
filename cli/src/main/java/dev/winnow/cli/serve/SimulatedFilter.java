package dev.winnow.cli.serve;

import static dev.winnow.filter.SplitBlockFilter.BLOCK_BYTES;

import dev.winnow.cli.output.JsonObject;
import dev.winnow.filter.BloomFilter;
import dev.winnow.filter.SplitBlockFilter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Shows the inside of a real split-block filter. */
final class SimulatedFilter {
    private static final int WORDS = BLOCK_BYTES / Integer.BYTES;
    private static final int MAX_DRAWN_BLOCKS = 128;

    private final SplitBlockFilter filter;

    SimulatedFilter(int rows, double fpp, List<String> keys) {

        filter = SplitBlockFilter.create(rows, fpp);
        filter.addAll(keys);
    }

    void add(String key) {
        filter.add(key);
    }

    boolean passes(String key) {
        return filter.mightContain(key);
    }

    boolean passes(long key) {
        return filter.mightContain(key);
    }

    byte[] bitset() {
        return filter.toBitset();
    }

    /** The earlier bitset shows which of the value's bits are new. */
    JsonObject describe(String value, byte[] earlier) {
        long hash = BloomFilter.hash(value);
        int block = (int) (SplitBlockFilter.blockOffset(hash, filter.sizeInBytes()) / BLOCK_BYTES);
        // In a filter of one block that holds only this value, the bits that are set are its mask.
        SplitBlockFilter alone = SplitBlockFilter.ofBytes(BLOCK_BYTES);
        alone.addHash(hash);
        IntBuffer mask = words(alone.toBitset());
        IntBuffer now = words(bitset());
        List<JsonObject> words = new ArrayList<>();
        for (int word = 0; word < WORDS; word++) {
            int bits = now.get(block * WORDS + word);
            words.add(new JsonObject()
                    .with("bits", StringUtils.leftPad(Integer.toBinaryString(bits), Integer.SIZE, '0'))
                    .with("bit", Integer.numberOfTrailingZeros(mask.get(word)))
                    .with("set", (bits & mask.get(word)) != 0)
                    .with("new", bits != words(earlier).get(block * WORDS + word)));
        }
        int blocks = now.capacity() / WORDS;
        int blocksPerCell = (blocks + MAX_DRAWN_BLOCKS - 1) / MAX_DRAWN_BLOCKS;
        return new JsonObject()
                .with("bytes", filter.sizeInBytes())
                .with("blocks", blocks)
                .with("fill", filter.fill())
                .with("predicted", filter.estimatedFpp())
                .with("hash", HexFormat.of().toHexDigits(hash))
                .with("block", block)
                .with("cell", block / blocksPerCell)
                .with("cells", fills(now, blocksPerCell * WORDS))
                .with("words", words)
                .with("maybe", filter.mightContainHash(hash));
    }

    /** The share of set bits in each run of so many words. */
    private static List<Double> fills(IntBuffer words, int run) {
        List<Double> fills = new ArrayList<>();
        for (int start = 0; start < words.capacity(); start += run) {
            int end = Math.min(words.capacity(), start + run);
            double set = 0;
            for (int word = start; word < end; word++) {
                set += Integer.bitCount(words.get(word));
            }
            fills.add(set / Integer.SIZE / (end - start));
        }
        return fills;
    }

    private static IntBuffer words(byte[] bitset) {
        return ByteBuffer.wrap(bitset).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    }
}
