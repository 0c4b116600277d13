package dev.winnow.lakes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.winnow.cli.InProcess;
import dev.winnow.s3server.S3Server;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.hadoop.HadoopTables;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each command on each format in each store. The table has the ids 0 to 199 in two files, without 5; then a commit adds 100. */
class EveryCommandTest {
    private static final String FOUR_OR_FIVE =
            "name IN ('" + IcebergWriter.name(4) + "', '" + IcebergWriter.name(5) + "')";

    private static S3Server s3;
    private static MiniDFSCluster hdfs;
    private static Properties before;

    @TempDir
    Path directory;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        s3 = S3Server.inMemory("lake");
        Configuration configuration = new Configuration();
        configuration.set("dfs.datanode.hostname", "127.0.0.1");
        hdfs = new MiniDFSCluster.Builder(
                        configuration, directory.resolve("hdfs").toFile())
                .build();
        before = (Properties) System.getProperties().clone();
        System.setProperty("winnow.log", directory.resolve("log").toString());
        System.setProperty("aws.endpointUrl", s3.endpoint());
        System.setProperty("aws.region", "us-east-1");
        System.setProperty("aws.accessKeyId", S3Server.ACCESS_KEY);
        System.setProperty("aws.secretAccessKey", S3Server.SECRET_KEY);
    }

    @AfterAll
    static void stop() {
        System.setProperties(before);
        hdfs.close();
        s3.close();
    }

    private static String run(String... words) throws Exception {
        return new InProcess(words).result();
    }

    @ParameterizedTest
    @CsvSource({"iceberg, disk", "delta, disk", "iceberg, s3", "delta, s3", "iceberg, hdfs", "delta, hdfs"})
    void worksOn(String format, String store) throws Exception {
        Path written = directory.resolve("written");
        IcebergWriter iceberg = format.equals("iceberg")
                ? new IcebergWriter(new HadoopTables(new Configuration())
                        .create(IcebergWriter.EVENTS, PartitionSpec.unpartitioned(), written.toString()))
                : null;
        DeltaWriter delta = new DeltaWriter(directory);
        String first = "0";
        if (iceberg != null) {
            iceberg.append(0, 100);
            iceberg.append(100, 200);
            iceberg.deleteEqual(List.of("id"), 5);
            first = Long.toString(iceberg.table().currentSnapshot().snapshotId());
        } else {
            delta.commit(
                    0,
                    DeltaWriter.WITH_VECTORS
                            + DeltaWriter.METADATA
                            + delta.deleting(delta.add("a.parquet", 0, 100), false, 5)
                            + delta.add("b.parquet", 100, 200));
            delta.moveTo(written);
        }
        Set<Path> copied = new HashSet<>();
        String table = copy(written, store, format, copied);
        query(table);

        try (InProcess watch = new InProcess("refresh", table, "--watch", "--interval", "50ms", "--format", "json");
                InProcess serve = new InProcess("serve", table, "--format", "json")) {
            JsonNode address = json(serve.line(0));
            assertThat(json(watch.line(0)).path("files_indexed").asInt(-1)).isZero();
            assertThat(ask(address, "find?predicate=true&count=true")
                            .path("count")
                            .asInt())
                    .isEqualTo(199);
            if (iceberg != null) {
                iceberg.append(200, 300);
            } else {
                delta.commit(1, delta.add("c.parquet", 200, 300));
                delta.moveTo(written);
            }
            copy(written, store, format, copied);
            assertThat(json(watch.line(1)).path("files_indexed").asInt()).isEqualTo(1);
            assertThat(ask(address, "find?predicate=true&count=true")
                            .path("count")
                            .asInt())
                    .isEqualTo(299);
            assertThat(ask(address, "files?predicate=id=250").path("files")).hasSize(1);
            assertThat(ask(address, "status").path("indexes")).hasSize(1);
        }
        assertThat(run("find", table, "true", "--count", "--as-of", first)).isEqualTo("199\n");

        // Read as parquet, the folder would also give the deleted row.
        assertThat(new InProcess("find", table, "true GROUP BY id", "--as-of", first).failure())
                .contains("FROM " + format + ".`" + table + "` VERSION AS OF " + first + " WHERE");

        run("rebuild", table);
        run("verify", table, "--deep");
        assertThat(new InProcess("inspect", table).failure()).contains("log");
        assertThat(new InProcess("rewrite", table, directory.resolve("new").toString(), "--bloom", "id").failure())
                .contains("log");
        run("drop", table);
        assertThat(new InProcess("refresh", table).failure()).contains("has no index");
        assertThat(run("find", table, "true", "--count")).isEqualTo("299\n");
    }

    private void query(String table) throws Exception {
        assertThat(run("index", table, "name", "--dry-run")).containsIgnoringCase("name");
        run("index", table, "name");
        assertThat(run("find", table, FOUR_OR_FIVE, "--columns", "id", "--format", "csv")
                        .lines())
                .containsExactly("id", "4");
        assertThat(run(
                                "find",
                                table,
                                "id < 7",
                                "--columns",
                                "id",
                                "--format",
                                "csv",
                                "--order-by",
                                "id DESC",
                                "--limit",
                                "2")
                        .lines())
                .containsExactly("id", "6", "4");
        Path export = directory.resolve("export.parquet");
        run("find", table, "true", "--output", export.toString());
        assertThat(run("find", export.toString(), "true", "--count")).isEqualTo("199\n");
        assertThat(run("files", table, FOUR_OR_FIVE).lines())
                .singleElement()
                .asString()
                .startsWith(table);
        assertThat(run("explain", table, FOUR_OR_FIVE)).contains("probed for 2 keys");
        Path keys = Files.write(directory.resolve("keys.txt"), List.of(IcebergWriter.name(150), "absent"));
        assertThat(run("check", table, "name", "--keys", keys.toString()).lines())
                .containsExactly(IcebergWriter.name(150));
        assertThat(json(run("status", table, "--format", "json")).path("indexes"))
                .hasSize(1);
        assertThat(json(run("advise", table, "--format", "json"))).isNotEmpty();
    }

    /** Copies the files that are new, and a commit's own last. Returns the table's location. */
    private String copy(Path written, String store, String name, Set<Path> copied) throws IOException {
        List<Path> files;
        try (Stream<Path> all = Files.walk(written)) {
            files = all.filter(Files::isRegularFile)
                    .filter(copied::add)
                    .sorted(Comparator.comparing(file -> file.toString().endsWith(".json")))
                    .toList();
        }
        for (Path file : files) {
            String path = name + "/" + written.relativize(file);
            if (store.equals("s3")) {
                s3.put("lake", path, Files.readAllBytes(file));
            } else if (store.equals("hdfs")) {
                org.apache.hadoop.fs.Path draft = new org.apache.hadoop.fs.Path("/draft");
                org.apache.hadoop.fs.Path target = new org.apache.hadoop.fs.Path("/" + path);
                try (OutputStream out = hdfs.getFileSystem().create(draft, (short) 1)) {
                    Files.copy(file, out);
                }
                hdfs.getFileSystem().mkdirs(target.getParent());
                hdfs.getFileSystem().rename(draft, target);
            } else {
                Files.createDirectories(directory.resolve(path).getParent());
                Files.createLink(directory.resolve(path), file);
            }
        }
        return (store.equals("s3") ? "s3://lake" : store.equals("hdfs") ? hdfs.getURI() : directory) + "/" + name;
    }

    private static JsonNode json(String text) throws IOException {
        return new ObjectMapper().readTree(text);
    }

    private static JsonNode ask(JsonNode server, String request) throws Exception {
        HttpResponse<String> response = HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create(server.path("api").asText() + "/" + request))
                                .header(
                                        "Authorization",
                                        "Bearer " + server.path("token").asText())
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return json(response.body());
    }
}
