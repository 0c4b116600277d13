package dev.winnow.scan;

import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Packs single rows into bytes, which a sort can hold, compare and spill, and unpacks many into vectors. */
final class RowCodec {
    private RowCodec() {}

    /** Appends some slots of a vector, and then the slots of its children that belong to them. */
    static void pack(Vector vector, int start, int end, ByteSink out) {
        for (int slot = start; slot < end; slot++) {
            boolean isNull = vector.isNull(slot);
            out.putByte(isNull ? 1 : 0);
            if (vector instanceof Vector.Repeated lists) {
                out.putInt(lists.offsets()[slot + 1] - lists.offsets()[slot]);
            } else if (!isNull && vector instanceof Vector.Longs longs) {
                out.putLong(longs.values()[slot]);
            } else if (!isNull && vector instanceof Vector.Bytes bytes) {
                out.putInt(bytes.lengths()[slot]);
                out.put(bytes.buffers()[slot], bytes.starts()[slot], bytes.lengths()[slot]);
            }
        }
        for (Vector child : vector.children()) {
            if (vector instanceof Vector.Repeated lists) {
                pack(child, lists.offsets()[start], lists.offsets()[end], out);
            } else {
                pack(child, start, end, out);
            }
        }
    }

    /** Takes so many slots of a field from each row, at its buffer's position. */
    static Vector unpack(Field field, ByteBuffer[] rows, int[] counts) {
        Type type = field.type();
        int size = Arrays.stream(counts).sum();
        boolean[] nulls = new boolean[size];
        long[] longs = new long[type.hasLongCodes() ? size : 0];
        Vector.Bytes bytes = Vector.Bytes.allocate(type.hasLongCodes() || type.isNested() ? 0 : size, nulls);
        int[] offsets = new int[type.isRepeated() ? size + 1 : 0];
        int[] childCounts = type.isRepeated() ? new int[rows.length] : counts;
        for (int row = 0, slot = 0; row < rows.length; row++) {
            ByteBuffer in = rows[row];
            for (int end = slot + counts[row]; slot < end; slot++) {
                nulls[slot] = in.get() != 0;
                if (type.isRepeated()) {
                    int length = in.getInt();
                    offsets[slot + 1] = offsets[slot] + length;
                    childCounts[row] += length;
                } else if (!nulls[slot] && type.hasLongCodes()) {
                    longs[slot] = in.getLong();
                } else if (!nulls[slot] && !type.isNested()) {
                    int length = in.getInt();
                    bytes.set(slot, in.array(), in.arrayOffset() + in.position(), length);
                    in.position(in.position() + length);
                }
            }
        }
        if (!type.isNested()) {
            return type.hasLongCodes() ? new Vector.Longs(size, nulls, longs) : bytes;
        }
        List<Vector> children = new ArrayList<>();
        for (Field child : field.children()) {
            children.add(unpack(child, rows, childCounts));
        }
        return type.isRepeated()
                ? new Vector.Repeated(size, nulls, offsets, children)
                : new Vector.Struct(size, nulls, children);
    }
}
