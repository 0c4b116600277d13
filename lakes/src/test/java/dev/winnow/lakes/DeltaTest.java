package dev.winnow.lakes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.TableVersion;
import dev.winnow.WinnowException;
import dev.winnow.s3server.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logs that are written out here, as the protocol spells them. Those that Spark writes are in the Spark module. */
class DeltaTest {

    @TempDir
    Path directory;

    private DeltaWriter log;

    @BeforeEach
    void start() {
        log = new DeltaWriter(directory);
    }

    private Path onDisk() throws IOException {
        return log.moveTo(directory.resolve("table"));
    }

    @Test
    void followsCommitsOnS3() throws Exception {
        try (S3Server store = S3Server.inMemory("lake")) {
            TableOptions options = TableOptions.defaults();
            for (Map.Entry<String, String> setting : store.settings().entrySet()) {
                options = options.withSetting(setting.getKey(), setting.getValue());
            }
            log.commit(
                    0,
                    DeltaWriter.PLAIN
                            + DeltaWriter.METADATA
                            + log.add("a b.parquet", 0, 100)
                            + log.add("c.parquet", 100, 200));
            log.files.forEach((path, bytes) -> store.put("lake", "t/" + path, bytes));
            Table table = Table.open("s3://lake/t", options);
            table.createIndex("name");
            String five = "name = '" + IcebergWriter.name(5) + "'";
            assertThat(IcebergWriter.rows(table, five))
                    .containsExactly("[5, " + IcebergWriter.name(5) + ", 2026-03-01]");

            log.files.clear();
            log.commit(
                    1,
                    log.add("d.parquet", 200, 300)
                            + "{\"remove\": {\"path\": \"a%20b.parquet\", \"dataChange\": true}}");
            log.files.forEach((path, bytes) -> store.put("lake", "t/" + path, bytes));
            assertThat(IcebergWriter.rows(table, five)).isEmpty();
            assertThat(table.refresh().filesIndexed()).isEqualTo(1);
            assertThat(table.snapshot().version().map(TableVersion::id)).contains("1");
            assertThat(Table.open("s3://lake/t", options.asOf("0"))
                            .snapshot()
                            .plan(five)
                            .files())
                    .containsExactly("s3://lake/t/a b.parquet");
        }
    }

    @Test
    void theLogRulesFilesOutBeforeTheyAreOpened() throws IOException {
        log.commit(
                0,
                DeltaWriter.PLAIN
                        + DeltaWriter.METADATA
                        + log.add("a.parquet", 0, 100)
                        + log.add("b.parquet", 100, 200));
        log.files.remove("b.parquet");
        Table table = Table.open(onDisk());
        assertThat(IcebergWriter.rows(table, "id < 100")).hasSize(100);
        assertThat(IcebergWriter.rows(table, "part = '2026-03-02'")).isEmpty();
        assertThatThrownBy(() -> IcebergWriter.rows(table, "id = 100"))
                .hasMessageContainingAll("b.parquet", "log names it");
    }

    @ParameterizedTest
    @CsvSource({"laterFeature, laterFeature", "'', coordinatedCommits-preview", "catalogManaged, catalogManaged"})
    void featuresThatAreNotUnderstoodAreRefusedByName(String forReaders, String forWriters) throws IOException {
        log.commit(
                0,
                """
                {"protocol": {"minReaderVersion": 3, "minWriterVersion": 7, "readerFeatures": [%s], "writerFeatures": ["%s"]}}
                """.formatted(forReaders.isEmpty() ? "" : '"' + forReaders + '"', forWriters) + DeltaWriter.METADATA);
        Table table = Table.open(onDisk());
        assertThatThrownBy(table::snapshot).isInstanceOf(WinnowException.class).hasMessageContaining(forWriters);
    }

    @Test
    void vectorsInTheLogAndInFilesAlsoFromTheSavedSnapshot() throws IOException {
        log.commit(
                0,
                DeltaWriter.WITH_VECTORS
                        + DeltaWriter.METADATA
                        + log.deleting(log.add("a.parquet", 0, 100), true, 1, 2, 99)
                        + log.deleting(log.add("b.parquet", 100, 200), false, 0, 50));
        Path folder = onDisk();
        Table.open(folder).createIndex("name");
        for (TableOptions options :
                List.of(TableOptions.defaults(), TableOptions.defaults().withoutIndex())) {
            Table table = Table.open(folder.toString(), options);
            assertThat(table.snapshot().plan("true").count()).isEqualTo(195);
            assertThat(IcebergWriter.rows(table, "id IN (1, 2, 99, 100, 150)")).isEmpty();
        }

        try (Stream<Path> files = Files.list(folder)) {
            Path vector = files.filter(file -> file.toString().endsWith(".bin"))
                    .findAny()
                    .orElseThrow();
            byte[] bytes = Files.readAllBytes(vector);
            bytes[bytes.length - 6] ^= 1;
            Files.write(vector, bytes);
        }
        assertThatThrownBy(() -> IcebergWriter.rows(Table.open(folder), "id = 150"))
                .hasMessageContainingAll("deletion_vector", "checksum");
    }
}
