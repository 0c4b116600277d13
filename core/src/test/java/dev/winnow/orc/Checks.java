package dev.winnow.orc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.winnow.data.Bounds;
import dev.winnow.format.ColumnReader;
import dev.winnow.format.DataFile;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Compares what Winnow says of a file with the {@link Oracle}'s rows. */
final class Checks {
    private Checks() {}

    /** Reads every column whole and in random ranges, and checks its pages and all bounds. */
    static void matchesOracle(Path path, long seed) throws IOException {
        Random random = new Random(seed);
        List<List<Object>> expected = Oracle.columns(path);
        Source source = new MemorySource(path);
        DataFile file = OrcDataFile.open(source);
        long[] starts = file.groupStarts();
        assertThat(file.schema().children()).hasSameSizeAs(expected);
        for (int i = 0; i < expected.size(); i++) {
            Field column = file.schema().children().get(i);
            List<Object> values = expected.get(i);
            assertThat(starts[starts.length - 1]).isEqualTo(values.size());
            for (int group = 0; group + 1 < starts.length; group++) {
                RowRanges all = RowRanges.of(starts[group], starts[group + 1]);
                for (RowRanges rows : List.of(all, some(all, random), some(all, random), some(all, random))) {
                    assertRows(column, read(file, source, group, column, rows, random), rows, values);
                }
                for (Field leaf : column.leaves()) {
                    assertBounds(file, source, group, column, leaf, values);
                }
            }
        }
    }

    /** Runs and gaps of any size, from single rows to most of the stripe. */
    static RowRanges some(RowRanges all, Random random) {
        RowRanges.Builder rows = new RowRanges.Builder();
        int longestRun = 1 << random.nextInt(13);
        int longestGap = 2 << random.nextInt(15);
        long row = all.start(0) + random.nextLong(Math.min(longestGap, all.rowCount()));
        while (row < all.end(0)) {
            long end = Math.min(all.end(0), row + 1 + random.nextInt(longestRun));
            rows.add(row, end);
            row = end + random.nextInt(longestGap);
        }
        return rows.build();
    }

    /** Looks at the vectors only after the reader is closed, since they must outlive it. */
    static List<Object> read(DataFile file, Source source, int group, Field column, RowRanges rows, Random random)
            throws IOException {
        List<Vector> batches = new ArrayList<>();
        try (ColumnReader reader = file.read(source, group, column, rows)) {
            for (long left = rows.rowCount(); left > 0; ) {
                int count =
                        (int) Math.min(left, 1 + random.nextInt(random.nextBoolean() ? 10 : ColumnReader.BATCH_ROWS));
                batches.add(reader.next(count));
                left -= count;
            }
        }
        List<Object> values = new ArrayList<>();
        for (Vector batch : batches) {
            for (int slot = 0; slot < batch.size(); slot++) {
                values.add(value(column, batch, slot));
            }
        }
        return values;
    }

    static void assertRows(Field column, List<Object> actual, RowRanges rows, List<Object> all) {
        assertThat(actual.size()).isEqualTo(rows.rowCount());
        RowRanges.Cursor cursor = rows.cursor();
        for (Object value : actual) {
            Object expected = all.get((int) cursor.row());
            if (!Objects.equals(value, expected)) {
                fail("%s, row %d: read %s instead of %s", column, cursor.row(), value, expected);
            }
            cursor.advance(1);
        }
    }

    private static @Nullable Object value(Field field, Vector vector, int slot) {
        if (vector.isNull(slot)) {
            if (vector instanceof Vector.Struct struct
                    && !struct.children().stream().allMatch(child -> child.isNull(slot))) {
                fail("a null %s has a field that is not null", field);
            }
            return null;
        } else if (vector instanceof Vector.Longs longs) {
            return longs.values()[slot];
        } else if (vector instanceof Vector.Bytes bytes) {
            byte[] code = bytes.copy(slot);
            return field.type().width() == 0 ? HexFormat.of().formatHex(code) : Codes.toNumber(code, 0, code.length);
        } else if (vector instanceof Vector.Struct struct) {
            return values(field, struct.children(), slot);
        }
        Vector.Repeated repeated = (Vector.Repeated) vector;
        List<Object> entries = new ArrayList<>();
        for (int entry = repeated.offsets()[slot]; entry < repeated.offsets()[slot + 1]; entry++) {
            entries.add(values(field, repeated.children(), entry));
        }
        return entries;
    }

    private static List<Object> values(Field parent, List<Vector> children, int slot) {
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < children.size(); i++) {
            values.add(value(parent.children().get(i), children.get(i), slot));
        }
        return values;
    }

    private static void assertBounds(
            DataFile file, Source source, int group, Field column, Field leaf, List<Object> all) throws IOException {
        long[] starts = file.groupStarts();
        List<DataFile.Page> pages = file.pages(source, group, leaf);
        long row = starts[group];
        for (DataFile.Page page : pages) {
            assertThat(page.start()).isEqualTo(row).isLessThan(page.end());
            row = page.end();
        }
        assertThat(row).isEqualTo(starts[group + 1]);

        List<DataFile.Page> claims = new ArrayList<>(file.pagesWithBounds(source, group, leaf));
        if (!claims.isEmpty()) {
            assertThat(claims.stream().map(DataFile.Page::end).toList())
                    .isEqualTo(pages.stream().map(DataFile.Page::end).toList());
        }
        claims.add(new DataFile.Page(starts[group], starts[group + 1], 0, file.bounds(group, leaf)));
        for (DataFile.Page claim : claims) {
            for (Object value : all.subList((int) claim.start(), (int) claim.end())) {
                assertWithin(claim.bounds(), column, leaf, value);
            }
        }
    }

    /** Descends from a field's value to those of one of its leaves. */
    private static void assertWithin(Bounds bounds, Field field, Field leaf, @Nullable Object value) {
        if (value == null || !field.type().isNested()) {
            if (!allows(bounds, leaf.type(), value)) {
                fail(
                        "%s: %s is outside %s to %s of %s",
                        leaf, value, Arrays.toString(bounds.min()), Arrays.toString(bounds.max()), bounds);
            }
            return;
        }
        int child = 0;
        while (!field.children().get(child).leaves().contains(leaf)) {
            child++;
        }
        for (Object entry : field.type().isRepeated() ? (List<?>) value : List.of(value)) {
            assertWithin(bounds, field.children().get(child), leaf, ((List<?>) entry).get(child));
        }
    }

    private static boolean allows(Bounds bounds, Type type, @Nullable Object value) {
        if (value == null) {
            return bounds.mayHaveNulls();
        }
        byte[] code;
        if (value instanceof Long number) {
            if (type.kind() == Type.Kind.FLOAT && Double.isNaN(Double.longBitsToDouble(number))) {
                return bounds.mayHaveValues() && bounds.mayHaveNaN();
            }
            code = Codes.ofLong(Vector.Longs.code(type, number));
        } else {
            code = value instanceof BigInteger number
                    ? Codes.ofNumber(number, type.width())
                    : HexFormat.of().parseHex((String) value);
        }
        return bounds.mayHaveValues()
                && (bounds.min() == null || Arrays.compareUnsigned(bounds.min(), code) <= 0)
                && (bounds.max() == null || Arrays.compareUnsigned(bounds.max(), code) >= 0);
    }
}
