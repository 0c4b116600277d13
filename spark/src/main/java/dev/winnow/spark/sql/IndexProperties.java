package dev.winnow.spark.sql;

import dev.winnow.spark.spi.Word;
import dev.winnow.spi.IndexDefinition;
import dev.winnow.spi.text.Names;
import dev.winnow.spi.text.Spellings;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.AnalysisException;
import org.jspecify.annotations.Nullable;

/** The IDXPROPERTIES of a statement, and how definitions keep them. */
public record IndexProperties(List<Given> given) {
    /** Where one statement makes several definitions, each has the statement's name for them in this property. */
    static final String GROUP = "index";

    static final String PREFIX = "prefix";

    private static final String FPP = "fpp";
    private static final String NUMITEMS = "numitems";
    private static final List<String> KNOWN = List.of("comment", FPP, NUMITEMS, PREFIX);
    private static final int MAX_ITEMS = 10_000_000;

    public record Given(Word key, Word value) {
        String name() {
            return key.text().toLowerCase(Locale.ROOT);
        }

        /** The value as a whole number from 1 up to a limit. */
        int count(int limit, String remedy) throws AnalysisException {
            String digits = value.text().strip();
            if (!digits.matches("\\d{1,9}") || Integer.parseInt(digits) < 1 || Integer.parseInt(digits) > limit) {
                throw value.error(name() + " must be a whole number from 1 to " + limit + ", not "
                        + Names.excerpt(value.text()) + ". " + remedy);
            }
            return Integer.parseInt(digits);
        }

        @Override
        public String toString() {
            return key + "=" + value;
        }
    }

    @Nullable
    Given find(String name) {
        return given.stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    /** Checks the properties, and returns the definition with them in place of its own. */
    IndexDefinition applyTo(IndexDefinition index) throws AnalysisException {
        OptionalDouble fpp = index.fpp();
        Map<String, String> kept = new TreeMap<>(index.properties());
        Set<String> seen = new HashSet<>();
        for (Given property : given) {
            if (!KNOWN.contains(property.name())) {
                throw property.key.error(Names.unknown("property", property.key.text(), KNOWN));
            }
            if (!seen.add(property.name())) {
                throw property.key.error(property.name() + " is given twice. Leave one out.");
            }
            switch (property.name()) {
                case FPP -> fpp = OptionalDouble.of(probability(property.value));
                case NUMITEMS ->
                    kept.put(
                            NUMITEMS,
                            Integer.toString(property.count(MAX_ITEMS, "It can be left out: the index sizes itself.")));
                case PREFIX -> {} // A part of the keys, which only CREATE can choose.
                default -> kept.put(property.name(), property.value.text());
            }
        }
        return index.with(fpp, kept);
    }

    private static double probability(Word value) throws AnalysisException {
        BigDecimal number = Spellings.number(value.text());
        if (number == null || number.doubleValue() <= 0 || number.compareTo(BigDecimal.ONE) > 0) {
            throw value.error(
                    "fpp must be a number above 0 and at most 1, not " + Names.excerpt(value.text()) + ". Try 0.01.");
        }
        return number.doubleValue();
    }

    /** The name that statements know an index by. */
    static String nameOf(IndexDefinition index) {
        return index.properties().getOrDefault(GROUP, index.name());
    }

    static IndexDefinition with(IndexDefinition index, String property, @Nullable String value) {
        Map<String, String> properties = new TreeMap<>(index.properties());
        properties.compute(property, (key, old) -> value);
        return index.with(index.fpp(), properties);
    }

    static Map<String, String> shown(IndexDefinition index) {
        Map<String, String> shown = new TreeMap<>(index.properties());
        shown.remove(GROUP);
        index.fpp()
                .ifPresent(fpp -> shown.put(
                        FPP, BigDecimal.valueOf(fpp).stripTrailingZeros().toPlainString()));
        index.spec().prefix().ifPresent(bytes -> shown.put(PREFIX, Integer.toString(bytes)));
        return shown;
    }

    @Override
    public String toString() {
        return given.toString();
    }
}
