package dev.winnow.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.Predicate;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.manifest.Manifest;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.source.FileListSource;
import dev.winnow.spi.source.Trust;
import dev.winnow.spi.storage.Storage;
import dev.winnow.testing.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an engine does with the index: it plans the files that it has listed, and its workers find the rows. */
class EngineTest {
    private static final int ROWS = 100_000;

    @TempDir
    Path table;

    private Storage data;
    private Storage indexDirectory;

    /** DuckDB writes no offset index, and pages of many rows. */
    @BeforeEach
    void write() throws Exception {
        try (DuckDb duckDb = new DuckDb()) {
            for (String name : List.of("a", "b")) {
                duckDb.execute("COPY (SELECT i * 7919 % 1000003 AS k, md5(i::VARCHAR) AS text FROM range(" + ROWS
                        + ") t(i)) TO '" + table.resolve(name + ".parquet") + "' (COMPRESSION snappy)");
            }
        }
        Table.open(table).createIndex("k");
        data = Storages.local(table);
        indexDirectory = Storages.local(table.resolve("_winnow"));
    }

    private ScanPlan plan(TableIndex index, String file, String filter) throws IOException {
        return index.plan(
                new FileListSource(data, Map.of(file, Files.size(table.resolve(file)))),
                schema -> Predicate.parse(filter),
                Trust.WRITERS,
                null);
    }

    @Test
    void queriesThatAlternateBetweenFileListsKeepTheirManifests() throws IOException {
        TableIndex index = new TableIndex(indexDirectory, TableOptions.defaults());
        Manifest first = plan(index, "a.parquet", "k = 7919").plan().manifest();
        Manifest second = plan(index, "b.parquet", "k = 7919").plan().manifest();
        assertThat(plan(index, "a.parquet", "k = 0").plan().manifest()).isSameAs(first);
        assertThat(plan(index, "b.parquet", "k = 0").plan().manifest()).isSameAs(second);

        Files.move(table.resolve("b.parquet"), table.resolve("a.parquet"), StandardCopyOption.REPLACE_EXISTING);
        Files.setLastModifiedTime(table.resolve("a.parquet"), FileTime.fromMillis(0));
        assertThat(plan(index, "a.parquet", "k = 0").file("a.parquet")).isNull();
        Table.open(table).refresh();
        assertThat(plan(index, "a.parquet", "k = 0").file("a.parquet")).isNotNull();
    }

    @Test
    void aWorkerReadsBelowThePageAndDoesWithoutAnIndexThatIsGone() throws IOException {
        ScanPlan plan = plan(
                new TableIndex(indexDirectory, TableOptions.defaults()),
                "a.parquet",
                "k = " + 54_321L * 7919 % 1_000_003);
        long withPoints = bytesToFetch(plan);
        Table.open(table).dropAll();
        assertThat(withPoints).isPositive().isLessThan(bytesToFetch(plan) / 20);
    }

    private long bytesToFetch(ScanPlan plan) {
        FilePlan file = SerializationUtils.roundtrip(Objects.requireNonNull(plan.file("a.parquet")));
        RowFinder finder = new RowFinder(data, indexDirectory, plan.predicates());
        RowFinder.Found found = finder.find(file, file.rows(), List.of(1), 1);
        assertThat(found.rows()).isEqualTo(RowRanges.of(54_321, 54_322));
        Vector.Bytes text =
                (Vector.Bytes) found.values().orElseThrow().get(0).vectors().get(0);
        assertThat(text.copy(0)).asString().isEqualTo("01cfcd4f6b8770febfb40cb906715822");
        long bytes = finder.bytesRead();
        assertThat(finder.find(file, file.rows(), List.of(1), 0).values()).isEmpty();
        return bytes;
    }

    @Test
    void namesTheIndexesThatAFilterWouldProbe() {
        TableIndex index = new TableIndex(indexDirectory, TableOptions.defaults());
        assertThat(index.indexesFor(schema -> Predicate.parse("k IN (1, 2) AND text > 'a'")))
                .containsExactly("k");
        assertThat(index.indexesFor(schema -> Predicate.parse("k > 1 AND text = 'a'")))
                .isEmpty();
    }
}
