package dev.winnow.lakes;

import dev.winnow.TableOptions;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.source.ValueRange;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes a state for {@link StateReader}. docs/format.md has the layout. */
final class StateWriter {
    /** With more pairs of a file and a column, the bytes would take too much of the heap. */
    private static final long MAX_RANGES = 5_000_000;

    private ByteBuffer out = ByteBuffer.allocate(256);
    private final Map<Object, Integer> written = new HashMap<>();

    private StateWriter() {}

    /** Null if the state is not to be saved. */
    static byte @Nullable [] write(TableState state, LakeStorage storage, TableOptions options) {
        String key = SavedState.key(storage, state.commit(), options);
        List<Field> columns = StateReader.primitiveColumns(state.schema());
        if (key == null || (long) state.files().size() * columns.size() > MAX_RANGES) {
            return null;
        }
        StateWriter writer = new StateWriter();
        writer.text(key).list(storage.otherNames(), writer::text);
        writer.list(
                state.version().stream().toList(),
                version -> writer.text(version.kind())
                        .text(version.id())
                        .wide(version.committed().toEpochMilli()));
        writer.list(state.schema().children(), writer::field);
        writer.tag(state.needsIds() ? 1 : 0).list(new TreeSet<>(state.withDefaults()), writer::number);
        List<StateWriter> ranges =
                columns.stream().map(column -> new StateWriter()).toList();
        writer.list(new TreeMap<>(state.files()).entrySet(), file -> {
            writer.text(file.getKey()).file(file.getValue());
            List<ValueRange> ofFile = file.getValue().ranges(columns);
            for (int i = 0; i < columns.size(); i++) {
                ranges.get(i).range(ofFile.get(i));
            }
        });
        ranges.forEach(column -> writer.bytes(column.toBytes()));
        return writer.toBytes();
    }

    private void field(Field field) {
        Type type = field.type();
        text(field.name())
                .text(type.kind().name())
                .number(type.precision())
                .number(type.scale())
                .number(type.width());
        number(field.fieldId()).list(field.declaredNames(), this::text).list(field.children(), this::field);
    }

    private void file(LoggedFile file) {
        wide(file.size()).text(file.deletes().isEmpty() ? "" : file.spelling());
        if (isFirst(file.partition())) {
            constants(file.partition().constants());
            constants(file.partition().defaults());
        }
        list(
                file.buckets(),
                bucket -> number(bucket.fieldId()).text(bucket.transform()).text(bucket.result()));
        list(file.deletes(), this::delete);
    }

    /** What many files share is written once, and then by its number. */
    private boolean isFirst(Object shared) {
        Integer earlier = written.putIfAbsent(shared, written.size());
        number(earlier == null ? -1 : earlier);
        return earlier == null;
    }

    private void constants(Map<String, Vector> values) {
        list(new TreeMap<>(values).entrySet(), column -> {
            text(column.getKey()).tag(column.getValue().isNull(0) ? 1 : 0);
            if (column.getValue() instanceof Vector.Longs longs) {
                tag(0).wide(longs.values()[0]);
            } else {
                tag(1).bytes(((Vector.Bytes) column.getValue()).copy(0));
            }
        });
    }

    private void delete(Delete delete) {
        if (!isFirst(delete)) {
            return;
        }
        if (delete instanceof Delete.Stored vector) {
            tag(0).text(vector.path()).wide(vector.offset()).number(vector.length());
        } else if (delete instanceof Delete.Inline vector) {
            tag(1).number(vector.bitmap().remaining())
                    .room(vector.bitmap().remaining())
                    .put(vector.bitmap().duplicate());
        } else if (delete instanceof Delete.Positions pairs) {
            tag(2).text(pairs.path());
        } else {
            Delete.Equal equal = (Delete.Equal) delete;
            tag(3).text(equal.path()).list(equal.keys(), path -> list(path, this::field));
        }
    }

    private void range(ValueRange range) {
        tag((range.mayHaveNulls() ? 1 : 0) | (range.mayHaveValues() ? 2 : 0) | (range.mayHaveNaN() ? 4 : 0));
        bound(range.min());
        bound(range.max());
    }

    private void bound(byte @Nullable [] code) {
        if (code == null) {
            number(-1);
        } else {
            bytes(code);
        }
    }

    private <T> StateWriter list(Collection<T> items, Consumer<T> writer) {
        number(items.size());
        items.forEach(writer);
        return this;
    }

    private StateWriter text(String text) {
        return bytes(text.getBytes(StandardCharsets.UTF_8));
    }

    private StateWriter bytes(byte[] bytes) {
        number(bytes.length).room(bytes.length).put(bytes);
        return this;
    }

    private StateWriter tag(int value) {
        room(1).put((byte) value);
        return this;
    }

    private StateWriter number(int value) {
        room(Integer.BYTES).putInt(value);
        return this;
    }

    private StateWriter wide(long value) {
        room(Long.BYTES).putLong(value);
        return this;
    }

    private ByteBuffer room(int bytes) {
        if (out.remaining() < bytes) {
            out = ByteBuffer.allocate(2 * out.capacity() + bytes).put(out.flip());
        }
        return out;
    }

    private byte[] toBytes() {
        return Arrays.copyOf(out.array(), out.position());
    }
}
