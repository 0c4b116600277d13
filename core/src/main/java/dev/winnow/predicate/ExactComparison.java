package dev.winnow.predicate;

import dev.winnow.predicate.Operation.Between;
import dev.winnow.predicate.Operation.Limit;
import dev.winnow.predicate.Operation.OneOf;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.text.Spellings;
import java.math.BigDecimal;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Compares a number of any size with an operation's literals, exactly. It is for those that no decimal type holds. */
final class ExactComparison {
    private final Operation operation;
    private final NavigableSet<BigDecimal> listed = new TreeSet<>();

    ExactComparison(Operation operation) {
        this.operation = operation;
        if (operation instanceof OneOf list) {
            for (Object literal : list.values()) {
                BigDecimal number = Spellings.number(literal.toString());
                if (number != null) {
                    listed.add(number);
                }
            }
        }
    }

    static boolean fits(BigDecimal number, Type decimal) {
        return (number.scale() <= decimal.scale() || number.stripTrailingZeros().scale() <= decimal.scale())
                && number.precision() - number.scale() <= decimal.precision() - decimal.scale();
    }

    /** Whether only numbers that fit the type can pass. */
    boolean listsOnly(Type decimal) {
        return operation instanceof OneOf && listed.stream().allMatch(number -> fits(number, decimal));
    }

    boolean passes(BigDecimal number) {
        return operation instanceof Between range
                ? isInside(number, range.low(), 1) && isInside(number, range.high(), -1)
                : listed.contains(number) != operation.negated();
    }

    private static boolean isInside(BigDecimal number, @Nullable Limit limit, int side) {
        if (limit == null) {
            return true;
        }
        String text = limit.value().toString();
        BigDecimal exact = Spellings.number(text);
        // The limit is otherwise an infinity, or NaN, which is above all numbers.
        int order = exact != null ? number.compareTo(exact) : text.startsWith("-") ? 1 : -1;
        return order == 0 ? limit.included() : order == side;
    }
}
