package dev.winnow.scan;

import dev.winnow.UsageException;
import dev.winnow.data.Bounds;
import dev.winnow.format.ColumnReader;
import dev.winnow.format.ColumnReaders;
import dev.winnow.manifest.TableFile;
import dev.winnow.plan.ReadPlan;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.text.Names;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A plan's matches in an order. Rows that tie keep their file order, so that the result is the same with any index.
 * With a limit, row groups are visited by their bounds, until no other can hold one of the first rows.
 */
final class SortedBatches implements Feed<Batch> {
    private static final int FEW_ROWS = 10_000;

    private final ReadPlan plan;
    private final List<TableFile.Slice> slices;
    private final Tally tally;
    private final List<SortKey> order;
    private final long limit;
    private final List<Field> fields;

    /** The result's columns, and then those of the order. */
    private final Projection projection;

    private final ExternalSort sort;
    private boolean filled;

    private record Bounded(TableFile.Slice slice, byte[] earliest) {}

    SortedBatches(
            ReadPlan plan,
            List<TableFile.Slice> slices,
            Projection result,
            Tally tally,
            List<SortKey> order,
            long limit) {
        this.plan = plan;
        this.slices = slices;
        this.tally = tally;
        this.order = order;
        this.limit = limit;
        fields = result.fields();
        projection = withKeys(result, order);
        sort = new ExternalSort(limit);
    }

    static Projection withKeys(Projection result, List<SortKey> order) {
        Projection all = result.plus(order.stream().map(SortKey::column).toList());
        List<Field> keys =
                all.fields().subList(result.columns().size(), all.columns().size());
        if (keys.size() != order.size()) {
            throw new UsageException("Cannot sort by *. Name the columns.");
        }
        for (Field key : keys) {
            if (key.type().isNested()) {
                throw new UsageException("Cannot sort by " + Names.quote(key.name()) + ", which is " + key.type()
                        + ". Sort by single values.");
            }
        }
        return all;
    }

    @Override
    public @Nullable Batch next() {
        if (!filled) {
            filled = true;
            fill();
        }
        List<ByteBuffer> rows = new ArrayList<>();
        for (long bytes = 0; rows.size() < ColumnReader.BATCH_ROWS && bytes < ColumnReaders.BATCH_BYTES; ) {
            byte[] row = sort.next();
            if (row == null) {
                break;
            }
            ByteBuffer packed = ByteBuffer.wrap(row);
            rows.add(packed.position(packed.getInt(row.length - Integer.BYTES)));
            bytes += row.length;
        }
        int[] oneEach = new int[rows.size()];
        Arrays.fill(oneEach, 1);
        ByteBuffer[] buffers = rows.toArray(ByteBuffer[]::new);
        List<Batch.Values> columns = new ArrayList<>();
        for (Field field : fields) {
            columns.add(new Batch.Values(RowCodec.unpack(field, buffers, oneEach), field, field, projection.objects()));
        }
        return rows.isEmpty() ? null : new Batch(rows.size(), columns);
    }

    private void fill() {
        if (limit >= TableFile.Slice.rowCount(slices)) {
            read(slices, tally);
        } else if (limit <= FEW_ROWS && !fields.isEmpty()) {
            read(firstRows(), tally.bytesOnly());
        } else {
            readByBounds();
        }
    }

    /** Finds the rows of the result by the order's columns alone, so that the others are decoded only for those. */
    private List<TableFile.Slice> firstRows() {
        Projection nothing = Projection.of(
                List.of(), plan.manifest().schema(), projection.objects().zone());
        Map<Integer, Set<Long>> rowsByFile = new TreeMap<>();
        try (SortedBatches keys = new SortedBatches(plan, slices, nothing, tally, order, limit)) {
            keys.readByBounds();
            for (long left = limit; left > 0; left--) {
                byte[] row = keys.sort.next();
                if (row == null) {
                    break;
                }
                ByteBuffer end = ByteBuffer.wrap(row).position(row.length - Integer.BYTES - Long.BYTES - Integer.BYTES);
                rowsByFile
                        .computeIfAbsent(end.getInt(), unused -> new TreeSet<>())
                        .add(end.getLong());
            }
        }
        List<TableFile.Slice> first = new ArrayList<>();
        rowsByFile.forEach((file, rows) -> {
            RowRanges.Builder ranges = new RowRanges.Builder();
            rows.forEach(row -> ranges.add(row, row + 1));
            first.addAll(plan.manifest().files().get(file).slices(ranges.build()));
        });
        return first;
    }

    private void readByBounds() {
        Deque<Bounded> waiting = new ArrayDeque<>(byBounds());
        // Waves double, so that few slices are read in vain, and many are read on all cores.
        for (long size = 1; ; size *= 2) {
            byte[] cutoff = sort.cutoff();
            List<TableFile.Slice> wave = new ArrayList<>();
            // Every row of a slice that is left out sorts after the cutoff, and enough rows sort before that.
            while (wave.size() < size
                    && !waiting.isEmpty()
                    && (cutoff == null || Arrays.compareUnsigned(waiting.element().earliest, cutoff) <= 0)) {
                wave.add(waiting.remove().slice);
            }
            if (wave.isEmpty()) {
                return;
            }
            read(wave, tally);
            sort.trim();
        }
    }

    private void read(List<TableFile.Slice> some, Tally counts) {
        try (Feed<List<byte[]>> packed = new BatchStream<>(plan, some, projection, counts, this::pack)) {
            for (List<byte[]> rows = packed.next(); rows != null; rows = packed.next()) {
                rows.forEach(sort::add);
            }
        }
    }

    /** Each row is its sort key, its file and row number, its values, and the position at which they start. */
    private List<byte[]> pack(OpenSlice.Piece piece) {
        List<Batch.Values> columns = piece.batch().columns();
        List<Vector> vectors = columns.stream().map(Batch.Values::vector).toList();
        List<byte[]> rows = new ArrayList<>();
        byte[] cutoff = sort.cutoff();
        ByteSink out = new ByteSink();
        RowRanges.Cursor cursor = piece.rows().cursor();
        for (int slot = 0; slot < piece.batch().size(); slot++, cursor.advance(1)) {
            out.clear();
            for (int key = 0, column = fields.size(); key < order.size(); key++, column++) {
                order.get(key)
                        .encode(
                                vectors.get(column),
                                slot,
                                columns.get(column).field().type(),
                                out);
            }
            out.putInt(piece.file().number());
            out.putLong(cursor.row());
            if (cutoff == null || !out.isAfter(cutoff)) {
                int start = out.size();
                for (int column = 0; column < fields.size(); column++) {
                    RowCodec.pack(vectors.get(column), slot, slot + 1, out);
                }
                out.putInt(start);
                rows.add(out.take());
            }
        }
        return rows;
    }

    /** The slices by the earliest place that the order's first column can give one of their rows. */
    private List<Bounded> byBounds() {
        SortKey first = order.get(0);
        Reference reference = projection.reference(fields.size());
        Type type = reference.target().type();
        Projection key = Projection.of(
                List.of(first.column()),
                plan.manifest().schema(),
                projection.objects().zone());
        List<Map.Entry<TableFile, Field>> leaves = new ArrayList<>();
        Map<FileIdentity, byte[]> constants = new HashMap<>();
        for (ReadPlan.FileRows planned : plan.files()) {
            Projection.InFile inFile = key.in(planned.file(), plan.manifest());
            Field leaf = inFile.storedAs(0);
            if (leaf == null && Projection.isConstantWhereUnstored(reference)) {
                ByteSink out = new ByteSink();
                Batch one = inFile.batch(new Vector.Struct(1, null, List.of()), RowRanges.of(0, 1));
                first.encode(one.columns().get(0).vector(), 0, type, out);
                constants.put(planned.file().identity(), out.take());
            } else if (leaf != null && leaf.type().hasCodesOf(type) && !reference.isUnderRepeated()) {
                leaves.add(Map.entry(planned.file(), leaf));
            }
        }
        Map<FileIdentity, List<Bounds>> bounds = plan.groupBounds(leaves);
        List<Bounded> bounded = new ArrayList<>();
        for (TableFile.Slice slice : slices) {
            List<Bounds> groups = bounds.get(slice.file().identity());
            byte[] earliest = first.earliest(groups == null ? Bounds.UNKNOWN : groups.get(slice.group()), type);
            bounded.add(new Bounded(slice, constants.getOrDefault(slice.file().identity(), earliest)));
        }
        bounded.sort((a, b) -> Arrays.compareUnsigned(a.earliest, b.earliest));
        return bounded;
    }

    @Override
    public void close() {
        sort.close();
    }
}
