package dev.winnow.lakes;

import static dev.winnow.docs.Block.block;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.Table;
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
        Terminal terminal = new Terminal(home);

        assertThat(terminal.run(block("docs/lakes.md", "winnow index lake/events")))
                .contains(IcebergWriter.name(42));
        assertThat(terminal.run(block("docs/lakes.md", "winnow explain"))).contains("Bloom index");

        events.append(100, 200);
        events.deleteEqual(List.of("id"), 42);
        terminal.run(block("docs/lakes.md", "winnow refresh"));

        Table table = Table.open(home.resolve("lake/events"));
        assertThat(table.status().indexes().get(0).rowsCovered()).isEqualTo(200);
        assertThat(table.snapshot().plan("id = 42").count()).isZero();
        assertThat(terminal.run(block("docs/lakes.md", "--as-of audit"))).contains(IcebergWriter.name(42));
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
