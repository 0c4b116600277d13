package dev.winnow.plan;

import dev.winnow.data.Bounds;
import dev.winnow.predicate.BoundPredicate;
import dev.winnow.predicate.Condition;
import dev.winnow.predicate.FileMatch;
import dev.winnow.predicate.ValueSet;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.source.SourceSnapshot;
import dev.winnow.spi.source.ValueRange;
import dev.winnow.spi.storage.FileIdentity;
import java.util.Arrays;

/** Rules out whole files by what a table format's log says of them, without opening them. */
public record LogEvidence(SourceSnapshot snapshot) {
    /** Testing more values than this against each file's partition costs more than opening the file. */
    private static final int MAX_VALUES = 1_000;

    public boolean mayMatch(Condition condition, FileIdentity file) {
        if (condition instanceof BoundPredicate predicate) {
            return mayPass(predicate, file);
        }
        boolean any = condition instanceof Condition.Any;
        for (Condition part : condition.parts()) {
            if (mayMatch(part, file) == any) {
                return any;
            }
        }
        return !any;
    }

    private boolean mayPass(BoundPredicate predicate, FileIdentity file) {
        ValueSet values = predicate.declaredValues();
        if (values == null) {
            return true;
        }
        FileMatch verdict = predicate.verdict(snapshot.partition(file), null);
        if (verdict != FileMatch.UNKNOWN) {
            return verdict == FileMatch.ALL_ROWS;
        }
        Field column = predicate.reference().column();
        ValueRange range = snapshot.range(file, column);
        if (predicate.matchesNull() && range.mayHaveNulls()) {
            return true;
        }
        // Only a value can pass from here on, and the log's bounds and partitions hold for each of those.
        if (!range.mayHaveValues()
                || !values.mayOverlap(Bounds.of(column.type(), range.min(), range.max(), false, range.mayHaveNaN()))) {
            return false;
        }
        byte[][] members = values.members();
        return members == null
                || members.length > MAX_VALUES
                || snapshot.mayHoldAny(file, column, Arrays.asList(members));
    }
}
