package dev.winnow.parquet;

import dev.winnow.format.ColumnReader;
import dev.winnow.parquet.ParquetSchema.Levels;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Reads a column's leaves, and rebuilds its nulls, structs, lists and maps from their levels. */
record Assembler(ParquetSchema schema, LegacyCalendar calendar, Field column, List<LeafReader> leaves)
        implements ColumnReader {
    @Override
    public Vector next(int count) throws IOException {
        Deque<Entries> batches = new ArrayDeque<>(leaves.size());
        for (LeafReader leaf : leaves) {
            batches.add(leaf.next(count));
        }
        return assemble(column, count, batches);
    }

    /** Takes the field's leaves off the queue. Any one of them tells the shape of the fields above it. */
    private Vector assemble(Field field, int size, Deque<Entries> batches) throws IOException {
        if (field.type().equals(Type.VARIANT)) {
            return VariantJson.of(assemble(schema.stored(field), size, batches), schema.stored(field));
        }
        Levels levels = schema.levels(field);
        if (!field.type().isNested()) {
            return primitive(field, levels, size, batches.remove());
        }
        Entries shape = batches.element();
        Levels inner = schema.levels(field.children().get(0));
        boolean[] nulls = new boolean[size];
        int[] offsets = new int[size + 1];
        int slot = 0;
        int innerSize = 0;
        for (int entry = 0; entry < shape.count; entry++) {
            if (shape.startsSlot(entry, levels)) {
                offsets[slot] = innerSize;
                nulls[slot++] = shape.definition(entry) < levels.present();
            }
            innerSize += shape.startsSlot(entry, inner) ? 1 : 0;
        }
        checkSize(slot, size);
        offsets[size] = innerSize;
        List<Vector> children = new ArrayList<>();
        for (Field child : field.children()) {
            children.add(assemble(child, innerSize, batches));
        }
        return field.type().kind() == Type.Kind.STRUCT
                ? new Vector.Struct(size, nulls, children)
                : new Vector.Repeated(size, nulls, offsets, children);
    }

    private Vector primitive(Field field, Levels levels, int size, Entries entries) throws IOException {
        Vector values = new Converter(schema.leaf(field), calendar).convert(entries.values);
        if (values.size() == size) {
            return values;
        }
        int[] slots = new int[size];
        int slot = 0;
        for (int entry = 0, value = 0; entry < entries.count; entry++) {
            if (entries.startsSlot(entry, levels)) {
                slots[slot++] = entries.definition(entry) == levels.present() ? value++ : -1;
            }
        }
        checkSize(slot, size);
        return values.select(slots, size);
    }

    private static void checkSize(int found, int expected) throws IOException {
        if (found != expected) {
            throw new IOException("the fields of a nested column disagree");
        }
    }
}
