package dev.winnow.table;

import dev.winnow.Explanation;
import dev.winnow.Plan;
import dev.winnow.Predicate;
import dev.winnow.Rows;
import dev.winnow.Snapshot;
import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.data.Type;
import dev.winnow.predicate.Condition;
import java.util.List;
import java.util.function.Supplier;

/**
 * A plan on the partitions that its predicate leaves. Whatever needs the other partitions, such as a column that only
 * they may have, goes to a plan on the whole table.
 */
record PartialPlan(Plan partial, Supplier<Snapshot> whole, Predicate predicate) implements Plan {
    static Plan of(TableSnapshot part, Supplier<Snapshot> whole, Predicate predicate) {
        try {
            Condition condition = part.binder().bind(predicate);
            return testsNarrowFloats(condition)
                    ? whole.get().plan(predicate)
                    : new PartialPlan(part.plan(condition), whole, predicate);
        } catch (WinnowException unknownColumnOrNoFiles) {
            return whole.get().plan(predicate);
        }
    }

    /** A literal is rounded for a FLOAT, but not if a file in another partition widens the column. */
    private static boolean testsNarrowFloats(Condition condition) {
        return condition.predicates().stream()
                .map(test -> test.reference().target().type())
                .anyMatch(type -> type.kind() == Type.Kind.FLOAT && type.precision() < Long.SIZE);
    }

    @Override
    public Rows rows() {
        return partial.rows();
    }

    @Override
    public Rows rows(List<String> columns) {
        try {
            return partial.rows(columns);
        } catch (UsageException unknownColumn) {
            return whole.get().plan(predicate).rows(columns);
        }
    }

    @Override
    public long count() {
        return partial.count();
    }

    @Override
    public List<String> files() {
        return partial.files();
    }

    @Override
    public Explanation explain() {
        return whole.get().plan(predicate).explain();
    }
}
