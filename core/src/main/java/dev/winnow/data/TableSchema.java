package dev.winnow.data;

import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Type.Kind;
import dev.winnow.spi.text.Spellings;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The union of a table's columns.
 *
 * @param root the files' columns in their widest types, and then the partition columns
 * @param fileSchemas the distinct schemas of the files
 * @param partitionValues for each partition column, the distinct texts of its values
 */
public record TableSchema(Field root, List<Field> fileSchemas, Map<String, Set<String>> partitionValues) {
    public static TableSchema of(Collection<Field> fileSchemas, Collection<Partition> partitions) {
        Set<List<String>> siblings = new LinkedHashSet<>();
        for (Partition partition : partitions) {
            siblings.add(partition.names());
        }
        for (Field schema : fileSchemas) {
            siblings.add(schema.childNames());
        }
        NameMatcher names = new NameMatcher(siblings);
        Map<String, Set<String>> values = new LinkedHashMap<>();
        for (Partition partition : partitions) {
            for (int i = 0; i < partition.names().size(); i++) {
                Set<String> texts =
                        values.computeIfAbsent(names.tableName(partition.names().get(i)), unused -> new HashSet<>());
                String text = partition.values().get(i);
                if (text != null) {
                    texts.add(text);
                }
            }
        }
        // Where a file also stores a partition column, the folder's value wins, as in Spark.
        List<Field> columns = uniteChildren(fileSchemas, names);
        columns.removeIf(column -> values.containsKey(column.name()));
        for (Map.Entry<String, Set<String>> column : values.entrySet()) {
            columns.add(names.mark(Field.of(column.getKey(), infer(column.getValue()), List.of())));
        }
        return new TableSchema(Field.of("", Type.STRUCT, columns), List.copyOf(fileSchemas), values);
    }

    public boolean isPartition(Field column) {
        return partitionValues.containsKey(column.name());
    }

    /** A type is inferred only if it prints every value as its folder spells it, so that 007 stays 007. */
    private static Type infer(Set<String> texts) {
        boolean any = false;
        boolean integers = true;
        boolean dates = true;
        for (String text : texts) {
            if (!Partition.meansNullUnlessText(text)) {
                any = true;
                BigDecimal number = integers ? Spellings.number(text) : null;
                integers = number != null && Long.toString(number.longValue()).equals(text);
                LocalDate date = dates && !integers ? Spellings.date(text) : null;
                dates = date != null && date.toString().equals(text);
            }
        }
        return any && integers ? Type.integer(64) : any && dates ? Type.DATE : Type.STRING;
    }

    private static List<Field> uniteChildren(Collection<Field> parents, NameMatcher names) {
        Map<String, List<Field>> byName = new LinkedHashMap<>();
        for (Field parent : parents) {
            for (Field child : parent.children()) {
                byName.computeIfAbsent(names.tableName(child.name()), unused -> new ArrayList<>())
                        .add(child);
            }
        }
        List<Field> children = new ArrayList<>();
        for (Map.Entry<String, List<Field>> child : byName.entrySet()) {
            children.add(names.mark(unite(child.getKey(), child.getValue())));
        }
        return children;
    }

    /** One field of the table, from the files' versions of it. */
    private static Field unite(String name, List<Field> versions) {
        Type type = Type.NULL;
        for (Field version : versions) {
            type = widen(type, version.type());
        }
        if (!type.isNested()) {
            return versions.size() == 1 && versions.get(0).name().equals(name)
                    ? versions.get(0)
                    : Field.of(name, type, List.of());
        }
        List<Field> alike = new ArrayList<>();
        List<List<String>> siblings = new ArrayList<>();
        for (Field version : versions) {
            if (version.type().equals(type)) {
                alike.add(version);
                siblings.add(version.childNames());
            }
        }
        List<Field> children = uniteChildren(alike, new NameMatcher(siblings));
        return versions.size() == 1 && versions.get(0).name().equals(name)
                ? versions.get(0).withChildren(children)
                : Field.of(name, type, children);
    }

    /**
     * The type that holds both. If none does, each file's values keep their own type, and the column is nested if
     * either is, or else a string if either is, or else of the first type.
     */
    private static Type widen(Type a, Type b) {
        if (a.isNested() || b.kind() == Kind.NULL) {
            return a;
        }
        if (b.isNested() || a.kind() == Kind.NULL) {
            return b;
        }
        if (a.equals(Type.VARIANT) != b.equals(Type.VARIANT)) {
            return Type.STRING;
        }
        if (a.kind() == b.kind() && a.kind() != Kind.DECIMAL) {
            return b.precision() > a.precision() || b.scale() > a.scale() ? b : a;
        }
        if (a.isExactNumber() && b.isExactNumber()) {
            if (a.kind() != Kind.DECIMAL && b.kind() != Kind.DECIMAL && a.hasLongCodes() && b.hasLongCodes()) {
                return Type.integer(64);
            }
            int scale = Math.max(a.scale(), b.scale());
            return Type.decimal(Math.max(wholeDigits(a), wholeDigits(b)) + scale, scale);
        }
        if ((a.kind() == Kind.FLOAT && b.isExactNumber()) || (a.isExactNumber() && b.kind() == Kind.FLOAT)) {
            return Type.floating(64);
        }
        if (a.isText() || b.isText()) {
            return Type.STRING;
        }
        boolean later = b.isTimestamp() && (a.kind() == Kind.DATE || a.kind() == Kind.TIMESTAMP);
        return later ? b : a;
    }

    private static int wholeDigits(Type type) {
        return type.kind() == Kind.DECIMAL ? type.precision() - type.scale() : type.precision() <= 32 ? 10 : 20;
    }
}
