package dev.winnow.predicate;

import dev.winnow.ColumnPath.Call;
import dev.winnow.UsageException;
import dev.winnow.search.RegexLiterals;
import dev.winnow.search.Search;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.text.ValueText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a predicate asks of a non-null value, before its type is known. */
sealed interface Operation {
    ValueSet valuesOf(Type type, Literals literals);

    /** One of the literals, if there is any. */
    @Nullable
    Object example();

    default boolean negated() {
        return false;
    }

    record OneOf(List<Object> values, boolean negated) implements Operation {
        static final OneOf NOTHING = new OneOf(List.of(), false);

        @Override
        public ValueSet valuesOf(Type type, Literals literals) {
            List<byte[]> codes = new ArrayList<>(values.size());
            for (Object value : values) {
                literals.addCodes(type, value, codes);
            }
            return new PointSet(type, codes, negated);
        }

        @Override
        public @Nullable Object example() {
            return values.isEmpty() ? null : values.get(0);
        }
    }

    record Limit(Object value, boolean included) {}

    record Between(@Nullable Limit low, @Nullable Limit high) implements Operation {
        @Override
        public ValueSet valuesOf(Type type, Literals literals) {
            // Each end means what it would mean alone.
            Limit ownLow = suits(low, type, literals) ? low : null;
            Limit ownHigh = suits(high, type, literals) ? high : null;
            Between asText = new Between(
                    ownLow == null ? asText(low, literals) : null, ownHigh == null ? asText(high, literals) : null);
            if (asText.example() == null) {
                return range(type, literals);
            }
            ValueSet own =
                    ownLow == null && ownHigh == null ? null : new Between(ownLow, ownHigh).range(type, literals);
            return PrintedSet.of(type, asText.range(Type.STRING, literals), own, literals.zone());
        }

        /** False if the limit is meant for the files that store another type. */
        private static boolean suits(@Nullable Limit limit, Type type, Literals literals) {
            if (limit == null || literals.suits(type, limit.value)) {
                return true;
            }
            // As text, 10 would come before 5.
            if (limit.value instanceof Number) {
                throw literals.misfit(type, limit.value);
            }
            literals.requireSuitsSomeType(type, limit.value);
            return false;
        }

        private static @Nullable Limit asText(@Nullable Limit limit, Literals literals) {
            return limit == null ? null : new Limit(ValueText.of(limit.value, literals.zone()), limit.included);
        }

        private ValueSet range(Type type, Literals literals) {
            return RangeSet.of(
                    type,
                    low == null ? Literals.BELOW_ALL : cut(literals.locate(type, low.value), !low.included),
                    high == null ? null : cut(literals.locate(type, high.value), high.included));
        }

        private static byte @Nullable [] cut(Literals.Position position, boolean above) {
            return above ? position.above() : position.ceiling();
        }

        @Override
        public @Nullable Object example() {
            return low != null ? low.value : high != null ? high.value : null;
        }
    }

    /** A test of text. Files that store the column in another type are tested on its printed values. */
    sealed interface OnText extends Operation {
        ValueSet stringsOf(Type type, Literals literals);

        /** What the user wrote. */
        String name();

        @Override
        default ValueSet valuesOf(Type type, Literals literals) {
            if (type.isTextOrBinary()) {
                return stringsOf(type, literals);
            }
            // Made in any case, so that a wrong pattern is an error whichever files there are.
            ValueSet strings = stringsOf(Type.STRING, literals);
            if (type.kind() == Type.Kind.NULL) {
                return OneOf.NOTHING.valuesOf(type, literals);
            }
            if (literals.storedTypes().stream().noneMatch(Type::isTextOrBinary)) {
                throw new UsageException(name() + " needs a string, but " + literals.column() + " is " + type + ". "
                        + (type.isNested() ? "Name one of its fields." : "Use = or BETWEEN."));
            }
            return PrintedSet.of(type, strings, null, literals.zone());
        }

        @Override
        default @Nullable Object example() {
            return "";
        }
    }

    record Like(String pattern, char escape, boolean negated) implements OnText {
        @Override
        public ValueSet stringsOf(Type type, Literals literals) {
            return PatternSet.of(type, pattern, escape, negated);
        }

        @Override
        public String name() {
            return "LIKE";
        }
    }

    /** The token is in the letter case of the strings. */
    record HasToken(String token, boolean negated) implements OnText {
        @Override
        public ValueSet stringsOf(Type type, Literals literals) {
            return MatchSet.ofToken(type, token, negated);
        }

        @Override
        public String name() {
            return "has_token";
        }
    }

    /** An engine's pattern is in its own syntax, so only its literals are sought. */
    record Rlike(String regex, boolean negated, boolean forEngine) implements OnText {
        @Override
        public ValueSet stringsOf(Type type, Literals literals) {
            return forEngine
                    ? new CoarseSet(type, Search.holding(RegexLiterals.of(regex)))
                    : MatchSet.ofRegex(type, regex, negated);
        }

        @Override
        public String name() {
            return "RLIKE";
        }
    }

    /** Another operation, on what some functions make of the value. */
    record Applied(Expression expression, Operation operation, boolean matchesNull) implements OnText {
        @Override
        public ValueSet stringsOf(Type type, Literals literals) {
            // JSON has numbers too, and a number as the literal says that those are meant.
            boolean numbers = operation.example() instanceof Number
                    && expression.calls().get(expression.calls().size() - 1).function()
                            == Call.Function.GET_JSON_OBJECT;
            Type result = numbers ? Folders.ANY_NUMBER : Type.STRING;
            Literals ofResults =
                    new Literals(expression.toString(), result, List.of(result), literals.zone(), literals.printed());
            return new MappedSet(
                    type,
                    expression.calls(),
                    operation.valuesOf(result, ofResults),
                    numbers ? new ExactComparison(operation) : null,
                    matchesNull);
        }

        @Override
        public String name() {
            return operation instanceof OnText test
                    ? test.name()
                    : expression.calls().get(0).function().toString();
        }
    }
}
