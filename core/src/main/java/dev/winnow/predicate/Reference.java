package dev.winnow.predicate;

import dev.winnow.ColumnPath;
import dev.winnow.UsageException;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Type.Kind;
import dev.winnow.spi.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A path that was found in a table's schema.
 *
 * @param fields a column, and each field below it down to the target
 * @param keys for each field, the subscript that picks it out of a map, or null
 */
public record Reference(List<Field> fields, List<@Nullable Object> keys) {
    private static final Reference ROOT = new Reference(List.of(), List.of());

    /** A whole column. */
    public static Reference to(Field column) {
        return ROOT.then(column, null);
    }

    public static Reference resolve(Field root, ColumnPath path) {
        Reference reference = ROOT;
        List<ColumnPath.Step> steps = path.steps();
        for (int i = 0; i < steps.size(); ) {
            Field parent = i == 0 ? root : reference.target();
            if (steps.get(i) instanceof ColumnPath.Subscript subscript) {
                reference = reference.subscript(subscript.key());
                i++;
                continue;
            }
            if (!(steps.get(i) instanceof ColumnPath.Name step)) {
                throw new UsageException("A function of " + reference + " cannot stand here. Name the column alone.");
            }
            String name = step.name();
            if (parent.type().kind() == Kind.LIST
                    && (!name.equals(Field.ELEMENT) || parent.children().get(0).child(name) != null)) {
                // As in Spark, a field of a list of structs is the list of that field.
                reference = reference.then(parent.children().get(0), null);
                continue;
            }
            // A name with dots in it needs no quotes where nothing else could be meant.
            Field child = parent.child(name);
            String dotted = name;
            for (i++; child == null && i < steps.size() && steps.get(i) instanceof ColumnPath.Name next; i++) {
                dotted = dotted + "." + next.name();
                child = parent.child(dotted);
            }
            if (child == null) {
                throw reference.noSuchField(parent, name);
            }
            reference = reference.then(child, null);
        }
        if (reference.fields.isEmpty()) {
            throw new UsageException("A column path cannot be empty. Name a column.");
        }
        return reference;
    }

    /** Like {@link #resolve}, but text that is exactly a column's name means that column, whatever is in it. */
    public static Reference resolve(Field root, String text) {
        return resolve(root, root.child(text) != null ? ColumnPath.named(text) : ColumnPath.of(text));
    }

    /** The paths that commas separate, unless the whole text is exactly a column's name. */
    public static List<ColumnPath> pathsOf(Field root, String text) {
        return root.child(text) != null ? List.of(ColumnPath.named(text)) : ColumnPath.listOf(text);
    }

    /** The fields with these names in turn, or null if one is missing. */
    public static @Nullable Reference find(Field root, List<String> names) {
        return descend(root, names.size(), (parent, i) -> parent.child(names.get(i)));
    }

    /** The same by {@linkplain Field#lastingName lasting names}. */
    public static @Nullable Reference findLasting(Field root, List<String> names) {
        return descend(root, names.size(), (parent, i) -> parent.childThatLastsAs(names.get(i)));
    }

    public List<String> lastingNames() {
        return fields.stream().map(Field::lastingName).toList();
    }

    /** The same by ids, which outlast names. The names count only among fields that have none. */
    public static @Nullable Reference find(Field root, List<String> names, List<Integer> ids) {
        return descend(
                root,
                names.size(),
                (parent, i) -> parent.childFor(
                        Field.declared(names.get(i), Type.NULL, ids.get(i), List.of(names.get(i)), List.of())));
    }

    private static @Nullable Reference descend(
            Field root, int depth, BiFunction<Field, Integer, @Nullable Field> childAt) {
        Reference reference = ROOT;
        for (int i = 0; i < depth; i++) {
            Field child = childAt.apply(i == 0 ? root : reference.target(), i);
            if (child == null) {
                return null;
            }
            reference = reference.then(child, null);
        }
        return reference;
    }

    /** The ids that a table format has declared for the fields, with 0 for the parts of lists and maps; or else none. */
    public List<Integer> fieldIds() {
        List<Integer> ids = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            boolean named = i == 0 || !fields.get(i - 1).type().isRepeated();
            if (named && (!fields.get(i).isDeclared() || fields.get(i).fieldId() == Field.NO_ID)) {
                return List.of();
            }
            ids.add(named ? fields.get(i).fieldId() : 0);
        }
        return ids;
    }

    private Reference subscript(Object key) {
        Kind kind = fields.isEmpty() ? Kind.NULL : target().type().kind();
        if (kind == Kind.MAP) {
            return then(target().children().get(1), key);
        }
        if (kind == Kind.STRUCT && key instanceof String name) {
            Field child = target().child(name);
            if (child == null) {
                throw noSuchField(target(), name);
            }
            return then(child, null);
        }
        throw new UsageException(this + " is not a map, so it takes no [key]."
                + (kind == Kind.LIST ? " Use array_contains(" + this + ", value)." : " Remove the brackets."));
    }

    private UsageException noSuchField(Field parent, String name) {
        if (fields.isEmpty() || parent.type().kind() == Kind.STRUCT) {
            String what = fields.isEmpty() ? "column" : "field of " + this + " named";
            return new UsageException(Names.unknown(what, name, parent.childNames()));
        }
        return new UsageException(this + " is " + parent.type() + " and has no field " + Names.excerpt(name) + "."
                + (parent.type().kind() == Kind.MAP ? " Write " + this + "['key']." : " Remove the dot and the name."));
    }

    public Reference then(Field child, @Nullable Object key) {
        List<Field> longer = new ArrayList<>(fields);
        List<@Nullable Object> moreKeys = new ArrayList<>(keys);
        longer.add(child);
        moreKeys.add(key);
        return new Reference(longer, moreKeys);
    }

    /** The first fields of this path. */
    Reference upTo(int length) {
        return new Reference(fields.subList(0, length), keys.subList(0, length));
    }

    public Field column() {
        return fields.get(0);
    }

    public Field target() {
        return fields.get(fields.size() - 1);
    }

    public List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    /** The lists and maps on the way that are entered whole, without a subscript. */
    public int listDepth() {
        int depth = 0;
        for (int i = 1; i < fields.size(); i++) {
            depth += fields.get(i - 1).type().isRepeated() && keys.get(i) == null ? 1 : 0;
        }
        return depth;
    }

    /** Whether the target is stored under a list or map, so that a row has any number of its values. */
    public boolean isUnderRepeated() {
        return listDepth() > 0 || keys.stream().anyMatch(Objects::nonNull);
    }

    // Written out, because linking a record's own equals costs a new JVM 30 ms.
    @Override
    public boolean equals(Object other) {
        return other instanceof Reference that && fields.equals(that.fields) && keys.equals(that.keys);
    }

    @Override
    public int hashCode() {
        return 31 * fields.hashCode() + keys.hashCode();
    }

    /** The path for messages. */
    @Override
    public String toString() {
        return Names.excerpt(Names.quote(names()));
    }
}
