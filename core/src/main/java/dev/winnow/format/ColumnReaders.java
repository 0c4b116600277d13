package dev.winnow.format;

import static java.util.Objects.requireNonNull;

import dev.winnow.data.Vectors;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import dev.winnow.work.Workers;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the same rows of several columns, in batches that are bounded by their decoded bytes. A batch has at least one
 * row, however large. Each column's reader is opened when first used.
 */
public final class ColumnReaders implements Closeable {
    /** What a batch should take. Each core has a few at a time. */
    public static final long BATCH_BYTES = Math.max(
            256 << 10,
            Math.min(
                    4 << 20,
                    Runtime.getRuntime().maxMemory() / 64 / Runtime.getRuntime().availableProcessors()));

    /** Sizes show only after decoding, so a sudden run of huge values can pass the bound by this many rows. */
    private static final int STEP_OF_STRINGS = 128;

    private static final int STEP_OF_NESTED = 16;

    private final Source source;
    private final DataFile file;
    private final int group;
    private final RowRanges rows;
    private final List<Lane> lanes = new ArrayList<>();
    private long left;
    private int batchRows = ColumnReader.BATCH_ROWS;
    private boolean announced;

    public ColumnReaders(Source source, DataFile file, int group, List<Field> columns, RowRanges rows) {
        this.source = source;
        this.file = file;
        this.group = group;
        this.rows = rows;
        left = rows.rowCount();
        for (Field column : columns) {
            lanes.add(new Lane(column));
        }
    }

    /** Takes a column's values in all the rows, which then need not be read. */
    public void provide(int column, Vector values) {
        lanes.get(column).ready = values;
    }

    /** Has a remote store fetch the pages of all the columns together. The first read does this if nobody has. */
    public void announce() throws IOException {
        if (!announced) {
            announced = true;
            source.prefetch(this::unreadRanges);
        }
    }

    private List<Range> unreadRanges() throws IOException {
        List<Field> unread = lanes.stream()
                .filter(lane -> lane.ready == null)
                .map(lane -> lane.column)
                .toList();
        return unread.isEmpty() ? List.of() : file.dataRanges(source, group, unread, rows);
    }

    public boolean hasNext() {
        return left > 0;
    }

    /** The next rows, as a struct of the columns. */
    public Vector.Struct next() throws IOException {
        return next(left);
    }

    /** Like {@link #next()}, with at most so many rows. */
    public Vector.Struct next(long limit) throws IOException {
        announce();
        int wanted = (int) Math.min(limit, batchRows);
        for (Lane lane : lanes) {
            lane.decode(wanted);
        }
        return take(wanted);
    }

    /** Like {@link #next()}. The columns decode side by side, which halves a lookup that has only one slice. */
    public Vector.Struct nextOnAllCores() throws IOException {
        announce();
        int wanted = (int) Math.min(left, batchRows);
        // Strings and nested columns take longest, so no core should be left to start one of them last.
        List<Lane> slowestFirst = new ArrayList<>(lanes);
        slowestFirst.sort((a, b) ->
                Boolean.compare(a.column.type().width() > 0, b.column.type().width() > 0));
        Workers.map(slowestFirst, lane -> lane.decode(wanted));
        return take(wanted);
    }

    private Vector.Struct take(int wanted) {
        int size = wanted;
        for (Lane lane : lanes) {
            size = Math.min(size, requireNonNull(lane.ready).size());
        }
        List<Vector> vectors = new ArrayList<>(lanes.size());
        for (Lane lane : lanes) {
            Vector ready = requireNonNull(lane.ready);
            vectors.add(ready.slice(0, size));
            lane.ready = size == ready.size() ? null : ready.slice(size, ready.size());
        }
        // Narrow columns should not run far ahead of a wide one, since what waits is copied with each batch.
        batchRows = size < wanted ? size : Math.min(ColumnReader.BATCH_ROWS, batchRows + batchRows / 8 + 1);
        left -= size;
        return new Vector.Struct(size, null, vectors);
    }

    @Override
    public void close() throws IOException {
        for (Lane lane : lanes) {
            if (lane.reader != null) {
                lane.reader.close();
            }
        }
    }

    /** One column's reader, and the rows that it has decoded ahead of the others. */
    private final class Lane {
        private final Field column;
        private int step = 1;
        private @Nullable ColumnReader reader;
        private @Nullable Vector ready;

        Lane(Field column) {
            this.column = column;
        }

        /** Decodes until so many rows are ready, or they take this column's share of a batch. */
        Vector decode(int wanted) throws IOException {
            long share = BATCH_BYTES / lanes.size();
            int width = column.type().width();
            int longestStep = column.type().isNested() ? STEP_OF_NESTED : STEP_OF_STRINGS;
            List<Vector> parts = new ArrayList<>();
            int size = 0;
            long bytes = 0;
            if (ready != null) {
                parts.add(ready);
                size = ready.size();
                bytes = ready.bytes();
            }
            while (size < wanted && bytes < share) {
                if (reader == null) {
                    reader = file.read(source, group, column, rows);
                }

                Vector part = reader.next((int) Math.min(wanted - size, width > 0 ? 1 + share / width : step));
                long partBytes = part.bytes();
                parts.add(part);
                size += part.size();
                bytes += partBytes;
                long fitting = share * part.size() / partBytes;
                step = (int) Math.max(1, Math.min(fitting, Math.min(4 * step, longestStep)));
            }
            ready = Vectors.concat(parts);
            return ready;
        }
    }
}
