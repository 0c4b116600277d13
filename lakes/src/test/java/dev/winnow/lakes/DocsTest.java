package dev.winnow.lakes;

import static dev.winnow.docs.Block.block;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.docs.Terminal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.hadoop.HadoopTables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocsTest {
    @TempDir
    Path home;

    @Test
    void byFolder() throws Exception {
        IcebergWriter events = new IcebergWriter(new HadoopTables(new Configuration())
                .create(
                        IcebergWriter.EVENTS,
                        PartitionSpec.unpartitioned(),
                        home.resolve("lake/events").toString()));
        events.append(0, 100);
        events.table()
                .manageSnapshots()
                .createTag("audit", events.table().currentSnapshot().snapshotId())
                .commit();
        events.deleteEqual(List.of("id"), 42);
        String output = new Terminal(home).run(block("docs/lakes.md", "--as-of audit"));
        assertThat(output).containsOnlyOnce(IcebergWriter.name(42));
    }

    @Test
    void byCatalog() throws Exception {
        try (LoopbackCatalog lake = new LoopbackCatalog(home)) {
            lake.events.append(0, 100);
            lake.upload();
            Files.writeString(
                    home.resolve("lake.properties"),
                    block("docs/lakes.md", "type=rest")
                            .with("https://catalog.example.com", lake.restUri())
                            .text());
            Terminal terminal = new Terminal(home);
            terminal.set("CATALOG_TOKEN", LoopbackCatalog.TOKEN);
            assertThat(terminal.run(block("docs/lakes.md", "--catalog lake.properties")))
                    .contains(IcebergWriter.name(42));
            assertThat(home.resolve("indexes/lake/warehouse/shop/events")).isNotEmptyDirectory();
        }
    }
}
