package dev.winnow.search;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a test of strings asks, as far as keys can tell.
 *
 * @param values the test passes only if the viewed text is one of these; null if it is no equality
 * @param asNumbers whether the text is cast to a number before it is compared with them
 * @param pieces what the viewed text must hold, if the test is no equality
 */
public record Search(View view, byte @Nullable [][] values, boolean asNumbers, Need pieces) {
    public static Search oneOf(byte[][] values, boolean asNumbers) {
        return new Search(View.WHOLE, values, asNumbers, Need.nothing());
    }

    public static Search holding(Need pieces) {
        return new Search(View.WHOLE, null, false, pieces);
    }

    public Search through(View other) {
        return new Search(other, values, asNumbers, pieces);
    }

    /** What the viewed text must hold, also in an equality. */
    public Need need() {
        if (values == null || asNumbers) {
            return pieces;
        }
        return new Need.AnyOf(
                Stream.of(values).map(value -> Need.piece(value, true, true)).toList());
    }
}
