package dev.winnow.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.BuildOptions;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.s3server.Relay.Fate;
import dev.winnow.s3server.S3Server;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code serve} and {@code refresh --watch} on a table that keeps changing, in a store that throttles and drops
 * connections. It lasts {@code -Dwinnow.soak.seconds}.
 */
@EnabledOnOs(OS.LINUX)
class SoakTest {
    private static final Duration LENGTH = Duration.ofSeconds(Long.getLong("winnow.soak.seconds", 15));
    private static final String BUCKET = "lake";
    private static final String TABLE = "s3://lake/t";

    /** The rows that never change. As JSON they are more than a connection's buffers take. */
    private static final int FIXED_ROWS = 60_000;

    /** One object is overwritten again and again. All its versions have a file's worth of rows from here on. */
    private static final int FIRST_OVERWRITTEN = 100_000;

    private static final int FIRST_APPENDED = 200_000;
    private static final int FILE_ROWS = 100;
    private static final int FILES_KEPT = 6;

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final Map<Integer, Integer> statuses = new ConcurrentSkipListMap<>();
    private final Map<Fate, Integer> fates = new ConcurrentSkipListMap<>();

    /** The appended files below these numbers are there, are being deleted, and are gone. */
    private final AtomicInteger written = new AtomicInteger();

    private final AtomicInteger doomed = new AtomicInteger();
    private final AtomicInteger deleted = new AtomicInteger();

    private final AtomicInteger slowReads = new AtomicInteger();

    @TempDir
    Path directory;

    private S3Server store;
    private URI page;

    private interface Step {
        void take(Random random) throws Exception;
    }

    @Test
    void rowsStayRightAndNothingGrows() throws Exception {
        try (S3Server started = S3Server.inMemory(BUCKET)) {
            store = started;
            store.put(BUCKET, "t/fixed-1.parquet", Samples.PARQUET_JAVA.file(0, FIXED_ROWS / 2));
            store.put(BUCKET, "t/fixed-2.parquet", Samples.DUCKDB.file(FIXED_ROWS / 2, FIXED_ROWS));
            overwrite(new Random(0));
            Table table = open();
            table.createIndex("id");
            try (Daemon server = new Daemon(store, directory, "serve", TABLE);
                    Daemon watch = new Daemon(store, directory, "refresh", TABLE, "--watch", "--interval", "2s")) {
                page = URI.create(server.firstLine());
                watch.firstLine();
                List<Daemon> daemons = List.of(server, watch);
                misbehave();
                // The first stretch loads the classes and fills the pools, which is no growth.
                for (int stretch = 0; stretch < 3; stretch++) {
                    load(daemons, LENGTH.dividedBy(3), stretch);
                    if (stretch != 1) {
                        for (Daemon daemon : daemons) {
                            daemon.weighHeap();
                        }
                    }
                }
                System.out.println(
                        "Answers " + statuses + ", the store's " + fates + ", " + written + " files appended");
                daemons.forEach(daemon -> System.out.println(daemon.figures()));
                for (Daemon daemon : daemons) {
                    daemon.assertSteady();
                }
                awaitRefresh(table);
            }
            assertThat(table.verify(true, BuildOptions.defaults())).isEmpty();
        }
        assertThat(fates).containsKeys(Fate.THROTTLE, Fate.CUT);
        assertThat(statuses.getOrDefault(200, 0))
                .as("%s", statuses)
                .isGreaterThan(9 * statuses.getOrDefault(503, 0) + 9 * statuses.getOrDefault(409, 0));
    }

    private Table open() {
        TableOptions options = TableOptions.defaults().withWarnings(warning -> {});
        for (Map.Entry<String, String> setting : store.settings().entrySet()) {
            options = options.withSetting(setting.getKey(), setting.getValue());
        }
        return Table.open(TABLE, options);
    }

    private void misbehave() {
        AtomicInteger requests = new AtomicInteger();
        store.relay().decideBy(request -> {
            int number = requests.incrementAndGet();
            Fate fate = number % 23 == 0 ? Fate.THROTTLE : number % 37 == 0 ? Fate.CUT : Fate.PASS;
            fates.merge(fate, 1, Integer::sum);
            return fate;
        });
    }

    private void awaitRefresh(Table table) throws InterruptedException {
        store.relay().decideBy(request -> Fate.PASS);
        for (int tries = 0; table.status().behindSince().isPresent(); tries++) {
            assertThat(tries).as("waits for the watch to catch up").isLessThan(200);
            Thread.sleep(300);
        }
    }

    /** Each step is followed by a pause, which leaves most of the processor free. */
    private void load(List<Daemon> daemons, Duration length, int seed) throws Exception {
        long end = System.nanoTime() + length.toNanos();
        List<Map.Entry<Integer, Step>> paced = List.of(
                Map.entry(1_000, this::append),
                Map.entry(3_000, this::overwrite),
                Map.entry(400, this::lookUpLasting),
                Map.entry(400, this::lookUpAppended),
                Map.entry(4_000, this::readSlowly),
                Map.entry(4_000, random -> get("/metrics?")),
                Map.entry(500, random -> {
                    daemons.forEach(Daemon::countThreadsAndHandles);
                    store.relay().resetCounts();
                }));
        List<Callable<Boolean>> loops = new ArrayList<>();
        for (Map.Entry<Integer, Step> each : paced) {
            Random random = new Random(100L * seed + loops.size());
            loops.add(() -> {
                do {
                    each.getValue().take(random);
                    TimeUnit.NANOSECONDS.sleep(Math.min(each.getKey() * 1_000_000L, end - System.nanoTime()));
                } while (System.nanoTime() < end);
                return true;
            });
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            CompletionService<Boolean> running = new ExecutorCompletionService<>(threads);
            List<Future<Boolean>> started = loops.stream().map(running::submit).toList();
            for (int i = 0; i < started.size(); i++) {
                running.take().get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    private void append(Random random) throws Exception {
        long first = FIRST_APPENDED + (long) written.get() * FILE_ROWS;
        Path file = directory.resolve("next.parquet");
        Samples.PARQUET_JAVA.write(file, first, first + FILE_ROWS);
        store.put(BUCKET, "t/new-" + written.get() + ".parquet", Files.readAllBytes(file));
        Files.delete(file);
        if (written.incrementAndGet() > FILES_KEPT) {
            store.delete(BUCKET, "t/new-" + doomed.getAndIncrement() + ".parquet");
            deleted.incrementAndGet();
        }
    }

    /** The common rows lie at another place in each version, so an index of the wrong one would miss or misplace them. */
    private void overwrite(Random random) {
        long first = FIRST_OVERWRITTEN - random.nextInt(8) * 10L;
        store.put(BUCKET, "t/overwritten.parquet", Samples.PARQUET_JAVA.file(first, FIRST_OVERWRITTEN + FILE_ROWS));
    }

    private void lookUpLasting(Random random) throws Exception {
        long n = random.nextBoolean() ? random.nextInt(FIXED_ROWS) : FIRST_OVERWRITTEN + random.nextInt(FILE_ROWS);
        lookUp(n).ifPresent(rows -> assertThat(rows).isEqualTo(json(n)));
    }

    private void lookUpAppended(Random random) throws Exception {
        int writtenBefore = written.get();
        int deletedBefore = deleted.get();
        int file = Math.max(0, writtenBefore - random.nextInt(FILES_KEPT + 3));
        long n = FIRST_APPENDED + (long) file * FILE_ROWS + random.nextInt(FILE_ROWS);
        lookUp(n).ifPresent(rows -> {
            if (file < deletedBefore) {
                assertThat(rows).isEmpty();
            } else if (file < writtenBefore && file >= doomed.get()) {
                assertThat(rows).isEqualTo(json(n));
            } else {
                assertThat(rows).isIn("", json(n));
            }
        });
    }

    /** Empty if the server asks to try again. */
    private Optional<String> lookUp(long n) throws IOException, InterruptedException {
        return get("/api/find?column=id&keys=" + Samples.id(n) + "&").map(SoakTest::rowsOf);
    }

    private Optional<String> get(String target) throws IOException, InterruptedException {
        HttpResponse<String> answer = http.send(
                HttpRequest.newBuilder(page.resolve(target + page.getQuery())).build(),
                HttpResponse.BodyHandlers.ofString());
        return count(answer.statusCode(), answer.body());
    }

    private Optional<String> count(int status, String body) {
        assertThat(status).as(() -> body).isIn(200, 409, 503);
        statuses.merge(status, 1, Integer::sum);
        return status == 200 ? Optional.of(body) : Optional.empty();
    }

    /** Leaves a large answer unread for a while, and then either reads it or hangs up. */
    private void readSlowly(Random random) throws IOException, InterruptedException {
        int turn = slowReads.getAndIncrement() % 3;
        boolean reads = turn == 0;
        String endpoint = turn == 1 ? "arrow" : "find";
        try (Socket socket = new Socket()) {
            socket.setReceiveBufferSize(16_384);
            socket.connect(new InetSocketAddress(page.getHost(), page.getPort()));
            String request = "GET /api/" + endpoint + "?limit=100000&predicate=n%3C" + FIXED_ROWS + "&"
                    + page.getQuery() + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(UTF_8));
            String start = new String(socket.getInputStream().readNBytes(12), UTF_8);
            Thread.sleep(1_500);
            int status = Integer.parseInt(start.substring(9));
            String rest =
                    reads || status != 200 ? new String(socket.getInputStream().readAllBytes(), UTF_8) : "";
            if (count(status, rest).isPresent() && reads) {
                String all =
                        LongStream.range(0, FIXED_ROWS).mapToObj(SoakTest::json).collect(Collectors.joining(","));
                assertThat(rowsOf(rest).equals(all))
                        .as("all the fixed rows, in order")
                        .isTrue();
            }
        }
    }

    private static String rowsOf(String answer) {
        String start = "\"rows\":[";
        return answer.substring(answer.indexOf(start) + start.length(), answer.lastIndexOf("],\"truncated\":false"));
    }

    private static String json(long n) {
        return "{\"n\":" + n + ",\"id\":" + Samples.id(n) + ",\"text\":\"" + Samples.text(n) + "\",\"kind\":\""
                + Samples.kind(n) + "\"}";
    }
}
