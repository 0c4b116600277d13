package dev.winnow.remote;

import static dev.winnow.remote.Samples.byId;
import static dev.winnow.remote.Samples.read;
import static dev.winnow.remote.Samples.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.Predicate;
import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.UsageException;
import dev.winnow.s3server.LocalRedis;
import dev.winnow.s3server.Relay.Fate;
import dev.winnow.s3server.S3Server;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.args.ClientPauseMode;

/** Needs {@code redis-server} on the path, and is skipped without it. */
class RedisTest {
    private static final String TABLE = "s3://lake/t";
    private static S3Server server;

    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private LocalRedis process;
    private Jedis redis;
    private String uri;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        assumeTrue(LocalRedis.isInstalled(), "redis-server is not installed");
        if (server == null) {
            server = S3Server.inMemory("lake");
            server.put("lake", "t/a", Samples.DUCKDB.file(0, StoreContract.ROWS));
            Table.open(TABLE, StoreContract.options(server.settings(), warnings))
                    .createIndex("id");
        }
        process = new LocalRedis(directory);
        uri = process.uri();
        redis = new Jedis(URI.create(uri));
    }

    @AfterEach
    void stopRedis() {
        if (process != null) {
            process.close();
            server.relay().decideBy(request -> Fate.PASS);
        }
    }

    @AfterAll
    static void stopS3() {
        if (server != null) {
            server.close();
        }
    }

    /** A table that is opened anew has none of its blocks in this process's cache. */
    private Snapshot open() {
        return Table.open(
                        TABLE,
                        StoreContract.options(server.settings(), warnings).withCache(uri))
                .snapshot();
    }

    private void findsRowsAcrossTheIndex() {
        Snapshot snapshot = open();
        for (long n = 0; n < 12; n++) {
            assertThat(read(snapshot.plan(byId(n)))).containsExactly(row(n));
        }
    }

    @Test
    void aSecondProcessFetchesNoFingerprintBlock() throws Exception {
        String key = server.keys("lake", "t/_winnow/").stream()
                .filter(name -> name.endsWith(".keys"))
                .findFirst()
                .orElseThrow();
        byte[] segment = server.get("lake", key);
        int footer = segment.length - 16 - ByteBuffer.wrap(segment).getInt(segment.length - 16);
        List<Long> blockRequests = new ArrayList<>();
        for (int run = 0; run < 2; run++) {
            server.relay().resetCounts();
            assertThat(Command.run(
                                    server,
                                    "find",
                                    TABLE,
                                    "id = " + Samples.id(4_321),
                                    "--columns",
                                    "n",
                                    "--format",
                                    "csv",
                                    "--cache",
                                    uri)
                            .lines())
                    .containsExactly("n", "4321");
            blockRequests.add(server.relay().requests().stream()
                    .filter(request -> request.reads(".keys") && request.firstByte() < footer)
                    .count());
        }
        assertThat(blockRequests).containsExactly(2L, 0L);
        assertThat(redis.keys("*")).hasSize(2).allSatisfy(name -> {
            assertThat(name).matches("winnow:_[0-9a-f-]+\\.keys:\\d+");
            assertThat(redis.ttl(name)).isBetween(1L, 86_400L);
        });
    }

    @Test
    void takesNoBlockThatIsDamagedOrAnothers() {
        findsRowsAcrossTheIndex();
        List<byte[]> keys = List.copyOf(redis.keys("*".getBytes(UTF_8)));
        List<byte[]> values = keys.stream().map(redis::get).toList();
        assertThat(keys).hasSizeGreaterThan(5);
        for (int i = 0; i < keys.size(); i++) {
            byte[] flipped = values.get(i).clone();
            flipped[flipped.length / 2] ^= 1;
            redis.set(
                    keys.get(i),
                    List.of(flipped, values.get((i + 1) % keys.size()), new byte[0])
                            .get(i % 3));
        }
        findsRowsAcrossTheIndex();
        assertThat(keys.stream().map(redis::get)).containsExactlyElementsOf(values);
        assertThat(warnings).isEmpty();
    }

    @Test
    void warnsOnceWhenItStopsInAQuery() {
        Snapshot snapshot = open();
        server.relay().decideBy(request -> {
            if (request.reads(".keys")) {
                process.close();
            }
            return Fate.PASS;
        });
        assertThat(read(snapshot.plan(byId(7)))).containsExactly(row(7));
        findsRowsAcrossTheIndex();
        assertThat(warnings)
                .singleElement()
                .asString()
                .contains("cannot be reached")
                .doesNotContain(LocalRedis.PASSWORD);
    }

    @Test
    void sharesBlocksThroughACluster(@TempDir Path first, @TempDir Path second) throws Exception {
        String bus = Integer.toString(LocalRedis.freePort());
        try (LocalRedis a = new LocalRedis(first, "--cluster-enabled", "yes", "--cluster-port", bus);
                LocalRedis b = new LocalRedis(
                        second, "--cluster-enabled", "yes", "--cluster-port", Integer.toString(LocalRedis.freePort()));
                Jedis nodeA = new Jedis(URI.create(a.uri()));
                Jedis nodeB = new Jedis(URI.create(b.uri()))) {
            nodeA.clusterAddSlotsRange(0, 8_191);
            nodeB.clusterAddSlotsRange(8_192, 16_383);
            nodeB.sendCommand(
                    Protocol.Command.CLUSTER,
                    "MEET",
                    "127.0.0.1",
                    Integer.toString(URI.create(a.uri()).getPort()),
                    bus);
            for (int wait = 0;
                    wait < 600
                            && !(nodeA.clusterInfo().contains("state:ok")
                                    && nodeB.clusterInfo().contains("state:ok"));
                    wait++) {
                Thread.sleep(50);
            }
            uri = a.uri();
            // So many keys need every block of the segment.
            Predicate keys = byId(LongStream.range(0, 500).toArray());
            assertThat(open().plan(keys).count()).isEqualTo(500);

            Snapshot snapshot = open();
            server.relay().resetCounts();
            assertThat(snapshot.plan(keys).count()).isEqualTo(500);
            assertThat(server.relay().requests()).noneMatch(request -> request.reads(".keys"));
            assertThat(nodeA.dbSize() + nodeB.dbSize()).isGreaterThan(10);
            assertThat(warnings).isEmpty();
        }
    }

    @Test
    void refusesOptionsThatItWouldNotFollow() {
        uri += "?ssl=true";

        assertThatThrownBy(this::open).isInstanceOf(UsageException.class).hasMessageContaining("rediss://");
    }

    @Test
    void warnsOnceWhenItIsDown() {
        process.close();
        findsRowsAcrossTheIndex();
        assertThat(warnings).singleElement().asString().contains("cannot be reached");
    }

    @Test
    void stopsWaitingWhenItIsSlow() {
        read(open().plan(byId(100)));
        redis.clientPause(600_000, ClientPauseMode.ALL);
        long start = System.nanoTime();
        findsRowsAcrossTheIndex();
        assertThat(Duration.ofNanos(System.nanoTime() - start))
                .as("far less than a wait for each of 24 calls")
                .isLessThan(Duration.ofSeconds(12));
        assertThat(warnings).singleElement().asString().contains("is too slow");
    }

    @Test
    void stillReadsWhenItIsFull() {
        read(open().plan(byId(100)));
        redis.configSet("maxmemory", "1");
        findsRowsAcrossTheIndex();
        assertThat(warnings).singleElement().asString().contains("is full");
        Snapshot snapshot = open();
        server.relay().resetCounts();
        assertThat(read(snapshot.plan(byId(100)))).containsExactly(row(100));
        assertThat(server.relay().requests()).noneMatch(request -> request.reads(".keys"));
    }

    @Test
    void showsNoPassword() {
        uri = uri.replace(LocalRedis.PASSWORD, "wrong-hush");
        findsRowsAcrossTheIndex();
        assertThat(warnings)
                .singleElement()
                .asString()
                .contains("refuses (WRONGPASS)")
                .doesNotContain("hush");
        uri = "redis://:hush hush@127.0.0.1";
        assertThatThrownBy(this::open).isInstanceOf(UsageException.class).hasMessageNotContaining("hush");
    }
}
