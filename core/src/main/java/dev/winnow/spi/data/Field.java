package dev.winnow.spi.data;

import dev.winnow.spi.text.Names;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A node of a schema. The root is a struct of the columns. A list has one child, {@link #ELEMENT}; a map has {@link
 * #KEY} and {@link #VALUE}, whatever the file calls them. No two children have the same name: see {@link
 * Names#numberRepeats}.
 */
public final class Field implements Serializable {
    private static final long serialVersionUID = 1L;

    public static final String ELEMENT = "element";
    public static final String KEY = "key";
    public static final String VALUE = "value";
    public static final int NO_ID = -1;

    private final String name;
    private final String storedName;
    private final Type type;
    private final int ordinal;
    private final int fieldId;
    private final List<Field> children;
    private final List<String> childNames;
    private final Matching matching;
    private final int hash;

    /** How a field of a table is found in a file. */
    private record Matching(boolean caseSensitive, @Nullable List<String> storedNames) implements Serializable {
        static final Matching BY_NAME = new Matching(false, null);
    }

    /**
     * Creates a node.
     *
     * @param ordinal the number by which the file's reader knows this node
     * @param fieldId the id that the writer gave the field, or {@link #NO_ID}
     */
    public Field(String name, Type type, int ordinal, int fieldId, List<Field> children) {
        this(name, name, type, ordinal, fieldId, children, Matching.BY_NAME);
    }

    private Field(
            String name,
            String storedName,
            Type type,
            int ordinal,
            int fieldId,
            List<Field> children,
            Matching matching) {
        this.name = name;
        this.storedName = storedName;
        this.type = type;
        this.ordinal = ordinal;
        this.fieldId = fieldId;
        this.matching = matching;
        List<String> names = new ArrayList<>(children.size());
        for (Field child : children) {
            names.add(child.name);
        }
        childNames = Names.numberRepeats(names);
        List<Field> named = new ArrayList<>(children.size());
        for (Field child : children) {
            String free = childNames.get(named.size());
            named.add(
                    free.equals(child.name)
                            ? child
                            : new Field(
                                    free,
                                    child.name,
                                    child.type,
                                    child.ordinal,
                                    child.fieldId,
                                    child.children,
                                    Matching.BY_NAME));
        }
        this.children = List.copyOf(named);
        hash = Objects.hash(name, type, ordinal, fieldId, this.children);
    }

    /** A node that no file holds, such as a partition column or a column of the whole table. */
    public static Field of(String name, Type type, List<Field> children) {
        return new Field(name, type, NO_ID, NO_ID, children);
    }

    /**
     * A field that a table format declares. Files whose fields have ids hold it under its id, whatever they call it.
     *
     * @param fieldId stays the same through renames, and is never used again; or {@link #NO_ID}
     * @param storedNames what it may be called in the other files
     */
    public static Field declared(String name, Type type, int fieldId, List<String> storedNames, List<Field> children) {
        return new Field(name, name, type, NO_ID, fieldId, children, new Matching(true, List.copyOf(storedNames)));
    }

    /** What a {@link #declared} field may be called in files without ids. */
    public List<String> declaredNames() {
        return Objects.requireNonNull(matching.storedNames);
    }

    public boolean isDeclared() {
        return matching.storedNames != null;
    }

    public String name() {
        return name;
    }

    /** The name in the file, which a sibling may have too. Engines and other libraries know the field by it. */
    public String storedName() {
        return storedName;
    }

    public Type type() {
        return type;
    }

    public int ordinal() {
        return ordinal;
    }

    public int fieldId() {
        return fieldId;
    }

    public List<Field> children() {
        return children;
    }

    public List<String> childNames() {
        return childNames;
    }

    /** The child of this name, or else the first whose name differs only in letter case. */
    public @Nullable Field child(String wanted) {
        int position = Names.find(childNames, wanted);
        return position < 0 ? null : children.get(position);
    }

    /** This file's child that holds a field of the table, if it has one. */
    public @Nullable Field childFor(Field tableField) {
        List<String> storedNames = tableField.matching.storedNames;
        if (storedNames != null && !type.isRepeated()) {
            boolean byId = tableField.fieldId != NO_ID && children.stream().anyMatch(child -> child.fieldId != NO_ID);
            return children.stream()
                    .filter(child ->
                            byId ? child.fieldId == tableField.fieldId : tableField.isStoredAs(child.storedName))
                    .findFirst()
                    .orElse(null);
        }
        int position = tableField.positionIn(childNames);
        return position < 0 ? null : children.get(position);
    }

    /** Whether files may call this declared field so. A format without ids has no names that differ only in case. */
    private boolean isStoredAs(String spelling) {
        List<String> names = Objects.requireNonNull(matching.storedNames);
        return fieldId == NO_ID ? Names.find(names, spelling) >= 0 : names.contains(spelling);
    }

    /** The name that outlasts renames: for a declared field without an id, the one that it has in the files. */
    public String lastingName() {
        List<String> names = matching.storedNames;
        return names == null || names.isEmpty() || fieldId != NO_ID ? name : names.get(0);
    }

    /** The child that has this {@link #lastingName}. */
    public @Nullable Field childThatLastsAs(String wanted) {
        if (children.isEmpty() || !children.get(0).isDeclared()) {
            return child(wanted);
        }
        int position = Names.find(children.stream().map(Field::lastingName).toList(), wanted);
        return position < 0 ? null : children.get(position);
    }

    /** Where this field of a table is among the names that a file or its folders have, or -1. */
    int positionIn(List<String> names) {
        return matching.caseSensitive ? names.indexOf(name) : Names.find(names, name);
    }

    /** This field of a table, where another spelling of its name is another field. */
    public Field caseSensitive() {
        return new Field(name, storedName, type, ordinal, fieldId, children, new Matching(true, null));
    }

    public Field withChildren(List<Field> others) {
        return new Field(name, storedName, type, ordinal, fieldId, others, matching);
    }

    /** The primitive fields at or below this one, in order. */
    public List<Field> leaves() {
        if (!type.isNested()) {
            return List.of(this);
        }
        List<Field> leaves = new ArrayList<>();
        for (Field child : children) {
            leaves.addAll(child.leaves());
        }
        return leaves;
    }

    /** The type as SQL spells it, with its children's. */
    public String sqlType() {
        if (!type.isNested()) {
            return type.toString();
        }
        return children.stream()
                .map(child -> (type.isRepeated() ? "" : Names.quote(child.name) + ": ") + child.sqlType())
                .collect(Collectors.joining(", ", type + "<", ">"));
    }

    @Override
    public boolean equals(Object other) {
        return this == other
                || (other instanceof Field that
                        && hash == that.hash
                        && ordinal == that.ordinal
                        && fieldId == that.fieldId
                        && name.equals(that.name)
                        && storedName.equals(that.storedName)
                        && type.equals(that.type)
                        && children.equals(that.children));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return Names.quote(name) + " " + sqlType();
    }
}
