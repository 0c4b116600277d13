package dev.winnow.lakes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.TableVersion;
import dev.winnow.WinnowException;
import dev.winnow.s3server.S3Server;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.hadoop.HadoopTables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logs that are written out here, as the protocol spells them. Those that Spark writes are in the Spark module. */
class DeltaTest {
    private static final String METADATA = """
            {"metaData": {"id": "t", "format": {"provider": "parquet", "options": {}}, "partitionColumns": ["part"], \
            "configuration": {}, "schemaString": "{'type': 'struct', 'fields': [\
            {'name': 'id', 'type': 'integer', 'nullable': true, 'metadata': {}}, \
            {'name': 'NAME', 'type': 'string', 'nullable': true, 'metadata': {}}, \
            {'name': 'part', 'type': 'date', 'nullable': true, 'metadata': {}}]}"}}
            """;
    private static final String PLAIN = "{\"protocol\": {\"minReaderVersion\": 1, \"minWriterVersion\": 2}}\n";

    @TempDir
    Path directory;

    private final Map<String, byte[]> files = new HashMap<>();

    private String add(String name, int from, int to) throws IOException {
        IcebergWriter parquet = new IcebergWriter(new HadoopTables(new Configuration())
                .create(
                        IcebergWriter.EVENTS,
                        PartitionSpec.unpartitioned(),
                        directory.resolve("scratch" + from).toString()));
        byte[] bytes =
                Files.readAllBytes(Path.of(parquet.append(from, to).get(0).location()));
        files.put(name, bytes);
        return """
                {"add": {"path": "%s", "partitionValues": {"part": "2026-03-01"}, "size": %d, "modificationTime": 1, \
                "dataChange": true, "stats": "{'minValues': {'id': %d}, 'maxValues': {'id': %d}}"}}
                """.formatted(name.replace(" ", "%20"), bytes.length, from, to - 1);
    }

    private void commit(int version, String actions) {
        files.put(
                "_delta_log/%020d.json".formatted(version),
                actions.replace("'", "\\\"").getBytes(StandardCharsets.UTF_8));
    }

    private Path onDisk() throws IOException {
        Path table = directory.resolve("table");
        Files.createDirectories(table.resolve("_delta_log"));
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            Files.write(table.resolve(file.getKey()), file.getValue());
        }
        return table;
    }

    @Test
    void followsCommitsOnS3() throws Exception {
        try (S3Server store = S3Server.inMemory("lake")) {
            TableOptions options = TableOptions.defaults();
            for (Map.Entry<String, String> setting : store.settings().entrySet()) {
                options = options.withSetting(setting.getKey(), setting.getValue());
            }
            commit(0, PLAIN + METADATA + add("a b.parquet", 0, 100) + add("c.parquet", 100, 200));
            files.forEach((path, bytes) -> store.put("lake", "t/" + path, bytes));
            Table table = Table.open("s3://lake/t", options);
            table.createIndex("name");
            String five = "name = '" + IcebergWriter.name(5) + "'";
            assertThat(IcebergWriter.rows(table, five))
                    .containsExactly("[5, " + IcebergWriter.name(5) + ", 2026-03-01]");

            files.clear();
            commit(1, add("d.parquet", 200, 300) + "{\"remove\": {\"path\": \"a%20b.parquet\", \"dataChange\": true}}");
            files.forEach((path, bytes) -> store.put("lake", "t/" + path, bytes));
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
        commit(0, PLAIN + METADATA + add("a.parquet", 0, 100) + add("b.parquet", 100, 200));
        files.remove("b.parquet");
        Table table = Table.open(onDisk());
        assertThat(IcebergWriter.rows(table, "id < 100")).hasSize(100);
        assertThat(IcebergWriter.rows(table, "part = '2026-03-02'")).isEmpty();
        assertThatThrownBy(() -> IcebergWriter.rows(table, "id = 100"))
                .hasMessageContainingAll("b.parquet", "log names it");
    }

    @ParameterizedTest
    @CsvSource({"laterFeature, laterFeature", "'', coordinatedCommits-preview", "catalogManaged, catalogManaged"})
    void featuresThatAreNotUnderstoodAreRefusedByName(String forReaders, String forWriters) throws IOException {
        commit(0, """
                {"protocol": {"minReaderVersion": 3, "minWriterVersion": 7, "readerFeatures": [%s], "writerFeatures": ["%s"]}}
                """.formatted(forReaders.isEmpty() ? "" : '"' + forReaders + '"', forWriters) + METADATA);
        Table table = Table.open(onDisk());
        assertThatThrownBy(table::snapshot).isInstanceOf(WinnowException.class).hasMessageContaining(forWriters);
    }
}
