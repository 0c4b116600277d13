package dev.winnow.search;

import java.util.Arrays;

/** Collects UTF-8 text as it changes its case. For one thread. */
public final class TextBuffer {
    private byte[] bytes;
    private int size;

    /** A change of case, one character at a time. */
    public enum Case {
        LOWER,
        UPPER,
        /** Upper and then lower. */
        CASELESS,
        /** See {@link Letters#fold}. */
        FOLDED
    }

    public TextBuffer(int capacity) {
        bytes = new byte[capacity + Long.BYTES];
    }

    /** A later append may move the text to another array. */
    public byte[] bytes() {
        return bytes;
    }

    public int size() {
        return size;
    }

    void clear() {
        size = 0;
    }

    /** Returns whether the text is valid. Bytes that are not UTF-8 are copied as they are. */
    public boolean append(byte[] text, int start, int end, Case wanted) {
        boolean valid = true;
        long first = wanted == Case.UPPER ? 'a' : 'A';
        reserve(end - start);
        for (int at = start; at < end; ) {
            int count = Math.min(Long.BYTES, end - at);
            // Eight bytes at a time. What is read beyond the end is written beyond the size, and so dropped.
            long eight = at + Long.BYTES <= text.length ? (long) Utf8.LONGS.get(text, at) : Utf8.HIGH_BITS;
            count = Math.min(count, Long.numberOfTrailingZeros(eight & Utf8.HIGH_BITS) >>> 3);
            if (count > 0) {
                long letters =
                        (eight + (0x80 - first) * Utf8.LOW_BITS) & ~(eight + (0x80 - first - 26) * Utf8.LOW_BITS);
                Utf8.LONGS.set(bytes, size, eight ^ (letters & Utf8.HIGH_BITS) >>> 2);
                size += count;
                at += count;
                continue;
            }
            int character = Utf8.decode(text, at, end);
            if (character == Utf8.INVALID) {
                valid = false;
                bytes[size++] = text[at];
            } else if (wanted == Case.FOLDED && character >= 0x80) {
                Letters.fold(character, this);
            } else {
                int upper = wanted == Case.LOWER ? character : Character.toUpperCase(character);
                append(wanted == Case.UPPER ? upper : Character.toLowerCase(upper));
            }
            at += Utf8.length(character);
            reserve(end - at);
        }
        return valid;
    }

    void append(int character) {
        int length = Utf8.length(character);
        reserve(length);
        bytes[size++] = (byte) (length == 1 ? character : (0xF00 >> length) | (character >> (6 * (length - 1))));
        for (int left = length - 2; left >= 0; left--) {
            bytes[size++] = (byte) (0x80 | ((character >> (6 * left)) & 0x3F));
        }
    }

    private void reserve(int more) {
        if (bytes.length - size - Long.BYTES < more) {
            bytes = Arrays.copyOf(bytes, Math.addExact(size + Long.BYTES, Math.addExact(more, size / 2)));
        }
    }
}
