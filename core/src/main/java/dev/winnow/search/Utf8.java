package dev.winnow.search;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads UTF-8 in place, since making a string of each value would cost more than the search in it. */
public final class Utf8 {
    public static final int INVALID = -1;

    static final long LOW_BITS = 0x0101010101010101L;
    static final long HIGH_BITS = 0x8080808080808080L;
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Utf8() {}

    /** The character that starts here, or {@link #INVALID}. */
    public static int decode(byte[] text, int at, int end) {
        int first = text[at];
        if (first >= 0) {
            return first;
        }
        int length = Integer.numberOfLeadingZeros(~first << 24);
        if (length < 2 || length > 4 || length > end - at) {
            return INVALID;
        }
        int character = first & (0x7F >> length);
        for (int i = 1; i < length; i++) {
            if (!continues(text[at + i])) {
                return INVALID;
            }
            character = character << 6 | (text[at + i] & 0x3F);
        }
        boolean surrogate = character >= Character.MIN_SURROGATE && character <= Character.MAX_SURROGATE;
        return length(character) != length || surrogate || character > Character.MAX_CODE_POINT ? INVALID : character;
    }

    /** The bytes of a character; 1 for {@link #INVALID}. */
    public static int length(int character) {
        return character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    }

    /** Whether this byte is not the first of a character. */
    public static boolean continues(byte part) {
        return (part & 0xC0) == 0x80;
    }

    /** The character that ends just before a position, or {@link #INVALID}. */
    static int decodeBefore(byte[] text, int start, int at) {
        int first = at - 1;
        while (first > start && at - first < 4 && continues(text[first])) {
            first--;
        }
        int character = decode(text, first, at);
        return first + length(character) == at ? character : INVALID;
    }

    static boolean isValid(byte[] text, int start, int end) {
        for (int at = start; at < end; ) {
            if (end - at >= Long.BYTES && ((long) LONGS.get(text, at) & HIGH_BITS) == 0) {
                at += Long.BYTES;
                continue;
            }
            int character = decode(text, at, end);
            if (character == INVALID) {
                return false;
            }
            at += length(character);
        }
        return true;
    }
}
