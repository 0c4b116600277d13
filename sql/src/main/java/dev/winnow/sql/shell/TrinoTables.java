package dev.winnow.sql.shell;

import dev.winnow.spark.spi.Tokens;
import dev.winnow.spark.spi.Word;
import dev.winnow.spi.text.Names;
import dev.winnow.spi.text.Spellings;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Turns Trino's {@code CREATE TABLE ... WITH (...)} into Spark's {@code USING} and {@code OPTIONS}. */
final class TrinoTables {
    private static final String FORMAT = "format";
    private static final String COLUMNS = "_bloom_filter_columns";
    private static final String FPP = "_bloom_filter_fpp";
    private static final List<String> KNOWN =
            List.of(FORMAT, "orc" + COLUMNS, "orc" + FPP, "parquet" + COLUMNS, "parquet" + FPP);

    private final String text;
    private final Tokens tokens;
    private final SparkSession session;
    private final Map<String, Property> properties = new LinkedHashMap<>();

    private record Property(Word name, List<Word> values) {}

    TrinoTables(String text, SparkSession session) {
        this.text = text;
        this.session = session;
        tokens = new Tokens(text);
    }

    /** Any other statement is returned as it is. */
    String translate() throws AnalysisException {
        if (!tokens.accept("CREATE", "TABLE") || !tokens.has("WITH", "(")) {
            return text;
        }
        tokens.accept("IF", "NOT", "EXISTS");
        tokens.path("a table");
        String head = text.substring(0, here());
        String columns = tokens.at("(") ? columns() : "";
        int clauses = here();
        while (!tokens.at("WITH", "(")) {
            if (tokens.atEnd() || tokens.at("AS") || tokens.at("USING")) {
                return text;
            }
            tokens.next();
        }
        String between = text.substring(clauses, here());
        readProperties();
        String rest = text.substring(here());
        String format = format();
        NativeFilterSettings filters = filters(format, columns);
        String options = (format.equals("orc") ? filters.forOrc() : filters.forParquet())
                .entrySet().stream()
                        .map(option -> literal(option.getKey()) + " = " + literal(option.getValue()))
                        .collect(Collectors.joining(", "));
        // The same number of lines, so that an error in the query has its place.
        String lines = text.substring(clauses + between.length(), text.length() - rest.length())
                .replaceAll("[^\\n]", "");
        return head + columns + " USING " + format + " " + between
                + (options.isEmpty() ? "" : " OPTIONS (" + options + ") ") + lines + rest;
    }

    private int here() {
        return tokens.offset(tokens.peek(0));
    }

    /** The list in parentheses, with STRING for Trino's VARCHAR of any length. */
    private String columns() {
        StringBuilder list = new StringBuilder();
        int depth = 0;
        boolean isName = false;
        do {
            depth += tokens.at("(") ? 1 : tokens.at(")") ? -1 : 0;
            boolean unbounded = !isName && tokens.at("VARCHAR") && !tokens.at("VARCHAR", "(");
            isName = tokens.at("(") || tokens.at(",");
            Token token = tokens.next();
            int end = tokens.offset(token) + token.getText().length();
            list.append(unbounded ? "STRING " : token.getText()).append(text, end, here());
        } while (depth > 0 && !tokens.atEnd());
        return list.toString();
    }

    private void readProperties() throws AnalysisException {
        tokens.expect("WITH", "(");
        do {
            Word name = tokens.name("a table property");
            String key = name.text().toLowerCase(Locale.ROOT);
            if (!KNOWN.contains(key)) {
                throw name.error(Names.unknown("table property", name.text(), KNOWN));
            }
            tokens.expect("=");
            if (properties.put(key, new Property(name, key.endsWith(COLUMNS) ? array() : List.of(tokens.value())))
                    != null) {
                throw name.error(key + " is given twice. Leave one out.");
            }
        } while (tokens.accept(","));
        tokens.expect(")");
    }

    private List<Word> array() throws AnalysisException {
        tokens.expect("ARRAY", "[");
        List<Word> values = new ArrayList<>();
        while (!tokens.accept("]")) {
            if (!values.isEmpty()) {
                tokens.expect(",");
            }
            values.add(tokens.string("a column"));
        }
        return values;
    }

    /** The one that is named, or else the one that the properties are for. */
    private String format() throws AnalysisException {
        String format = properties.keySet().stream().anyMatch(key -> key.startsWith("orc")) ? "orc" : "parquet";
        Property named = properties.get(FORMAT);
        if (named != null) {
            Word value = named.values.get(0);
            format = value.text().toLowerCase(Locale.ROOT);
            if (!format.equals("orc") && !format.equals("parquet")) {
                throw value.error("format must be 'ORC' or 'PARQUET'. For another, write USING.");
            }
        }
        for (Map.Entry<String, Property> property : properties.entrySet()) {
            if (!property.getKey().equals(FORMAT) && !property.getKey().startsWith(format)) {
                throw property.getValue()
                        .name
                        .error(property.getKey() + " does not apply to a table of " + format + " files. Leave it out.");
            }
        }
        return format;
    }

    private NativeFilterSettings filters(String format, String columns) throws AnalysisException {
        Property filtered = properties.get(format + COLUMNS);
        if (filtered == null) {
            return NativeFilterSettings.NONE;
        }
        List<String> known = columnNames(columns);
        List<String> names = new ArrayList<>();
        for (Word name : filtered.values) {
            // Parquet's writer would pass over a misspelt name in silence.
            int position = Names.find(known, name.text());
            if (position < 0) {
                throw name.error(Names.unknown("column", name.text(), known));
            }
            names.add(known.get(position));
        }
        return new NativeFilterSettings(names, fpp(properties.get(format + FPP)));
    }

    private List<String> columnNames(String columns) throws AnalysisException {
        if (!columns.isEmpty()) {
            return List.of(StructType.fromDDL(columns.substring(1, columns.lastIndexOf(')')))
                    .fieldNames());
        }
        while (!tokens.atEnd() && !tokens.at("AS")) {
            tokens.next();
        }
        tokens.expect("AS");
        // Parsed as a query and only analyzed, so that nothing runs twice.
        return List.of(session.sessionState()
                .executePlan(session.sessionState().sqlParser().parseQuery(tokens.rest()), CommandExecutionMode.SKIP())
                .analyzed()
                .schema()
                .fieldNames());
    }

    private static OptionalDouble fpp(@Nullable Property property) throws AnalysisException {
        if (property == null) {
            return OptionalDouble.empty();
        }
        Word value = property.values.get(0);
        BigDecimal fpp = Spellings.number(value.text());
        if (fpp == null || !(fpp.doubleValue() > 0 && fpp.doubleValue() < 1)) {
            throw value.error(property.name + " must be above 0 and below 1. Try 0.01.");
        }
        return OptionalDouble.of(fpp.doubleValue());
    }

    private static String literal(String value) {
        return Literal.create(value, DataTypes.StringType).sql();
    }
}
