package dev.winnow.predicate;

import dev.winnow.ColumnPath;
import dev.winnow.ColumnPath.Call;
import dev.winnow.Predicate;
import dev.winnow.UsageException;
import dev.winnow.data.TableSchema;
import dev.winnow.predicate.BoundPredicate.Quantifier;
import dev.winnow.predicate.BoundPredicate.Unbound;
import dev.winnow.predicate.Operation.Between;
import dev.winnow.predicate.Operation.Limit;
import dev.winnow.predicate.Operation.OneOf;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a predicate into a condition on one table.
 *
 * @param forEngine whether the predicate is an engine's. Then stored timestamps are rounded down to microseconds before
 *     they are compared, and a string never stands for the bytes that are printed like it
 */
public record Binder(TableSchema table, ZoneId zone, boolean forEngine) {
    /** Each level of parentheses in a parsed predicate can hold an OR, an AND and a BETWEEN. */
    private static final int MAX_LEVELS = 3 * Predicate.MAX_DEPTH;

    private record Signed(Predicate predicate, boolean negated) {
        /** NOT turns an OR into an AND, and the reverse. */
        boolean isConjunction() {
            return negated ? predicate instanceof Predicate.Or : predicate instanceof Predicate.And;
        }
    }

    public Binder(TableSchema table, ZoneId zone) {
        this(table, zone, false);
    }

    public Condition bind(Predicate predicate) {
        return junction(new Signed(predicate, false), true, 0);
    }

    /** Gathers a chain of ANDs or ORs without recursion, since builders nest one level for each link. */
    private Condition junction(Signed root, boolean all, int depth) {
        if (depth > MAX_LEVELS) {
            throw new UsageException("AND and OR may nest at most " + MAX_LEVELS + " deep. Flatten the predicate.");
        }
        UnboundPredicates leaves = new UnboundPredicates(all);
        List<Condition> parts = new ArrayList<>();
        Deque<Signed> pending = new ArrayDeque<>(List.of(root));
        while (!pending.isEmpty()) {
            Signed next = pending.pop();
            Predicate predicate = next.predicate;
            if (predicate instanceof Predicate.Not not) {
                pending.push(new Signed(not.operand(), !next.negated));
            } else if (predicate instanceof Predicate.Constant constant) {
                parts.add(Condition.constant(constant.value() != null && constant.value() != next.negated));
            } else if (!(predicate instanceof Predicate.And || predicate instanceof Predicate.Or)) {
                leaves.add(unbound(predicate, next.negated));
            } else if (next.isConjunction() != all) {
                parts.add(junction(next, !all, depth + 1));
            } else {
                List<Predicate> operands =
                        predicate instanceof Predicate.And and ? and.operands() : ((Predicate.Or) predicate).operands();
                for (int i = operands.size() - 1; i >= 0; i--) {
                    pending.push(new Signed(operands.get(i), next.negated));
                }
            }
        }
        leaves.merged().forEach(unbound -> parts.add(test(unbound)));
        return parts.size() == 1 ? parts.get(0) : all ? new Condition.All(parts) : new Condition.Any(parts);
    }

    /** A value under a subscript also needs that key in the map, which an index on the keys can check. */
    private Condition test(Unbound unbound) {
        Reference reference = unbound.reference();
        // An engine's functions are known only roughly, which is no use for saying what fails them or comes out null.
        if (forEngine
                && unbound.applied() instanceof Operation.OnText
                && (unbound.operation().negated() || unbound.matchesNull() || table.isPartition(reference.column()))) {
            return Condition.constant(true);
        }
        List<Condition> parts = new ArrayList<>(List.of(new BoundPredicate(unbound, this)));
        for (int i = 1; i < reference.fields().size() && !unbound.matchesNull(); i++) {
            Object key = reference.keys().get(i);
            Reference map = reference.upTo(i);
            if (key != null && map.listDepth() == 0) {
                Reference keys = map.then(map.target().children().get(0), null);
                parts.add(new BoundPredicate(
                        new Unbound(
                                new Expression(keys, List.of()),
                                Quantifier.SOME,
                                new OneOf(List.of(key), false),
                                false),
                        this));
            }
        }
        return parts.size() == 1 ? parts.get(0) : new Condition.All(parts);
    }

    private Unbound unbound(Predicate predicate, boolean negated) {
        if (predicate instanceof Predicate.In in) {
            return oneOf(single(in.column()), Quantifier.THE, in.values(), negated);
        }
        if (predicate instanceof Predicate.Contains contains) {
            // NOT array_contains is true only if every element is known to differ.
            Quantifier quantifier = negated && contains.element() != null ? Quantifier.EVERY : Quantifier.SOME;
            return oneOf(
                    elements(contains.column()), quantifier, Collections.singletonList(contains.element()), negated);
        }
        if (predicate instanceof Predicate.Like like) {
            return search(like.column(), new Operation.Like(like.pattern(), like.escape(), negated));
        }
        if (predicate instanceof Predicate.HasToken test) {
            ColumnPath caseless = test.column().then(Call.UPPER).then(Call.LOWER);
            return search(caseless, new Operation.HasToken(Predicate.HasToken.caseless(test.text()), negated));
        }
        if (predicate instanceof Predicate.Rlike test) {
            return search(test.column(), new Operation.Rlike(test.regex(), negated, forEngine));
        }
        Predicate.Comparison comparison = (Predicate.Comparison) predicate;
        Expression expression = single(comparison.column());
        Object value = comparison.value();
        if (comparison.operator() == Predicate.Operator.EQUAL_NULL_SAFE) {
            OneOf operation = new OneOf(value == null ? List.of() : List.of(value), negated);
            return new Unbound(expression, Quantifier.THE, operation, (value == null) != negated);
        }
        if (comparison.operator() == Predicate.Operator.EQUAL || value == null) {
            return oneOf(expression, Quantifier.THE, Collections.singletonList(value), negated);
        }
        Limit limit = new Limit(value, negated);
        boolean upper = (comparison.operator() == Predicate.Operator.LESS) != negated;
        return new Unbound(
                expression, Quantifier.THE, upper ? new Between(null, limit) : new Between(limit, null), false);
    }

    private static Unbound oneOf(
            Expression expression, Quantifier quantifier, List<@Nullable Object> values, boolean negated) {
        List<Object> known = new ArrayList<>(values.size());
        for (Object value : values) {
            if (value != null) {
                known.add(value);
            }
        }
        // NULL equals nothing and differs from nothing. An empty list has no such doubt, even for a null row.
        OneOf operation = negated && known.size() < values.size() ? OneOf.NOTHING : new OneOf(known, negated);
        return new Unbound(expression, quantifier, operation, negated && values.isEmpty());
    }

    /** A search in a list of strings is true if it is true of some element. */
    private Unbound search(ColumnPath path, Operation operation) {
        Reference reference = Expression.resolve(table.root(), path).reference();
        if (reference.listDepth() == 0 && reference.target().type().kind() != Type.Kind.LIST) {
            return new Unbound(single(path), Quantifier.THE, operation, false);
        }
        return new Unbound(elements(path), operation.negated() ? Quantifier.EVERY : Quantifier.SOME, operation, false);
    }

    private Expression single(ColumnPath path) {
        Expression expression = Expression.resolve(table.root(), path);
        Reference reference = expression.reference();
        if (reference.listDepth() > 0) {
            throw new UsageException(
                    reference + " has many values in a row. Use array_contains(" + reference + ", value).");
        }
        return expression;
    }

    private Expression elements(ColumnPath path) {
        Expression expression = Expression.resolve(table.root(), path);
        Reference reference = expression.reference();
        Field target = reference.target();
        if (target.type().kind() == Type.Kind.LIST) {
            reference = reference.then(target.children().get(0), null);
        }
        if (reference.listDepth() > 1) {
            throw new UsageException("A predicate cannot look into " + reference
                    + ", which is a list inside a list. Select the column and filter its rows yourself.");
        }
        if (reference.listDepth() == 0 && target.type().kind() != Type.Kind.NULL) {
            throw new UsageException("array_contains needs a list, but " + reference + " is " + target.type() + ". Use "
                    + (target.type().kind() == Type.Kind.MAP ? "map_contains_key or map_values." : "=."));
        }
        return expression.of(reference);
    }
}
