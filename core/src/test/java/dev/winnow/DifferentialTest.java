package dev.winnow;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.CheckedTable;
import dev.winnow.testing.Data;
import dev.winnow.testing.DataType.Kind;
import dev.winnow.testing.DataType.Member;
import dev.winnow.testing.DataType.Scalar;
import dev.winnow.testing.DuckDb;
import dev.winnow.testing.Operand;
import dev.winnow.testing.RandomPredicates;
import dev.winnow.testing.RandomPredicates.Both;
import dev.winnow.testing.RandomTable;
import dev.winnow.testing.RandomValues;
import dev.winnow.testing.RandomWriters;
import dev.winnow.testing.Sql;
import dev.winnow.testing.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random tables and predicates give the same rows with the index, without it, and in DuckDB. DuckDB gets the rows from
 * the generator, not from the files, so that its own pushdown plays no part.
 *
 * <p>Choose the rounds with {@code -Dwinnow.seed=FIRST -Dwinnow.rounds=COUNT}, or run on new seeds for a time with
 * {@code -Dwinnow.seconds=600}.
 */
class DifferentialTest {
    private static final int PREDICATES = 15;
    private static final int LONGEST_ZONE = 25_000;
    private static final Set<Kind> ALWAYS_PROBED =
            Set.of(Kind.INTEGER, Kind.UNSIGNED, Kind.STRING, Kind.BINARY, Kind.UUID);

    @TempDir
    Path root;

    @AutoClose
    private final DuckDb duckDb = new DuckDb();

    private final Set<String> indexedPaths = new HashSet<>();
    private final List<Integer> compositeColumns = new ArrayList<>();
    private final Set<String> uncoveredFiles = new HashSet<>();
    private RandomValues random;
    private RandomTable model;
    private CheckedTable table;
    private ZoneId zone;
    private Data data;
    private List<String> fileOfRow = List.of();
    private String step = "writing";

    static LongStream seeds() {
        return seedsFor(0.8);
    }

    /** In a run for a given time, these take this share of it. */
    private static LongStream seedsFor(double share) {
        Long seconds = Long.getLong("winnow.seconds");
        long now = System.currentTimeMillis();
        long first = Long.getLong("winnow.seed", seconds == null ? 1 : now);
        return seconds == null
                ? LongStream.range(first, first + Long.getLong("winnow.rounds", 16))
                : LongStream.iterate(
                        first, seed -> System.currentTimeMillis() - now < 1000 * share * seconds, seed -> seed + 1);
    }

    static LongStream fewSeeds() {
        return seedsFor(0.2).filter(seed -> seed % 2 == 0);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void agreesWithDuckDb(long seed) {
        play(seed, this::playRound);
    }

    private interface Round {
        void play() throws IOException;
    }

    private void play(long seed, Round round) {
        // Random's first draws are alike for neighbouring seeds.
        random = new RandomValues(new Random(new SplittableRandom(seed).nextLong()));
        try {
            round.play();
        } catch (AssertionError | RuntimeException | IOException e) {
            throw new AssertionError("Seed %d, in %s, at %s%n%s%n%s".formatted(seed, zone, step, e, model), e);
        }
    }

    /** The same queries on a rewritten copy that has the formats' own filters on every column, and no index. */
    @ParameterizedTest(name = "seed {0}")
    @MethodSource("fewSeeds")
    void agreesWithDuckDbByNativeFiltersAlone(long seed) {
        play(seed, () -> {
            Path source = root.resolve("source");
            model = new RandomTable(source, random);
            zone = random.pick(RandomWriters.ZONES);
            List<String> columns = model.storedColumns().stream()
                    .filter(column -> column.type() instanceof Scalar scalar && scalar.kind() != Kind.BOOLEAN)
                    .map(column -> Sql.name(column.name()))
                    .toList();
            root = root.resolve("target");
            step = "rewriting";
            try {
                Table.open(source)
                        .rewrite(
                                root,
                                RewriteOptions.defaults()
                                        .withBloomFilters(columns)
                                        .withFpp(1e-7),
                                BuildOptions.defaults());
            } catch (WinnowException e) {
                // A writer in another zone can store a time that the rewrite cannot. Refusing that is the right answer.
                assertThat(e).hasMessageContaining("the last second of 1969");
                assertThat(root).doesNotExist();
                return;
            }
            Table.open(root).dropAll();
            // A filter is checked against its chunk's minimum. One that fails by a cut minimum, or is empty, counts as
            // damaged.
            model.parts().stream()
                    .filter(part -> part.toString().matches("(?s).*(boundBytes=|statistics=false).*"))
                    .forEach(part -> uncoveredFiles.add(part.path()));
            table = new CheckedTable(root, TableOptions.defaults().withTimeZone(zone));
            model.storedColumns().stream()
                    .filter(column -> column.type() instanceof Scalar scalar && ALWAYS_PROBED.contains(scalar.kind()))
                    .forEach(column -> indexedPaths.add(Sql.name(column.name())));
            checkQueries();
        });
    }

    private void playRound() throws IOException {
        model = new RandomTable(root, random);
        zone = random.pick(RandomWriters.ZONES);
        table = new CheckedTable(root, TableOptions.defaults().withTimeZone(zone));
        step = "indexing";
        List<IndexSpec> indexes = chooseIndexes();
        model.addTwins();
        if (random.oneIn(3)) {
            model.spoilStatistics(model.storedColumns().stream()
                    .map(Member::name)
                    .filter(name -> indexedPaths.contains(Sql.name(name)))
                    .toList());
            table.withWrongStatistics();
        }
        table.index(indexes);
        checkQueries();

        step = "changing files";
        uncoveredFiles.add(model.add());
        uncoveredFiles.add(model.change());
        uncoveredFiles.addAll(model.confuseTwins());
        if (random.oneIn(2)) {
            checkQueries();
            return;
        }
        assertThat(table.table().refresh().skipped()).isEmpty();
        // Enough small segments, at times, that some are merged.
        for (int appends = random.oneIn(3) ? 10 : 0; appends > 0; appends--) {
            model.add();
            assertThat(table.table().refresh().skipped()).isEmpty();
        }
        uncoveredFiles.clear();
        checkQueries();
        step = "verifying";
        assertThat(table.table().verify(true, BuildOptions.defaults())).isEmpty();
    }

    private List<IndexSpec> chooseIndexes() {
        List<Member> columns = model.storedColumns();
        List<IndexSpec> indexes = new ArrayList<>();
        for (Operand operand : Operand.of(new Data(columns, List.of()), random)) {
            if (operand.isIndexable() && operand.type() instanceof Scalar scalar) {
                IndexSpec index = IndexSpec.on(operand.path()).withName("index" + indexes.size());
                if ((RandomPredicates.isText(scalar) || scalar.kind() == Kind.BINARY) && random.oneIn(3)) {
                    indexes.add(index.withPrefix(1 + random.below(5)));
                } else if (indexes.isEmpty() || !random.oneIn(3)) {
                    indexes.add(index);
                    indexedPaths.add(operand.path());
                }
            }
        }
        IntStream.range(1, columns.size())
                .filter(i -> columns.get(i).type() instanceof Scalar)
                .limit(2 + random.below(2))
                .forEach(compositeColumns::add);
        if (compositeColumns.size() > 1) {
            indexes.add(IndexSpec.on(String.join(
                    ",",
                    compositeColumns.stream()
                            .map(i -> Sql.name(columns.get(i).name()))
                            .toList())));
        }
        return indexes;
    }

    private void checkQueries() {
        data = model.data();
        fileOfRow = model.parts().stream()
                .flatMap(part -> part.rows().stream().map(row -> part.path()))
                .toList();
        duckDb.load("expected", data);
        List<Operand> operands = Operand.of(data, random);
        RandomPredicates predicates = new RandomPredicates(random, operands, zone);
        check(new Both("TRUE", "TRUE"));
        for (int i = 0; i < PREDICATES; i++) {
            // Several tests of one column are planned as one, which many columns would rarely bring about.
            List<Operand> tested = Stream.generate(() -> random.pick(operands))
                    .limit(random.pick(List.of(1, 2, 10)))
                    .toList();
            check(new RandomPredicates(random, tested, zone).predicate(random.below(4)));
        }
        for (Operand operand : operands) {
            if (operand.type() instanceof Scalar
                    && indexedPaths.contains(operand.path())
                    && !operand.values().isEmpty()) {
                Object value = random.pick(operand.values());
                Both lookup = predicates.has(operand, value);
                Set<String> matching = check(lookup);
                if (!random.isEdge(value) && !matching.isEmpty()) {
                    assertPrunesTo(lookup, matching);
                }
            }
        }
        checkCompositeKey(operands, predicates);
        if (uncoveredFiles.isEmpty() && !table.table().status().indexes().isEmpty()) {
            step = "id = " + random.pick(data.rows()).get(0);
            assertThat(table.plan(step).explain().planned().rows()).isBetween(1L, (long) LONGEST_ZONE);
        }
    }

    private void checkCompositeKey(List<Operand> operands, RandomPredicates predicates) {
        if (compositeColumns.size() < 2) {
            return;
        }
        List<@Nullable Object> row = random.pick(data.rows());
        List<Both> equalities = new ArrayList<>();
        List<Both> lists = new ArrayList<>();
        for (int position : compositeColumns) {
            String path = Sql.name(data.columns().get(position).name());
            Operand part = operands.stream()
                    .filter(operand -> operand.path().equals(path))
                    .findFirst()
                    .orElseThrow();
            equalities.add(predicates.has(part, row.get(position)));
            lists.add(predicates.isAmong(part, row.get(position)));
        }
        check(Both.join(" AND ", lists));
        Both lookup = Both.join(" AND ", equalities);
        Set<String> matching = check(lookup);
        if (!matching.isEmpty() && compositeColumns.stream().map(row::get).noneMatch(random::isEdge)) {
            assertPrunesTo(lookup, matching);
        }
    }

    /** Checks the predicate's rows, and returns the files that hold them. */
    private Set<String> check(Both predicate) {
        step = predicate.winnow();
        List<Integer> matches =
                duckDb.query("SELECT rowid FROM expected WHERE " + predicate.duckDb() + " ORDER BY rowid").stream()
                        .map(row -> ((Number) row.get(0)).intValue())
                        .toList();
        boolean isWhole = predicate.winnow().equals("TRUE") || matches.size() < 100;
        List<Integer> shown = IntStream.range(0, data.columns().size())
                .filter(i -> i == 0 || isWhole || random.oneIn(4))
                .boxed()
                .toList();
        List<String> names =
                shown.stream().map(i -> Sql.name(data.columns().get(i).name())).toList();
        List<List<@Nullable Object>> expected = matches.stream()
                .map(data.rows()::get)
                .map(row -> Values.comparable(shown.stream().map(row::get).toList()))
                .toList();
        CheckedTable.assertSameRows("against DuckDB", table.rows(Predicate.parse(step), names), expected);

        Set<String> matching = matches.stream().map(fileOfRow::get).collect(toSet());
        assertThat(plannedFiles(predicate)).as("files()").containsAll(matching);
        return matching;
    }

    /** The fingerprints of so small a table do not collide, so a lookup opens no covered file in vain. */
    private void assertPrunesTo(Both lookup, Set<String> matching) {
        assertThat(plannedFiles(lookup))
                .as(() -> "pruning: " + table.plan(lookup.winnow()).explain())
                .isSubsetOf(Stream.concat(matching.stream(), uncoveredFiles.stream())
                        .toList());
    }

    private List<String> plannedFiles(Both predicate) {
        return table.plan(predicate.winnow()).files().stream()
                .map(file -> root.relativize(Path.of(file)).toString())
                .toList();
    }
}
