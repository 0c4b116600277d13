package dev.winnow.cli.export;

import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Hands the values of one field to parquet-java's column writers, with their levels. */
final class Shredder {
    private final ExportColumn column;
    private final int optional;
    private final int depth;
    private final List<Shredder> children = new ArrayList<>();
    private final @Nullable ColumnWriter writer;
    private final @Nullable PrimitiveTypeName physical;
    private Vector vector = new Vector.Longs(0, null, new long[0]);
    private long[] numbers = {};

    /** Takes the field's leaves from the iterator. The depth is the number of lists and maps above it. */
    Shredder(
            ExportColumn column,
            boolean required,
            int depth,
            Iterator<ColumnDescriptor> leaves,
            ColumnWriteStore store) {
        this.column = column;
        this.depth = depth;
        optional = required ? 0 : 1;
        Type type = column.type();
        for (ExportColumn child : column.children()) {
            boolean isKey = type.kind() == Type.Kind.MAP && children.isEmpty();
            children.add(new Shredder(child, isKey, type.isRepeated() ? depth + 1 : depth, leaves, store));
        }
        ColumnDescriptor leaf = type.isNested() ? null : leaves.next();
        writer = leaf == null ? null : store.getColumnWriter(leaf);
        physical = leaf == null ? null : leaf.getPrimitiveType().getPrimitiveTypeName();
    }

    /** Takes the batch whose slots are written next. */
    void load(Vector values) {
        vector = values;
        if (column.numberBytes() > 0) {
            numbers = column.numbers(values);
        } else if (values instanceof Vector.Longs longs) {
            numbers = longs.values();
        } else if (values instanceof Vector.Repeated) {
            column.checkKeys(values);
        }
        for (int i = 0; i < children.size(); i++) {
            children.get(i).load(values.children().get(i));
        }
    }

    /** The definition level is that of the field's parent. */
    void write(int slot, int repetition, int definition) {
        int present = definition + optional;
        if (vector.isNull(slot) || column.type().kind() == Type.Kind.NULL) {
            writeNulls(repetition, definition);
        } else if (writer != null && physical != null) {
            writeValue(writer, physical, slot, repetition, present);
        } else if (vector instanceof Vector.Repeated lists) {
            int first = lists.offsets()[slot];
            int end = lists.offsets()[slot + 1];
            if (first == end) {
                writeNulls(repetition, present);
            }
            for (int entry = first; entry < end; entry++) {
                for (Shredder child : children) {
                    child.write(entry, entry == first ? repetition : depth + 1, present + 1);
                }
            }
        } else {
            for (Shredder child : children) {
                child.write(slot, repetition, present);
            }
        }
    }

    private void writeNulls(int repetition, int definition) {
        if (writer != null) {
            writer.writeNull(repetition, definition);
        }
        for (Shredder child : children) {
            child.writeNulls(repetition, definition);
        }
    }

    private void writeValue(ColumnWriter out, PrimitiveTypeName as, int slot, int repetition, int definition) {
        switch (as) {
            case BOOLEAN -> out.write(numbers[slot] != 0, repetition, definition);
            case INT32 -> out.write((int) numbers[slot], repetition, definition);
            case INT64 -> out.write(numbers[slot], repetition, definition);
            case FLOAT -> out.write(Float.intBitsToFloat((int) numbers[slot]), repetition, definition);
            case DOUBLE -> out.write(Double.longBitsToDouble(numbers[slot]), repetition, definition);
            default -> out.write(binary(slot), repetition, definition);
        }
    }

    private Binary binary(int slot) {
        if (!(vector instanceof Vector.Bytes bytes)) {
            return Binary.fromConstantByteArray(new byte[] {(byte) numbers[slot], (byte) (numbers[slot] >> 8)});
        }
        if (column.type().kind() == Type.Kind.DECIMAL) {
            byte[] digits = bytes.copy(slot);
            digits[0] ^= (byte) 0x80;
            return Binary.fromConstantByteArray(digits);
        }
        // The writer copies a reused value if it keeps it, and would otherwise hold on to the whole buffer.
        return Binary.fromReusedByteArray(bytes.buffers()[slot], bytes.starts()[slot], bytes.lengths()[slot]);
    }
}
