package dev.winnow.predicate;

import dev.winnow.predicate.BoundPredicate.Quantifier;
import dev.winnow.predicate.BoundPredicate.Unbound;
import dev.winnow.predicate.Operation.Between;
import dev.winnow.predicate.Operation.OneOf;
import dev.winnow.spi.data.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The predicates of one AND or OR. Those on one column are merged where one predicate says the same, so that a chain of
 * equalities costs what an IN list does, and both ends of a range reach an index together.
 */
final class UnboundPredicates {
    private final boolean all;
    private final List<Unbound> merged = new ArrayList<>();
    private final Map<Subject, Integer> lists = new HashMap<>();
    private final Map<Subject, Integer> ranges = new HashMap<>();

    /**
     * The kind of literal decides how a partition's folders or a JSON value are read, so only predicates with one kind are
     * merged. A test for NULL has no literal, and must not take on the reading of a number beside it.
     */
    private record Subject(Expression expression, boolean text, Type reading) {
        // Written out, because linking a record's own equals costs a new JVM 30 ms.
        @Override
        public boolean equals(Object other) {
            return other instanceof Subject that
                    && text == that.text
                    && reading.equals(that.reading)
                    && expression.equals(that.expression);
        }

        @Override
        public int hashCode() {
            return expression.hashCode();
        }
    }

    UnboundPredicates(boolean all) {
        this.all = all;
    }

    void add(Unbound next) {
        Subject subject = new Subject(
                next.expression(),
                next.operation().example() instanceof String,
                Folders.typeFor(next.operation(), Type.STRING));
        if (next.operation() instanceof OneOf list
                && list.negated() == all
                && (next.quantifier() == Quantifier.THE || (next.quantifier() == Quantifier.EVERY) == all)) {
            Integer earlier = lists.putIfAbsent(subject, merged.size());
            if (earlier == null) {
                merged.add(with(next, new OneOf(new ArrayList<>(list.values()), all), next.matchesNull()));
                return;
            }
            Unbound first = merged.get(earlier);
            ((OneOf) first.operation()).values().addAll(list.values());
            boolean nulls = all ? first.matchesNull() && next.matchesNull() : first.matchesNull() || next.matchesNull();
            merged.set(earlier, with(first, first.operation(), nulls));
            return;
        }
        if (all && next.operation() instanceof Between range) {
            Integer earlier = ranges.put(subject, merged.size());
            if (earlier != null
                    && merged.get(earlier).operation() instanceof Between first
                    && (first.low() == null) != (range.low() == null)) {
                Between both = first.low() == null
                        ? new Between(range.low(), first.high())
                        : new Between(first.low(), range.high());
                merged.set(earlier, with(next, both, false));
                ranges.remove(subject);
                return;
            }
        }
        merged.add(next);
    }

    List<Unbound> merged() {
        return merged;
    }

    private static Unbound with(Unbound unbound, Operation operation, boolean matchesNull) {
        return new Unbound(unbound.expression(), unbound.quantifier(), operation, matchesNull);
    }
}
