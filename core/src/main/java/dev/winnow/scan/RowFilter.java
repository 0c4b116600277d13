package dev.winnow.scan;

import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.BoundPredicate;
import dev.winnow.predicate.Condition;
import dev.winnow.predicate.FileMatch;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Evaluates a condition exactly on the rows of one file. What its folders and schema settle is folded away first. */
final class RowFilter {
    private final TableFile file;
    private final Condition condition;
    private final List<Field> columns = new ArrayList<>();

    RowFilter(Condition condition, TableFile file) {
        this.file = file;
        this.condition = fold(condition);
        for (BoundPredicate predicate : this.condition.predicates()) {
            if (!columns.contains(column(predicate))) {
                columns.add(column(predicate));
            }
        }
    }

    /** The columns to read. If there are none, all rows get the same answer. */
    List<Field> columns() {
        return columns;
    }

    /** Which rows match, given a vector for each of {@link #columns}. */
    boolean[] evaluate(List<Vector> vectors, int rows) {
        return evaluate(condition, vectors, rows);
    }

    private boolean[] evaluate(Condition part, List<Vector> vectors, int rows) {
        if (part instanceof BoundPredicate predicate) {
            return predicate.in(file.schema()).evaluate(vectors.get(columns.indexOf(column(predicate))));
        }
        boolean all = part instanceof Condition.All;
        boolean[] result = new boolean[rows];
        Arrays.fill(result, all);
        for (Condition operand : part.parts()) {
            boolean[] flags = evaluate(operand, vectors, rows);
            if (all) {
                for (int i = 0; i < rows; i++) {
                    result[i] &= flags[i];
                }
            } else {
                for (int i = 0; i < rows; i++) {
                    result[i] |= flags[i];
                }
            }
        }
        return result;
    }

    private Field column(BoundPredicate predicate) {
        return Objects.requireNonNull(predicate.in(file.schema()).access().column());
    }

    private Condition fold(Condition part) {
        if (part instanceof BoundPredicate predicate) {
            FileMatch verdict = predicate.verdict(file.partition(), file.schema());
            return verdict == FileMatch.UNKNOWN ? predicate : Condition.constant(verdict == FileMatch.ALL_ROWS);
        }
        boolean all = part instanceof Condition.All;
        List<Condition> open = new ArrayList<>();
        for (Condition operand : part.parts()) {
            Condition folded = fold(operand);
            if (folded instanceof BoundPredicate || !folded.parts().isEmpty()) {
                open.add(folded);
            } else if (all ? folded instanceof Condition.Any : folded instanceof Condition.All) {
                // Without parts, that is FALSE in an AND or TRUE in an OR, which decides it.
                return folded;
            }
        }
        return open.size() == 1 ? open.get(0) : all ? new Condition.All(open) : new Condition.Any(open);
    }
}
