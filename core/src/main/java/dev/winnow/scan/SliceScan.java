package dev.winnow.scan;

import dev.winnow.Row;
import dev.winnow.data.Field;
import dev.winnow.data.RowRanges;
import dev.winnow.format.ColumnReader;
import dev.winnow.format.ColumnReaders;
import dev.winnow.format.DataFile;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.TableFile;
import dev.winnow.plan.ReadPlan;
import dev.winnow.storage.Range;
import dev.winnow.storage.RemoteSource;
import dev.winnow.storage.Source;
import dev.winnow.work.Workers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads one slice: first the predicate's columns, to find the exact rows, and then only those rows of the others, a
 * batch at a time. One thread at a time may use it.
 */
final class SliceScan implements AutoCloseable {
    /** Batches of wide or long rows are cut down, so that those that wait for the consumer stay small. */
    private static final int BATCH_CELLS = 1 << 17;

    private static final int BATCH_STORED_BYTES = 2 << 20;

    private final ReadPlan plan;
    private final TableFile.Slice slice;
    private final DataFiles.Open file;
    private final Tally tally;
    private final BooleanSupplier stop;

    private @Nullable Batches batches;

    SliceScan(ReadPlan plan, TableFile.Slice slice, Tally tally, BooleanSupplier stop) {
        this.plan = plan;
        this.slice = slice;
        this.tally = tally;
        this.stop = stop;
        file = plan.open(slice.file(), slice.rows(), tally.meter);
    }

    long count() {
        return file.read((source, footer) -> {
            RowFilter filter = new RowFilter(plan.condition(), slice.file());
            return match(source, footer, filter, new Matches(filter, List.of(), 0), List.of())
                    .rowCount();
        });
    }

    /** The next rows, of which there may be none. */
    List<Row> nextBatch(Projection projection) {
        return file.read((source, footer) -> {
            if (batches == null) {
                batches = new Batches(source, footer, projection);
            }
            return batches.next();
        });
    }

    boolean hasMore() {
        return batches != null && batches.left > 0;
    }

    private RowRanges match(
            Source source, DataFile footer, RowFilter filter, Matches matches, List<Projection.Output> outputs)
            throws IOException {
        boolean fetched =
                source.isRemote() && plan.expectsMatchIn(slice.file()) && fetchAll(source, footer, filter, outputs);
        // With the pages on their way, asking the file's own filters could only add round trips.
        RowRanges planned = plan.byFile(slice, source, footer, !fetched);
        try (ColumnReaders readers = new ColumnReaders(source, footer, slice.group(), filter.columns(), planned)) {
            RowRanges found = matches.find(filter, planned, readers, stop);
            if (!stop.getAsBoolean()) {
                tally.filtered(slice, planned, found);
            }
            return found;
        }
    }

    /** Asks for the output's pages together with the predicate's, which saves a round trip, unless they are large. */
    private boolean fetchAll(Source source, DataFile footer, RowFilter filter, List<Projection.Output> outputs)
            throws IOException {
        Set<Field> columns = new LinkedHashSet<>(filter.columns());
        for (Projection.Output output : outputs) {
            if (output instanceof Projection.Stored stored) {
                columns.add(stored.column());
            }
        }
        List<Range> ranges = footer.dataRanges(source, slice.group(), List.copyOf(columns), slice.rows());
        boolean small = Range.totalLength(ranges) <= RemoteSource.BATCH_BYTES;
        if (small) {
            source.expect(ranges);
        }
        return small;
    }

    @Override
    public void close() throws IOException {
        try (file) {
            if (batches != null) {
                batches.readers.close();
            }
        }
    }

    private final class Batches {
        private final Projection projection;
        private final List<Projection.Output> outputs;
        private final Matches matches;
        private final int batchRows;

        /** The positions of the outputs that have to be read. */
        private final List<Integer> unread = new ArrayList<>();

        private final ColumnReaders readers;
        private long left;

        Batches(Source source, DataFile footer, Projection projection) throws IOException {
            TableFile table = slice.file();
            this.projection = projection;
            outputs = projection.in(table);
            long rowBytes = 1 + table.identity().size() / table.rowCount();
            long affordable = Math.min(BATCH_CELLS / (outputs.size() + 1), BATCH_STORED_BYTES / rowBytes);
            batchRows = (int) Math.max(1, Math.min(ColumnReader.BATCH_ROWS, affordable));
            RowFilter filter = new RowFilter(plan.condition(), table);
            matches = new Matches(filter, outputs, batchRows);
            RowRanges rows = match(source, footer, filter, matches, outputs);
            left = rows.rowCount();
            List<Field> columns = new ArrayList<>();
            for (int i = 0; i < outputs.size(); i++) {
                if (outputs.get(i) instanceof Projection.Stored stored && matches.keptValues(i) == null) {
                    unread.add(i);
                    columns.add(stored.column());
                }
            }
            readers = new ColumnReaders(source, footer, slice.group(), columns, rows);
        }

        List<Row> next() throws IOException {
            int size = (int) Math.min(left, batchRows);
            left -= size;
            if (size == 0 || stop.getAsBoolean()) {
                return List.of();
            }
            // Columns decode side by side, which halves a lookup that has only this slice.
            List<Integer> numbers = new ArrayList<>();
            unread.forEach(unused -> numbers.add(numbers.size()));
            List<@Nullable Object[]> read = Workers.map(
                    numbers,
                    number ->
                            ((Projection.Stored) outputs.get(unread.get(number))).convert(readers.next(number, size)));
            @Nullable Object[][] columns = new Object[outputs.size()][];
            for (int column = 0, number = 0; column < columns.length; column++) {
                List<@Nullable Object> known = outputs.get(column) instanceof Projection.Constant constant
                        ? Collections.nCopies(size, constant.value())
                        : matches.keptValues(column);
                columns[column] = known == null ? read.get(number++) : known.toArray();
            }
            List<Row> batch = new ArrayList<>(size);
            for (int row = 0; row < size; row++) {
                @Nullable Object[] values = new Object[columns.length];
                for (int column = 0; column < columns.length; column++) {
                    values[column] = columns[column][row];
                }
                batch.add(new Row(projection.columns(), Arrays.asList(values)));
            }
            return batch;
        }
    }
}
