package dev.winnow.plan;

import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.BoundPredicate;
import dev.winnow.predicate.Condition;
import dev.winnow.predicate.FileMatch;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Narrows a file's rows to those for which a condition may be true. AND intersects, OR unites, and a predicate that cannot
 * be judged keeps everything.
 *
 * @param probes null to leave the Bloom indexes out
 */
record Pruner(@Nullable Probes probes, Evidence evidence) {
    static final Pruner BY_PARTITIONS = new Pruner(null, (file, predicate, leaf, rows) -> rows);

    RowRanges narrow(Condition condition, TableFile file, RowRanges within) throws IOException {
        RowRanges rows = within;
        if (probes != null) {
            for (Hits hits : probes.of(condition)) {
                rows = rows.intersect(hits.rows(file));
            }
        }
        if (rows.isEmpty()) {
            return rows;
        }
        if (condition instanceof BoundPredicate predicate) {
            return narrowByTest(predicate, file, rows);
        }
        if (condition instanceof Condition.InFiles some) {
            return some.schema().equals(file.schema()) ? narrow(some.part(), file, rows) : RowRanges.NONE;
        }
        if (condition instanceof Condition.All) {
            for (Condition part : condition.parts()) {
                rows = narrow(part, file, rows);
            }
            return rows;
        }
        RowRanges union = RowRanges.NONE;
        for (int i = 0; i < condition.parts().size() && !union.equals(rows); i++) {
            union = union.union(narrow(condition.parts().get(i), file, rows));
        }
        return union;
    }

    private RowRanges narrowByTest(BoundPredicate predicate, TableFile file, RowRanges rows) throws IOException {
        // Of a file that cannot be read, only its folders are known.
        FileMatch verdict = predicate.verdict(file.partition(), file.failure() == null ? file.schema() : null);
        if (verdict != FileMatch.UNKNOWN) {
            return verdict == FileMatch.ALL_ROWS ? rows : RowRanges.NONE;
        }
        Field leaf = predicate.in(file.schema()).boundedField();
        return leaf == null ? rows : evidence.narrow(file, predicate, leaf, rows);
    }
}
