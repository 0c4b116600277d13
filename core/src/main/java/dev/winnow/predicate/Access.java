package dev.winnow.predicate;

import dev.winnow.data.Vectors;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How to get at a reference in the files of one schema. What such a file lacks is null in all its rows. */
public final class Access {
    private static final Field MISSING = Field.of("", Type.NULL, List.of());

    private final Reference reference;

    /** The file's fields along the reference, as far as it has them. */
    private final List<Field> path = new ArrayList<>();

    /** For each field that a subscript picks, the keys that equal the subscript. */
    private final List<@Nullable ValueSet> subscripts = new ArrayList<>();

    private final @Nullable Field column;

    public Access(Reference reference, Field fileSchema, ZoneId zone) {
        this(reference, fileSchema, zone, true);
    }

    /** The last argument is that of {@link Literals}, for the subscripts. */
    Access(Reference reference, Field fileSchema, ZoneId zone, boolean printed) {
        this.reference = reference;
        Field parent = fileSchema;
        for (int i = 0; i < reference.fields().size(); i++) {
            Field child = parent.childFor(reference.fields().get(i));
            boolean sameShape =
                    i == 0 || parent.type().equals(reference.fields().get(i - 1).type());
            if (child == null || !sameShape || child.type().kind() == Type.Kind.NULL) {
                break;
            }
            Object key = reference.keys().get(i);
            subscripts.add(key == null ? null : keysEqualTo(key, parent, reference.upTo(i), zone, printed));
            path.add(child);
            parent = child;
        }
        column = path.isEmpty() ? null : project(0);
    }

    private static ValueSet keysEqualTo(Object key, Field map, Reference tableMap, ZoneId zone, boolean printed) {
        Type keyType = tableMap.target().children().get(0).type();
        Literals literals = new Literals("a key of " + tableMap, keyType, List.of(keyType), zone, printed);
        return new Operation.OneOf(List.of(key), false)
                .valuesOf(map.children().get(0).type(), literals);
    }

    /** The column to read, without the struct fields that are not needed; null if the file lacks it. */
    public @Nullable Field column() {
        return column;
    }

    /** The file's field for the reference's target; null if it has none. */
    public @Nullable Field target() {
        return path.size() == reference.fields().size() ? path.get(path.size() - 1) : null;
    }

    private Field project(int depth) {
        Field field = path.get(depth);
        if (depth + 1 == path.size()) {
            return field;
        }
        Field next = path.get(depth + 1);
        if (field.type().kind() != Type.Kind.MAP) {
            return field.withChildren(List.of(project(depth + 1)));
        }
        List<Field> entry = new ArrayList<>(field.children());
        entry.set(entry.indexOf(next), project(depth + 1));
        return field.withChildren(entry);
    }

    /**
     * Follows the reference in a vector of {@link #column()}. The result is the target's vector, inside one {@link
     * Vector.Repeated} for each list or map that was entered whole.
     */
    public Vector follow(Vector vector) {
        return follow(vector, 1);
    }

    private Vector follow(Vector vector, int depth) {
        if (depth == reference.fields().size()) {
            return vector;
        }
        boolean entersWhole =
                vector instanceof Vector.Repeated && reference.keys().get(depth) == null;
        if (depth == path.size() && !entersWhole) {
            return Vectors.nulls(MISSING, vector.size());
        }
        if (vector instanceof Vector.Struct struct) {
            return follow(struct.children().get(0), depth + 1);
        }
        Vector.Repeated repeated = (Vector.Repeated) vector;
        Vector inner;
        if (depth == path.size()) {
            inner = Vectors.nulls(MISSING, repeated.offsets()[repeated.size()]);
        } else {
            Vector child =
                    repeated.children().get(path.get(depth - 1).children().indexOf(path.get(depth)));
            ValueSet subscript = subscripts.get(depth);
            if (subscript != null) {
                return follow(child.select(entriesWithKey(repeated, subscript), repeated.size()), depth + 1);
            }
            inner = follow(child, depth + 1);
        }
        return new Vector.Repeated(repeated.size(), repeated.nulls(), repeated.offsets(), List.of(inner));
    }

    private static int[] entriesWithKey(Vector.Repeated maps, ValueSet subscript) {
        Vector keys = maps.children().get(0);
        boolean[] equal = new boolean[keys.size()];
        subscript.mark(keys, equal);
        int[] entries = new int[maps.size()];
        for (int slot = 0; slot < maps.size(); slot++) {
            entries[slot] = -1;
            for (int entry = maps.offsets()[slot + 1] - 1; entry >= maps.offsets()[slot]; entry--) {
                entries[slot] = equal[entry] && !keys.isNull(entry) ? entry : entries[slot];
            }
        }
        return entries;
    }
}
