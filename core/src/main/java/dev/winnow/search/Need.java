package dev.winnow.search;

import java.util.List;

/** The pieces of text that a string must hold if it is to pass a test. They count in any letter case. */
public sealed interface Need {

    /**
     * Text that occurs.
     *
     * @param folded see {@link Viewer#folded}
     * @param opens whether no part of a word comes just before it
     * @param closes whether none comes just after it
     */
    record Piece(byte[] folded, boolean opens, boolean closes) implements Need {}

    record AllOf(List<Need> parts) implements Need {}

    record AnyOf(List<Need> parts) implements Need {}

    static Need nothing() {
        return new AllOf(List.of());
    }

    static Need piece(byte[] text, boolean opens, boolean closes) {
        byte[] folded = Viewer.folded(text);
        return folded == null || folded.length == 0 ? nothing() : new Piece(folded, opens, closes);
    }

    default List<Need> parts() {
        return List.of();
    }

    /** Whether folded text has the pieces, wherever they are. */
    default boolean isMetBy(byte[] text, int start, int end) {
        if (this instanceof Piece piece) {
            return new Substring(piece.folded).find(text, start, end) >= 0;
        }
        boolean any = this instanceof AnyOf;
        for (Need part : parts()) {
            if (part.isMetBy(text, start, end) == any) {
                return any;
            }
        }
        return !any;
    }
}
