package dev.winnow.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.s3server.LocalRedis;
import dev.winnow.s3server.Request;
import dev.winnow.s3server.S3Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark reads and writes through S3A, and the command line's code through the SDK, on the same bucket. */
class S3Test {
    private static S3Server server;
    private static FileSystem s3a;
    private static TableOptions options = TableOptions.defaults();

    @BeforeAll
    static void start() throws Exception {
        server = S3Server.inMemory("lake");
        s3a = connect(server, "lake");
        server.settings().forEach((name, value) -> options = options.withSetting(name, value));
    }

    /** Hadoop hands this one instance to all who ask for the bucket, whatever their own settings. */
    private static FileSystem connect(S3Server store, String bucket) throws IOException {
        Configuration configuration = new Configuration();
        store.settings().forEach(configuration::set);
        configuration.setBoolean("fs.s3a.multiobjectdelete.enable", false);
        configuration.set("fs.s3a.input.stream.type", "classic");
        return FileSystem.get(URI.create("s3a://" + bucket), configuration);
    }

    @AfterAll
    static void stop() throws IOException {
        s3a.close();
        server.close();
    }

    /** Four files whose ids are mixed, so that only a Bloom index can rule one out. */
    private static String write(String name, Path directory) throws IOException {
        Path local = directory.resolve(name);
        Sql.run("INSERT OVERWRITE DIRECTORY '" + local
                + "' USING parquet SELECT id * 1327217885 % 2147483647 AS key, id AS n FROM range(0, 4000, 1, 4)");
        upload(local);
        return "parquet.`s3a://lake/" + name + "`";
    }

    private static void upload(Path local) throws IOException {
        try (Stream<Path> files = Files.list(local)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".parquet")).toList()) {
                server.put("lake", local.getFileName() + "/" + file.getFileName(), Files.readAllBytes(file));
            }
        }
    }

    /** The data files that a lookup opens. Its row is in the first, which also gives Spark the schema. */
    private static Set<String> lookUp(String name, String settings) {
        server.relay().resetCounts();
        List<String> out = Sql.run(settings + "SELECT n FROM parquet.`s3a://lake/" + name + "` WHERE key = 1327217885");
        assertThat(out).endsWith("n", "1");
        return server.relay().requests().stream()
                .filter(request -> request.reads(".parquet"))
                .map(Request::target)
                .collect(Collectors.toSet());
    }

    @Test
    void sparkUsesAnIndexThatTheCommandLineBuilt(@TempDir Path directory) throws IOException {
        write("first", directory);
        assertThat(lookUp("first", "")).hasSize(4);
        Table.open("s3://lake/first", options).createIndex("key");
        assertThat(lookUp("first", "")).hasSize(1);
    }

    @Test
    void aTableMayBeAWholeBucket(@TempDir Path directory) throws Exception {
        write("copied", directory);
        try (S3Server own = S3Server.inMemory("whole");
                FileSystem bucket = connect(own, "whole")) {
            for (String key : server.keys("lake", "copied/")) {
                own.put("whole", key.replace("copied/", ""), server.get("lake", key));
            }
            String table = "parquet.`" + bucket.getUri() + "/`";
            Sql.run("CREATE BLOOMFILTER INDEX by_key ON TABLE " + table + " FOR COLUMNS (key)");
            own.relay().resetCounts();
            assertThat(Sql.run("SELECT n FROM " + table + " WHERE key = 1327217885"))
                    .endsWith("n", "1");
            assertThat(own.relay().requests().stream()
                            .filter(request -> request.reads(".parquet"))
                            .map(Request::target)
                            .distinct())
                    .hasSize(1);
        }
    }

    @Test
    void theCommandLineUsesAnIndexThatSparkBuilt(@TempDir Path directory) throws IOException {
        Sql.run("CREATE BLOOMFILTER INDEX by_key ON TABLE " + write("second", directory) + " FOR COLUMNS (key)");
        assertThat(server.keys("lake", "second/_winnow/")).noneMatch(key -> key.contains("draft"));
        Table table = Table.open("s3://lake/second", options);
        assertThat(table.snapshot().gate("key").mightContainEach(List.of(1327217885L, 5L)))
                .containsExactly(true, false);
        assertThat(table.refresh().filesIndexed()).isZero();
    }

    /** Without the page map, each page's header is a request, since an offset index may be wrong. */
    @Test
    void tasksGoStraightToTheirPagesAndTheLogCountsWhatTheyRead(@TempDir Path directory) throws Exception {
        Path local = directory.resolve("paged");
        Sql.run("INSERT OVERWRITE DIRECTORY '" + local
                + "' USING parquet OPTIONS (compression 'none', parquet.enable.dictionary 'false')"
                + " SELECT xxhash64(id) AS key, id AS n FROM range(0, 600000, 1, 1)");
        upload(local);
        Path log = directory.resolve("log");
        Table table = Table.open("s3://lake/paged", options.withQueryLog(log));
        table.createIndex("key");
        SparkSession session = SparkSession.active().newSession();
        session.conf().set("spark.winnow.log", log.toString());
        session.conf().set("spark.sql.files.minPartitionNum", 1);
        Dataset<Row> paged = session.read().schema("key BIGINT, n BIGINT").parquet("s3a://lake/paged");
        long logged = 0;
        // First Winnow's reader fetches the row, and then Spark's.
        for (long maxRows : List.of(10L, 0L)) {
            session.conf().set("spark.winnow.fetch.maxRows", maxRows);
            server.relay().resetCounts();
            assertThat(paged.where("key = xxhash64(450000L)").collectAsList())
                    .extracting(row -> row.getLong(1))
                    .containsExactly(450_000L);
            List<Request> reads = server.relay().requests().stream()
                    .filter(request -> request.reads(".parquet"))
                    .toList();
            assertThat(reads).as("of 60 pages").hasSizeLessThan(10);

            session.sparkContext().listenerBus().waitUntilEmpty();
            long fetched = reads.stream().mapToLong(S3Test::length).sum();
            assertThat(table.usage().dataBytesRead() - logged).isBetween(fetched * 3 / 4, fetched + 10_000);
            logged = table.usage().dataBytesRead();
        }
    }

    private static long length(Request read) {
        return Long.parseLong(read.range().substring(read.range().indexOf('-') + 1)) + 1 - read.firstByte();
    }

    @Test
    void sparkSharesBlocksThroughRedis(@TempDir Path directory) throws Exception {
        assumeTrue(LocalRedis.isInstalled(), "redis-server is not installed");
        write("third", directory);
        Table.open("s3://lake/third", options).createIndex("key");
        try (LocalRedis redis = new LocalRedis(directory)) {
            assertThat(lookUp("third", "SET spark.winnow.cache = " + redis.uri() + ";"))
                    .hasSize(1);
            Snapshot snapshot = Table.open("s3://lake/third", options.withCache(redis.uri()))
                    .snapshot();
            server.relay().resetCounts();
            assertThat(snapshot.plan("key = 1327217885").count()).isEqualTo(1);
            assertThat(server.relay().requests()).noneMatch(request -> request.reads(".keys"));
        } finally {
            Sql.run("RESET spark.winnow.cache");
        }
    }
}
