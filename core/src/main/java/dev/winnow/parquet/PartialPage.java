package dev.winnow.parquet;

import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import dev.winnow.spi.storage.UnreachableException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** Reads parts of one page by its seek points. Rows count from the page's start. One thread at a time may use it. */
final class PartialPage {
    /** What entering a Snappy stream anew costs on average, in plain bytes. Rows that lie closer share a part. */
    private static final int RESTART_COST = SnappyTags.FRAGMENT / 2;

    private final Source source;
    private final Leaf leaf;
    private final CompressionCodec codec;
    private final long body;
    private final PagePoints points;

    private Pieces.@Nullable Plain values;
    private Pieces.@Nullable Plain levels;
    private long bytesSpent;
    private boolean failed;

    /** Decodable until the next part is read. The first {@code skip} values belong to earlier rows. */
    record Part(DataPage page, int firstRow, int endRow, int skip) {}

    PartialPage(Source source, Leaf leaf, CompressionCodec codec, long pageOffset, PagePoints points) {
        this.source = source;
        this.leaf = leaf;
        this.codec = codec;
        this.points = points;
        body = pageOffset + points.headerBytes();
    }

    /** Whether this many separate parts would cost less than the whole page. */
    boolean affords(int parts) {
        return parts == 1 || parts * restartCost() < points.pieces().plainSize();
    }

    private long restartCost() {
        return codec == CompressionCodec.SNAPPY || codec == CompressionCodec.UNCOMPRESSED
                ? RESTART_COST
                : points.pieces().plainSize();
    }

    /**
     * A part with the first range of these rows, and those that follow it closely.
     *
     * @param pageStart the number that the page's first row has among them
     * @return null if the page should be read whole: that is cheaper, or the points do not fit its bytes
     */
    @Nullable
    Part read(RowRanges wanted, long pageStart) throws IOException {
        try {
            PagePoints.Section section =
                    failed || bytesSpent > points.pieces().plainSize() ? null : section(wanted, pageStart);
            return section == null ? null : read(section);
        } catch (UnreachableException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // If it is the page that is damaged, reading it whole says so.
            failed = true;
            return null;
        }
    }

    /** The bytes that reading all these rows will fetch; null if the page will be read whole. */
    @Nullable
    List<Range> ranges(RowRanges wanted, long pageStart) {
        List<Range> ranges = new ArrayList<>();
        try {
            for (RowRanges left = wanted; !left.isEmpty(); ) {
                PagePoints.Section section = section(left, pageStart);
                if (section == null) {
                    return null;
                }
                ranges.add(points.pieces().range(body, section.from(), section.to()));
                left = left.slice(pageStart + section.endRow(), Long.MAX_VALUE);
            }
            if (points.levels() != null) {
                ranges.add(points.pieces().range(body, 0, points.levels().definitionEnd()));
            }
            return ranges;
        } catch (RuntimeException damaged) {
            return null;
        }
    }

    int rowCount() {
        return points.rowCount();
    }

    private PagePoints.@Nullable Section section(RowRanges wanted, long pageStart) {
        long nearRows = restartCost() * points.rowCount() / points.pieces().plainSize();
        int last = 0;
        PagePoints.Section section;
        do {
            while (last + 1 < wanted.size() && wanted.start(last + 1) - wanted.end(last) <= nearRows) {
                last++;
            }
            section = points.section(leaf, (int) (wanted.start(0) - pageStart), (int) (wanted.end(last) - pageStart));
            // A section ends at a mark, and a range that starts before that must not be cut in two.
        } while (++last < wanted.size() && wanted.start(last) < pageStart + section.endRow());
        return 4L * (section.endRow() - section.firstRow()) > 3L * points.rowCount() ? null : section;
    }

    private Part read(PagePoints.Section section) throws IOException {
        Pieces.Plain plain = values;
        if (plain == null || section.from() < plain.start() || section.to() > plain.end()) {
            giveBack(plain);
            values = null;
            plain = points.pieces().read(source, body, codec, section.from(), section.to());
            values = plain;
            bytesSpent += plain.end() - plain.start();
        }
        int count = section.endEntry() - section.firstEntry();
        int[] repetitions = null;
        int[] definitions = null;
        PagePoints.LevelRuns runs = points.levels();
        if (runs != null) {
            if (levels == null && plain.start() > 0) {
                levels = points.pieces().read(source, body, codec, 0, runs.definitionEnd());
            }
            Pieces.Plain start = levels == null ? plain : levels;
            repetitions =
                    levels(start.slice(runs.repetitionStart(), runs.repetitionEnd()), leaf.maxRepetition(), section);
            definitions =
                    levels(start.slice(runs.definitionStart(), runs.definitionEnd()), leaf.maxDefinition(), section);
        }
        Encoding encoding = points.idWidth() == 0 ? Encoding.PLAIN : Encoding.RLE_DICTIONARY;
        DataPage page = new DataPage(
                count, repetitions, definitions, encoding, plain.slice(section.from(), section.to()), points.idWidth());
        if (page.rowCount() != section.endRow() - section.firstRow() || page.continuesRow(0)) {
            throw new IOException("a page has other rows than were recorded for it");
        }
        return new Part(page, section.firstRow(), section.endRow(), section.skip());
    }

    private static int @Nullable [] levels(ByteBuffer runs, int max, PagePoints.Section section) throws IOException {
        if (max == 0) {
            return null;
        }
        HybridDecoder decoder = HybridDecoder.ofLevels(runs, max);
        decoder.skip(section.firstEntry());
        int[] levels = new int[section.endEntry() - section.firstEntry()];
        decoder.read(levels, levels.length);
        return levels;
    }

    /** Appends these entries of a dictionary page, unless it should be read whole. There is room for them. */
    boolean pick(int[] ids, int count, Stored into) throws IOException {
        int[] distinct = Arrays.copyOf(ids, count);
        Arrays.sort(distinct);
        int size = 0;
        RowRanges.Builder ranges = new RowRanges.Builder();
        for (int id : distinct) {
            if (size == 0 || id != distinct[size - 1]) {
                distinct[size++] = id;
                ranges.add(id, id + 1L);
            }
        }
        Stored found = new Stored(leaf, size);
        for (RowRanges left = ranges.build(); !left.isEmpty(); ) {
            Part part = read(left, 0);
            if (part == null) {
                return false;
            }
            ValueDecoder entries = new ValueDecoder.Plain(leaf, part.page.values());
            RowRanges inPart = left.slice(0, part.endRow);
            for (int range = 0; range < inPart.size(); range++) {
                entries.skip((int) (inPart.start(range) - (range == 0 ? part.firstRow : inPart.end(range - 1))));
                entries.read(found, (int) (inPart.end(range) - inPart.start(range)));
            }
            left = left.slice(part.endRow, Long.MAX_VALUE);
        }
        for (int i = 0; i < count; i++) {
            // The ids of unique keys count upwards.
            int guess = ids[i] - distinct[0];
            ids[i] = guess < size && distinct[guess] == ids[i] ? guess : Arrays.binarySearch(distinct, 0, size, ids[i]);
        }
        into.addAll(found, ids, count);
        return true;
    }

    void release() {
        giveBack(values);
        giveBack(levels);
        values = null;
        levels = null;
    }

    private static void giveBack(Pieces.@Nullable Plain plain) {
        if (plain != null) {
            Buffers.giveBack(plain.array());
        }
    }
}
