package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.CheckedTable;
import dev.winnow.testing.DuckDb;
import dev.winnow.testing.FarStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A remote listing that passes over partitions gives the rows of one that does not. */
class PartialListingTest {
    private static final List<List<String>> FOLDERS = List.of(
            List.of("1", "2", "10"),
            List.of("01", "9", "10"),
            List.of("2", "10", "x", "a%2Fb", "null"),
            List.of("2024-01-02", "2024-11-01", "__HIVE_DEFAULT_PARTITION__"),
            List.of("2", "null", ""),
            List.of("2024-11-01 00%3A00%3A00.000", "2024-01-02 10%3A00%3A00Z", "9%3A00%3A00", "x"));
    private static final List<String> LITERALS =
            List.of("2", "10", "'10'", "'9'", "'01'", "'x'", "'a/b'", "'2024-11-01'", "DATE '2024-01-02'", "NULL");
    private static final List<String> OPERATORS = List.of("=", "<>", "<", ">=", "<=>");

    @TempDir
    Path root;

    @Test
    void findsTheSameRows() throws Exception {
        byte[] file = write(root.resolve("one.parquet"), "SELECT range AS n FROM range(3)");
        SplittableRandom random = new SplittableRandom(1);
        int compared = 0;
        for (int number = 0; number < FOLDERS.size(); number++) {
            Path directory = root.resolve("table" + number);
            for (String a : FOLDERS.get(number)) {
                for (String b : FOLDERS.get((number + 1) % FOLDERS.size())) {
                    Files.write(
                            Files.createDirectories(directory.resolve("a=" + a + "/b=" + b))
                                    .resolve("f"),
                            file);
                }
            }
            Snapshot whole = Table.open(directory).snapshot();
            Table far = FarStorage.table(directory, TableOptions.defaults());
            for (int round = 0; round < 100; round++) {
                Predicate predicate = Predicate.parse(predicate(random, 2));
                Plan expected;
                try {
                    expected = whole.plan(predicate);
                } catch (UsageException misfit) {
                    continue;
                }
                assertThat(CheckedTable.rows(far.plan(predicate), List.of()))
                        .as("%s in table %d", predicate, number)
                        .isEqualTo(CheckedTable.rows(expected, List.of()));
                compared++;
            }
        }
        assertThat(compared).isGreaterThan(200);
    }

    @Test
    void findsAColumnThatOnlyOtherPartitionsHave() throws Exception {
        write(root.resolve("day=1/f.parquet"), "SELECT 1 AS n");
        write(root.resolve("day=2/f.parquet"), "SELECT 2 AS n, 'x' AS later");
        Table far = FarStorage.table(root, TableOptions.defaults());
        assertThat(far.plan(Predicate.parse("day = 1 AND later IS NULL")).count())
                .isEqualTo(1);
        assertThat(CheckedTable.rows(far.plan(Predicate.parse("day = 1")), List.of("later")))
                .containsExactly(Collections.singletonList(null));
        assertThat(far.plan(Predicate.parse("day = 3")).count()).isZero();
        assertThat(far.plan(Predicate.parse("day = 1")).explain().table().files())
                .isEqualTo(2);
    }

    private static String predicate(SplittableRandom random, int depth) {
        String column = random.nextBoolean() ? "a" : "b";
        return switch (random.nextInt(depth == 0 ? 6 : 11)) {
            case 0 -> "n = 1";
            case 1 -> column + (random.nextBoolean() ? " IS NULL" : " LIKE '1%'");
            case 2 -> column + " IN (" + pick(random, LITERALS) + ", " + pick(random, LITERALS) + ")";
            case 3, 4, 5 -> column + " " + pick(random, OPERATORS) + " " + pick(random, LITERALS);
            case 6 -> "NOT (" + predicate(random, depth - 1) + ")";
            case 7, 8 -> "(" + predicate(random, depth - 1) + " OR " + predicate(random, depth - 1) + ")";
            default -> "(" + predicate(random, depth - 1) + " AND " + predicate(random, depth - 1) + ")";
        };
    }

    private static String pick(SplittableRandom random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static byte[] write(Path file, String query) throws IOException {
        Files.createDirectories(file.getParent());
        try (DuckDb duckDb = new DuckDb()) {
            duckDb.execute("COPY (" + query + ") TO '" + file + "' (FORMAT parquet)");
        }
        return Files.readAllBytes(file);
    }
}
