package dev.winnow.key;

import dev.winnow.ColumnPath.Call;
import dev.winnow.search.Need;
import dev.winnow.search.Utf8;
import dev.winnow.search.View;
import dev.winnow.search.Viewer;

/** A key for each run of five characters. With three, a rare id in real logs leaves a third of the zones. */
final class NgramScheme extends TermScheme {
    static final String NAME = "ngrams";

    private static final int CHARACTERS = 5;

    NgramScheme(View view) {
        super(Call.Function.NGRAMS, view);
    }

    @Override
    void cut(byte[] text, int start, int end, Viewer.Visitor terms) {
        int first = start;
        int characters = 0;
        for (int at = start; at < end; ) {
            at = next(text, at, end);
            if (++characters >= CHARACTERS) {
                terms.visit(text, first, at);
                first = next(text, first, end);
            }
        }
    }

    private static int next(byte[] text, int at, int end) {
        int next = at + 1;
        while (next < end && Utf8.continues(text[next])) {
            next++;
        }
        return next;
    }

    @Override
    void cut(Need.Piece piece, Viewer.Visitor terms) {
        cut(piece.folded(), 0, piece.folded().length, terms);
    }

    @Override
    String shortfall() {
        return "the text is too short, as it needs " + CHARACTERS + " characters in a row that every match has";
    }
}
