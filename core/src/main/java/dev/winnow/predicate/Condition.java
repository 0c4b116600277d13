package dev.winnow.predicate;

import java.util.ArrayList;
import java.util.List;

/**
 * A predicate bound to a table, with its negations pushed into the predicates. Only "is it true?" is asked of it, so
 * unknown and false are the same from here on.
 */
public sealed interface Condition permits Condition.All, Condition.Any, BoundPredicate {
    static Condition constant(boolean value) {
        return value ? new All(List.of()) : new Any(List.of());
    }

    record All(List<Condition> parts) implements Condition {}

    record Any(List<Condition> parts) implements Condition {}

    /** The conditions directly below this one. */
    List<Condition> parts();

    default List<BoundPredicate> predicates() {
        List<BoundPredicate> predicates = new ArrayList<>();
        if (this instanceof BoundPredicate predicate) {
            predicates.add(predicate);
        }
        parts().forEach(part -> predicates.addAll(part.predicates()));
        return predicates;
    }
}
