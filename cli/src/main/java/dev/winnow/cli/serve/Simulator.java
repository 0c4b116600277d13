package dev.winnow.cli.serve;

import dev.winnow.UsageException;
import dev.winnow.cli.output.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Puts the same keys into a split-block filter and into a merged index, and follows one value through both. It keeps
 * nothing between requests: the page sends all that its user has inserted.
 */
final class Simulator {
    static final List<String> FIELDS =
            List.of("rows", "fpp", "filled", "inserted", "value", "insert", "false_positive", "after");

    private static final int MAX_ROWS = 1_000_000;
    private static final int MAX_INSERTED = 1_000;
    private static final int MAX_TRIALS = 1_000_000;
    private static final int MIN_TRIALS = 100_000;
    private static final int WANTED_FALSE_POSITIVES = 1_000;

    private Simulator() {}

    static JsonObject run(Request request) {
        int rows = request.whole("rows", 1_000, 1, MAX_ROWS);
        double fpp = request.number("fpp", 0.01, 0.0001, 0.5);
        List<String> inserted = request.texts("inserted");
        if (inserted.size() > MAX_INSERTED) {
            throw new UsageException(
                    "The simulator takes " + MAX_INSERTED + " values of your own. Press Reset to start again.");
        }
        List<String> keys = new ArrayList<>(IntStream.rangeClosed(1, request.whole("filled", rows, 0, rows))
                .mapToObj(number -> "key-" + number)
                .toList());
        keys.addAll(inserted);
        String value = request.text("value", "key-1");
        boolean insert = request.flag("insert", false);
        SimulatedFilter filter = new SimulatedFilter(rows, fpp, keys);
        byte[] before = filter.bitset();
        if (insert) {
            keys.add(value);
            filter.add(value);
        }
        SimulatedIndex index = new SimulatedIndex(rows, fpp, keys);
        JsonObject answer = new JsonObject();
        if (request.has("false_positive")) {
            Predicate<String> passes = request.text("false_positive").equals("index") ? index::passes : filter::passes;
            int number = falsePositive(passes, request.whole("after", 0, 0, Integer.MAX_VALUE / 2), keys);
            value = stranger(number);
            answer.with("after", number);
        }
        int trials = (int) Math.max(MIN_TRIALS, Math.min(MAX_TRIALS, WANTED_FALSE_POSITIVES / fpp));
        return answer.with("value", value)
                .with("present", keys.contains(value))
                .with("keys", keys.stream().distinct().count())
                .with("trials", trials)
                .with("filter", filter.describe(value, before).with("measured", measure(filter::passes, trials)))
                .with("index", index.describe(value).with("measured", measure(index::passes, trials)));
    }

    private static int falsePositive(Predicate<String> passes, int after, List<String> keys) {
        return IntStream.rangeClosed(after + 1, after + 2 * MAX_TRIALS)
                .filter(number -> passes.test(stranger(number)) && !keys.contains(stranger(number)))
                .findFirst()
                .orElseThrow(
                        () -> new UsageException(
                                "Two million absent values gave no false positive. Insert more keys, or raise the false-positive rate."));
    }

    private static String stranger(int number) {
        return "absent-" + number;
    }

    /** Only strings are ever inserted, so every number that passes is a false positive. */
    private static double measure(LongPredicate passes, int trials) {
        return (double) LongStream.range(0, trials).filter(passes).count() / trials;
    }
}
