package dev.winnow.bench.suite;

import static dev.winnow.bench.data.Workload.EVENTS;

import dev.winnow.Gate;
import dev.winnow.bench.data.Events;
import dev.winnow.bench.engine.Winnow;
import dev.winnow.bench.measure.Case;
import dev.winnow.bench.measure.Processes;
import dev.winnow.bench.measure.Result;
import dev.winnow.bench.measure.Timing;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The stand-alone filter against other libraries', and the gate on events. */
public final class FilterSuite {
    private static final int SMALL = 100_000;
    private static final int LARGE = 50_000_000;
    private static final int SMALL_ROUNDS = 12;
    private static final int CHECKED_KEYS = 10_000_000;
    private static final int SINGLE_KEYS = 200_000;

    /** Two million keys a second. */
    private static final Timing CHECK_TARGET = new Timing("2 million keys a second", 500);

    private final Setup setup;
    private final boolean quick;

    public FilterSuite(Setup setup, boolean quick) {
        this.setup = setup;
        this.quick = quick;
    }

    public List<Case> cases() {
        return List.of(
                new Case("small/longs", () -> race(false, SMALL, SMALL_ROUNDS)),
                new Case("large/longs", () -> race(false, LARGE, 1)),
                new Case("small/strings", () -> race(true, SMALL, SMALL_ROUNDS)),
                new Case("large/strings", () -> race(true, LARGE, 1)),
                new Case("check/event_id", () -> check("event_id", Events::eventId)),
                new Case("check/trace_id", () -> check("trace_id", Events::traceId)));
    }

    private List<Result> race(boolean strings, int items, int rounds) {
        FilterRace warmUp = new FilterRace(strings, SMALL);
        for (int round = 0; round < (quick ? 1 : SMALL_ROUNDS / 2); round++) {
            warmUp.round();
        }
        FilterRace race = new FilterRace(strings, quick ? SMALL : items);
        for (int round = 0; round < (quick ? 1 : rounds); round++) {
            race.round();
        }
        return race.results();
    }

    private List<Result> check(String column, LongFunction<Object> key) throws Exception {
        Winnow events = setup.indexed(EVENTS, column);
        // Half of these are in the table.
        long[] seqs = new SplittableRandom()
                .longs(quick ? SINGLE_KEYS : CHECKED_KEYS, 0, 2 * EVENTS.rows())
                .toArray();
        return List.of(
                Result.faster(
                        "`winnow check`, start to exit, per key", process(events, column, key, seqs), CHECK_TARGET, 1),
                Result.atMost("Microseconds for one `mightContain`", single(events, column, key, seqs), 10));
    }

    private Timing process(Winnow events, String column, LongFunction<Object> key, long[] seqs) throws Exception {
        Path keys = setup.workloads().scratch().resolve("keys.txt");
        Path output = keys.resolveSibling("maybe.txt");
        Iterable<String> lines = () ->
                LongStream.of(seqs).mapToObj(seq -> key.apply(seq).toString()).iterator();
        Files.write(keys, lines);
        String launcher = setup.launcher().toString();
        Processes.run(List.of(launcher, "--version"));
        ProcessBuilder command = new ProcessBuilder(
                        launcher,
                        "check",
                        events.table().toString(),
                        column,
                        "--index-dir",
                        events.index().toString(),
                        "--keys",
                        keys.toString())
                .redirectOutput(output.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        List<Long> nanos = new ArrayList<>();
        for (int run = 0; run < (quick ? 1 : 3); run++) {
            Files.deleteIfExists(output);
            long start = System.nanoTime();
            require(command.start().waitFor() == 0, "winnow check failed.");
            nanos.add(System.nanoTime() - start);
        }
        try (Stream<String> printed = Files.lines(output)) {
            checkOutput(printed.iterator(), key, seqs);
        }
        return Timing.median("winnow check", nanos).per(seqs.length);
    }

    /** Every stored key must be there, in order, and few others. */
    private static void checkOutput(Iterator<String> printed, LongFunction<Object> key, long[] seqs) {
        String next = printed.hasNext() ? printed.next() : "";
        long falsePositives = 0;
        for (long seq : seqs) {
            boolean passed = key.apply(seq).toString().equals(next);
            require(passed || seq >= EVENTS.rows(), "winnow check lost a stored key.");
            if (passed) {
                falsePositives += seq >= EVENTS.rows() ? 1 : 0;
                next = printed.hasNext() ? printed.next() : "";
            }
        }
        require(next.isEmpty() && falsePositives < 0.05 * seqs.length / 2, "winnow check printed too many keys.");
        System.err.println("  " + falsePositives + " false positives among " + seqs.length + " keys");
    }

    /** The mean over keys that were not asked before, once the index is cached. */
    private static double single(Winnow events, String column, LongFunction<Object> key, long[] seqs) {
        Gate gate = events.open().snapshot().gate(column);
        long nanos = 0;
        int length = Math.min(SINGLE_KEYS, seqs.length / 4);
        for (int run = 0; run < 4; run++) {
            List<Object> keys = LongStream.of(seqs)
                    .skip((long) run * length)
                    .limit(length)
                    .mapToObj(key)
                    .toList();
            long start = System.nanoTime();
            for (int i = 0; i < length; i++) {
                require(gate.mightContain(keys.get(i)) || seqs[run * length + i] >= EVENTS.rows(), "A key was lost.");
            }
            nanos = System.nanoTime() - start;
        }
        return nanos / 1e3 / length;
    }

    private static void require(boolean right, String otherwise) {
        if (!right) {
            throw new IllegalStateException(otherwise);
        }
    }
}
