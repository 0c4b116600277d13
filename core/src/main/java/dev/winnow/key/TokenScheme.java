package dev.winnow.key;

import dev.winnow.ColumnPath.Call;
import dev.winnow.search.Letters;
import dev.winnow.search.Need;
import dev.winnow.search.Utf8;
import dev.winnow.search.View;
import dev.winnow.search.Viewer;

/**
 * A key for each run of letters and digits. The parts of an address are often all common, so some runs of tokens have
 * a key too. Whether a run has one depends on the run alone, so a piece of a text has no key that the text lacks.
 */
final class TokenScheme extends TermScheme {
    static final String NAME = "tokens";

    private static final int[] UUID_LENGTHS = {12, 4, 4, 4, 8};
    private static final int ADDRESS_PARTS = 4;
    private static final int LONGEST_ADDRESS_PART = 4;
    private static final int MAILBOX_PARTS = 3;

    /** A power of two that holds the longest run. */
    private static final int KEPT = 8;

    TokenScheme(View view) {
        super(Call.Function.TOKENS, view);
    }

    @Override
    void cut(byte[] text, int start, int end, Viewer.Visitor terms) {
        // Where the latest tokens start. Those of a chain have one byte between them.
        int[] starts = new int[KEPT];
        int chain = 0;
        for (int at = start; at < end; ) {
            int first = skip(text, at, end, false);
            chain = first == at + 1 ? chain : 0;
            at = skip(text, first, end, true);
            if (first < at) {
                terms.visit(text, first, at);
                starts[chain++ % KEPT] = first;
                if (chain > 1 && text[first - 1] != ' ') {
                    cutRuns(text, starts, chain, at, terms);
                }
            }
        }
    }

    /** Shows the runs that end with the latest token. */
    private static void cutRuns(byte[] text, int[] starts, int chain, int end, Viewer.Visitor terms) {
        int last = starts[(chain - 1) % KEPT];
        byte link = text[last - 1];
        if (link == '@') {
            // first.last@example and last@example
            for (int back = 1; back <= MAILBOX_PARTS && back < chain; back++) {
                int first = starts[(chain - 1 - back) % KEPT];
                terms.visit(text, first, end);
                if (back + 1 == chain || ".-_+".indexOf(text[first - 1]) < 0) {
                    break;
                }
            }
            return;
        }
        boolean address = link == '.' || link == ':' || link == '-';
        boolean uuid = link == '-';
        for (int back = 0, after = end; back < Math.min(chain, UUID_LENGTHS.length) && (address || uuid); back++) {
            int first = starts[(chain - 1 - back) % KEPT];
            boolean linked = back == 0 || text[after] == link;
            address &= linked && after - first <= LONGEST_ADDRESS_PART && back < ADDRESS_PARTS;
            uuid &= linked && after - first == UUID_LENGTHS[back];
            if ((address && back + 1 == ADDRESS_PARTS) || (uuid && back + 1 == UUID_LENGTHS.length)) {
                terms.visit(text, first, end);
            }
            after = first - 1;
        }
    }

    /** The end of the run of characters that are parts of words, or that are not. */
    private static int skip(byte[] text, int start, int end, boolean word) {
        int at = start;
        while (at < end) {
            int character = text[at] >= 0 ? text[at] : Utf8.decode(text, at, end);
            if (Letters.isWordPart(character) != word) {
                break;
            }
            at += Utf8.length(character);
        }
        return at;
    }

    /** A token at the edge of a piece may go on in the text, unless the test rules that out. */
    @Override
    void cut(Need.Piece piece, Viewer.Visitor terms) {
        byte[] text = piece.folded();
        int start = piece.opens() ? 0 : skip(text, 0, text.length, true);
        cut(text, start, text.length, (unused, from, to) -> {
            if (to < text.length || piece.closes()) {
                terms.visit(text, from, to);
            }
        });
    }

    @Override
    String shortfall() {
        return "the text has no whole word that every match has; one beside a wildcard may be a part of another";
    }
}
