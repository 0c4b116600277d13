package dev.winnow.bench.measure;

import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How long a query took, and what it returned.
 *
 * @param rows as {@link #text} spells them; empty for a floor, which decodes nothing
 */
public record Answer(long nanos, Optional<List<String>> rows) {
    /** Work whose result is not compared. */
    @FunctionalInterface
    public interface Work {
        void run() throws Exception;
    }

    public static Answer timeOnly(Work work) throws Exception {
        long start = System.nanoTime();
        work.run();
        return new Answer(System.nanoTime() - start, Optional.empty());
    }

    /** Times the work until every value is a Java object. Spelling them for the comparison is not timed. */
    public static Answer time(Callable<List<? extends List<? extends @Nullable Object>>> work) throws Exception {
        long start = System.nanoTime();
        List<? extends List<? extends @Nullable Object>> rows = work.call();
        long nanos = System.nanoTime() - start;
        return new Answer(nanos, Optional.of(text(rows)));
    }

    /** One line for each row, sorted, and alike for equal values whichever classes an engine uses for them. */
    public static List<String> text(List<? extends List<? extends @Nullable Object>> rows) {
        return rows.stream()
                .map(row -> row.stream().map(Answer::spell).collect(Collectors.joining("\t")))
                .sorted()
                .toList();
    }

    private static String spell(@Nullable Object value) {
        if (value instanceof OffsetDateTime time) {
            return spell(time.toInstant());
        }
        if (value instanceof Instant instant) {
            return LocalDateTime.ofInstant(instant, ZoneOffset.UTC).toString();
        }
        return String.valueOf(value instanceof Timestamp timestamp ? timestamp.toLocalDateTime() : value);
    }
}
