package dev.winnow.remote;

import static dev.winnow.remote.Samples.byId;
import static dev.winnow.remote.Samples.read;
import static dev.winnow.remote.Samples.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.BuildOptions;
import dev.winnow.Column;
import dev.winnow.Predicate;
import dev.winnow.RewriteOptions;
import dev.winnow.Rows;
import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.TableChangedException;
import dev.winnow.WinnowException;
import dev.winnow.s3server.Relay;
import dev.winnow.s3server.Relay.Fate;
import dev.winnow.s3server.Request;
import dev.winnow.s3server.S3Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class S3Test extends StoreContract {
    private static final String BUCKET = "lake";
    private static S3Server server;
    private static Relay relay;

    @BeforeAll
    static void start() throws Exception {
        server = S3Server.inMemory(BUCKET);
        relay = server.relay();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @AfterEach
    void mendTheNetwork() {
        relay.delayBy(Duration.ZERO);
        relay.decideBy(request -> Fate.PASS);
    }

    @Override
    String location(String path) {
        return "s3://" + BUCKET + "/" + path;
    }

    @Override
    Map<String, String> settings() {
        return server.settings();
    }

    @Override
    void put(String path, byte[] bytes) {
        server.put(BUCKET, path, bytes);
    }

    @Override
    void delete(String path) {
        server.delete(BUCKET, path);
    }

    @Override
    List<String> files(String folder) {
        return server.keys(BUCKET, folder + "/").stream()
                .map(key -> key.substring(folder.length() + 1))
                .toList();
    }

    /** Gives up sooner than by default, on a client of its own. */
    private Table impatient() {
        return Table.open(
                location(table),
                options().withSetting("fs.s3a.attempts.maximum", "1").withSetting("fs.s3a.retry.throttle.limit", "1"));
    }

    @ParameterizedTest
    @EnumSource
    void looksUpInFourRoundTrips(Samples writer) throws IOException {
        // The second file's segments are merged or not, depending on how the cores shared the first.
        put(table + "/a", writer.file(0, 150_000));
        open().createIndex("id", "text");
        put(table + "/b", writer.file(150_000, 150_100));
        open().refresh();
        List<String> segments =
                files(table).stream().filter(name -> name.endsWith(".keys")).toList();
        assertThat(segments).hasSizeGreaterThan(1);
        read(open().plan(byId(1)));

        // The other spelling of the table shares no cached footer with this one.
        Snapshot cold =
                Table.open(location(table).replace("s3:", "s3a:"), options()).snapshot();
        relay.delayBy(Duration.ofMillis(250));
        relay.resetCounts();
        assertThat(read(cold.plan(byId(94_321).or(Predicate.equal("text", Samples.text(150_050))))))
                .containsExactly(row(94_321), row(150_050));
        assertThat(relay.roundTrips()).as("%s", relay.requests()).isLessThanOrEqualTo(4);
        Map<String, Long> bySegment = relay.requests().stream()
                .filter(request -> request.reads(".keys"))
                .collect(Collectors.groupingBy(Request::target, Collectors.counting()));
        assertThat(bySegment.values()).hasSameSizeAs(segments).allMatch(requests -> requests <= 2);
        assertThat(relay.bytes()).isLessThan(writer.file(0, 150_000).length / 2);
    }

    @Test
    void hasTheSameColumnsWhicheverPartitionsAQueryNeeds() {
        for (String folder : List.of("year=2024/month=10", "year=2025/month=01/day=1")) {
            put(table + "/" + folder + "/0", Samples.DUCKDB.file(0, 1));
        }
        Table opened = Table.open(location(table), options());
        try (Rows rows = opened.plan(Predicate.parse("year = 2024")).rows()) {
            assertThat(rows.columns())
                    .contains(new Column("month", "STRING"), new Column("day", "BIGINT"))
                    .isEqualTo(opened.snapshot().columns());
        }
    }

    @Test
    void needsOneListingForManySmallFolders() {
        for (int day = 0; day < 30; day++) {
            put(table + "/day=" + day + "/a", Samples.DUCKDB.file(0, 1));
            put(table + "/day=" + day + "/", new byte[0]);
        }
        Table opened = Table.open(location(table), options().withoutIndex());
        relay.resetCounts();
        assertThat(opened.snapshot().plan("TRUE").count()).isEqualTo(30);
        assertThat(relay.requests()).filteredOn(Request::isListing).hasSize(1);
    }

    @Test
    void takesNoEmptyAnswerForTheEndOfAListing() {
        IntStream.range(0, 1_001).forEach(number -> put(table + "/" + number, new byte[0]));
        relay.decideBy(request -> request.target().contains("continuation-token") ? Fate.EMPTY : Fate.PASS);
        assertThatThrownBy(() -> open().snapshot()).hasMessageContaining("the store's listing is incomplete");
    }

    @Test
    void seesAReplacementOfTheSameSizeInTheSameSecond() {
        byte[] old = Samples.DUCKDB.file(2, 3);
        byte[] other = new String(old, ISO_8859_1).replace("kind 2", "kind 9").getBytes(ISO_8859_1);
        put(table + "/a", old);
        open().createIndex("kind");
        put(table + "/a", other);
        assertThat(open().plan(Predicate.equal("kind", "kind 9")).count()).isEqualTo(1);
    }

    @Test
    void failsWhenAnObjectIsReplacedBetweenTwoRequests() throws IOException {
        indexed(Samples.DUCKDB);
        Snapshot snapshot = open().snapshot();
        AtomicInteger reads = new AtomicInteger();
        relay.decideBy(request -> {
            if (request.reads("/a") && reads.incrementAndGet() == 2) {
                put(table + "/a", Samples.DUCKDB.file(1, ROWS + 1));
            }
            return Fate.PASS;
        });
        assertThatThrownBy(() -> read(snapshot.plan("n < 50000"))).isInstanceOf(TableChangedException.class);
    }

    @ParameterizedTest
    @EnumSource(names = {"THROTTLE", "CUT"})
    void retriesEachRequest(Fate fault) {
        Set<String> seen = ConcurrentHashMap.newKeySet();
        relay.decideBy(request -> !request.method().equals("HEAD")
                        && seen.add(request.method() + request.target() + request.range())
                        && (seen.size() % 2 == 0 || request.method().equals("PUT"))
                ? fault
                : Fate.PASS);
        put(table + "/a", Samples.DUCKDB.file(0, ROWS));
        open().createIndex("id");
        seen.clear();
        assertThat(read(open().plan(byId(7)))).containsExactly(row(7));
        assertThat(open().verify(false, BuildOptions.defaults())).isEmpty();
        assertThat(warnings).isEmpty();
    }

    @Test
    void retriesATimeOutAndThenGivesUp() {
        put(table + "/a", Samples.DUCKDB.file(0, 10));
        Snapshot snapshot = Table.open(
                        location(table),
                        options()
                                .withSetting("fs.s3a.attempts.maximum", "1")
                                .withSetting("fs.s3a.connection.timeout", "1s"))
                .snapshot();
        AtomicInteger count = new AtomicInteger();
        relay.decideBy(request -> count.incrementAndGet() == 1 ? Fate.STALL : Fate.PASS);
        assertThat(read(snapshot.plan("TRUE"))).hasSize(10);
        relay.decideBy(request -> Fate.STALL);
        assertThatThrownBy(() -> read(snapshot.plan("TRUE"))).hasMessageContaining("the store does not answer in time");
    }

    @Test
    void waitsOutTwentyRefusalsToEachRequest() {
        put(table + "/a", Samples.DUCKDB.file(0, 10));
        Map<String, Integer> refusals = new ConcurrentHashMap<>();
        relay.decideBy(request ->
                refusals.merge(request.method() + request.target(), 1, Integer::sum) <= 20 ? Fate.THROTTLE : Fate.PASS);
        Table patient = Table.open(
                location(table),
                options().withSetting("fs.s3a.retry.throttle.interval", "1ms").withoutIndex());

        assertThat(read(patient.plan(byId(7)))).containsExactly(row(7));
        assertThat(refusals.values()).allMatch(requests -> requests > 20);
    }

    @Test
    void saysThatAnArchivedObjectMustBeRestored() {
        put(table + "/day=1/a", Samples.DUCKDB.file(0, 10));
        put(table + "/day=2/b", Samples.DUCKDB.file(10, 20));
        relay.decideBy(request -> request.reads("/a") ? Fate.ARCHIVED : Fate.PASS);

        assertThatThrownBy(() -> read(open().plan(byId(7))))
                .hasMessageContaining("day=1/a: it is archived. Restore it");
        assertThat(open().plan(Predicate.parse("day = 2")).count()).isEqualTo(10);
    }

    /** S3Proxy checks the sum against the bytes. */
    @Test
    void sendsTheChecksumThatObjectLockAsksFor() {
        put(table + "/a", Samples.DUCKDB.file(0, 10));
        relay.decideBy(
                request -> request.method().equals("PUT") && !request.headers().containsKey("content-md5")
                        ? Fate.REJECT
                        : Fate.PASS);

        assertThat(open().createIndex("id").rowsIndexed()).isEqualTo(10);
    }

    @Test
    void endsWithOneLineWhenThrottlingLasts() {
        put(table + "/a", Samples.DUCKDB.file(0, 10));
        relay.decideBy(request -> request.reads("/a") ? Fate.THROTTLE : Fate.PASS);
        assertThatThrownBy(() -> impatient().snapshot())
                .hasMessage("Cannot read " + location(table + "/a")
                        + ": the store answers 503 SlowDown. Check the store and its settings, and try again.");
    }

    @ParameterizedTest
    @EnumSource(names = {"DENY", "CUT"})
    void scansWhenOnlyTheIndexIsOutOfReach(Fate fault) throws IOException {
        indexed(Samples.DUCKDB);
        Snapshot opened = impatient().snapshot();
        for (String part : List.of("/_winnow/", "_winnow")) {
            relay.decideBy(request -> request.target().contains(part) ? fault : Fate.PASS);
            warnings.clear();
            assertThat(read(impatient().plan(byId(7)))).containsExactly(row(7));
            assertThat(warnings).singleElement().asString().contains("read without it");
        }
        warnings.clear();
        assertThat(read(opened.plan(byId(7)))).containsExactly(row(7));
        assertThat(warnings).isNotEmpty();
    }

    @Test
    void leavesNothingOfAnAbortedUpload() {
        put(table + "/a", Samples.DUCKDB.file(0, ROWS));
        relay.decideBy(
                request -> request.method().equals("PUT") && request.target().endsWith(".keys") ? Fate.CUT : Fate.PASS);
        assertThatThrownBy(() -> impatient().createIndex("id")).hasMessageStartingWith("Cannot write the index");
        assertThat(files(table)).containsExactly("a");

        put(table + "/b", Samples.DUCKDB.file(0, 10));
        relay.decideBy(
                request -> request.method().equals("PUT") && request.target().endsWith("/a") ? Fate.CUT : Fate.PASS);
        RewriteOptions filters = RewriteOptions.defaults().withBloomFilters(List.of("id"));
        assertThatThrownBy(() -> impatient().rewrite(location(table + "2"), filters, BuildOptions.defaults()))
                .hasMessageStartingWith("Cannot write " + location(table + "2"));
        assertThat(files(table + "2")).isEmpty();
        assertThat(server.unfinishedUploads(BUCKET)).isZero();
    }

    @Test
    void failsWithOneLineWhenTheServerStops() throws Exception {
        S3Server doomed = S3Server.inMemory(BUCKET);
        doomed.put(BUCKET, table + "/a", Samples.DUCKDB.file(0, ROWS));
        Table opened = Table.open(location(table), options(doomed.settings(), warnings));
        opened.createIndex("id");
        Snapshot snapshot = opened.snapshot();
        doomed.relay().decideBy(request -> {
            if (request.reads("/a")) {
                doomed.close();
            }
            return Fate.PASS;
        });
        assertThatThrownBy(() -> read(snapshot.plan(byId(7))))
                .isInstanceOf(WinnowException.class)
                .hasMessageMatching(
                        "Cannot read s3://lake/.*/a: .*connection.*\\. Check the store and its settings, and try again\\.");
        assertThatThrownBy(opened::snapshot).hasMessageStartingWith("Cannot list " + location(table));
        assertThat(warnings).isEmpty();
    }

    @Test
    void showsNoCredentials() throws IOException {
        indexed(Samples.DUCKDB);
        for (String name : files(table)) {
            assertThat(new String(server.get(BUCKET, table + "/" + name), ISO_8859_1))
                    .doesNotContain(S3Server.ACCESS_KEY, S3Server.SECRET_KEY);
        }
        // A bucket's own setting counts before the general one.
        assertThatThrownBy(() -> Table.open(
                                location(table), options().withSetting("fs.s3a.bucket.lake.secret.key", "wrong-secret"))
                        .snapshot())
                .hasMessageContaining("the store refuses the credentials (SignatureDoesNotMatch)")
                .satisfies(failure -> assertThat(org.assertj.core.util.Throwables.getStackTrace(failure))
                        .doesNotContain("wrong-secret", S3Server.ACCESS_KEY));
        assertThatThrownBy(() -> Table.open("s3://no-lake/t", options()).snapshot())
                .hasMessageContaining("there is no bucket no-lake");
    }
}
