package dev.winnow.cli;

import static dev.winnow.cli.Winnow.winnow;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.winnow.cli.Winnow.Result;
import dev.winnow.docs.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeTest {
    @TempDir
    static Path directory;

    private static Path events;
    private static Served server;

    @BeforeAll
    static void serve() throws Exception {
        events = DuckDb.writeTable(directory.resolve("events"));
        winnow("index", events, "id", "code,odd").lines();
        Path wide = DuckDb.write(
                directory.resolve("other/events/data.parquet"),
                "SELECT range AS id, repeat('x', 10000) AS text, TIMESTAMPTZ '2024-01-01 00:00:00Z' AS ts,"
                        + " 9007199254740993 AS big FROM range(1000)");
        server = new Served(events, wide.getParent());
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void answersAsTheCommandsDo() throws IOException {
        String predicate = "id IN (11, 22, 5) OR code = '00300'";
        Result found = server.post("find", Map.of("table", "events", "predicate", predicate));
        assertThat(found.out())
                .contains("\"rows\":["
                        + String.join(
                                ",",
                                winnow("find", events, predicate, "--format", "jsonl")
                                        .lines()) + "]");
        assertThat(found.json("/truncated")).containsExactly("false");
        assertThat(server.post("explain", Map.of("table", "events", "predicate", predicate))
                        .json("/stages/*/.+"))
                .isEqualTo(
                        winnow("explain", events, predicate, "--format", "json").json("/stages/*/.+"));

        assertThat(server.post(
                                "find",
                                Map.of("table", "events", "column", "id", "keys", List.of(11, "22", 5), "count", true))
                        .out())
                .isEqualTo("{\"count\":2}\n");
        assertThat(Served.send(server.request("/api/find?table=events&predicate=id+%3D+11&columns=code,odd"))
                        .json("/rows/0/.+"))
                .containsExactly("00011", "1");
        assertThat(server.post(
                                "check",
                                "{\"table\": \"events\", \"column\": \"id\", \"keys\": [11, 5, null, 11.0, 11.5]}")
                        .json("/maybe/*"))
                .containsExactly("true", "false", "false", "true", "false");
        assertThat(server.post(
                                "check",
                                Map.of(
                                        "table",
                                        "events",
                                        "column",
                                        "code,odd",
                                        "keys",
                                        List.of(List.of("00011", 1), List.of("00011", 0))))
                        .json("/maybe/*"))
                .containsExactly("true", "false");
        assertThat(server.post(
                                "find",
                                Map.of(
                                        "table",
                                        "events-2",
                                        "predicate",
                                        "ts = '2024-01-01 01:00:00' AND id = 0",
                                        "columns",
                                        List.of("ts", "big"),
                                        "time_zone",
                                        "Europe/Berlin",
                                        "text",
                                        true))
                        .out())
                .contains("{\"ts\":\"2024-01-01T01:00:00+01:00\",\"big\":\"9007199254740993\"}");
    }

    @Test
    void seesNewChangedAndDeletedFilesAtOnce(@TempDir Path table) throws Exception {
        DuckDb.writeTable(table);
        winnow("index", table, "id").lines();
        try (Served own = new Served(table)) {
            Map<String, Object> query = Map.of("predicate", "id IN (13, 14)");
            Map<String, Object> gate = Map.of("column", "id", "keys", List.of(13));
            assertThat(own.post("find", query).json("/rows/*/id")).isEmpty();
            assertThat(own.post("check", gate).json("/maybe/0")).containsExactly("false");

            Path added = DuckDb.writePart(table, 3);
            assertThat(own.post("find", query).json("/rows/*/id")).containsExactly("13");
            assertThat(own.post("check", gate).json("/maybe/0")).containsExactly("true");
            DuckDb.write(table.resolve("part=0/data.parquet"), "SELECT 14::BIGINT AS id");
            Files.delete(added);
            assertThat(own.post("find", query).json("/rows/*/id")).containsExactly("14");
            assertThat(own.post("advice", Map.of()).json("/advice/*/action")).contains("refresh");
        }
    }

    @Test
    void aQueryIsInTheLogOnceItIsAnswered(@TempDir Path table) throws Exception {
        try (Served own = new Served(DuckDb.writeTable(table))) {
            for (int queries = 1; queries <= 5; queries++) {
                own.post("find", Map.of("predicate", "id = 11"));
                assertThat(own.post("status", Map.of()).json("/costs/queries"))
                        .containsExactly(Integer.toString(queries));
            }
        }
    }

    @Test
    void aWideTablesExamplesStartWithItsIndex(@TempDir Path table) throws Exception {
        String columns =
                IntStream.range(0, 50).mapToObj(i -> i + " AS \"c " + i + "\"").collect(Collectors.joining(", "));
        DuckDb.write(table.resolve("a.parquet"), "SELECT " + columns + ", 'x' AS id");
        winnow("index", table, "id").lines();
        try (Served own = new Served(table)) {
            assertThat(own.post("status", Map.of()).json("/examples/*"))
                    .containsExactly("id = 'x'", "\"c 0\" = 0", "\"c 1\" = 1", "\"c 2\" = 2");
        }
    }

    @Test
    void advisesCommandsThatRunElsewhere(@TempDir Path home) throws Exception {
        Path table = DuckDb.writeTable(home.resolve("table"));
        Path index = home.resolve("index");
        winnow("index", table, "id", "--index-dir", index).lines();
        DuckDb.writePart(table, 3);
        Path here = Path.of("").toAbsolutePath();
        try (Served own = new Served(here.relativize(table), "--index-dir", here.relativize(index))) {
            String command =
                    own.post("advice", Map.of()).json("/advice/*/command").get(0);
            assertThat(own.post("status", Map.of()).json("/indexes/0/command")).containsExactly(command);
            new Terminal(Files.createDirectories(home.resolve("a/b/c/d/e/f"))).run(command);
            assertThat(own.post("status", Map.of()).json("/indexes/0/upkeep")).containsExactly("none");
        }
    }

    @Test
    void streamsALongDownload() {
        Result download = server.post("download", Map.of("table", "events-2", "predicate", "TRUE", "format", "csv"));
        assertThat(download.out())
                .hasLineCount(1_001)
                .isEqualTo(winnow("find", directory.resolve("other/events"), "TRUE", "--format", "csv")
                        .out());
    }

    @Test
    void needsTheTokenAndItsOwnHost() throws IOException {
        for (String path :
                List.of("/", "/api/tables", "/api/tables?token=", "/?token=" + server.token + "0", "/nothing")) {
            assertThat(Served.send(HttpRequest.newBuilder(server.page.resolve(path)))
                            .status())
                    .as(path)
                    .isEqualTo(401);
        }
        assertThat(Served.send(HttpRequest.newBuilder(server.page)).out())
                .contains("<title>Winnow</title>")
                .doesNotContainPattern("(src|href)=\"(https?:)?//");
        assertThat(server.page.getHost()).isEqualTo("127.0.0.1");
        assertThat(statusWithHost("Host: localhost:1\r\n")).contains("200");
        for (String host : List.of("Host: example.test\r\n", "Host: localhost.example.test\r\n")) {
            assertThat(statusWithHost(host)).contains("403");
        }
    }

    private static String statusWithHost(String header) throws IOException {
        try (Socket socket = new Socket(server.page.getHost(), server.page.getPort())) {
            String request =
                    "GET /api/tables?token=" + server.token + " HTTP/1.1\r\n" + header + "Connection: close\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .findFirst()
                    .orElseThrow();
        }
    }

    @Test
    void refusesWhatItCannotAnswerInOneLine() throws IOException {
        refused(404, "no table", server.post("find", Map.of("table", events.toString(), "predicate", "TRUE")));
        refused(400, "Several tables", server.post("find", Map.of("predicate", "TRUE")));
        refused(
                400,
                "Did you mean limit",
                server.post("find", Map.of("table", "events", "predicate", "TRUE", "limt", 1)));
        refused(
                400,
                "from 0 to 100000",
                server.post("find", Map.of("table", "events", "predicate", "TRUE", "limit", -1)));
        refused(400, "no column", server.post("find", Map.of("table", "events", "predicate", "idd = 1")));
        refused(
                400,
                "no index",
                server.post("check", Map.of("table", "events", "column", "hash", "keys", List.of("a"))));
        refused(400, "", server.post("check", "{\"table\": \"events\", \"column\": \"id\", \"keys\": [1e999999999]}"));
        refused(400, "csv", server.post("download", Map.of("table", "events", "predicate", "TRUE", "format", "cvs")));
        refused(400, "JSON", server.post("find", "predicate=TRUE"));
        refused(404, "/api/ are", server.post("drop", Map.of()));
        refused(405, "GET and POST", Served.send(server.request("/api/find").DELETE()));
        refused(413, "1 MB", server.post("find", Map.of("predicate", "x".repeat(3_000_000))));
        assertThat(winnow("serve", "--port", server.page.getPort()).failure(1)).contains("--port");
        assertThat(winnow("serve", directory.resolve("event")).failure(1)).contains("Did you mean");
    }

    private static void refused(int status, String words, Result result) throws IOException {
        assertThat(result.json("/error"))
                .singleElement()
                .asString()
                .contains(words)
                .hasLineCount(1);
        assertThat(result.status()).isEqualTo(status);
    }

    @Test
    void damagedRequestsAreNeverItsOwnFailure() {
        List<String> pieces = List.of(
                "",
                "[",
                "]",
                "{",
                "}",
                "\"",
                ",",
                "null",
                "true",
                "-",
                "e9999999999",
                "[[1]]",
                "\\u0000",
                "9".repeat(30));
        Random random = new Random(1);
        for (int i = 0; i < 300; i++) {
            StringBuilder body = new StringBuilder(
                    i % 2 == 0
                            ? "{\"table\":\"events\",\"column\":\"id\",\"keys\":[1,2.5,\"3\"],\"limit\":5,\"columns\":[\"id\"]}"
                            : "{\"table\":\"events\",\"column\":\"code,odd\",\"keys\":[[\"a\",1],[2,3]]}");
            int at = random.nextInt(body.length());
            body.replace(at, at + random.nextInt(3), pieces.get(random.nextInt(pieces.size())));
            assertThat(server.post(i % 2 == 0 ? "find" : "check", body.toString())
                            .status())
                    .as("%s", body)
                    .isIn(200, 400, 404);
        }
        for (String keys : List.of("[[1]]", "[true]", "[[]]")) {
            assertThat(server.post("find", "{\"table\":\"events\",\"column\":\"id\",\"keys\":" + keys + "}")
                            .status())
                    .as(keys)
                    .isEqualTo(400);
        }
    }

    @Test
    void boundsResults() throws IOException {
        Result limited = server.post("find", Map.of("table", "events", "predicate", "TRUE"));
        assertThat(limited.json("/rows/*/id")).hasSize(1_000);
        assertThat(limited.json("/truncated")).containsExactly("true");

        Result large = server.post("find", Map.of("table", "events-2", "predicate", "TRUE"));
        assertThat(large.out().length()).isBetween(7_900_000, 8_001_000);
        assertThat(large.out()).contains("\"truncated\":true");
    }

    @Test
    void manyClientsEachGetTheirOwnRow() throws Exception {
        List<Callable<Boolean>> lookups = IntStream.range(0, 256)
                .<Callable<Boolean>>mapToObj(row ->
                        () -> server.post("find", Map.of("table", "events", "predicate", "id = " + row * 10))
                                .json("/rows/*/id")
                                .equals(List.of(Integer.toString(row * 10))))
                .toList();
        ExecutorService clients = Executors.newFixedThreadPool(64);
        try {
            for (Future<Boolean> right : clients.invokeAll(lookups)) {
                assertThat(right.get()).isTrue();
            }
        } finally {
            clients.shutdownNow();
        }
    }

    @Test
    void theSimulatorShowsParquetsOwnBits() throws IOException {
        Result shown = server.post(
                "simulate",
                Map.of("rows", 700, "filled", 500, "inserted", List.of("é"), "value", "new", "insert", true));
        // parquet-java takes any multiple of the block size only as a ready bitset.
        BlockSplitBloomFilter oracle = new BlockSplitBloomFilter(
                new byte[Integer.parseInt(shown.json("/filter/bytes").get(0))]);
        List<String> keys = new ArrayList<>(List.of("é", "new"));
        IntStream.rangeClosed(1, 500).forEach(number -> keys.add("key-" + number));
        keys.forEach(key -> oracle.insertHash(oracle.hash(Binary.fromString(key))));
        ByteArrayOutputStream bitset = new ByteArrayOutputStream();
        oracle.writeTo(bitset);

        assertThat(Long.parseUnsignedLong(shown.json("/filter/hash").get(0), 16))
                .isEqualTo(oracle.hash(Binary.fromString("new")));
        ByteBuffer block = ByteBuffer.wrap(
                        bitset.toByteArray(),
                        32 * Integer.parseInt(shown.json("/filter/block").get(0)),
                        32)
                .order(ByteOrder.LITTLE_ENDIAN);
        assertThat(shown.json("/filter/words/*/bits"))
                .hasSize(8)
                .allSatisfy(
                        bits -> assertThat(Integer.parseUnsignedInt(bits, 2)).isEqualTo(block.getInt()));
        assertThat(shown.json("/filter/words/*/set")).containsOnly("true");
        assertThat(shown.json("/filter/words/*/new")).contains("true");
        assertThat(shown.json("/index/zones_named/*")).contains("5");
    }

    @Test
    void theSimulatorFindsFalsePositivesAtThePredictedRate() throws IOException {
        for (String structure : List.of("filter", "index")) {
            Result shown = server.post("simulate", Map.of("rows", 20_000, "fpp", 0.02, "false_positive", structure));
            assertThat(shown.json("/(present|" + structure + "/maybe)")).containsExactly("false", "true");
            assertThat(Double.parseDouble(
                            shown.json("/" + structure + "/measured").get(0)))
                    .isCloseTo(
                            Double.parseDouble(
                                    shown.json("/" + structure + "/predicted").get(0)),
                            withinPercentage(10))
                    .isBetween(0.01, 0.022);
        }
        refused(400, "no false positive", server.post("simulate", Map.of("filled", 0, "false_positive", "index")));
    }
}
