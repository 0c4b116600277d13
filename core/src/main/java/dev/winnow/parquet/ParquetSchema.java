package dev.winnow.parquet;

import static java.util.Objects.requireNonNull;

import dev.winnow.format.DataFile;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** Turns a footer's schema into fields, with every legacy spelling of lists and maps, and keeps their levels. */
final class ParquetSchema {
    /**
     * Where a field stands in Dremel's encoding.
     *
     * @param present the definition level from which the field is not null
     * @param slot the definition level from which it has a slot, that is, the list or map around it is not empty
     * @param repetition the highest repetition level that starts a new slot
     */
    record Levels(int present, int slot, int repetition) {
        Levels optional() {
            return new Levels(present + 1, slot, repetition);
        }

        Levels repeated() {
            return new Levels(present + 1, present + 1, repetition + 1);
        }
    }

    private record Element(SchemaElement thrift, List<Element> children) {
        boolean isRepeated() {
            return thrift.repetition_type == FieldRepetitionType.REPEATED;
        }

        boolean isMap() {
            return thrift.converted_type == ConvertedType.MAP
                    || thrift.converted_type == ConvertedType.MAP_KEY_VALUE
                    || (thrift.isSetLogicalType() && thrift.logicalType.isSetMAP());
        }

        boolean isList() {
            return thrift.converted_type == ConvertedType.LIST
                    || (thrift.isSetLogicalType() && thrift.logicalType.isSetLIST());
        }
    }

    private final List<Levels> levels = new ArrayList<>();
    private final List<@Nullable Leaf> leafByOrdinal = new ArrayList<>();
    private final List<Leaf> leaves = new ArrayList<>();
    private final Field root;

    /** By ordinal, the struct that each VARIANT is stored as. */
    private final Map<Integer, Field> variants = new HashMap<>();

    private final boolean unmarkedVariants;

    ParquetSchema(FileMetaData footer) throws IOException {
        // Spark 4.0 names its VARIANT columns only in its own copy of the schema.
        unmarkedVariants = footer.isSetKey_value_metadata()
                && footer.key_value_metadata.stream()
                        .anyMatch(entry -> entry.key.equals("org.apache.spark.sql.parquet.row.metadata")
                                && String.valueOf(entry.value).contains("\"variant\""));
        List<Field> columns = new ArrayList<>();
        for (Element column : tree(footer.schema.iterator(), 0).children) {
            columns.add(field(column, column.thrift.name, new Levels(0, 0, 0), true));
        }
        root = Field.of("", Type.STRUCT, columns);
    }

    Field root() {
        return root;
    }

    List<Leaf> leaves() {
        return leaves;
    }

    /** For a VARIANT that of its metadata, whose statistics and filters say nothing of the values. */
    Leaf leaf(Field field) {
        return requireNonNull(leafByOrdinal.get(field.ordinal()));
    }

    /** The struct that a VARIANT is stored as; any other field itself. */
    Field stored(Field field) {
        return field.type().equals(Type.VARIANT) ? requireNonNull(variants.get(field.ordinal())) : field;
    }

    /** The fields at or below this one that have a column chunk, in order. */
    List<Field> storedLeaves(Field field) {
        List<Field> stored = new ArrayList<>();
        for (Field leaf : field.leaves()) {
            stored.addAll(leaf.type().equals(Type.VARIANT) ? storedLeaves(stored(leaf)) : List.of(leaf));
        }
        return stored;
    }

    Levels levels(Field field) {
        return levels.get(field.ordinal());
    }

    private static Element tree(Iterator<SchemaElement> elements, int depth) throws IOException {
        if (depth > DataFile.MAX_DEPTH) {
            throw DataFile.tooDeep();
        }
        SchemaElement element = elements.next();
        List<Element> children = new ArrayList<>();
        for (int i = 0; i < element.num_children; i++) {
            Element child = tree(elements, depth + 1);
            // A group without columns stores nothing.
            if (!child.children.isEmpty() || (child.thrift.isSetType() && child.thrift.num_children == 0)) {
                children.add(child);
            }
        }
        return new Element(element, children);
    }

    private Field field(Element element, String name, Levels parent, boolean topLevel) {
        if (element.isRepeated()) {
            return node(element, name, Type.LIST, parent, List.of(value(element, Field.ELEMENT, parent.repeated())));
        }
        Levels own = element.thrift.repetition_type == FieldRepetitionType.OPTIONAL ? parent.optional() : parent;
        return element.children.isEmpty() ? primitive(element, name, own, topLevel) : value(element, name, own);
    }

    /** An element whose own repetition is already counted in the levels. */
    private Field value(Element element, String name, Levels own) {
        if (element.children.isEmpty()) {
            return primitive(element, name, own, false);
        }
        Element first = element.children.get(0);
        if (element.children.size() == 1 && first.isRepeated() && (element.isList() || element.isMap())) {
            Levels entry = own.repeated();
            if (element.isMap() && first.children.size() == 2) {
                Field key = field(first.children.get(0), Field.KEY, entry, false);
                Field value = field(first.children.get(1), Field.VALUE, entry, false);
                return node(element, name, Type.MAP, own, List.of(key, value));
            }
            Field item = isOnlyAWrapper(first, element)
                    ? field(first.children.get(0), Field.ELEMENT, entry, false)
                    : value(first, Field.ELEMENT, entry);
            return node(element, name, Type.LIST, own, List.of(item));
        }
        List<Field> fields = new ArrayList<>();
        for (Element child : element.children) {
            fields.add(field(child, child.thrift.name, own, false));
        }
        Field struct = node(element, name, Type.STRUCT, own, fields);
        if (!isVariant(element, struct)) {
            return struct;
        }
        variants.put(struct.ordinal(), struct);
        leafByOrdinal.set(struct.ordinal(), leaf(requireNonNull(struct.child(VariantJson.METADATA))));
        return new Field(name, Type.VARIANT, struct.ordinal(), struct.fieldId(), List.of());
    }

    private boolean isVariant(Element element, Field struct) {
        boolean marked = element.thrift.isSetLogicalType() && element.thrift.logicalType.isSetVARIANT();
        Field metadata = marked || unmarkedVariants ? struct.child(VariantJson.METADATA) : null;
        return metadata != null
                && metadata.type().equals(Type.BINARY)
                && struct.children().size() > 1
                && List.of(VariantJson.METADATA, VariantJson.RESIDUAL, VariantJson.TYPED)
                        .containsAll(struct.childNames())
                // Spark's own structs have no required fields.
                && (marked || levels(metadata).present == levels(struct).present);
    }

    /** Tells the standard three-level list from the older ones, whose repeated field is the element itself. */
    private static boolean isOnlyAWrapper(Element repeated, Element list) {
        return repeated.children.size() == 1
                && !repeated.children.get(0).isRepeated()
                && !repeated.thrift.name.equals("array")
                && !repeated.thrift.name.equals(list.thrift.name + "_tuple");
    }

    private Field primitive(Element element, String name, Levels own, boolean topLevel) {
        Type type = LogicalTypes.of(element.thrift);
        Leaf leaf = new Leaf(leaves.size(), element.thrift, type, own.present, own.repetition, topLevel);
        leaves.add(leaf);
        Field field = node(element, name, type, own, List.of());
        leafByOrdinal.set(field.ordinal(), leaf);
        return field;
    }

    private Field node(Element element, String name, Type type, Levels own, List<Field> children) {
        levels.add(own);
        leafByOrdinal.add(null);
        int id = element.thrift.isSetField_id() ? element.thrift.field_id : Field.NO_ID;
        return new Field(name, type, levels.size() - 1, id, children);
    }
}
