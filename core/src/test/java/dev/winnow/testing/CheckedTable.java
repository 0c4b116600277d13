package dev.winnow.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.BuildOptions;
import dev.winnow.Explanation;
import dev.winnow.IndexSpec;
import dev.winnow.Plan;
import dev.winnow.Predicate;
import dev.winnow.Row;
import dev.winnow.Rows;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.UsageException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table that answers each query with the index, without it and as if remote, and fails if they differ or anything warns. */
public final class CheckedTable {
    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final Table indexed;
    private final Table plain;
    private final @Nullable Table far;
    private boolean statisticsAreRight = true;

    public CheckedTable(Path location) {
        this(location, TableOptions.defaults());
    }

    public CheckedTable(Path location, TableOptions options) {
        indexed = Table.open(location.toString(), options.withWarnings(warnings::add));
        plain = Table.open(
                location.toString(), options.withWarnings(warnings::add).withoutIndex());
        far = Files.isDirectory(location) ? FarStorage.table(location, options.withWarnings(warnings::add)) : null;
    }

    public CheckedTable index(String... columns) {
        return index(Stream.of(columns).map(IndexSpec::on).toList());
    }

    public CheckedTable index(List<IndexSpec> indexes) {
        assertThat(indexed.createIndex(indexes, BuildOptions.defaults()).skipped())
                .isEmpty();
        return this;
    }

    /** Only a build can catch a writer out, so such files are not read without the index. */
    public CheckedTable withWrongStatistics() {
        statisticsAreRight = false;
        return this;
    }

    /** The table that uses the index. */
    public Table table() {
        return indexed;
    }

    public Plan plan(String predicate) {
        return indexed.snapshot().plan(predicate);
    }

    /** The matching rows, in {@link Values#comparable} form; all columns if none is named. */
    public List<List<@Nullable Object>> rows(Predicate predicate, List<String> columns) {
        List<List<@Nullable Object>> rows = read(indexed, predicate, columns);
        if (statisticsAreRight) {
            assertSameRows("without the index", read(plain, predicate, columns), rows);
        }
        if (far != null) {
            assertSameRows("read as if remote", rows(far.snapshot().plan(predicate), columns), rows);
        }
        assertThat(warnings).isEmpty();
        return rows;
    }

    /** Asserts the values of one column in the matching rows. */
    public CheckedTable finds(String predicate, String column, List<?> expected) {
        List<@Nullable Object> found = new ArrayList<>();
        rows(Predicate.parse(predicate), List.of(column)).forEach(found::addAll);
        assertThat(found).as(predicate).isEqualTo(Values.comparable(expected));
        return this;
    }

    /** Asserts the matching rows by their numbers in the column {@code n}. */
    public CheckedTable finds(String predicate, Integer... numbers) {
        return finds(predicate, "n", List.of(numbers));
    }

    /** Asserts each comparison with each value, given that the column holds just these rising values. */
    public CheckedTable findsEachInOrder(String column, List<?> values) {
        for (int n = 0; n < values.size(); n++) {
            String literal = Sql.literal(values.get(n));
            finds(column + " = " + literal, column, values.subList(n, n + 1));
            finds(column + " < " + literal, column, values.subList(0, n));
            finds(column + " <= " + literal, column, values.subList(0, n + 1));
            finds(column + " > " + literal, column, values.subList(n + 1, values.size()));
            finds(column + " >= " + literal, column, values.subList(n, values.size()));
        }
        return this;
    }

    /** Asserts that the plan keeps exactly this many files. */
    public CheckedTable opens(String predicate, int files) {
        Plan plan = plan(predicate);
        Explanation explanation = plan.explain();
        assertThat(plan.files()).as("%s: %s", predicate, explanation).hasSize(files);
        assertThat(explanation.planned().files()).as(predicate).isEqualTo(files);
        return this;
    }

    /** Asserts the rows of a {@link Haystack}, and that it is the index that rules out all files but theirs. */
    public CheckedTable prunesTo(String predicate, Integer... numbers) {
        assertThat(stage(plain.snapshot().plan(predicate), "file statistics").files())
                .as("%s by bounds alone", predicate)
                .isEqualTo(Haystack.FILES);
        long files = Stream.of(numbers).map(n -> n % Haystack.FILES).distinct().count();
        assertThat(stage(plan(predicate), "Bloom index").files()).as(predicate).isEqualTo(files);
        return finds(predicate, numbers).opens(predicate, (int) files);
    }

    /** What is left after the stage with this name. */
    public static Explanation.Stage stage(Plan plan, String name) {
        return plan.explain().stages().stream()
                .filter(stage -> stage.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** Asserts that the predicate is refused as wrong usage, with a message that holds this text. */
    public CheckedTable refuses(String predicate, String text) {
        assertThatThrownBy(() -> plan(predicate).count(), "%s", predicate)
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(text);
        return this;
    }

    /** Names the first row that differs, as whole results are too long to read. */
    public static void assertSameRows(String what, List<?> actual, List<?> expected) {
        for (int i = 0; i < Math.min(actual.size(), expected.size()); i++) {
            if (!actual.get(i).equals(expected.get(i))) {
                assertThat(actual.get(i))
                        .as("%s: row %d of %d (%d expected)", what, i, actual.size(), expected.size())
                        .isEqualTo(expected.get(i));
            }
        }
        assertThat(actual.size()).as("%s: the number of rows", what).isEqualTo(expected.size());
    }

    /** In {@link Values#comparable} form; all columns if none is named. */
    public static List<List<@Nullable Object>> rows(Plan plan, List<String> columns) {
        List<List<@Nullable Object>> found = new ArrayList<>();
        try (Rows rows = columns.isEmpty() ? plan.rows() : plan.rows(columns)) {
            for (Row row : rows) {
                found.add(Values.comparable(row.values()));
            }
        }
        return found;
    }

    private static List<List<@Nullable Object>> read(Table table, Predicate predicate, List<String> columns) {
        Plan plan = table.snapshot().plan(predicate);
        List<List<@Nullable Object>> found = rows(plan, columns);
        assertThat(plan.count()).as("count()").isEqualTo(found.size());
        Explanation explanation = plan.explain();
        assertThat(explanation.planned().rows())
                .as("planned rows")
                .isBetween((long) found.size(), explanation.table().rows());
        assertThat(explanation.planned().files())
                .as("planned files")
                .isEqualTo(plan.files().size());
        return found;
    }
}
