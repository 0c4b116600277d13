package dev.winnow.spark.read;

import dev.winnow.spi.FilePlan;
import dev.winnow.spi.RowFinder;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexStore;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.jspecify.annotations.Nullable;

/**
 * Gives Spark's vectorized reader only some rows of each row group. The reader then fetches only their pages and skips
 * to them, as it does for Parquet's own page statistics. It has no public way in, so this takes the place of the
 * object that hands it row groups.
 */
final class ParquetPages implements InvocationHandler {
    /** In the delta encodings Spark's decoders cannot skip: they fail, or go on to return wrong values. */
    private static final Set<String> SKIPPABLE =
            Set.of("PLAIN", "PLAIN_DICTIONARY", "RLE_DICTIONARY", "RLE", "BIT_PACKED");

    private final VectorizedParquetRecordReader reader;
    private final ParquetFileReader file;
    private final RowFinder finder;
    private final FilePlan plan;
    private final DataBytes bytes;
    private final Object original;

    // By reflection, since the ranges that these make and take are of a class in another package from Parquet 1.18 on.
    private final Method makeRanges =
            RowRanges.class.getMethod("create", long.class, PrimitiveIterator.OfInt.class, OffsetIndex.class);
    private final Method readRanges =
            ParquetFileReader.class.getMethod("readFilteredRowGroup", int.class, makeRanges.getReturnType());

    private final Deque<Group> groups = new ArrayDeque<>();

    /** The block is the row group's position among those that Spark has kept of this split. */
    private record Group(int block, Object ranges, long bytes) {}

    ParquetPages(VectorizedParquetRecordReader reader, RowFinder finder, FilePlan plan, DataBytes bytes)
            throws ReflectiveOperationException {
        this.finder = finder;
        this.plan = plan;
        this.bytes = bytes;
        this.reader = reader;
        original = FieldUtils.readField(reader, "reader", true);
        file = (ParquetFileReader) FieldUtils.readField(original, "reader", true);
    }

    /** The rows of the row groups that Spark has kept of the split. */
    dev.winnow.spi.data.RowRanges rows() {
        dev.winnow.spi.data.RowRanges.Builder inSplit = new dev.winnow.spi.data.RowRanges.Builder();
        for (BlockMetaData block : file.getRowGroups()) {
            if (block.getRowCount() > 0 && !plan.hasGroup(block.getRowIndexOffset(), block.getRowCount())) {
                throw new IllegalStateException("its row groups are not those that were indexed");
            }
            inSplit.add(block.getRowIndexOffset(), block.getRowIndexOffset() + block.getRowCount());
        }
        return inSplit.build();
    }

    /** Changes nothing unless it succeeds. */
    void restrict(dev.winnow.spi.data.RowRanges wanted) throws ReflectiveOperationException {
        Field groupReader = FieldUtils.getField(reader.getClass(), "reader", true);
        Field totalRows = FieldUtils.getField(reader.getClass(), "totalRowCount", true);
        long rows = choose(wanted);
        Class<?> type = groupReader.getType();
        Object proxy = Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this);
        totalRows.setLong(reader, rows);
        groupReader.set(reader, proxy);
    }

    private long choose(dev.winnow.spi.data.RowRanges wanted) throws ReflectiveOperationException {
        List<BlockMetaData> blocks = file.getRowGroups();
        List<?> bySpark = (List<?>) FieldUtils.readField(file, "blockRowRanges", true);
        long total = 0;
        for (int i = 0; i < blocks.size(); i++) {
            long first = blocks.get(i).getRowIndexOffset();
            long count = blocks.get(i).getRowCount();
            dev.winnow.spi.data.RowRanges inGroup = wanted.slice(first, first + count);
            if (inGroup.isEmpty()) {
                continue;
            }
            if (inGroup.rowCount() < count && !canSkipPages(i)) {
                inGroup = dev.winnow.spi.data.RowRanges.of(first, first + count);
            }
            // What Spark's own pushdown has ruled out stays out.
            inGroup = bySpark.get(i) == null ? inGroup : inGroup.intersect(rowsOf(bySpark.get(i), first));
            if (!inGroup.isEmpty()) {
                Object ranges = makeRanges.invoke(
                        null, count, IntStream.range(0, inGroup.size()).iterator(), new AsPages(inGroup, first));
                groups.add(new Group(i, ranges, bytesOf(i, inGroup)));
                total += inGroup.rowCount();
            }
        }
        return total;
    }

    /** Parquet's ranges in the file's row numbers. */
    private static dev.winnow.spi.data.RowRanges rowsOf(Object parquetRanges, long groupStart)
            throws ReflectiveOperationException {
        dev.winnow.spi.data.RowRanges.Builder rows = new dev.winnow.spi.data.RowRanges.Builder();
        for (Object range : (List<?>) FieldUtils.readField(parquetRanges, "ranges", true)) {
            rows.add(
                    groupStart + (Long) FieldUtils.readField(range, "from", true),
                    groupStart + (Long) FieldUtils.readField(range, "to", true) + 1);
        }
        return rows.build();
    }

    /** The size of the pages that hold these rows, with their dictionaries, in the columns that the query reads. */
    private long bytesOf(int block, dev.winnow.spi.data.RowRanges rows) throws ReflectiveOperationException {
        Map<?, ?> read = (Map<?, ?>) FieldUtils.readField(file, "paths", true);
        BlockMetaData group = file.getRowGroups().get(block);
        long total = 0;
        for (ColumnChunkMetaData chunk : group.getColumns()) {
            if (read.containsKey(chunk.getPath())) {
                total += chunk.getTotalSize();
                OffsetIndex pages = rows.rowCount() == group.getRowCount()
                        ? null
                        : file.getColumnIndexStore(block).getOffsetIndex(chunk.getPath());
                for (int page = 0; pages != null && page < pages.getPageCount(); page++) {
                    long start = group.getRowIndexOffset() + pages.getFirstRowIndex(page);
                    long end = group.getRowIndexOffset() + pages.getLastRowIndex(page, group.getRowCount()) + 1;
                    total -= rows.slice(start, end).isEmpty() ? pages.getCompressedPageSize(page) : 0;
                }
            }
        }
        return total;
    }

    private boolean canSkipPages(int block) throws ReflectiveOperationException {
        if (!((ParquetReadOptions) FieldUtils.readField(file, "options", true)).useColumnIndexFilter()) {
            return false;
        }
        Map<?, ?> read = (Map<?, ?>) FieldUtils.readField(file, "paths", true);
        BlockMetaData group = file.getRowGroups().get(block);
        List<Integer> leaves = new ArrayList<>();
        for (int leaf = 0; leaf < group.getColumns().size(); leaf++) {
            ColumnChunkMetaData chunk = group.getColumns().get(leaf);
            if (read.containsKey(chunk.getPath())) {
                if (!chunk.getEncodings().stream().map(Enum::name).allMatch(SKIPPABLE::contains)) {
                    return false;
                }
                leaves.add(leaf);
            }
        }
        try {
            // This throws if any column that the query reads has no offset index, whichever is asked for.
            file.getColumnIndexStore(block)
                    .getOffsetIndex(group.getColumns().get(0).getPath());
        } catch (ColumnIndexStore.MissingOffsetIndexException e) {
            return false;
        }
        // Spark's reader believes an offset index, and with a wrong one returns another row's values.
        return finder.offsetIndexesAgree(plan, group.getRowIndexOffset(), leaves);
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (method.getName().equals("readNextRowGroup")) {
            Group next = groups.poll();
            return next == null ? null : bytes.of(next.bytes, () -> read(next));
        }
        method.setAccessible(true);
        return method.invoke(original, arguments);
    }

    private Object read(Group group) throws Exception {
        try {
            return readRanges.invoke(file, group.block, group.ranges);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof Exception failure ? failure : e;
        }
    }

    /** Presents ranges as pages, from which alone Parquet makes its own ranges. */
    private record AsPages(dev.winnow.spi.data.RowRanges rows, long groupStart) implements OffsetIndex {
        @Override
        public int getPageCount() {
            return rows.size();
        }

        @Override
        public long getFirstRowIndex(int page) {
            return rows.start(page) - groupStart;
        }

        @Override
        public long getLastRowIndex(int page, long rowsInGroup) {
            return rows.end(page) - 1 - groupStart;
        }

        @Override
        public long getOffset(int page) {
            throw new UnsupportedOperationException();
        }

        @Override
        public int getCompressedPageSize(int page) {
            throw new UnsupportedOperationException();
        }
    }
}
