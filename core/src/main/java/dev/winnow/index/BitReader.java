package dev.winnow.index;

/** Reads what {@link BitWriter} wrote. The words end with one of padding; reading past it throws. */
final class BitReader {
    private final long[] words;
    private int position;

    BitReader(long[] words, int position) {
        this.words = words;
        this.position = position;
    }

    int position() {
        return position;
    }

    void skip(int count) {
        position += count;
    }

    long bits(int count) {
        long value = peek() & (1L << count) - 1;
        position += count;
        return value;
    }

    long rice(int low) {
        long window = peek();
        int high = Long.numberOfTrailingZeros(window);
        if (high + 1 + low >= Long.SIZE) {
            return (long) unary() << low | bits(low);
        }
        position += high + 1 + low;
        return (long) high << low | (window >>> (high + 1) & (1L << low) - 1);
    }

    int gamma() {
        int low = unary();
        IndexInput.require(low < 31);
        return 1 << low | (int) bits(low);
    }

    private int unary() {
        int start = position;
        long window = peek();
        for (; window == 0; window = peek()) {
            position += Long.SIZE;
        }
        position += Long.numberOfTrailingZeros(window) + 1;
        return position - start - 1;
    }

    private long peek() {
        int word = position >>> 6;
        return words[word] >>> position | words[word + 1] << 1 << ~position;
    }
}
