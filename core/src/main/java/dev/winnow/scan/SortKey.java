package dev.winnow.scan;

import dev.winnow.UsageException;
import dev.winnow.data.Bounds;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One column of an order. Nulls come last in both directions, unless they are asked for first. */
public record SortKey(String column, boolean descending, boolean nullsFirst) {
    /** A column, which may have commas in quotes, and the words after it. */
    private static final Pattern KEY = Pattern.compile(
            "(?i)\\G\\s*((?:\"[^\"]*+\"|`[^`]*+`|'[^']*+'|[^,\"`']){1,1000}?)(?:\\s+(ASC|DESC))?(?:\\s+NULLS\\s+(FIRST|LAST))?\\s*(,|\\z)");

    /** Parses what follows ORDER BY in SQL, such as {@code ts DESC, id}. */
    public static List<SortKey> parse(String text) {
        List<SortKey> keys = new ArrayList<>();
        for (Matcher key = KEY.matcher(text); key.find(); ) {
            keys.add(new SortKey(
                    key.group(1), "DESC".equalsIgnoreCase(key.group(2)), "FIRST".equalsIgnoreCase(key.group(3))));
            if (key.group(4).isEmpty()) {
                return keys;
            }
        }
        throw new UsageException("Cannot sort by '" + Names.excerpt(text) + "'. Write the order like ts DESC, id.");
    }

    /** Appends bytes that sort as this value should, and that no other value's bytes start with. */
    void encode(Vector vector, int slot, Type type, ByteSink out) {
        if (vector.isNull(slot) || type.kind() == Type.Kind.NULL) {
            out.putByte(nullsFirst ? 0 : 2);
            return;
        }
        out.putByte(1);
        int flip = descending ? -1 : 0;
        if (vector instanceof Vector.Longs longs) {
            out.putLong(Vector.Longs.code(type, longs.values()[slot]) ^ Long.MIN_VALUE ^ flip);
            return;
        }
        Vector.Bytes bytes = (Vector.Bytes) vector;
        byte[] buffer = bytes.buffers()[slot];
        for (int at = bytes.starts()[slot], end = at + bytes.lengths()[slot]; at < end; at++) {
            out.putByte(buffer[at] ^ flip);
            // Two zeros end the value, so a zero inside it is followed by something greater.
            if (buffer[at] == 0) {
                out.putByte(1 ^ flip);
            }
        }
        out.putByte(flip);
        out.putByte(flip);
    }

    /** Bytes that no value within these bounds sorts before. */
    byte[] earliest(Bounds bounds, Type type) {
        byte[] edge = descending ? bounds.max() : bounds.min();
        boolean nanFirst = descending && type.kind() == Type.Kind.FLOAT && bounds.mayHaveNaN();
        if (edge == null || nanFirst || (nullsFirst && bounds.mayHaveNulls())) {
            return new byte[] {(byte) (nullsFirst || bounds.mayHaveValues() ? 0 : 2)};
        }
        ByteSink out = new ByteSink();
        encode(Vector.ofCode(type, edge), 0, type, out);
        return out.take();
    }
}
