package dev.winnow.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.winnow.Advice;
import dev.winnow.AdviceOptions;
import dev.winnow.BuildOptions;
import dev.winnow.IndexSpec;
import dev.winnow.Predicate;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.Usage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Holds the advice against an exhaustive search. Every index is really built at every fpp, and a choice costs the bytes
 * that the queries really fetch with it, so nothing of the cost model is used to judge it.
 */
class BestChoiceTest {
    private static final List<String> KEYS = List.of("id", "trace", "customer", "sku", "clerk", "shop,item");
    private static final List<OptionalDouble> FPPS =
            List.of(OptionalDouble.of(0.1), OptionalDouble.of(0.01), OptionalDouble.of(0.001), OptionalDouble.empty());
    private static final int EXAMPLES = 4;

    @TempDir
    static Path scratch;

    private static Path data;
    private static List<Kind> kinds;
    private static long seekPointBytes;
    private static final List<Built> BUILT = new ArrayList<>();
    private static final Map<List<Object>, Long> MEASURED = new HashMap<>();

    private record Built(String key, OptionalDouble fpp, Path directory, long bytes) {}

    private record Kind(List<String> keys, List<Predicate> queries) {}

    @BeforeAll
    static void buildEveryIndex() throws IOException {
        data = scratch.resolve("shop");
        Shop shop = new Shop(data);
        kinds = new ArrayList<>();
        for (String key : KEYS) {
            kinds.add(new Kind(List.of(key), Shop.times(EXAMPLES, () -> shop.lookup(key.split(",")))));
            for (OptionalDouble fpp : FPPS) {
                Path directory = Files.createTempDirectory(scratch, "index");
                IndexSpec spec = fpp.isPresent() ? IndexSpec.on(key).withFpp(fpp.getAsDouble()) : IndexSpec.on(key);
                Table table = open(directory, scratch.resolve("builds"));
                // In parts that one thread builds, so that the sizes, and with them the best choice, never vary.
                for (int end = 1; end <= 4; end++) {
                    table.createIndex(
                            List.of(spec), BuildOptions.defaults().withPartitions(Predicate.less("part", end)));
                }
                long bytes = table.status().indexes().get(0).bytes();
                seekPointBytes = table.status().seekPointBytes();
                BUILT.add(new Built(key, fpp, directory, bytes));
            }
        }
        kinds.add(new Kind(
                List.of("id", "customer"),
                Shop.times(EXAMPLES, () -> shop.lookup("id").or(shop.lookup("customer")))));
        kinds.add(new Kind(List.of("sku", "customer"), Shop.times(EXAMPLES, () -> shop.lookup("sku", "customer"))));
        kinds.add(new Kind(
                List.of("trace"),
                Shop.times(
                        EXAMPLES,
                        () -> Predicate.in(
                                "trace",
                                Stream.generate(() -> shop.value("trace"))
                                        .limit(8)
                                        .toList()))));
        kinds.add(new Kind(
                List.of("id"), Shop.times(EXAMPLES, () -> shop.lookup("id").and(Predicate.less("part", 1)))));
    }

    /** The weights are of the kinds above, in order; R draws them from the seed after it. */
    @ParameterizedTest(name = "{0} within {1} bytes, from the log: {2}")
    @CsvSource({
        "1 1 1 1 1 1 0 0 0 0, 5000000, false",
        "9 1 1 0 3 0 0 0 0 0,  450000, false",
        "3 1 3 3 0 0 0 0 0 0,  600000, true",
        "0 1 0 0 0 0 6 0 0 0,  650000, false",
        "1 0 0 0 9 9 0 0 0 0,  450000, true",
        "0 0 0 1 0 0 0 5 1 4,  700000, false",
        "R 1, 300000, false",
        "R 2, 800000, true",
        "R 3, 1100000, false",
        "R 4, 550000, true",
    })
    void savesNearlyAsMuchAsTheBestChoice(String mix, long budget, boolean fromLog, @TempDir Path own) {
        int[] weights = mix.startsWith("R")
                ? new Random(Long.parseLong(mix.substring(2)))
                        .ints(kinds.size(), 0, 4)
                        .toArray()
                : Stream.of(mix.split(" ")).mapToInt(Integer::parseInt).toArray();
        List<Predicate> workload = new ArrayList<>();
        for (int kind = 0; kind < weights.length; kind++) {
            for (int repeat = 0; repeat < weights[kind]; repeat++) {
                workload.addAll(kinds.get(kind).queries);
            }
        }
        Table table = open(own.resolve("index"), own.resolve("log"));
        // Every choice has the same seek points, so the budgets above are what is left for the indexes.
        AdviceOptions options = AdviceOptions.defaults().withBudget(budget + seekPointBytes);
        if (fromLog) {
            workload.forEach(query -> table.snapshot().plan(query).count());
        }
        Advice advice = table.advise(fromLog ? options : options.withWorkload(workload), BuildOptions.defaults());

        List<Built> advised = new ArrayList<>();
        long promised = 0;
        for (Advice.Step step : advice.steps()) {
            if (step.action() == Advice.Action.CREATE) {
                IndexSpec spec = step.index().orElseThrow();
                Built built = BUILT.stream()
                        .filter(each -> each.key.equals(spec.columns()) && each.fpp.equals(spec.fpp()))
                        .findFirst()
                        .orElseThrow(() -> new AssertionError("not a sensible index: " + step));
                assertThat(step.bytes()).as("size of %s", built).isCloseTo(built.bytes, withinPercentage(15));
                advised.add(built);
                promised += step.savedBytesPerQuery() * workload.size();
            }
        }
        long unindexed = cost(List.of(), weights);
        long saved = unindexed - cost(advised, weights);
        long bestSaving = unindexed - leastCost(new ArrayList<>(), 0, budget, weights);
        assertThat(advised.stream().mapToLong(Built::bytes).sum()).isLessThanOrEqualTo(budget);
        assertThat(bestSaving).isPositive();
        assertThat(saved).as("the saving of %s", advice).isGreaterThanOrEqualTo(Math.round(0.9 * bestSaving));
        assertThat(promised).isCloseTo(saved, withinPercentage(35));
    }

    /** Tries each key without an index and at each fpp that still fits. */
    private static long leastCost(List<Built> chosen, int next, long room, int[] weights) {
        if (next == KEYS.size()) {
            return cost(chosen, weights);
        }
        long least = leastCost(chosen, next + 1, room, weights);
        for (Built index : BUILT) {
            if (index.key.equals(KEYS.get(next)) && index.bytes <= room) {
                chosen.add(index);
                least = Math.min(least, leastCost(chosen, next + 1, room - index.bytes, weights));
                chosen.remove(chosen.size() - 1);
            }
        }
        return least;
    }

    private static long cost(List<Built> indexes, int[] weights) {
        return IntStream.range(0, weights.length)
                .filter(kind -> weights[kind] > 0)
                .mapToLong(kind -> {
                    List<Integer> relevant = IntStream.range(0, BUILT.size())
                            .filter(i ->
                                    kinds.get(kind).keys.contains(BUILT.get(i).key) && indexes.contains(BUILT.get(i)))
                            .boxed()
                            .toList();
                    return weights[kind]
                            * MEASURED.computeIfAbsent(
                                    List.of(kind, relevant), unused -> measure(kinds.get(kind), relevant));
                })
                .sum();
    }

    /** Any set of index files is an index, so a choice is put together from the ones that were built apart. */
    private static long measure(Kind kind, List<Integer> indexes) {
        try {
            Path directory = Files.createTempDirectory(scratch, "choice");
            for (int index : indexes) {
                try (Stream<Path> files = Files.list(BUILT.get(index).directory)) {
                    for (Path file : files.filter(Files::isRegularFile).toList()) {
                        Files.copy(file, directory.resolve(file.getFileName()));
                    }
                }
            }
            Table table = open(directory, Files.createTempDirectory(scratch, "log"));
            kind.queries.forEach(query -> table.snapshot().plan(query).count());
            Usage usage = table.usage();
            return usage.dataBytesRead() + usage.probeBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Table open(Path index, Path log) {
        return Table.open(
                data.toString(),
                TableOptions.defaults().withIndexDirectory(index.toString()).withQueryLog(log));
    }
}
