package dev.winnow.data;

import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Makes and joins vectors. */
public final class Vectors {
    private Vectors() {}

    /** The slots of one or more vectors of the same field, in turn. */
    public static Vector concat(List<Vector> parts) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        int[] at = new int[parts.size() + 1];
        for (int i = 0; i < parts.size(); i++) {
            at[i + 1] = at[i] + parts.get(i).size();
        }
        int size = at[parts.size()];
        boolean[] nulls = null;
        for (int i = 0; i < parts.size(); i++) {
            boolean[] ofPart = parts.get(i).nulls();
            if (ofPart != null) {
                nulls = nulls == null ? new boolean[size] : nulls;
                System.arraycopy(ofPart, 0, nulls, at[i], parts.get(i).size());
            }
        }
        if (parts.get(0) instanceof Vector.Longs) {
            long[] values = new long[size];
            for (int i = 0; i < parts.size(); i++) {
                Vector.Longs part = (Vector.Longs) parts.get(i);
                System.arraycopy(part.values(), 0, values, at[i], part.size());
            }
            return new Vector.Longs(size, nulls, values);
        }
        if (parts.get(0) instanceof Vector.Bytes) {
            Vector.Bytes all = Vector.Bytes.allocate(size, nulls);
            for (int i = 0; i < parts.size(); i++) {
                Vector.Bytes part = (Vector.Bytes) parts.get(i);
                System.arraycopy(part.buffers(), 0, all.buffers(), at[i], part.size());
                System.arraycopy(part.starts(), 0, all.starts(), at[i], part.size());
                System.arraycopy(part.lengths(), 0, all.lengths(), at[i], part.size());
            }
            return all;
        }
        if (parts.get(0) instanceof Vector.Struct) {
            return new Vector.Struct(size, nulls, concatChildren(parts));
        }
        int[] offsets = new int[size + 1];
        for (int i = 0; i < parts.size(); i++) {
            Vector.Repeated part = (Vector.Repeated) parts.get(i);
            for (int slot = 1; slot <= part.size(); slot++) {
                offsets[at[i] + slot] = Math.addExact(offsets[at[i]], part.offsets()[slot]);
            }
        }
        return new Vector.Repeated(size, nulls, offsets, concatChildren(parts));
    }

    private static List<Vector> concatChildren(List<Vector> parents) {
        List<Vector> children = new ArrayList<>();
        for (int child = 0; child < parents.get(0).children().size(); child++) {
            List<Vector> parts = new ArrayList<>(parents.size());
            for (Vector parent : parents) {
                parts.add(parent.children().get(child));
            }
            children.add(concat(parts));
        }
        return children;
    }

    /** A vector of the field in which every slot is null. */
    public static Vector nulls(Field field, int size) {
        boolean[] nulls = new boolean[size];
        Arrays.fill(nulls, true);
        Type type = field.type();
        if (!type.isNested()) {
            return type.hasLongCodes()
                    ? new Vector.Longs(size, nulls, new long[size])
                    : Vector.Bytes.allocate(size, nulls);
        }
        List<Vector> children = new ArrayList<>();
        for (Field child : field.children()) {
            children.add(nulls(child, type.isRepeated() ? 0 : size));
        }
        return type.isRepeated()
                ? new Vector.Repeated(size, nulls, new int[size + 1], children)
                : new Vector.Struct(size, nulls, children);
    }
}
