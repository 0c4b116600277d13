package dev.winnow.lakes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.docs.Terminal;
import dev.winnow.s3server.S3Server;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.TSetIpAddressProcessor;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.thrift.server.TServer;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hive's own metastore, and Glue as moto imitates it. The command line runs without the servers' libraries. */
class MetastoreTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    @TempDir
    Path home;

    @Test
    void hive() throws Exception {
        System.setProperty("derby.stream.error.file", home.resolve("derby.log").toString());
        HiveConf settings = new HiveConf();
        settings.set("javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true");
        settings.set("hive.metastore.warehouse.dir", "file:" + home.resolve("warehouse"));
        settings.set("hive.metastore.schema.verification", "false");

        settings.set("datanucleus.schema.autoCreateAll", "true");
        settings.set("datanucleus.connectionPoolingType", "None");
        try (ServerSocket socket = new ServerSocket(0, 50, LOOPBACK)) {
            TServer server = new TThreadPoolServer(new TThreadPoolServer.Args(new TServerSocket(socket))
                    .stopTimeoutVal(0)
                    .processor(new TSetIpAddressProcessor<>(HiveMetaStore.newRetryingHMSHandler(
                            new HiveMetaStore.HMSHandler("test", settings, false), settings))));
            new Thread(server::serve).start();
            try {
                exercise(Map.of("type", "hive", "uri", "thrift://127.0.0.1:" + socket.getLocalPort()));
            } finally {
                server.stop();
            }
        }
    }

    @Test
    void glue() throws Exception {
        String moto = System.getenv().getOrDefault("MOTO_SERVER", "");
        assumeTrue(!moto.isEmpty(), "Needs moto. Set MOTO_SERVER to its moto_server.");
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, LOOPBACK)) {
            port = free.getLocalPort();
        }
        Process server = new ProcessBuilder(moto, "-H", "127.0.0.1", "-p", Integer.toString(port))
                .redirectErrorStream(true)
                .start();
        System.setProperty("aws.accessKeyId", S3Server.ACCESS_KEY);
        System.setProperty("aws.secretAccessKey", S3Server.SECRET_KEY);
        try {
            assertThat(server.inputReader(StandardCharsets.UTF_8).lines().anyMatch(line -> line.contains("Running on")))
                    .isTrue();
            exercise(Map.of("type", "glue", "glue.endpoint", "http://127.0.0.1:" + port, "client.region", "us-east-1"));
        } finally {
            System.clearProperty("aws.accessKeyId");
            System.clearProperty("aws.secretAccessKey");
            server.destroy();
        }
    }

    private void exercise(Map<String, String> properties) throws Exception {
        Map<String, String> writing = new HashMap<>(properties);
        writing.putAll(Map.of(
                "warehouse", "file:" + home.resolve("warehouse"), "io-impl", "org.apache.iceberg.hadoop.HadoopFileIO"));
        Catalog catalog = CatalogUtil.buildIcebergCatalog("lake", writing, new Configuration());
        ((SupportsNamespaces) catalog).createNamespace(Namespace.of("shop"));
        IcebergWriter events = new IcebergWriter(catalog.createTable(
                TableIdentifier.of("shop", "events"),
                IcebergWriter.EVENTS,
                PartitionSpec.unpartitioned(),
                Map.of("engine.hive.lock-enabled", "false")));
        events.append(0, 100);

        TableOptions options = TableOptions.defaults().withCatalog(properties);
        Table table = Table.open("shop.events", options);
        table.createIndex("name");
        events.append(100, 200);
        events.deleteEqual(List.of("id"), 5);
        assertThat(IcebergWriter.rows(table, "true")).hasSize(199).isEqualTo(events.rows());
        assertThat(table.refresh().filesIndexed()).isEqualTo(1);
        for (String name : List.of("shop.other", "other.events", "events")) {
            assertThatThrownBy(() -> Table.open(name, options)).hasMessageContaining("no Iceberg table");
        }

        Files.write(
                home.resolve("lake.properties"),
                properties.entrySet().stream().map(Object::toString).toList());
        Terminal terminal = new Terminal(home);
        terminal.set(
                "TEST_CLASSES",
                ClassPath.without(
                        "hive-exec",
                        "datanucleus",
                        "javax.jdo",
                        "jta",
                        "antlr",
                        "commons-cli",
                        "derby",
                        "hadoop-client-minicluster",
                        "httpclient-",
                        "httpcore-"));
        terminal.set("AWS_ACCESS_KEY_ID", S3Server.ACCESS_KEY);
        terminal.set("AWS_SECRET_ACCESS_KEY", S3Server.SECRET_KEY);
        assertThat(terminal.run(
                                "winnow find shop.events 'id IN (4, 5)' --columns id --format csv --catalog lake.properties 2>&1")
                        .lines())
                .containsExactly("id", "4");
    }
}
