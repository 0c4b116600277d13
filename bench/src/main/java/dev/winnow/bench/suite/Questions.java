package dev.winnow.bench.suite;

import dev.winnow.bench.data.Events;
import dev.winnow.bench.measure.Answer;
import dev.winnow.bench.measure.Query;
import dev.winnow.bench.measure.Question;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** The queries other than the lookup of one unique {@link Key}. */
final class Questions {
    private static final int CUSTOMERS = 1_500_000;
    private static final int CLERKS = 10_000;

    private Questions() {}

    static Question eventIds(int count, long rows) {
        return eventIds(count, rows, seq -> seq);
    }

    /** The function gives the row to ask for in place of a random one. */
    static Question eventIds(int count, long rows, LongUnaryOperator chosen) {
        return random -> {
            List<Long> seqs = random.longs(0, rows)
                    .map(chosen)
                    .distinct()
                    .limit(count)
                    .boxed()
                    .toList();
            String where = seqs.stream()
                    .map(seq -> Long.toString(Events.eventId(seq)))
                    .collect(Collectors.joining(", ", "event_id IN (", ")"));
            return new Query(
                    where,
                    seqs,
                    Optional.of(Answer.text(seqs.stream().map(Events::row).toList())));
        };
    }

    static Question sumOfAmounts(int length, long rows) {
        return random -> {
            long first = random.nextLong(rows - length);
            BigDecimal sum = LongStream.range(first, first + length)
                    .mapToObj(Events::amount)
                    .reduce(BigDecimal.ZERO, BigDecimal::add);
            return oneValue("seq BETWEEN " + first + " AND " + (first + length - 1), sum);
        };
    }

    /** Every file has amounts from the whole range, and they have no index. */
    static Question amountAbove() {
        return random -> unknownAnswer("amount > " + random.nextInt(100, 200));
    }

    /** For a job that has no key, and answers with the number of rows that it went through. */
    static Question rowCount(long rows) {
        return random -> oneValue("TRUE", rows);
    }

    /** TPC-H gives no orders to the customers whose key is a multiple of three. */
    static Question customerWithoutOrders() {
        return random -> unknownAnswer("custkey = " + 3 * random.nextInt(1, CUSTOMERS / 3));
    }

    static Question customerWithOrders() {
        return random -> unknownAnswer("custkey = " + (3 * random.nextInt(CUSTOMERS / 3) + random.nextInt(1, 3)));
    }

    static Question clerk() {
        return random ->
                unknownAnswer(String.format(Locale.ROOT, "clerk = 'Clerk#%09d'", random.nextInt(1, CLERKS + 1)));
    }

    private static Query oneValue(String where, Object value) {
        return new Query(where, List.of(), Optional.of(Answer.text(List.of(List.of(value)))));
    }

    private static Query unknownAnswer(String where) {
        return new Query(where, List.of(), Optional.empty());
    }
}
