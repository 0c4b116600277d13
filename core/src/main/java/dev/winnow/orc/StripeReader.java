package dev.winnow.orc;

import dev.winnow.format.ColumnReader;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.orc.OrcProto.Stream.Kind;

/** Reads chosen rows of one column of a stripe: it seeks to a row's stride, and skips from there. */
final class StripeReader implements ColumnReader {
    private final StripeStreams streams;
    private final Decoder decoder;
    private final boolean readsRoot;
    private final RowRanges rows;
    private final RowRanges.Cursor cursor;
    private final long stripeStart;
    private final long strideLength;
    private final boolean seeks;

    /** The row of the file that the decoder is at. */
    private long position;

    /** The strides before this one are covered by the last seek's reading ahead. */
    private int endStride;

    /** The first range that reaches {@link #endStride}. */
    private int laterRange;

    StripeReader(Source source, Tail tail, OrcSchema schema, Stripe stripe, Field column, RowRanges rows)
            throws IOException {
        this.rows = rows;
        cursor = rows.cursor();
        stripeStart = tail.stripeStart(stripe.number());
        strideLength = tail.strideLength(stripe.number());
        position = stripeStart;
        streams = new StripeStreams(source, tail.compression(), stripe);
        // Some writers let a whole row be null, and then store nothing for its columns.
        Stripe.Extent rootNulls = stripe.stream(0, Kind.PRESENT);
        readsRoot = column.ordinal() != 0 && rootNulls != null && rootNulls.length() > 0;
        decoder = new Decoders(tail, schema, stripe, streams)
                .open(readsRoot ? schema.root().withChildren(List.of(column)) : column);
        seeks = tail.strideCount(stripe.number()) > 1
                && rows.rowCount() < tail.stripe(stripe.number()).getNumberOfRows()
                && streams.loadIndexes();
    }

    @Override
    public Vector next(int count) throws IOException {
        for (int left = count; left > 0; ) {
            moveTo(cursor.row());
            int run = cursor.advance(Math.min(left, BATCH_ROWS));
            if (run <= 0) {
                throw new IllegalArgumentException("more rows were asked for than were chosen");
            }
            decoder.read(run);
            position += run;
            left -= run;
        }
        Vector vector = decoder.take();
        return readsRoot ? ((Vector.Struct) vector).children().get(0) : vector;
    }

    /** The bytes that reading the rows would fetch. The reader is of no use afterwards. */
    List<Range> ranges() throws IOException {
        List<Range> ranges = new ArrayList<>(streams.wholeRanges(seeks));
        while (seeks && laterRange < rows.size()) {
            int stride = strideOf(rows.start(laterRange));
            extendWantedStrides(stride);
            ranges.addAll(streams.rangesOfStrides(stride, endStride));
        }
        return ranges;
    }

    private void moveTo(long row) throws IOException {
        if (seeks && (row > position || endStride == 0)) {
            int stride = strideOf(row);
            if (stride > strideOf(position) || stride >= endStride) {
                extendWantedStrides(stride);
                streams.seek(stride, endStride);
                position = stripeStart + stride * strideLength;
            }
        }
        if (row > position) {
            decoder.skip(row - position);
            position = row;
        }
    }

    /** Finds the first stride after this one that has no chosen row. */
    private void extendWantedStrides(int stride) {
        endStride = Math.max(endStride, stride + 1);
        for (; laterRange < rows.size() && strideOf(rows.start(laterRange)) <= endStride; laterRange++) {
            endStride = Math.max(endStride, strideOf(rows.end(laterRange) - 1) + 1);
        }
    }

    private int strideOf(long row) {
        return (int) ((row - stripeStart) / strideLength);
    }

    @Override
    public void close() {
        streams.close();
    }
}
