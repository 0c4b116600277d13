package dev.winnow.predicate;

import dev.winnow.UsageException;
import dev.winnow.predicate.Operation.Between;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.text.Names;
import dev.winnow.spi.text.Spellings;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Judges the folders of a partition column. Their names are only text, so the literals may say how to read them. */
final class Folders {
    static final Type ANY_NUMBER = Type.decimal(76, 38);
    private static final Type ANY_TIME = Type.time(9);

    private Folders() {}

    /** The type that a predicate reads a column's folders as: {@code month = 1} finds {@code month=01}. */
    static Type typeFor(Operation operation, Type inferred) {
        Object literal = operation.example();
        if (operation instanceof Operation.OnText) {
            return Type.STRING;
        }
        if (inferred.kind() != Type.Kind.STRING) {
            return inferred;
        }
        if (literal instanceof Number || literal instanceof Boolean) {
            return literal instanceof Number ? ANY_NUMBER : Type.BOOLEAN;
        }
        if (literal instanceof LocalTime || literal instanceof Duration) {
            return ANY_TIME;
        }
        return literal instanceof Temporal ? Type.wideTimestamp(false) : inferred;
    }

    /** Whether each text passes, unless it means NULL. */
    static Map<String, Boolean> verdicts(Set<String> texts, Operation operation, Type type, Literals literals) {
        if (operation instanceof Between range && range.low() != null && range.high() != null) {
            // Each end decides for itself whether it is a time, as it does when a listing is filtered.
            Map<String, Boolean> verdicts = verdicts(texts, new Between(range.low(), null), type, literals);
            verdicts(texts, new Between(null, range.high()), type, literals)
                    .forEach((text, passes) -> verdicts.merge(text, passes, Boolean::logicalAnd));
            return verdicts;
        }
        Map<Type, ValueSet> sets = new HashMap<>();
        sets.put(type, operation.valuesOf(type, literals));
        Map<String, Boolean> verdicts = new HashMap<>();
        ExactComparison exact = null;
        for (String text : texts) {
            if (type.isTextOrBinary() || !Partition.meansNullUnlessText(text)) {
                Type time = timeType(text);
                Type reading = time != null && readsAs(time, operation, type, literals) ? time : type;
                Literals.Position position = literals.find(reading, text);
                // A folder of a DOUBLE column may be NaN, or have more digits than a decimal.
                if (reading.equals(ANY_NUMBER) && position != null && !position.exact()) {
                    BigDecimal number = Spellings.number(text);
                    if (number != null) {
                        exact = exact == null ? new ExactComparison(operation) : exact;
                        verdicts.put(text, exact.passes(number));
                        continue;
                    }
                    reading = Type.floating(64);
                    position = literals.find(reading, text);
                }
                ValueSet values = sets.computeIfAbsent(reading, unknown -> operation.valuesOf(unknown, literals));
                if (position == null) {
                    throw new UsageException("Cannot compare " + literals.column() + " with "
                            + Names.excerpt(String.valueOf(operation.example()))
                            + ", since one of its folders has the value '" + Names.excerpt(text)
                            + "'. Put the value in single quotes.");
                }
                byte[] code = position.ceiling();
                verdicts.put(text, code != null && position.exact() && values.contains(code));
            }
        }
        return verdicts;
    }

    /** Each writer spells a time in its own way, so a folder that holds one is compared by its value. */
    private static boolean readsAs(Type time, Operation operation, Type type, Literals literals) {
        if (type.kind() != Type.Kind.STRING) {
            return type.isTimestamp() && time.isTimestamp();
        }
        Object literal = operation.example();
        // In a list, a string that is no time equals no such folder in either reading.
        return literal instanceof String
                && (operation instanceof Operation.OneOf
                        || (operation instanceof Between && literals.suits(time, literal)));
    }

    private static @Nullable Type timeType(String text) {
        if (text.indexOf(':') < 0) {
            return null;
        }
        Temporal timestamp = Spellings.timestamp(text);
        if (timestamp != null) {
            return Type.wideTimestamp(timestamp instanceof Instant);
        }
        return Spellings.time(text) != null ? ANY_TIME : null;
    }
}
