package dev.winnow.lakes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.docs.Terminal;
import java.io.BufferedReader;
import java.net.URI;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.hadoop.HadoopTables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServedLakeTest {
    @Test
    void thePageIsToldWhichSnapshotItShows(@TempDir Path home) throws Exception {
        IcebergWriter events = new IcebergWriter(new HadoopTables(new Configuration())
                .create(
                        IcebergWriter.EVENTS,
                        PartitionSpec.unpartitioned(),
                        home.resolve("events").toString()));
        events.append(0, 100);
        Terminal terminal = new Terminal(home);
        Process server = terminal.prepare("exec winnow serve events").start();
        try (BufferedReader out = server.inputReader()) {
            URI page = URI.create(out.readLine());
            events.append(100, 200);
            String version = "\"kind\":\"Iceberg snapshot\",\"id\":\""
                    + events.table().currentSnapshot().snapshotId() + "\"";
            terminal.set("API", page.resolve("/api"));
            terminal.set("TOKEN", page.getQuery());
            assertThat(terminal.run("curl -s \"$API/show?$TOKEN&predicate=id%3D142\""))
                    .contains(version, IcebergWriter.name(142));
            assertThat(terminal.run("curl -s \"$API/status?$TOKEN\"")).contains(version);
        } finally {
            server.destroy();
            server.waitFor();
        }
    }
}
