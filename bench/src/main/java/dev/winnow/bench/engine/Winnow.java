package dev.winnow.bench.engine;

import dev.winnow.Row;
import dev.winnow.Rows;
import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.bench.measure.Answer;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Processes;
import dev.winnow.bench.measure.Question;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Winnow on one table, with its index kept elsewhere so that runs do not disturb each other. */
public record Winnow(Path table, Path index) {
    public Table open() {
        return Table.open(table.toString(), TableOptions.defaults().withIndexDirectory(index.toString()));
    }

    /** Whole rows from a snapshot that is taken now. */
    public Contender rows(String name, Question question) {
        Snapshot snapshot = open().snapshot();
        return rows(name, question, () -> snapshot);
    }

    /** The same as {@code --no-index} gets them. */
    public Contender withoutIndex(Question question) {
        Snapshot snapshot = Table.open(table.toString(), TableOptions.defaults().withoutIndex())
                .snapshot();
        return rows("no index", question, () -> snapshot);
    }

    /** Whole rows from a new snapshot for each query. */
    public Contender listingEachTime(Question question) {
        return rows("Winnow", question, open()::snapshot);
    }

    public static Contender rows(String name, Question question, Supplier<Snapshot> snapshot) {
        return new Contender(
                name,
                question,
                Contender.JVM_WARM_UP,
                query -> Answer.time(() -> {
                    List<List<@Nullable Object>> values = new ArrayList<>();
                    try (Rows rows = snapshot.get().plan(query.where()).rows()) {
                        // Copying makes every value, even if a row should be lazy.
                        rows.forEach(row -> values.add(new ArrayList<>(row.values())));
                    }
                    return values;
                }));
    }

    public Contender sum(String decimalColumn, Question question) {
        Snapshot snapshot = open().snapshot();
        return new Contender(
                "Winnow",
                question,
                Contender.JVM_WARM_UP,
                query -> Answer.time(() -> {
                    BigDecimal sum = BigDecimal.ZERO;
                    try (Rows rows = snapshot.plan(query.where()).rows(List.of(decimalColumn))) {
                        for (Row row : rows) {
                            sum = sum.add((BigDecimal) Objects.requireNonNull(row.get(0)));
                        }
                    }
                    return List.of(List.of(sum));
                }));
    }

    /** {@code winnow find} on an events table, from the start of the process to its end. */
    public Contender find(Path launcher, Question question) {
        return new Contender(
                "winnow find",
                question,
                Contender.CACHE_WARM_UP,
                query -> Answer.time(() -> Processes.run(List.of(
                                launcher.toString(),
                                "find",
                                table.toString(),
                                query.where(),
                                "--index-dir",
                                index.toString(),
                                "--format",
                                "csv"))
                        .lines()
                        .skip(1)
                        .map(Winnow::event)
                        .toList()));
    }

    /** {@code winnow find} on a table of {@code seq} and {@code event_id}, with these variables set. */
    public static Contender findNarrow(
            String name, Question question, Map<String, String> environment, Path launcher, String... table) {
        return new Contender(name, question, Duration.ZERO, query -> {
            List<String> command = new ArrayList<>(List.of(launcher.toString(), "find"));
            command.addAll(List.of(table));
            command.addAll(List.of(query.where(), "--columns", "seq,event_id", "--format", "csv"));
            return Answer.time(() -> Processes.run(Processes.withEnvironment(environment, command))
                    .lines()
                    .skip(1)
                    .map(line -> List.of(line.split(",", -1)))
                    .toList());
        });
    }

    /** {@code winnow index} from nothing, from the start of the process to its end. It answers with the rows covered. */
    public Contender index(Path launcher, String column, String heap, Question rowCount) {
        return new Contender("winnow index", rowCount, Duration.ZERO, query -> {
            FileUtils.deleteDirectory(index.toFile());
            long start = System.nanoTime();
            Processes.run(List.of(
                    "env",
                    "JAVA_OPTS=-Xmx" + heap,
                    launcher.toString(),
                    "index",
                    table.toString(),
                    column,
                    "--index-dir",
                    index.toString()));
            long nanos = System.nanoTime() - start;
            long rows = open().status().indexes().get(0).rowsCovered();
            return new Answer(nanos, Optional.of(Answer.text(List.of(List.of(rows)))));
        });
    }

    /** No value of an event needs quotes in CSV, and only its timestamp is spelled otherwise than in Java. */
    private static List<Object> event(String line) {
        List<Object> values = new ArrayList<>(List.of(line.split(",", -1)));
        values.set(4, Instant.parse(values.get(4).toString()));
        return values;
    }
}
