package dev.winnow.orc;

import dev.winnow.spi.data.Codes;
import java.util.Arrays;
import org.apache.orc.OrcProto;
import org.jspecify.annotations.Nullable;

/** Turns the strings in a writer's statistics into bounds on the bytes that a reader sees. */
final class StringBounds {
    /** Java's writer decodes its bounds, which puts U+FFFD in the place of bytes that are not UTF-8. */
    private static final byte[] REPLACEMENT = {(byte) 0xEF, (byte) 0xBF, (byte) 0xBD};

    private static final int LONGEST_CHARACTER = 4;

    private StringBounds() {}

    /** A prefix of a lower bound is a lower bound, so this cuts off whatever is in doubt. */
    static byte @Nullable [] min(OrcProto.StringStatistics recorded, boolean padded) {
        if (!recorded.hasMinimum() && !recorded.hasLowerBound()) {
            return null;
        }
        byte[] min = (recorded.hasMinimum() ? recorded.getMinimumBytes() : recorded.getLowerBoundBytes()).toByteArray();
        int intact = intactLength(min);
        // Padding lifts a value above those that go on with a space or less: 'z' is below 'z\t', but 'z ' is above.
        for (int i = 0; padded && i < intact; i++) {
            if ((min[i] & 0xFF) <= ' ') {
                return Arrays.copyOf(min, i);
            }
        }
        return Arrays.copyOf(min, intact);
    }

    /** Padding needs no care here, since a value without it is no greater than with it. */
    static byte @Nullable [] max(OrcProto.StringStatistics recorded) {
        if (recorded.hasMaximum()) {
            byte[] max = recorded.getMaximumBytes().toByteArray();
            int intact = intactLength(max);
            return intact == max.length ? max : Codes.afterPrefix(Arrays.copyOf(max, intact));
        }
        // A long maximum is cut and its last character raised, which goes wrong if that was not UTF-8.
        byte[] bound = recorded.getUpperBoundBytes().toByteArray();
        int intact = Math.min(intactLength(bound), bound.length - LONGEST_CHARACTER);
        return Codes.afterPrefix(Arrays.copyOf(bound, Math.max(0, intact)));
    }

    static byte @Nullable [] minUpToNul(byte @Nullable [] min) {
        return min == null ? null : Arrays.copyOf(min, lengthBeforeNul(min));
    }

    static byte @Nullable [] maxUpToNul(byte @Nullable [] max) {
        return max == null || lengthBeforeNul(max) == max.length
                ? max
                : Codes.afterPrefix(Arrays.copyOf(max, lengthBeforeNul(max) + 1));
    }

    private static int lengthBeforeNul(byte[] text) {
        int length = 0;
        while (length < text.length && text[length] != 0) {
            length++;
        }
        return length;
    }

    private static int intactLength(byte[] text) {
        for (int i = 0; i + REPLACEMENT.length <= text.length; i++) {
            if (Arrays.equals(text, i, i + REPLACEMENT.length, REPLACEMENT, 0, REPLACEMENT.length)) {
                return i;
            }
        }
        return text.length;
    }
}
