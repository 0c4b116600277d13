package dev.winnow.predicate;

import dev.winnow.spi.data.Field;
import java.util.ArrayList;
import java.util.List;

/**
 * A predicate bound to a table, with its negations pushed into the predicates. Only "is it true?" is asked of it, so
 * unknown and false are the same from here on.
 */
public sealed interface Condition permits Condition.All, Condition.Any, Condition.InFiles, BoundPredicate {
    static Condition constant(boolean value) {
        return value ? new All(List.of()) : new Any(List.of());
    }

    record All(List<Condition> parts) implements Condition {}

    record Any(List<Condition> parts) implements Condition {}

    /** True only in the files of one schema, to which its part is bound. An engine converts each schema in its own way. */
    record InFiles(Field schema, Condition part) implements Condition {
        @Override
        public List<Condition> parts() {
            return List.of(part);
        }
    }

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
