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
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Predicates to start with: searches for the table's first row, by its indexes and then by other columns. */
final class Examples {
    private static final int COUNT = 4;
    private static final int LONGEST_LITERAL = 80;

    /** Besides the indexed columns, only so many are read: each costs a whole page. */
    private static final int FIRST_COLUMNS = 32;

    private static final Pattern TEXT_INDEX = Pattern.compile("(tokens|ngrams)\\((.+)\\)");

    /** Also an address or an id with several parts. */
    private static final Pattern WORD = Pattern.compile("(?U)\\w++(?:[.@-]\\w++){0,8}");

    private Examples() {}

    static List<String> of(Snapshot snapshot, List<IndexStatus> indexes) {
        List<List<String>> keys = Stream.concat(
                        indexes.stream().map(IndexStatus::columns),
                        snapshot.columns().stream().map(Column::name).map(name -> List.of(Names.quote(name))))
                .distinct()
                .toList();
        Map<String, Object> row = firstRow(snapshot, indexes);
        return keys.stream()
                .map(columns ->
                        columns.stream().map(column -> test(column, row)).toList())
                .filter(tests -> tests.stream().allMatch(Optional::isPresent))
                .limit(COUNT)
                .map(tests -> tests.stream().map(Optional::orElseThrow).collect(Collectors.joining(" AND ")))
                .toList();
    }

    /** A text index is asked for the value's longest word, which tends to be its rarest. */
    private static Optional<String> test(String column, Map<String, Object> row) {
        Matcher index = TEXT_INDEX.matcher(column);
        if (index.matches() && row.get(index.group(2)) instanceof String text) {
            String function = index.group(1).equals("tokens") ? "has_token" : "contains";
            return WORD.matcher(text)
                    .results()
                    .map(MatchResult::group)
                    .max(Comparator.comparingInt(String::length))
                    .flatMap(Examples::literal)
                    .map(word -> function + "(" + index.group(2) + ", " + word + ")");
        }
        return Optional.ofNullable(row.get(column)).flatMap(Examples::literal).map(value -> column + " = " + value);
    }

    private static Map<String, Object> firstRow(Snapshot snapshot, List<IndexStatus> indexes) {
        List<String> names = snapshot.columns().stream()
                .map(column -> Names.quote(column.name()))
                .toList();
        String indexed =
                indexes.stream().flatMap(index -> index.columns().stream()).collect(Collectors.joining(" "));
        List<String> wanted = Stream.concat(
                        names.stream().limit(FIRST_COLUMNS), names.stream().filter(indexed::contains))
                .distinct()
                .toList();
        Map<String, Object> values = new HashMap<>();
        try (Rows rows = snapshot.plan(Predicate.all()).rows(wanted)) {
            for (Row row : rows.stream().limit(1).toList()) {
                for (int i = 0; i < row.columns().size(); i++) {
                    Object value = row.get(i);
                    if (value != null && !(value instanceof List<?> || value instanceof Map<?, ?>)) {
                        values.put(Names.quote(row.columns().get(i).name()), value);
                    }
                }
            }
        } catch (WinnowException e) {
            // A file that cannot be read is for a query to report. The page does without examples.
        }
        return values;
    }

    /** Empty if it is too long for an example. */
    private static Optional<String> literal(Object value) {
        String text = new Values(ZoneOffset.UTC).text(value);
        boolean bare = value instanceof Boolean
                || value instanceof byte[]
                || (value instanceof Number number && Double.isFinite(number.doubleValue()));
        return Optional.of(bare ? text : "'" + text.replace("'", "''") + "'")
                .filter(literal ->
                        literal.length() <= LONGEST_LITERAL && literal.lines().count() <= 1);
    }
}
