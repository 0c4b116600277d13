package dev.winnow.parquet;

import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The seek points of one page: where its rows lie in its plain body, and where those bytes are stored. The plain body
 * is the levels and then the values, in both page versions.
 *
 * @param idWidth the bits of a dictionary id; 0 if the values are plain
 * @param levels null if each row is one value, so that no level has to be read
 */
record PagePoints(int headerBytes, int idWidth, @Nullable LevelRuns levels, Marks marks, Pieces pieces) {
    /** Where the runs of each kind of level start and end in the plain body. */
    record LevelRuns(int repetitionStart, int repetitionEnd, int definitionStart, int definitionEnd) {}

    /**
     * Whole rows of the page, with their entries, and the plain bytes of their values.
     *
     * @param skip the values at the start of those bytes that belong to earlier rows
     */
    record Section(int firstRow, int endRow, int firstEntry, int endEntry, int from, int to, int skip) {}

    int rowCount() {
        return marks.rows()[marks.last()];
    }

    /** The least section that holds these rows. */
    Section section(Leaf leaf, int firstRow, int endRow) {
        Objects.checkFromToIndex(firstRow, endRow, rowCount());
        int[] offsets = marks.offsets();
        if (levels == null && idWidth == 0 && !leaf.isByteArray()) {
            int width = leaf.width();
            return new Section(
                    firstRow, endRow, firstRow, endRow, offsets[0] + firstRow * width, offsets[0] + endRow * width, 0);
        }
        int first = marks.before(firstRow);
        int end = marks.before(endRow - 1) + 1;
        // A run of ids that the last mark lies in ends before any later run starts.
        int after = end;
        while (marks.skips()[end] > 0 && after < offsets.length && offsets[after] == offsets[end]) {
            after++;
        }
        return new Section(
                marks.rows()[first],
                marks.rows()[end],
                marks.entries()[first],
                marks.entries()[end],
                offsets[first],
                after < offsets.length ? offsets[after] : pieces.plainSize(),
                marks.skips()[first]);
    }

    ByteBuffer toBytes(Leaf leaf) {
        ByteBuffer out = ByteBuffer.allocate(6 * Varints.MAX_BYTES + marks.maxBytes() + pieces.maxBytes());
        Varints.write(headerBytes, out);
        Varints.write(idWidth << 1 | (levels == null ? 0 : 1), out);
        if (levels != null) {
            Varints.write(levels.repetitionStart, out);
            Varints.write(levels.repetitionEnd, out);
            Varints.write(levels.definitionStart, out);
            Varints.write(levels.definitionEnd, out);
        }
        marks.write(out, levels != null && leaf.maxRepetition() > 0, idWidth > 0);
        pieces.write(out);
        return out.flip();
    }

    /** Nonsense gives a runtime exception, and never an allocation out of proportion to the input. */
    static PagePoints read(ByteBuffer in, Leaf leaf) {
        int headerBytes = Varints.read(in);
        int code = Varints.read(in);
        int idWidth = Objects.checkIndex(code >> 1, Integer.SIZE + 1);
        LevelRuns levels = (code & 1) == 0
                ? null
                : new LevelRuns(Varints.read(in), Varints.read(in), Varints.read(in), Varints.read(in));
        Marks marks = Marks.read(in, levels != null && leaf.maxRepetition() > 0, idWidth > 0);
        return new PagePoints(headerBytes, idWidth, levels, marks, Pieces.read(in));
    }
}
