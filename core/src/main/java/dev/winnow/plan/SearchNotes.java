package dev.winnow.plan;

import static java.util.stream.Collectors.joining;

import dev.winnow.index.KeySpec;
import dev.winnow.index.Zones;
import dev.winnow.key.KeyScheme;
import dev.winnow.manifest.Manifest;
import dev.winnow.predicate.BoundPredicate;
import dev.winnow.predicate.ValueSet;
import dev.winnow.search.Viewer;
import dev.winnow.spi.text.Names;
import java.util.List;
import java.util.stream.LongStream;

/** Sentences on searches inside strings. */
final class SearchNotes {
    private static final int SHOWN_TERMS = 12;

    private SearchNotes() {}

    /** What an index was probed for, as the end of a sentence, and why that was of little use if it was. */
    static String probed(Probes.Attempt attempt, Hits hits, Manifest manifest) {
        KeyScheme scheme = attempt.index().keys().scheme();
        ValueSet values = attempt.predicate().typicalValues();
        List<String> terms = values == null ? List.of() : scheme.terms(values);
        long keys = LongStream.of(attempt.probe().keys())
                .filter(key -> key != Viewer.DOUBTFUL && key != Viewer.NO_INTEGER)
                .count();
        String what = terms.isEmpty()
                ? keys + (keys == 1 ? " key." : " keys.")
                : terms.stream()
                                .limit(SHOWN_TERMS)
                                .map(term -> "'" + Names.excerpt(term) + "'")
                                .collect(joining(", "))
                        + (terms.size() > SHOWN_TERMS ? " and " + (terms.size() - SHOWN_TERMS) + " more." : ".");
        long percent = 100 * hits.rowsNamed() / Math.max(1, manifest.rowCount());
        if (scheme.calls().isEmpty() || percent <= 50 || manifest.rowCount() <= Zones.MAX_ROWS) {
            return what;
        }
        return what + " That is too common to skip much: zones with " + percent + "% of the rows hold it, or hold a"
                + " value that has no keys, such as broken JSON or invalid UTF-8.";
    }

    /** For a predicate that no index has answered, the one that would, or why none would. */
    static List<String> unserved(BoundPredicate predicate) {
        ValueSet values = predicate.typicalValues();
        if (values == null
                || values.search() == null
                || values.keyedCodes() != null
                || (predicate.isRange() && predicate.expression().calls().isEmpty())) {
            return List.of();
        }
        List<KeyScheme> schemes = KeyScheme.searching(values, predicate.isTokenTest());
        if (schemes.isEmpty()) {
            return values.commonPrefixLength(1) > 0
                    ? List.of()
                    : List.of("The text that is sought in " + predicate.reference() + " is too short for any index."
                            + " One on ngrams needs 5 characters in a row, and one on tokens a whole word.");
        }
        KeySpec keys = new KeySpec(List.of(predicate.reference().names()), schemes.get(0));
        return List.of("An index on " + keys.columnNames().get(0) + " would serve this test.");
    }
}
