package dev.winnow.advice;

import static dev.winnow.advice.Shop.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.Advice;
import dev.winnow.AdviceOptions;
import dev.winnow.BuildOptions;
import dev.winnow.IndexSpec;
import dev.winnow.Predicate;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.log.Entry;
import dev.winnow.log.QueryLog;
import dev.winnow.testing.DuckDb;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdvisorTest {
    @TempDir
    static Path data;

    private static Shop shop;

    @TempDir
    Path own;

    private Table table;

    @BeforeAll
    static void write() throws IOException {
        shop = new Shop(data);
    }

    @BeforeEach
    void open() {
        table = open(data);
    }

    @Test
    void theLogAndAWorkloadGiveTheSameAdvice() {
        List<Predicate> queries = Stream.of(
                        times(6, () -> shop.lookup("trace")),
                        times(6, () -> shop.lookup("shop", "item")),
                        times(6, () -> shop.lookup("clerk")),
                        times(6, () -> shop.lookup("seq")),
                        times(
                                3,
                                () -> Predicate.like(
                                        "url", shop.value("url").toString().substring(0, 32) + "%")),
                        times(3, () -> Predicate.contains("tags", shop.value("id"))),
                        times(3, () -> Predicate.between("amount", 5_000, 9_000)),
                        times(3, () -> Predicate.not(shop.lookup("id"))),
                        times(3, () -> Predicate.equal("part", 3)))
                .flatMap(List::stream)
                .toList();
        run(queries);

        for (Advice advice : List.of(fromLog(), fromWorkload(queries))) {
            assertThat(steps(advice))
                    .containsExactlyInAnyOrder(
                            "create trace",
                            "create url",
                            "create tags.element",
                            "create shop,item",
                            "cluster clerk",
                            "cluster amount")
                    .startsWith("create trace");
            assertThat(advice.steps().stream()
                            .flatMap(step -> step.index().stream())
                            .filter(index -> index.prefix().isPresent()))
                    .singleElement()
                    .satisfies(index -> assertThat(index.prefix()).hasValue(32));
        }
        assertThat(own.resolve("index")).doesNotExist();
    }

    @Test
    void aRareValueOfACommonColumnEarnsAnIndex() {
        // Inside every file's bounds, and among too many values for a dictionary to be asked.
        List<Predicate> rare = List.of(Predicate.equal("status", "failed"));
        run(rare);

        assertThat(steps(fromLog())).containsExactly("create status");
        assertThat(steps(fromWorkload(rare))).containsExactly("create status");
        assertThat(steps(fromWorkload(List.of(Predicate.equal("status", "ok")))))
                .isEmpty();
    }

    @Test
    void theStatedFppGivesTheDefaultSize() {
        Advice.Step step = fromWorkload(List.of(shop.lookup("id"))).steps().get(0);
        IndexSpec stated = IndexSpec.on("id").withFpp(step.fpp().orElseThrow());

        assertThat(step.index().orElseThrow().fpp()).isEmpty();
        assertThat(table.estimate(List.of(stated), BuildOptions.defaults())
                        .get(0)
                        .bytes())
                .isEqualTo(step.bytes());
    }

    @Test
    void dropsWhatIsUnusedOrDoesNotHelp() {
        table.createIndex("id", "customer", "clerk", "seq");
        List<Predicate> queries = Stream.of("id", "clerk", "seq")
                .flatMap(column -> times(4, () -> shop.lookup(column)).stream())
                .toList();
        run(queries);

        for (Advice advice : List.of(fromLog(), fromWorkload(queries))) {
            assertThat(steps(advice))
                    .containsExactlyInAnyOrder("cluster clerk", "drop customer", "drop clerk", "drop seq");
            assertThat(reason(advice, "drop customer")).contains("None of the 12 queries");
            assertThat(reason(advice, "drop clerk")).contains("does not help");
            assertThat(reason(advice, "drop seq")).contains("in order");
        }
    }

    @Test
    void dropsNothingOnAFewQueriesNorAGateNorTheLastOfTheZoneMaps() {
        table.createIndex("id", "customer");
        run(times(2, () -> shop.lookup("seq")));
        assertThat(steps(fromLog())).isEmpty();

        run(times(10, () -> shop.lookup("seq")));
        assertThat(steps(fromLog())).containsExactly("drop id");

        table.snapshot().gate("id").mightContain(1);
        assertThat(steps(fromLog())).containsExactly("drop customer");
    }

    @Test
    void aBudgetTradesAnOldIndexForABetterOne() {
        long bytes = table.createIndex("id").indexes().get(0).bytes();
        List<Predicate> queries = Stream.concat(
                        times(9, () -> shop.lookup("trace")).stream(), Stream.of(shop.lookup("id")))
                .toList();
        Advice advice = table.advise(
                AdviceOptions.defaults().withWorkload(queries).withBudget(bytes + bytes / 10), BuildOptions.defaults());

        assertThat(steps(advice)).containsExactly("create trace", "drop id");
        assertThat(reason(advice, "drop id")).contains("budget");
        assertThat(steps(table.advise(
                        AdviceOptions.defaults().withWorkload(queries).withBudget(0), BuildOptions.defaults())))
                .containsExactly("drop id");
    }

    @Test
    void recentQueriesCountMore() {
        run(times(20, () -> shop.lookup("id")));
        QueryLog log = new QueryLog(own.resolve("log"), data.toString());
        Entry.Query model = log.read().of(Entry.Query.class).get(0);
        AdviceOptions roomForOne = AdviceOptions.defaults().withBudget(500_000);
        run(times(2, () -> shop.lookup("trace")));
        assertThat(steps(table.advise(roomForOne, BuildOptions.defaults()))).containsExactly("create id");

        Entry.Query trace = log.read().of(Entry.Query.class).get(21);
        long later = model.time() + Duration.ofDays(30).toMillis();
        log.add(() -> new Entry.Query(
                later, trace.shape(), trace.table(), trace.unaided(), trace.planned(), trace.outcome(), 0, List.of()));
        assertThat(steps(table.advise(roomForOne, BuildOptions.defaults()))).containsExactly("create trace");
    }

    @Test
    void lowersAnFppThatLongListsDefeat() {
        table.createIndex(List.of(IndexSpec.on("id").withFpp(0.5)), BuildOptions.defaults());
        Advice advice = fromWorkload(List.of(Predicate.in(
                "id",
                LongStream.range(0, 150)
                        .map(i -> i * 61_000_000_000_000_000L)
                        .boxed()
                        .toList())));

        assertThat(steps(advice)).containsExactly("rebuild id");
        assertThat(advice.steps().get(0).index().orElseThrow().fpp().orElseThrow())
                .isLessThan(0.001);
    }

    @Test
    void refreshesWithOrWithoutQueries() {
        table.createIndex(
                List.of(IndexSpec.on("id")), BuildOptions.defaults().withPartitions(Predicate.less("part", 2)));
        assertThat(steps(fromLog())).containsExactly("refresh id");

        Advice advice = fromWorkload(List.of(shop.lookup("id")));
        assertThat(steps(advice)).containsExactly("refresh id");
        assertThat(advice.steps().get(0).savedBytesPerQuery()).isGreaterThan(advice.bytesPerQuery() / 2);
    }

    @Test
    void passesOverColumnsThatTheTableHasLostAndOverEmptyTables() {
        Path file = own.resolve("one.parquet");
        try (DuckDb duckDb = new DuckDb()) {
            duckDb.execute("COPY (SELECT range AS gone FROM range(100)) TO '" + file + "'");
            table = open(file);
            run(List.of(Predicate.equal("gone", 1), Predicate.all()));
            duckDb.execute("COPY (SELECT range AS other FROM range(0)) TO '" + file + "'");
        }
        assertThat(steps(fromLog())).isEmpty();
        assertThat(steps(fromWorkload(List.of(Predicate.equal("other", 1))))).isEmpty();
    }

    private Table open(Path location) {
        return Table.open(
                location.toString(),
                TableOptions.defaults()
                        .withIndexDirectory(own.resolve("index").toString())
                        .withQueryLog(own.resolve("log")));
    }

    private void run(List<Predicate> queries) {
        queries.forEach(query -> table.snapshot().plan(query).count());
    }

    private Advice fromLog() {
        return table.advise(AdviceOptions.defaults(), BuildOptions.defaults());
    }

    private Advice fromWorkload(List<Predicate> queries) {
        return table.advise(AdviceOptions.defaults().withWorkload(queries), BuildOptions.defaults());
    }

    private static List<String> steps(Advice advice) {
        return advice.steps().stream()
                .map(step -> step.action().name().toLowerCase(Locale.ROOT) + " " + String.join(",", step.columns()))
                .toList();
    }

    private static String reason(Advice advice, String step) {
        return advice.steps().get(steps(advice).indexOf(step)).reason();
    }
}
