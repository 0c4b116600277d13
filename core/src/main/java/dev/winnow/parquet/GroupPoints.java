package dev.winnow.parquet;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The seek points of a row group, as the index stores them. Only those of the pages that are read are ever parsed.
 * Immutable.
 */
final class GroupPoints {
    /** Stands for the number of a chunk's dictionary page. */
    static final int DICTIONARY = -1;

    /** Changes whenever the same file would get other bytes, since a check compares them. */
    private static final byte VERSION = 1;

    static final GroupPoints NONE = new GroupPoints(new byte[0], 0);

    private final byte[] bytes;

    /** For each column in turn, where its pages start and end. Empty if the bytes are of no use. */
    private final int[] edges;

    GroupPoints(byte[] bytes, int columns) {
        this.bytes = bytes;
        edges = isKnown(bytes) ? edges(ByteBuffer.wrap(bytes).position(1), columns) : new int[0];
    }

    private static int[] edges(ByteBuffer in, int columns) {
        int[] edges = new int[2 * columns];
        try {
            for (int column = 0; column < columns; column++) {
                int length = Varints.count(in);
                edges[2 * column] = in.position();
                edges[2 * column + 1] = in.position(in.position() + length).position();
            }
            return edges;
        } catch (RuntimeException damaged) {
            return new int[0];
        }
    }

    /** Whether this version could have written the bytes. */
    static boolean isKnown(byte[] bytes) {
        return bytes.length > 0 && bytes[0] == VERSION;
    }

    /** Null if the page has none that can be parsed. */
    @Nullable
    PagePoints of(Leaf leaf, int page) {
        if (edges.length == 0) {
            return null;
        }
        ByteBuffer in =
                ByteBuffer.wrap(bytes).limit(edges[2 * leaf.column() + 1]).position(edges[2 * leaf.column()]);
        try {
            while (in.hasRemaining()) {
                int number = Varints.read(in) + DICTIONARY;
                int end = Varints.count(in) + in.position();
                if (number >= page) {
                    return number == page ? PagePoints.read(in.limit(end), leaf) : null;
                }
                in.position(end);
            }
            return null;
        } catch (RuntimeException damaged) {
            return null;
        }
    }

    /** Takes each column's pages in rising order. */
    static final class Builder {
        private final ByteArrayOutputStream group = new ByteArrayOutputStream();
        private final ByteArrayOutputStream column = new ByteArrayOutputStream();
        private boolean any;

        Builder() {
            group.write(VERSION);
        }

        void add(int page, ByteBuffer points) {
            write(page - DICTIONARY, column);
            write(points.limit(), column);
            column.write(points.array(), points.arrayOffset(), points.limit());
            any = true;
        }

        void endColumn() {
            write(column.size(), group);
            group.writeBytes(column.toByteArray());
            column.reset();
        }

        /** Empty if no page has points. */
        byte[] build() {
            return any ? group.toByteArray() : new byte[0];
        }

        private static void write(int number, ByteArrayOutputStream out) {
            ByteBuffer digits = ByteBuffer.allocate(Varints.length(number));
            Varints.write(number, digits);
            out.writeBytes(digits.array());
        }
    }
}
