package dev.winnow.lakes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.TableVersion;
import dev.winnow.WinnowException;
import dev.winnow.s3server.S3Server;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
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

    /** A table of one instant, which its file stores without a zone, as Trino's do. */
    private Path withInstant(String inUtc, String minimum) throws IOException {
        Schema schema = new Schema(Types.NestedField.optional(1, "id", Types.TimestampType.withoutZone()));
        File file = directory.resolve("a.parquet").toFile();
        try (DataWriter<Record> writer = Parquet.writeData(org.apache.iceberg.Files.localOutput(file))
                .schema(schema)
                .withSpec(PartitionSpec.unpartitioned())
                .createWriterFunc(GenericParquetWriter::create)
                .build()) {
            writer.write(GenericRecord.create(schema).copy("id", LocalDateTime.parse(inUtc)));
        }
        log.files.put("a.parquet", Files.readAllBytes(file.toPath()));
        log.commit(
                0,
                DeltaWriter.PLAIN
                        + DeltaWriter.METADATA.replace("'integer'", "'timestamp'")
                        + """
                {"add": {"path": "a.parquet", "partitionValues": {"part": "2026-03-01"}, "size": %d, "modificationTime": 1, \
                "dataChange": true, "stats": "{'minValues': {'id': '%s'}, 'maxValues': {'id': '2030-01-01T00:00:00Z'}}"}}
                """.formatted(file.length(), minimum));
        return onDisk();
    }

    @Test
    void oldBoundsMayLackTheSecondsOfTheirOffset() throws IOException {
        Table table = Table.open(withInstant("1929-12-31T23:40:28", "1930-01-01T00:00:00.000+00:19"));

        assertThat(IcebergWriter.rows(table, "id = '1929-12-31 23:40:28'")).hasSize(1);
    }

    @Test
    void instantsStoredWithoutAZoneAreNeverShifted() throws IOException {
        Path folder = withInstant("2026-03-01T12:00", "2026-03-01T12:00:00.000Z");
        String noon = "id = '2026-03-01 12:00:00Z'";
        Table inBerlin =
                Table.open(folder.toString(), TableOptions.defaults().withTimeZone(ZoneId.of("Europe/Berlin")));

        assertThat(IcebergWriter.rows(Table.open(folder), noon)).hasSize(1);
        assertThatThrownBy(() -> IcebergWriter.rows(inBerlin, noon)).hasMessageContaining("time zone UTC");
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
