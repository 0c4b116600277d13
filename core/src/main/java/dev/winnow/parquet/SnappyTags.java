package dev.winnow.parquet;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Cuts a Snappy stream into {@link Pieces} by walking its tags, without decompressing it. Compressors work on 64 KB of
 * input at a time, so the tags of each such fragment are a stream of their own. The format does not promise that, and
 * so each copy is checked.
 */
final class SnappyTags {
    static final int FRAGMENT = 1 << 16;

    /** The bytes that the array must have behind the stream, since a tag's operand is loaded before its end is checked. */
    static final int SLACK = Long.BYTES;

    /** A literal of this length gets pieces of its own, which are read in place. */
    private static final int LONG_LITERAL = Pieces.USUAL_BYTES / 2;

    /**
     * For each tag of a copy with a distance of one or two bytes: its length, in the lowest byte; the part of the distance
     * that the tag holds itself, in the next; and then the mask of the distance's bytes behind the tag. 0 for other tags.
     */
    private static final int[] COPIES = new int[256];

    static {
        for (int tag = 0; tag < COPIES.length; tag++) {
            COPIES[tag] = switch (tag & 3) {
                case 1 -> 0xFF << 16 | (tag >> 5) << 8 | (4 + (tag >> 2 & 7));
                case 2 -> 0xFFFF << 16 | ((tag >> 2) + 1);
                default -> 0;
            };
        }
    }

    private static final VarHandle INT_AT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] bytes;
    private final int end;
    private final int size;
    private int at;
    private int plain;
    private int fragmentStart;

    /** Negative once a copy has reached before its fragment, or the stream has proved damaged. */
    private int fault;

    private SnappyTags(byte[] bytes, int at, int end, int size) {
        this.bytes = bytes;
        this.at = at;
        this.end = end;
        this.size = size;
    }

    /**
     * Appends the pieces of the stream from the buffer's position to its limit.
     *
     * @return false if it does not give {@code size} bytes, or a copy reaches before its fragment
     */
    static boolean cut(ByteBuffer stream, int size, Pieces.Builder pieces) {

        int preamble = Varints.length(size);
        ByteBuffer expected = ByteBuffer.allocate(preamble);
        Varints.write(size, expected);
        if (stream.remaining() < preamble
                || !stream.slice(stream.position(), preamble).equals(expected.flip())) {
            return false;
        }
        pieces.add(preamble, 0, Pieces.LITERAL);
        int offset = stream.arrayOffset();
        return new SnappyTags(stream.array(), offset + stream.position() + preamble, offset + stream.limit(), size)
                .cut(pieces);
    }

    private boolean cut(Pieces.Builder pieces) {
        while (fault >= 0 && at < end && plain < size) {
            int restart = plain % FRAGMENT == 0 ? Pieces.RESTART : 0;
            fragmentStart = restart == 0 ? fragmentStart : plain;
            int firstStored = at;
            int firstPlain = plain;
            if (isLongLiteral()) {
                passRareTag();
                if (fault >= 0) {
                    pieces.addLiteral(at - firstStored, plain - firstPlain, restart);
                }
                continue;
            }
            int stop = (int) Math.min(size, (plain / Pieces.USUAL_BYTES + 1L) * Pieces.USUAL_BYTES);
            for (passUsualTags(stop); fault >= 0 && plain < stop && at < end && !isLongLiteral(); passUsualTags(stop)) {
                passRareTag();
            }
            pieces.add(at - firstStored, plain - firstPlain, restart);
        }
        return fault >= 0 && at == end && plain == size;
    }

    /** Half of the time that finding seek points takes is spent here, so it works on local variables. */
    private void passUsualTags(int stop) {
        int next = at;
        int given = plain - fragmentStart;
        int wanted = stop - fragmentStart;
        int reach = 0;
        while (given < wanted && next < end) {
            // A tag is the lowest byte of its word, and a copy's distance follows it.
            int word = (int) INT_AT.get(bytes, next);
            if ((word & 3) == 0) {
                int length = ((word & 0xFF) >> 2) + 1;
                if (length > 60) {
                    break;
                }
                given += length;
                next += length + 1;
                if (given >= wanted || next >= end) {
                    break;
                }
                // A copy nearly always follows a literal, which a branch of its own predicts better.
                word = (int) INT_AT.get(bytes, next);
            }
            int copy = COPIES[word & 0xFF];
            if (copy == 0) {
                break;
            }
            reach |= given - ((word >>> Byte.SIZE & copy >>> 16) | (copy & 0xFF00));
            given += copy & 0xFF;
            next += (word & 3) + 1;
        }
        at = next;
        plain = fragmentStart + given;
        fault |= reach;
    }

    private boolean isLongLiteral() {
        return (bytes[at] & 3) == 0 && literalLength() >= LONG_LITERAL;
    }

    /** Any literal, or a copy with a distance of four bytes. */
    private void passRareTag() {
        boolean literal = (bytes[at] & 3) == 0;
        long length = literal ? literalLength() : upperBits() + 1;
        long next = at + 1L + (literal ? Math.max(0, upperBits() - 59) + length : Integer.BYTES);
        if (next > end || length > size - plain || (!literal && operand(Integer.BYTES) > plain - fragmentStart)) {
            fault = -1;
        } else {
            at = (int) next;
            plain += (int) length;
        }
    }

    private long literalLength() {
        return 1 + (upperBits() < 60 ? upperBits() : operand(upperBits() - 59));
    }

    private int upperBits() {
        return (bytes[at] & 0xFF) >> 2;
    }

    private long operand(int length) {
        long value = 0;
        for (int i = length; i > 0; i--) {
            value = value << Byte.SIZE | (bytes[at + i] & 0xFF);
        }
        return value;
    }
}
