package dev.winnow.predicate;

import dev.winnow.UsageException;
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
            if (suits(low, type, literals) && suits(high, type, literals)) {
                return range(type, literals);
            }
            Between asText = new Between(asText(low, literals), asText(high, literals));
            return PrintedSet.of(type, asText.range(Type.STRING, literals), literals.zone());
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

    record Like(String pattern, char escape, boolean negated) implements Operation {
        @Override
        public ValueSet valuesOf(Type type, Literals literals) {
            if (type.kind() == Type.Kind.NULL) {
                return OneOf.NOTHING.valuesOf(type, literals);
            }
            if (type.isTextOrBinary()) {
                return PatternSet.of(type, pattern, escape, negated);
            }
            if (literals.storedTypes().stream().noneMatch(Type::isTextOrBinary)) {
                throw new UsageException(
                        "LIKE needs a string, but " + literals.column() + " is " + type + ". Use = or BETWEEN.");
            }
            return PrintedSet.of(type, PatternSet.of(Type.STRING, pattern, escape, negated), literals.zone());
        }

        @Override
        public Object example() {
            return pattern;
        }
    }
}
