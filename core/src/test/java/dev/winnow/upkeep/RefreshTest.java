package dev.winnow.upkeep;

import static dev.winnow.testing.DataTypes.BIGINT;
import static dev.winnow.testing.DataTypes.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.winnow.BuildOptions;
import dev.winnow.BuildReport;
import dev.winnow.IndexSpec;
import dev.winnow.IndexStatus;
import dev.winnow.Predicate;
import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.UsageException;
import dev.winnow.testing.Data;
import dev.winnow.testing.ParquetJavaWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RefreshTest {
    private static final BuildOptions ALL = BuildOptions.defaults();

    @TempDir
    Path directory;

    private Orders orders;
    private Table table;

    @BeforeEach
    void writeAndIndex() {
        orders = new Orders(directory.resolve("orders"), 1_000).append(0, 6);
        table = orders.open();
        table.createIndex("id");
    }

    @Test
    void readsOnlyNewAndChangedFiles() throws IOException {
        orders.append(6, 8).write(Orders.name(1), 20).delete(Orders.name(2));
        orders.assertExact(table);
        IndexStatus decayed = table.status().indexes().get(0);
        assertThat(decayed.filesCovered()).isEqualTo(4);
        assertThat(decayed.rowsCovered()).isEqualTo(4_000);
        assertThat(decayed.upkeep()).isEqualTo(IndexStatus.Upkeep.REFRESH);

        BuildReport report = table.refresh();

        assertThat(report.filesIndexed()).isEqualTo(3);
        assertThat(report.rowsIndexed()).isEqualTo(3_000);
        assertThat(report.indexes().get(0).keys()).isEqualTo(7_000);
        orders.assertHealthy(table);
        List<Path> files = orders.indexFiles("");
        assertThat(table.refresh().filesIndexed()).isZero();
        assertThat(orders.indexFiles("")).isEqualTo(files);
        assertThat(orders.warnings).isEmpty();
    }

    @Test
    void forgetsDeadFiles() throws IOException {
        long bytes = table.status().indexes().get(0).bytes();
        for (int batch = 1; batch < 6; batch++) {
            orders.delete(Orders.name(batch));
        }
        assertThat(table.refresh().indexes().get(0).bytes()).isLessThan(bytes / 4);
        for (Path file : orders.indexFiles("")) {
            assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)).doesNotContain(Orders.name(3));
        }
        orders.assertHealthy(table);
    }

    @Test
    void keepsTheChainShort() {
        Orders large = new Orders(directory.resolve("large"), 30_000).append(0, 1);
        Table growing = large.open();
        growing.createIndex("id");
        List<Integer> lengths = new ArrayList<>();
        for (int batch = 1; batch < 20; batch++) {
            large.append(batch, batch + 1);
            lengths.add(growing.refresh().indexes().get(0).segments());
        }
        // More than one shows that an append does not rewrite the whole index.
        assertThat(lengths).contains(2).allMatch(length -> length <= 3);
        large.assertHealthy(growing);
    }

    /** Fingerprints of 50 bits leave room for 8,192 zones, and those of 51 for half as many. */
    @Test
    void mergesNoMoreZonesThanWideFingerprintsCanNumber() throws IOException {
        Path root = directory.resolve("widths");

        BiFunction<Integer, Integer, Data> from = (first, rows) -> Data.of(column("seq", BIGINT), column("id", BIGINT))
                .rows(rows, row -> Data.list((long) first + row, Orders.id(first + row)));
        new ParquetJavaWriter().write(root.resolve("narrow"), from.apply(10_000, 500_000));
        Table widths = Table.open(root);
        widths.createIndex(List.of(IndexSpec.on("id").withFpp(1e-9).withSeekPoints(false)), ALL);
        new ParquetJavaWriter().write(root.resolve("widening"), from.apply(10_000, 1_200_000));
        for (int first : List.of(0, 2_100)) {
            new ParquetJavaWriter().groupRows(1).write(root.resolve("groups" + first), from.apply(first, 2_100));
            widths.refresh();
        }
        Files.delete(root.resolve("widening"));
        widths.refresh();

        assertThat(Orders.find(widths.snapshot(), Predicate.equal("id", Orders.id(4_199))))
                .containsExactly(4_199L);
    }

    @Test
    void anOpenSnapshotFollowsAMerge() {
        Snapshot snapshot = orders.open().snapshot();
        assertThat(snapshot.plan("seq = 1").count()).isOne();
        orders.append(6, 7);
        assertThat(table.refresh().segmentsRemoved()).isPositive();

        assertThat(snapshot.plan(Predicate.equal("id", Orders.id(4_321))).files())
                .hasSize(1);
        assertThat(orders.warnings).isEmpty();
    }

    @Test
    void leavesAFileThatIsStillBeingWrittenForTheNextRound() throws IOException {
        Path file = orders.append(6, 8).root.resolve(Orders.name(7));
        byte[] whole = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(whole, whole.length / 2));
        List<BuildReport> rounds = new ArrayList<>();

        table.watch(Duration.ofMillis(1), ALL.withCancellation(() -> rounds.size() == 2), report -> {
            rounds.add(report);
            try {
                if (rounds.size() == 1) {
                    Files.write(file, whole);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });

        assertThat(rounds.get(0).skipped()).singleElement().asString().contains(Orders.name(7), "still being written");
        assertThat(rounds).extracting(BuildReport::filesIndexed).containsExactly(1L, 1L);
        orders.assertHealthy(table);
    }

    @Test
    void aWatchOutlastsAMissingDirectory() {
        Path away = directory.resolve("away");
        List<BuildReport> rounds = new ArrayList<>();
        Table watched = Table.open(orders.root.toString(), orders.options().withWarnings(warning -> {
            assertThat(away.toFile().renameTo(orders.root.toFile())).isTrue();
            orders.append(6, 7);
        }));

        watched.watch(Duration.ZERO, ALL.withCancellation(() -> rounds.size() == 2), report -> {
            rounds.add(report);
            assertThat(rounds.size() == 2 || orders.root.toFile().renameTo(away.toFile()))
                    .isTrue();
        });

        assertThat(rounds).extracting(BuildReport::filesIndexed).containsExactly(0L, 1L);
    }

    @Test
    void limitsEachJobToPartitions() {
        Orders daily = new Orders(directory.resolve("daily"), 100);
        for (int day = 1; day <= 4; day++) {
            daily.write("day=" + day + "/a.parquet", day);
        }
        Table days = daily.open();
        assertThat(days.createIndex(List.of(IndexSpec.on("id")), where("day = 1"))
                        .filesIndexed())
                .isOne();
        assertThat(days.refresh(where("day <= 3")).filesIndexed()).isEqualTo(2);
        BuildReport rebuilt = days.rebuild(List.of(), OptionalDouble.empty(), where("day = 2"));
        assertThat(rebuilt.filesIndexed()).isOne();
        assertThat(rebuilt.indexes().get(0).filesCovered()).isEqualTo(3);
        assertThat(rebuilt.indexes().get(0).keys()).isEqualTo(300);
        daily.assertExact(days);
        assertThatThrownBy(() -> days.refresh(where("id = 1")))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("not a partition column");
    }

    @Test
    void rebuildsWithAnotherFppWhileQueriesUseTheOldSegments() {
        IndexStatus before = table.status().indexes().get(0);
        List<Integer> filesPerLookup = new ArrayList<>();
        BuildOptions querying = ALL.withProgress((step, done, total) -> filesPerLookup.add(table.snapshot()
                .plan(Predicate.equal("id", Orders.id(77)))
                .files()
                .size()));

        IndexStatus after = table.rebuild(List.of("id"), OptionalDouble.of(0.1), querying)
                .indexes()
                .get(0);

        assertThat(filesPerLookup).isNotEmpty().containsOnly(1);
        assertThat(after.fpp()).hasValue(0.1);
        assertThat(after.keys()).isCloseTo(before.keys(), within(5L));
        assertThat(after.bitsPerKey()).isLessThan(before.bitsPerKey() - 7);
        orders.assertHealthy(table);
    }

    @Test
    void aCancelledBuildGoesOnFromWhatItFinished() {
        AtomicBoolean second = new AtomicBoolean();
        table.dropAll();
        BuildOptions cancelled = ALL.withCancellation(second::get)
                .withProgress((step, done, total) -> second.compareAndSet(false, step.equals("Indexing code")));
        List<IndexSpec> both = List.of(IndexSpec.on("id"), IndexSpec.on("code"));
        assertThatThrownBy(() -> table.createIndex(both, cancelled)).isInstanceOf(CancellationException.class);
        orders.assertExact(table);
        List<Path> finished = orders.indexFiles(".keys");
        assertThat(table.snapshot().plan(Predicate.equal("id", Orders.id(77))).files())
                .hasSize(1);

        List<String> steps = new ArrayList<>();
        table.createIndex(both, ALL.withProgress((step, done, total) -> steps.add(step)));

        assertThat(steps).containsOnly("Indexing code", "Finding seek points");
        assertThat(orders.indexFiles(".keys")).hasSize(2).containsAll(finished);
        orders.assertHealthy(table);
    }

    @Test
    void aMovedTableKeepsItsIndex() throws IOException {
        Table moved = Table.open(Files.move(orders.root, directory.resolve("moved elsewhere")));
        assertThat(moved.refresh().filesIndexed()).isZero();
        assertThat(moved.snapshot().plan(Predicate.equal("id", Orders.id(9))).files())
                .hasSize(1);
    }

    @Test
    void dropsOnlyItsOwnFiles() throws IOException {
        table.createIndex(List.of(IndexSpec.on("code").withName("by code")), ALL);
        assertThatThrownBy(() -> table.drop(List.of("by cod"))).hasMessageContaining("Did you mean \"by code\"?");
        assertThat(table.drop(List.of("CODE"))).containsExactly("by code");
        orders.assertHealthy(table);

        Path note = Files.writeString(orders.indexDirectory().resolve("notes.keys"), "mine");
        assertThat(table.dropAll()).containsExactly("id");
        assertThat(orders.indexFiles("")).containsExactly(note);
        Files.delete(note);
        assertThat(table.dropAll()).isEmpty();
        assertThat(orders.indexDirectory()).doesNotExist();
        orders.assertExact(table);
    }

    @Test
    void aNameBelongsToOneIndex() {
        assertThatThrownBy(() -> table.createIndex(List.of(IndexSpec.on("code").withName("ID")), ALL))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("belongs to an index on other keys");
        assertThat(table.createIndex("ID").filesIndexed()).isZero();
        assertThat(table.status().indexes()).extracting(IndexStatus::name).containsExactly("id");
    }

    @Test
    void aFileAndItsDirectoryHaveSeparateIndexes() {
        Table file = Table.open(orders.root.resolve(Orders.name(3)));
        file.createIndex("code");
        file.refresh();
        assertThat(file.status().indexes()).extracting(IndexStatus::name).containsExactly("code");
        orders.assertHealthy(table);
    }

    private static BuildOptions where(String partitions) {
        return ALL.withPartitions(Predicate.parse(partitions));
    }
}
