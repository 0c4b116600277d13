package dev.winnow.lakes;

import dev.winnow.TableVersion;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.source.ValueRange;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what {@link StateWriter} wrote. Nonsense gives a runtime exception, and never an allocation beyond the input. */
final class StateReader {
    private static final int MAX_DEPTH = 1_000;

    private final ByteBuffer in;
    private final List<Object> shared = new ArrayList<>();

    StateReader(ByteBuffer in) {
        this.in = in;
    }

    /** The columns that have ranges. */
    static List<Field> primitiveColumns(Field schema) {
        List<Field> columns = new ArrayList<>(schema.children());
        columns.removeIf(column -> column.type().isNested());
        return columns;
    }

    /** Reads all that follows the key. */
    SavedState read(@Nullable String commit) {
        List<String> otherNames = list(this::text);
        Optional<TableVersion> version =
                list(() -> new TableVersion(text(), text(), Instant.ofEpochMilli(in.getLong()))).stream()
                        .findFirst();
        Field schema = Field.of("", Type.STRUCT, list(() -> field(0)));
        boolean needsIds = in.get() != 0;
        Set<Integer> withDefaults = Set.copyOf(list(in::getInt));
        Map<String, ColumnRanges> ranges = new HashMap<>();
        Map<String, LoggedFile> files = new HashMap<>();
        Supplier<Bucket> bucket = () -> new Bucket(in.getInt(), text(), text());
        Supplier<Delete> delete = this::delete;
        for (int number = 0, count = in.getInt(); number < count; number++) {
            files.put(
                    text(),
                    new SavedFile(in.getLong(), text(), partition(), list(bucket), list(delete), ranges, number));
        }
        for (Field column : primitiveColumns(schema)) {
            int length = in.getInt();
            ranges.put(column.name(), new ColumnRanges(new StateReader(in.slice(in.position(), length))));
            in.position(in.position() + length);
        }
        return new SavedState(new TableState(commit, schema, needsIds, withDefaults, files, version), otherNames);
    }

    private record SavedFile(
            long size,
            String spelling,
            Partition partition,
            List<Bucket> buckets,
            List<Delete> deletes,
            Map<String, ColumnRanges> ofColumns,
            int number)
            implements LoggedFile {
        @Override
        public ValueRange range(Field column) {
            ColumnRanges ranges = ofColumns.get(column.name());
            return ranges == null ? ValueRange.UNKNOWN : ranges.of(number);
        }
    }

    /** Decoded only for the columns that a query tests. */
    private static final class ColumnRanges {
        private final StateReader reader;
        private final List<ValueRange> decoded = new ArrayList<>();

        ColumnRanges(StateReader reader) {
            this.reader = reader;
        }

        synchronized ValueRange of(int file) {
            while (decoded.size() <= file) {
                decoded.add(reader.range());
            }
            return decoded.get(file);
        }
    }

    private ValueRange range() {
        int flags = in.get();
        return new ValueRange(bound(), bound(), (flags & 1) != 0, (flags & 2) != 0, (flags & 4) != 0);
    }

    private byte @Nullable [] bound() {
        int length = in.getInt();
        return length < 0 ? null : bytes(length);
    }

    private Field field(int depth) {
        Objects.checkIndex(depth, MAX_DEPTH);
        return Field.declared(
                text(),
                new Type(Type.Kind.valueOf(text()), in.getInt(), in.getInt(), in.getInt()),
                in.getInt(),
                list(this::text),
                list(() -> field(depth + 1)));
    }

    private Partition partition() {
        int earlier = in.getInt();
        return earlier >= 0 ? (Partition) shared.get(earlier) : share(Partition.of(constants(), constants()));
    }

    private Map<String, Vector> constants() {
        Map<String, Vector> values = new HashMap<>();
        for (int left = in.getInt(); left > 0; left--) {
            String column = text();
            boolean[] nulls = in.get() == 0 ? null : new boolean[] {true};
            if (in.get() == 0) {
                values.put(column, new Vector.Longs(1, nulls, new long[] {in.getLong()}));
            } else {
                byte[] code = bytes(in.getInt());
                values.put(
                        column, new Vector.Bytes(1, nulls, new byte[][] {code}, new int[1], new int[] {code.length}));
            }
        }
        return values;
    }

    private Delete delete() {
        int earlier = in.getInt();
        if (earlier >= 0) {
            return (Delete) shared.get(earlier);
        }
        return share(
                switch (in.get()) {
                    case 0 -> new Delete.Stored(text(), in.getLong(), in.getInt());
                    case 1 -> new Delete.Inline(ByteBuffer.wrap(bytes(in.getInt())));
                    case 2 -> new Delete.Positions(text());
                    case 3 -> new Delete.Equal(text(), list(() -> list(() -> field(0))));
                    default -> throw new IllegalArgumentException("no such delete");
                });
    }

    private <T> T share(T value) {
        shared.add(value);
        return value;
    }

    private <T> List<T> list(Supplier<T> reader) {
        List<T> items = new ArrayList<>(0);
        for (int left = in.getInt(); left > 0; left--) {
            items.add(reader.get());
        }
        return items;
    }

    String text() {
        return new String(bytes(in.getInt()), StandardCharsets.UTF_8);
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[Objects.checkIndex(length, in.remaining() + 1)];
        in.get(bytes);
        return bytes;
    }
}
