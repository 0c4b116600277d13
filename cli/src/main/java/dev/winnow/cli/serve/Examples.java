package dev.winnow.cli.serve;

import dev.winnow.Column;
import dev.winnow.IndexStatus;
import dev.winnow.Predicate;
import dev.winnow.Row;
import dev.winnow.Rows;
import dev.winnow.Snapshot;
import dev.winnow.WinnowException;
import dev.winnow.cli.output.Values;
import dev.winnow.spi.text.Names;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Predicates to start with: lookups of the table's first row, by its indexes and then by other columns. */
public final class Examples {
    private static final int COUNT = 4;
    private static final int LONGEST_LITERAL = 80;

    private Examples() {}

    public static List<String> of(Snapshot snapshot, List<IndexStatus> indexes) {
        List<List<String>> keys = Stream.concat(
                        indexes.stream().map(IndexStatus::columns),
                        snapshot.columns().stream().map(Column::name).map(name -> List.of(Names.quote(name))))
                .distinct()
                .toList();
        Map<String, String> literals = firstRow(snapshot);
        return keys.stream()
                .filter(columns -> literals.keySet().containsAll(columns))
                .limit(COUNT)
                .map(columns -> columns.stream()
                        .map(column -> column + " = " + literals.get(column))
                        .collect(Collectors.joining(" AND ")))
                .toList();
    }

    private static Map<String, String> firstRow(Snapshot snapshot) {
        Map<String, String> literals = new HashMap<>();
        try (Rows rows = snapshot.plan(Predicate.all()).rows()) {
            for (Row row : rows.stream().limit(1).toList()) {
                for (int i = 0; i < row.columns().size(); i++) {
                    Object value = row.get(i);
                    if (value != null && !(value instanceof List<?> || value instanceof Map<?, ?>)) {
                        literals.put(Names.quote(row.columns().get(i).name()), literal(value));
                    }
                }
            }
        } catch (WinnowException e) {
            // A file that cannot be read is for a query to report. The page does without examples.
        }
        literals.values()
                .removeIf(literal ->
                        literal.length() > LONGEST_LITERAL || literal.lines().count() > 1);
        return literals;
    }

    private static String literal(Object value) {
        String text = new Values(ZoneOffset.UTC).text(value);
        boolean bare = value instanceof Boolean
                || value instanceof byte[]
                || (value instanceof Number number && Double.isFinite(number.doubleValue()));
        return bare ? text : "'" + text.replace("'", "''") + "'";
    }
}
