package dev.winnow.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.Advice;
import dev.winnow.AdviceOptions;
import dev.winnow.BuildOptions;
import dev.winnow.Column;
import dev.winnow.ColumnChoice;
import dev.winnow.IndexSpec;
import dev.winnow.IndexStatus;
import dev.winnow.Predicate;
import dev.winnow.RewriteOptions;
import dev.winnow.Rows;
import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.index.Definition;
import dev.winnow.index.IndexStore;
import dev.winnow.index.KeySegmentWriter;
import dev.winnow.index.Zones;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.IndexView;
import dev.winnow.scan.Scan;
import dev.winnow.scan.SortKey;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.source.SourceSnapshot;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import dev.winnow.spi.work.Threads;
import dev.winnow.testing.DuckDb;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table format that uses nothing but the SPI gets right, pruned answers. */
class TableSourceTest {
    private static final int ROWS = 30_000;

    @TempDir
    Path directory;

    private LedgerSource ledger;
    private Table table;

    /** Files a, b and c store field 1 as "id" and field 2 as "note". Their ids interleave, so no bounds can prune. */
    @BeforeEach
    void createTable() throws Exception {
        ledger = new LedgerSource(Storages.local(directory));
        ledger.addColumn("id", 1, Type.integer(64));
        ledger.addColumn("note", 2, Type.STRING);
        for (int file = 0; file < 3; file++) {
            append(
                    "abc".substring(file, file + 1),
                    "SELECT range * 10 + " + file + " AS id, 'n' || range AS note FROM range(" + ROWS + ")",
                    "id: 1, note: 2");
        }
        table = Table.open(ledger, Storages.local(directory.resolve("index")), TableOptions.defaults());
        table.createIndex("id");
    }

    private void append(String name, String query, String ids) throws Exception {
        try (DuckDb duckDb = new DuckDb()) {
            duckDb.execute("COPY (" + query + ") TO '" + directory.resolve(name) + "' (FORMAT parquet, FIELD_IDS {"
                    + ids + "})");
        }
        ledger.append(name);
    }

    private List<List<Object>> rows(String predicate) {
        List<List<Object>> found = new ArrayList<>();
        try (Rows rows = table.snapshot().plan(predicate).rows()) {
            rows.forEach(row -> found.add(row.values()));
        }
        return found;
    }

    private List<String> plannedFiles(String predicate) {
        return table.snapshot().plan(predicate).files().stream()
                .map(file -> Path.of(file).getFileName().toString())
                .toList();
    }

    @Test
    void anIndexFollowsItsColumnThroughARename() throws Exception {
        ledger.rename(0, "key");
        append("d", "SELECT 'new' AS note, 777773::BIGINT AS key", "key: 1, note: 2");
        assertThat(table.refresh().filesIndexed()).isEqualTo(1);

        assertThat(table.snapshot().columns()).extracting(Column::name).containsExactly("key", "note");
        assertThat(rows("key IN (51, 777773)")).containsExactly(List.of(51L, "n5"), List.of(777773L, "new"));
        assertThat(plannedFiles("key = 51")).containsExactly("b");
        assertThat(table.createIndex("key").filesIndexed()).isZero();
        assertThat(table.verify(true, BuildOptions.defaults())).isEmpty();
    }

    @Test
    void anIndexNeverServesANewColumnOfAnOldName() throws Exception {
        ledger.rename(0, "former");
        ledger.addColumn("id", 3, Type.integer(64));
        append("d", "SELECT 4::BIGINT AS former, 'new' AS note, 51::BIGINT AS id", "former: 1, note: 2, id: 3");
        table.refresh();

        assertThat(rows("id = 51")).containsExactly(List.of(4L, "new", 51L));
        table.createIndex("id");
        assertThat(table.status().indexes()).hasSize(2);
        assertThat(rows("id = 51")).containsExactly(List.of(4L, "new", 51L));
    }

    @Test
    void deletedRowsAreNeitherReturnedNorCounted() {
        Snapshot before = table.snapshot();
        ledger.delete("b", RowRanges.of(5, 7));

        assertThat(rows("id IN (41, 51, 61, 71)")).containsExactly(List.of(41L, "n4"), List.of(71L, "n7"));
        assertThat(table.plan(Predicate.parse("TRUE")).count()).isEqualTo(3 * ROWS - 2);
        assertThat(before.plan("id = 51").count()).isEqualTo(1);
        assertThat(table.refresh().filesIndexed()).isZero();
    }

    @Test
    void aDefaultMatchesInTheFilesThatLackItsColumn() throws Exception {
        ledger.addColumn("shop", 3, Type.integer(64));
        ledger.setDefault("shop", 5);
        append("d", "SELECT 3::BIGINT AS id, 'new' AS note, 6::BIGINT AS shop", "id: 1, note: 2, shop: 3");
        table.createIndex("shop");

        assertThat(table.snapshot().plan("shop = 5").count()).isEqualTo(3 * ROWS);
        assertThat(rows("shop = 5 AND id = 51")).containsExactly(List.of(51L, "n5", 5L));
        assertThat(plannedFiles("shop = 6")).containsExactly("d");
        assertThat(table.snapshot().gate("shop").mightContain(5L)).isTrue();
    }

    /** A build that is still running, or was killed, covers only a part of a file. */
    @Test
    void aDefaultMatchesInTheRowsThatAnUnfinishedBuildHasCovered() throws Exception {
        ledger.addColumn("shop", 3, Type.integer(64));
        ledger.setDefault("shop", 5);
        table.createIndex(List.of(IndexSpec.on("shop")), BuildOptions.defaults().withFiles(file -> false));
        IndexStore store = new IndexStore(Storages.local(directory.resolve("index")));
        Definition shop =
                IndexFiles.all(store, warning -> {}).use(IndexView::definitions).get(1);
        Zones zones = new Zones();
        zones.add(ledger.snapshot().files().get(0).identity(), 0, ROWS / 2);
        try (KeySegmentWriter segment = new KeySegmentWriter(store, shop, 32, zones)) {
            segment.publish();
        }

        assertThat(table.snapshot().plan("shop = 5").count()).isEqualTo(3 * ROWS);
        assertThat(table.status().indexes().get(1).filesCovered()).isZero();
        table.refresh();
        assertThat(table.status().indexes().get(1).filesCovered()).isEqualTo(3);
    }

    @Test
    void sortsObeyRenamesDefaultsAndDeletedRows() throws Exception {
        ledger.rename(0, "key");
        ledger.addColumn("shop", 3, Type.integer(64));
        ledger.setDefault("shop", 7);
        append("d", "SELECT 3::BIGINT AS key, 6::BIGINT AS shop", "key: 1, shop: 3");
        ledger.delete("a", RowRanges.of(0, 2));

        assertThat(firstKeys("key")).containsExactly(1L, 2L, 3L, 11L);
        assertThat(firstKeys("shop")).containsExactly(3L, 20L, 30L, 40L);
        assertThat(firstKeys("shop DESC, key")).containsExactly(1L, 2L, 11L, 12L);
        assertThat(rows("key = 10 AND shop = 7")).isEmpty();
    }

    @Test
    void anExpressionKeepsItsFunctionThroughARename() {
        table.createIndex("lower(note)");
        ledger.rename(1, "remark");

        assertThat(table.status().indexes())
                .flatExtracting(IndexStatus::columns)
                .contains("lower(remark)");
    }

    @Test
    void adviceFollowsAColumnThroughARename() {
        ledger.rename(0, "key");
        AdviceOptions workload = AdviceOptions.defaults()
                .withWorkload(List.of(Predicate.parse("key = 51"), Predicate.parse("note = 'n5'")));

        assertThat(table.advise(workload, BuildOptions.defaults()).steps())
                .flatExtracting(Advice.Step::columns)
                .doesNotContain("id", "key");
        assertThat(table.chooseColumns(BuildOptions.defaults()))
                .filteredOn(ColumnChoice::chosen)
                .extracting(ColumnChoice::column)
                .contains("key");
    }

    private List<Object> firstKeys(String order) {
        List<Object> keys = new ArrayList<>();
        try (Scan scan = Scan.of(table.snapshot().plan("TRUE"), List.of("key"))) {
            scan.orderBy(SortKey.parse(order))
                    .limit(4)
                    .forEach(row -> keys.add(row.values().get(0)));
        }
        return keys;
    }

    @Test
    void aRewriteNeverBringsDeletedRowsBack(@TempDir Path copy) {
        ledger.delete("b", RowRanges.of(5, 7));
        SourceSnapshot state = ledger.snapshot();
        TableSource withoutIds = new TableSource() {
            @Override
            public Storage storage() {
                return ledger.storage();
            }

            @Override
            public SourceSnapshot snapshot() {
                return new SourceSnapshot() {
                    @Override
                    public List<Storage.Entry> files() {
                        return state.files();
                    }

                    @Override
                    public RowRanges deleted(FileIdentity file, RowRanges rows) throws IOException {
                        return state.deleted(file, rows);
                    }
                };
            }
        };
        Table plain = Table.open(withoutIds, Storages.local(directory.resolve("other")), TableOptions.defaults());

        assertThatThrownBy(() -> plain.rewrite(copy, RewriteOptions.defaults(), BuildOptions.defaults()))
                .hasMessageContaining("has a log");
    }

    @Test
    void upkeepKeepsWhatOlderSnapshotsNeed() throws Exception {
        for (String file : List.of("a", "b", "c")) {
            ledger.retire(file);
        }
        table.refresh();
        ledger.append("b");

        assertThat(table.refresh().filesIndexed()).isZero();
        assertThat(plannedFiles("id = 52")).isEmpty();
    }

    @Test
    void anEngineCanSupplyTheThreads() {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        BuildOptions watched =
                BuildOptions.defaults().withProgress((step, done, total) -> threads.add(Thread.currentThread()));
        Threads.using(Runnable::run, 1, () -> table.createIndex(List.of(IndexSpec.on("note")), watched));

        assertThat(threads).containsExactly(Thread.currentThread());
        assertThat(rows("note = 'n7'")).hasSize(3);
    }
}
