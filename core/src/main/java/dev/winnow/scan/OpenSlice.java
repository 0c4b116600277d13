package dev.winnow.scan;

import dev.winnow.format.ColumnReaders;
import dev.winnow.format.DataFile;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.TableFile;
import dev.winnow.plan.ReadPlan;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.RemoteSource;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A slice of a plan while it is read, with its file. One thread at a time may use it. */
final class OpenSlice implements AutoCloseable {
    private final ReadPlan plan;
    private final TableFile.Slice slice;
    private final Projection.InFile projection;
    private final DataFiles.Open file;
    private final Tally tally;
    private final BooleanSupplier stop;
    private RowRanges matches = RowRanges.NONE;
    private RowRanges.Cursor cursor = matches.cursor();
    private @Nullable ColumnReaders readers;

    OpenSlice(ReadPlan plan, TableFile.Slice slice, Projection projection, Tally tally, BooleanSupplier stop) {
        this.plan = plan;
        this.slice = slice;
        this.projection = projection.in(slice.file(), plan.manifest());
        this.tally = tally;
        this.stop = stop;
        file = plan.open(slice.file(), slice.rows(), tally.meter);
    }

    long count() {
        file.read(this::filter);
        return matches.rowCount();
    }

    /** A batch, and where its rows lie. */
    record Piece(TableFile file, RowRanges rows, Batch batch) {}

    /** The next rows, if there are any. */
    Optional<Piece> next(boolean onAllCores) {
        return file.read((source, footer) -> {
            if (readers == null) {
                readers = filter(source, footer).read(projection.stored());
            }
            if (!readers.hasNext() || stop.getAsBoolean()) {
                return Optional.empty();
            }
            Vector.Struct stored = onAllCores ? readers.nextOnAllCores() : readers.next();
            RowRanges rows = cursor.take(stored.size());
            return Optional.of(new Piece(slice.file(), rows, projection.batch(stored, rows)));
        });
    }

    boolean hasNext() {
        return readers == null || readers.hasNext();
    }

    private SliceScan filter(Source source, DataFile footer) throws IOException {
        RowFilter filter = new RowFilter(plan.condition(), slice.file());
        boolean fetched = source.prefetches() && plan.expectsMatchIn(slice.file()) && fetchAll(source, footer, filter);
        // With the pages on their way, asking the file's own filters could only add round trips.
        long before = file.bytesRead();
        RowRanges planned = plan.byFile(slice, source, footer, !fetched);
        if (planned.isEmpty()) {
            tally.ruledOut(file.bytesRead() - before);
        }
        SliceScan scan = new SliceScan(new TableFile.Slice(slice.file(), slice.group(), planned), source, footer);
        matches = scan.filter(filter, stop);
        cursor = matches.cursor();
        if (!stop.getAsBoolean()) {
            tally.filtered(slice, planned, matches);
        }
        return scan;
    }

    /** Asks for the output's pages together with the predicate's, which saves a round trip, unless they are large. */
    private boolean fetchAll(Source source, DataFile footer, RowFilter filter) throws IOException {
        Set<Field> columns = new LinkedHashSet<>(filter.columns());
        columns.addAll(projection.stored());
        List<Range> ranges = footer.dataRanges(source, slice.group(), List.copyOf(columns), slice.rows());
        boolean small = Range.totalLength(ranges) <= RemoteSource.BATCH_BYTES;
        if (small) {
            source.expect(ranges);
        }
        return small;
    }

    @Override
    public void close() {
        try (file) {
            if (readers != null) {
                readers.close();
            }
        } catch (IOException e) {
            // Nothing was written, so nothing is lost.
        }
    }
}
