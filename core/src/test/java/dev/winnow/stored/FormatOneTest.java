package dev.winnow.stored;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.BuildOptions;
import dev.winnow.IndexStatus;
import dev.winnow.Predicate;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.index.IndexStore;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.IndexView;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.storage.LocalStorage;
import dev.winnow.testing.CheckedTable;
import dev.winnow.testing.Twins;
import dev.winnow.testing.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * A table that the release of format 1 indexed on {@code id} and queried twice. Each row's list holds its id. Day 0 has
 * a wrong offset index for the list, days 1 and 2 share their size and times, and day 3 is ordinary.
 */
@DisabledOnOs(OS.WINDOWS)
class FormatOneTest {
    private static final Path STORED = Path.of("src/test/formats/1");

    @TempDir
    Path directory;

    private final List<String> warnings = new ArrayList<>();
    private Path root;
    private Table table;

    /** No checkout keeps a file's times, so each copy is given those that the index has recorded. */
    @BeforeEach
    void copy() throws IOException {
        try (Stream<Path> stored = Files.walk(STORED.resolve("days"))) {
            for (Path path : stored.toList()) {
                Files.copy(path, directory.resolve(STORED.relativize(path)));
            }
        }
        root = directory.resolve("days");
        Path index = root.resolve("_winnow");
        Map<Long, FileIdentity> byInode = new HashMap<>();
        for (FileIdentity file : IndexFiles.all(new IndexStore(new LocalStorage(index)), warnings::add)
                .use(IndexView::recordedFiles)) {
            byInode.put((Long) Files.getAttribute(root.resolve(file.path()), "unix:ino"), file);
        }
        TableOptions options =
                TableOptions.defaults().withWarnings(warnings::add).withQueryLog(directory.resolve("log"));
        table = Specimen.open(root, index, options, file -> {
            FileIdentity then = requireNonNull(byInode.get(file.fileId()));
            return new FileIdentity(file.path(), file.size(), then.modified(), then.version(), file.fileId());
        });
    }

    @AfterEach
    void nothingIsWrong() {
        assertThat(table.verify(true, BuildOptions.defaults())).isEmpty();
        assertThat(warnings).isEmpty();
    }

    @Test
    void prunesAllButTheTwins() {
        assertThat(table.status().indexes().get(0).filesCovered()).isEqualTo(2);
        assertThat(filesByIndex(1600)).isEqualTo(2);
        assertThat(filesByIndex(1700)).isEqualTo(3);
        assertFinds(1700, 3);
        assertFinds(1501, 2);
        assertFinds(999, 0);
        assertFinds(600, 0);
    }

    @Test
    void twinsThatChangePlacesAreRead() throws IOException {
        Twins.swap(root.resolve("day=1"), root.resolve("day=2"));
        assertFinds(1501, 1);
        Files.delete(root.resolve("day=2/part-0.parquet"));
        assertFinds(1501, 1);
    }

    @Test
    void aRefreshReplacesEverySegment() throws IOException {
        assertThat(table.status().indexes().get(0).upkeep()).isEqualTo(IndexStatus.Upkeep.REFRESH);
        assertThat(table.refresh().segmentsRemoved()).isGreaterThanOrEqualTo(2);

        assertThat(table.status().indexes().get(0).upkeep()).isEqualTo(IndexStatus.Upkeep.NONE);
        assertThat(table.refresh().filesIndexed()).isZero();
        assertThat(filesByIndex(1600)).isZero();
        assertFinds(1501, 2);
        assertFinds(999, 0);
        try (Stream<Path> left = Files.list(root.resolve("_winnow"))) {
            assertThat(left)
                    .filteredOn(file -> Files.exists(STORED.resolve(directory.relativize(file))))
                    .singleElement()
                    .asString()
                    .endsWith(".def");
        }
    }

    @Test
    void itsQueryLogIsRead() throws IOException {
        // A log's name comes from its table's place, so a query here makes the file.
        assertFinds(1700, 3);
        try (Stream<Path> logs = Files.list(directory.resolve("log"))) {
            Files.write(logs.findFirst().orElseThrow(), Files.readAllBytes(STORED.resolve("days.winnow-log")));
        }
        assertThat(table.usage().queries()).isEqualTo(2);
        assertThat(table.usage().builds()).isOne();
        assertThat(requireNonNull(table.usage().indexes().get("id")).uses()).isEqualTo(2);
    }

    private long filesByIndex(int id) {
        return CheckedTable.stage(table.snapshot().plan(Predicate.equal("id", id)), "Bloom index")
                .files();
    }

    private void assertFinds(int id, int day) {
        assertThat(CheckedTable.rows(table.snapshot().plan(Predicate.equal("id", id)), List.of("tags", "day")))
                .containsExactly(Values.comparable(List.of(List.of(id), day)));
    }
}
