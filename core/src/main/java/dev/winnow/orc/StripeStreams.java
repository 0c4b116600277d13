package dev.winnow.orc;

import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.orc.OrcProto.Stream.Kind;

/** The streams that one reader has opened, so that they can be moved and closed together. */
final class StripeStreams {
    private final Source source;
    private final Compression compression;
    private final Stripe stripe;
    private final List<Opened> opened = new ArrayList<>();
    private final Map<Integer, List<Tracked>> seekables = new LinkedHashMap<>();
    private final Map<Integer, RowIndex> indexes = new HashMap<>();

    private record Opened(OrcStream stream, StoredBytes stored) {}

    private record Tracked(Seekable seekable, Opened opened) {}

    StripeStreams(Source source, Compression compression, Stripe stripe) {
        this.source = source;
        this.compression = compression;
        this.stripe = stripe;
    }

    /** Opens a stream, which reads nothing yet. Writers may leave out an empty one. */
    OrcStream open(int column, Kind kind) {
        Stripe.Extent extent = stripe.stream(column, kind);
        StoredBytes stored = extent == null
                ? new StoredBytes(new byte[0])
                : new StoredBytes(source, extent.offset(), extent.length());
        OrcStream stream = compression.open(stored);
        opened.add(new Opened(stream, stored));
        return stream;
    }

    /** Makes the stream that was opened last follow {@link #seek}. A column's come in the order of their positions. */
    <T extends Seekable> T track(int column, T stream) {
        seekables
                .computeIfAbsent(column, unused -> new ArrayList<>())
                .add(new Tracked(stream, opened.get(opened.size() - 1)));
        return stream;
    }

    /** Says whether every tracked column has a row index, without which there is no seeking. */
    boolean loadIndexes() throws IOException {
        for (int column : seekables.keySet()) {
            RowIndex index = stripe.index(source, column);
            if (index.strideCount() == 0) {
                return false;
            }
            indexes.put(column, index);
        }
        return true;
    }

    void seek(int stride, int endStride) throws IOException {
        for (Map.Entry<Integer, RowIndex> index : indexes.entrySet()) {
            Positions positions = new Positions(index.getValue(), stride, endStride);
            for (Tracked stream : seekables.getOrDefault(index.getKey(), List.of())) {
                stream.seekable.seekTo(positions);
            }
        }
    }

    /** What reading would fetch after a {@link #seek}, apart from {@link #wholeRanges}. It fetches nothing itself. */
    List<Range> rangesOfStrides(int stride, int endStride) throws IOException {
        List<Range> ranges = new ArrayList<>();
        for (Map.Entry<Integer, RowIndex> index : indexes.entrySet()) {
            Positions positions = new Positions(index.getValue(), stride, endStride);
            for (Tracked stream : seekables.getOrDefault(index.getKey(), List.of())) {
                stream.opened.stream.lookAhead(positions);
                ranges.add(stream.opened.stored.upToHorizon(positions.peek(0)));
                stream.opened.stream.seek(positions);
                for (int i = stream.seekable.positionsInRun(); i > 0; i--) {
                    positions.getNext();
                }
            }
        }
        return ranges;
    }

    /** The streams that are read from their start: dictionaries, and all others unless the reader seeks. */
    List<Range> wholeRanges(boolean seeks) {
        List<Opened> whole = new ArrayList<>(opened);
        if (seeks) {
            seekables.values().forEach(streams -> streams.forEach(stream -> whole.remove(stream.opened)));
        }
        return whole.stream().map(stream -> stream.stored.upToHorizon(0)).toList();
    }

    void close() {
        for (Opened each : opened) {
            each.stream.close();
        }
    }
}
