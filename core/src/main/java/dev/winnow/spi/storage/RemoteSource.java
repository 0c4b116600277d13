package dev.winnow.spi.storage;

import dev.winnow.work.Network;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * A file for which each request costs a round trip. It joins the expected ranges into pieces, fetches them side by
 * side, and serves reads from them. What nobody announced is fetched when it is read.
 */
public abstract class RemoteSource implements Source {
    /** The most requests that Winnow has under way at once, for sizing a pool of connections. */
    public static final int MAX_REQUESTS = Network.THREADS;

    /** Expected ranges of up to this many bytes are fetched all at once; more are fetched just ahead of the reads. */
    public static final int BATCH_BYTES = 16 << 20;

    private static final int HELD_BYTES = 2 * BATCH_BYTES;

    /** Fetching a gap of this size costs less than a second request. */
    private static final int LARGEST_GAP = 64 << 10;

    /** One connection takes about a round trip to move this much. */
    private static final int PIECE_BYTES = 2 << 20;

    /** A small read that nobody announced is a header, and what it describes is read next. */
    private static final int SMALLEST_FETCH = 64 << 10;

    private static final int PIECES_AHEAD = 2;

    private final long size;

    /** By offset. They do not overlap. */
    private final NavigableMap<Long, Piece> pieces = new TreeMap<>();

    /** The pieces that have their bytes or are getting them, the least recently read first. */
    private final Map<Piece, FutureTask<byte[]>> held = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

    private long heldBytes;

    private static final class Piece {
        final long offset;
        final int length;
        boolean everStarted;

        Piece(long offset, int length) {
            this.offset = offset;
            this.length = length;
        }

        long end() {
            return offset + length;
        }
    }

    protected RemoteSource(long size) {
        this.size = size;
    }

    /** One request for exactly these bytes. Several threads call this at once. */
    protected abstract byte[] fetch(long position, int length) throws IOException;

    @Override
    public final long size() {
        return size;
    }

    @Override
    public final int width() {
        return REMOTE;
    }

    @Override
    public final synchronized void expect(List<Range> ranges) {
        // A damaged footer can name any range. Reading it is what reports that.
        List<Range> sorted = ranges.stream()
                .filter(range -> range.offset() >= 0 && range.length() > 0 && range.length() <= size - range.offset())
                .sorted(Comparator.comparingLong(Range::offset))
                .toList();
        List<Piece> wanted = new ArrayList<>();
        for (int i = 0; i < sorted.size(); ) {
            long start = sorted.get(i).offset();
            long end = sorted.get(i).end();
            for (i++; i < sorted.size() && joins(start, end, sorted.get(i)); i++) {
                end = Math.max(end, sorted.get(i).end());
            }
            wanted.addAll(cover(start, end));
        }
        if (Range.totalLength(sorted) <= BATCH_BYTES) {
            for (int i = 0, bytes = 0; i < wanted.size() && bytes + PIECE_BYTES <= HELD_BYTES; i++) {
                bytes += wanted.get(i).length;
                start(wanted.get(i));
            }
        }
    }

    private static boolean joins(long start, long end, Range next) {
        return next.offset() < end || (next.offset() - end <= LARGEST_GAP && next.end() - start <= PIECE_BYTES);
    }

    /** The pieces that hold these bytes, with new ones wherever there were none. */
    private List<Piece> cover(long start, long end) {
        List<Piece> covering = new ArrayList<>();
        for (long at = start; at < end; ) {
            Piece piece = pieceAt(at);
            if (piece == null) {
                Long next = pieces.higherKey(at);
                piece = new Piece(at, (int) Math.min(PIECE_BYTES, Math.min(end, next == null ? end : next) - at));
                pieces.put(at, piece);
            }
            covering.add(piece);
            at = piece.end();
        }
        return covering;
    }

    private @Nullable Piece pieceAt(long position) {
        Map.Entry<Long, Piece> before = pieces.floorEntry(position);
        return before != null && before.getValue().end() > position ? before.getValue() : null;
    }

    /** A failure matters only to whoever reads the piece, and is thrown then. */
    private void start(Piece piece) {
        FutureTask<byte[]> unused = hold(piece, true);
    }

    /** Unless it is started here, the request is made by whoever waits for it. */
    private FutureTask<byte[]> hold(Piece piece, boolean start) {
        FutureTask<byte[]> bytes = held.get(piece);
        if (bytes == null) {
            Callable<byte[]> request = () -> fetch(piece.offset, piece.length);
            bytes = start ? Network.start(request) : new FutureTask<>(request);
            piece.everStarted = true;
            held.put(piece, bytes);
            heldBytes += piece.length;
            for (Iterator<Piece> oldest = held.keySet().iterator(); heldBytes > HELD_BYTES; oldest.remove()) {
                heldBytes -= oldest.next().length;
            }
        }
        return bytes;
    }

    @Override
    public final void read(long position, byte[] into, int offset, int length) throws IOException {
        long end = position + checkedLength(position, length);
        for (long at = position; at < end; ) {
            Map<Piece, FutureTask<byte[]>> claimed = claim(at, Math.min(end, at + BATCH_BYTES));
            for (Map.Entry<Piece, FutureTask<byte[]>> part : claimed.entrySet()) {
                Piece piece = part.getKey();
                int count = (int) (Math.min(end, piece.end()) - at);
                byte[] bytes = Network.join(part.getValue());
                System.arraycopy(bytes, (int) (at - piece.offset), into, offset + (int) (at - position), count);
                at += count;
            }
        }
    }

    private synchronized Map<Piece, FutureTask<byte[]>> claim(long start, long end) {
        if (pieceAt(start) == null) {
            Long next = pieces.higherKey(start);
            cover(start, Math.max(end, Math.min(start + SMALLEST_FETCH, next == null ? size : next)));
        }
        Map<Piece, FutureTask<byte[]>> claimed = new LinkedHashMap<>();
        for (Piece piece : cover(start, end)) {
            claimed.put(piece, hold(piece, !claimed.isEmpty()));
        }
        Iterator<Piece> later = pieces.tailMap(end, true).values().iterator();
        for (int i = 0; i < PIECES_AHEAD && later.hasNext(); i++) {
            Piece piece = later.next();
            if (!piece.everStarted) {
                start(piece);
            }
        }
        return claimed;
    }

    /** Requests that are under way end by themselves, and nobody looks at their results. */
    @Override
    public synchronized void close() throws IOException {
        held.values().forEach(request -> request.cancel(false));
        held.clear();
        heldBytes = 0;
    }
}
