package dev.winnow.orc;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.apache.orc.OrcProto;
import org.apache.orc.OrcProto.Stream.Kind;
import org.jspecify.annotations.Nullable;

/** A stripe's footer, and the row indexes that have been needed so far. It is thread-safe. */
final class Stripe {
    private final Tail tail;
    private final int number;
    private final List<OrcProto.ColumnEncoding> encodings;
    private final String writerZone;
    private final Map<Long, Extent> streams = new HashMap<>();
    private final AtomicReferenceArray<@Nullable RowIndex> indexes;

    /** Where a stream lies in the file. */
    record Extent(long offset, long length) {}

    Stripe(Source source, Tail tail, int number) throws IOException {
        this.tail = tail;
        this.number = number;
        OrcProto.StripeInformation stripe = tail.stripe(number);
        long offset = stripe.getOffset();
        long end = offset + stripe.getIndexLength() + stripe.getDataLength();
        OrcProto.StripeFooter footer;
        try {
            footer = OrcProto.StripeFooter.parseFrom(
                    tail.compression().expand(source.read(end, stripe.getFooterLength())));
        } catch (InvalidProtocolBufferException e) {
            throw damaged("footer", e);
        }
        for (OrcProto.Stream stream : footer.getStreamsList()) {
            if (stream.getLength() < 0 || stream.getLength() > end - offset) {
                throw damaged("footer", null);
            }
            // A kind from a later format would pass for the default, PRESENT.
            if (!stream.getUnknownFields().hasField(OrcProto.Stream.KIND_FIELD_NUMBER)) {
                streams.put(key(stream.getColumn(), stream.getKind()), new Extent(offset, stream.getLength()));
            }
            offset += stream.getLength();
        }
        encodings = footer.getColumnsList();
        writerZone = footer.getWriterTimezone();
        indexes = new AtomicReferenceArray<>(tail.types().size());
    }

    private static long key(int column, Kind kind) {
        return column * 1021L + kind.getNumber();
    }

    int number() {
        return number;
    }

    /** The zone in which wall-clock times were written. Old files name none, and are read as if it were UTC. */
    TimeZone writerZone() {
        return TimeZone.getTimeZone(writerZone.isEmpty() ? "UTC" : writerZone);
    }

    OrcProto.ColumnEncoding encoding(int column) throws IOException {
        if (column >= encodings.size()) {
            throw damaged("footer", null);
        }
        if (encodings.get(column).getUnknownFields().hasField(OrcProto.ColumnEncoding.KIND_FIELD_NUMBER)) {
            throw new IOException("the encoding of its column " + column + " is not supported");
        }
        return encodings.get(column);
    }

    @Nullable
    Extent stream(int column, Kind kind) {
        return streams.get(key(column, kind));
    }

    /** One entry for each stride, or none if the column has no row index that fits the stripe. */
    List<OrcProto.RowIndexEntry> indexEntries(Source source, int column) throws IOException {
        Extent stored = stream(column, Kind.ROW_INDEX);
        if (stored == null) {
            return List.of();
        }
        try {
            List<OrcProto.RowIndexEntry> entries = OrcProto.RowIndex.parseFrom(
                            tail.compression().expand(source.read(stored.offset(), stored.length())))
                    .getEntryList();
            return entries.size() == tail.strideCount(number) ? entries : List.of();
        } catch (InvalidProtocolBufferException e) {
            throw damaged("row index", e);
        }
    }

    RowIndex index(Source source, int column) throws IOException {
        RowIndex index = indexes.get(column);
        if (index == null) {
            index = RowIndex.of(indexEntries(source, column));
            indexes.set(column, index);
        }
        return index;
    }

    /** Where a column's row index lies, unless it has been read. */
    List<Range> unreadIndex(int column) {
        Extent stored = indexes.get(column) == null ? stream(column, Kind.ROW_INDEX) : null;
        return stored == null ? List.of() : List.of(new Range(stored.offset(), stored.length()));
    }

    private IOException damaged(String part, @Nullable Exception cause) {
        return new IOException("the " + part + " of its stripe " + number + " is damaged", cause);
    }
}
