package dev.winnow.cli;

import static dev.winnow.cli.Winnow.winnow;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.cli.Winnow.Result;
import dev.winnow.docs.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Many tables, checks and metrics. */
@Timeout(60)
class MonitoringTest {
    @TempDir
    Path directory;

    private Path first;
    private Path missing;
    private Path last;

    @BeforeEach
    void write() throws Exception {
        first = DuckDb.writeTable(directory.resolve("first"));
        missing = directory.resolve("missing");
        last = DuckDb.writeTable(directory.resolve("last \"one\""));
    }

    @Test
    void oneBadTableDoesNotStopTheOthers() throws Exception {
        Path root = directory.resolve("indexes");
        for (Path table : List.of(first, last)) {
            winnow("index", table, "id", "--index-root", root).lines();
        }
        DuckDb.writePart(last, 3);

        for (String command : List.of("refresh", "status", "verify")) {
            Result result = winnow(command, first, missing, last, "--index-root", root, "--format", "json");
            assertThat(result.out()).as(command).hasLineCount(3);
            assertThat(result.json("/table")).containsExactly(first.toString(), missing.toString(), last.toString());
            assertThat(result.json("/error")).singleElement().asString().contains("no file or directory");
            assertThat(result.err()).hasLineCount(2).contains(missing + ": ", "1 of 3 tables failed");
            assertThat(result.status()).isEqualTo(1);
            assertThat(winnow(command, first, last, "--index-root", root).lines())
                    .anyMatch(line -> line.contains(first.toString()))
                    .anyMatch(line -> line.contains(last.toString()));
        }
        winnow("status", first, last, "--index-root", root, "--check").lines();
        assertThat(last.resolve("_winnow")).doesNotExist();
        assertThat(winnow("status", first, last, "--index-dir", root).failure(2))
                .contains("--index-root");
    }

    @Test
    void aTableIsNamedWithoutItsSecretKey() {
        for (String command : List.of("refresh", "status", "verify")) {
            Result result = winnow(command, "s3a://AKIA:hush/hush@lake/t", first, "--format", "json");
            assertThat(result.out() + result.err()).contains("s3a://...@lake/t").doesNotContain("hush");
        }
    }

    @Test
    void aWatchTakesUpATableThatComesLater() throws Exception {
        winnow("index", first, "id").lines();
        winnow("index", last, "id").lines();
        assertThat(winnow("refresh", missing, directory.resolve("gone"), "--watch")
                        .err())
                .contains("None of the tables");
        Winnow watcher = new Winnow();
        PipedOutputStream out = new PipedOutputStream();
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(new PipedInputStream(out), UTF_8))) {
            CompletableFuture<Result> watching = CompletableFuture.supplyAsync(
                    () -> watcher.runInto(out, "refresh", missing, first, "--watch", "--interval", "20ms"));
            try {
                assertThat(lines.readLine()).contains(first + ": Nothing new");
                DuckDb.writePart(last, 3);
                Files.move(last, missing);
                assertThat(lines.readLine()).contains(missing + ": Indexed 1,000 rows");
            } finally {
                watcher.interruption().request();
            }
            assertThat(watching.get().err()).hasLineCount(1).contains("warning: " + missing);
            assertThat(watching.get().status()).isZero();
        }
    }

    @Test
    void theCheckFailsUnlessTheIndexIsWithinItsLag() throws Exception {
        assertThat(check("--max-lag", "100%")).contains("There is no index", "winnow index");
        Instant start = Instant.now().minusSeconds(1);
        winnow("index", first, "id").lines();
        assertThat(check()).isEmpty();
        Instant built = time("last_refresh");
        assertThat(built).isBetween(start, Instant.now());

        DuckDb.writePart(first, 3);
        Thread.sleep(20);
        assertThat(check()).contains("covers only 3 of 4 files", "winnow refresh");
        assertThat(check("--max-lag", "25%")).isEmpty();
        assertThat(check("--max-lag", "24%")).contains("winnow refresh");
        assertThat(check("--max-lag", "1h")).isEmpty();
        assertThat(check("--max-lag", "10ms")).contains("winnow refresh");
        assertThat(time("behind_since")).isAfterOrEqualTo(built);

        winnow("refresh", first).lines();
        assertThat(check()).isEmpty();
        assertThat(time("last_refresh")).isAfter(built);
        assertThat(winnow("status", first, "--max-lag", "1h").failure(2)).contains("goes with --check");
        assertThat(winnow("status", first, "--check", "--max-lag", "soon").failure(2))
                .contains("such as 15m");
    }

    /** The complaint, if any. */
    private String check(Object... options) throws IOException {
        Result result =
                winnow(Stream.concat(Stream.of("status", first, "--check", "--format", "json"), Stream.of(options))
                        .toArray());
        assertThat(result.status()).isEqualTo(result.err().isEmpty() ? 0 : 1);
        assertThat(result.json("/ok")).containsExactly(Boolean.toString(result.status() == 0));
        return result.err();
    }

    private Instant time(String field) throws IOException {
        return Instant.parse(
                winnow("status", first, "--format", "json").json("/" + field).get(0));
    }

    @Test
    void theServerCountsRequestsAndDescribesItsTables() throws Exception {
        winnow("index", first, "id").lines();
        DuckDb.writePart(first, 3);
        try (Served server = new Served(first, last)) {
            assertThat(Served.send(HttpRequest.newBuilder(server.page.resolve("/health"))))
                    .isEqualTo(new Result(200, "{\"status\":\"ok\"}\n", ""));
            assertThat(Served.send(HttpRequest.newBuilder(server.page.resolve("/metrics")))
                            .status())
                    .isEqualTo(401);
            server.post("find", Map.of("table", "first", "predicate", "id = 1"));
            server.post("find", Map.of("table", "first", "predicate", "idd = 1"));
            server.post("nothing", Map.of());
            PathUtils.deleteDirectory(last);

            for (String series : List.of(
                    "requests_total{endpoint=\"find\",status=\"200\"}",
                    "requests_total{endpoint=\"find\",status=\"400\"}",
                    "requests_total{endpoint=\"other\",status=\"404\"}",
                    "index_uncovered_files{index=\"id\",table=\"first\"}",
                    "table_up{table=\"first\"}")) {
                await(server, series, 1);
            }
            assertThat(server.metric("winnow_request_duration_seconds_count{endpoint=\"find\"}"))
                    .isEqualTo(2);
            assertThat(server.metric("winnow_table_lag_seconds{table=\"first\"}"))
                    .isPositive();
            assertThat(server.metric("winnow_table_up{table=\"last \\\"one\\\"\"}"))
                    .isZero();
        }
    }

    @Test
    void theServerRefreshesWhenAskedTo() throws Exception {
        winnow("index", last, "id").lines();
        try (Served server = new Served(first, last, "--refresh", "20ms")) {
            Files.move(DuckDb.writePart(directory, 3).getParent(), last.resolve("part=3"));
            await(server, "index_uncovered_files{index=\"id\",table=\"last \\\"one\\\"\"}", 0);
            assertThat(server.metric("winnow_refreshes_total{outcome=\"failed\",table=\"first\"}"))
                    .isPositive();
        }
        assertThat(winnow("status", last, "--format", "json").json("/indexes/0/files_covered"))
                .containsExactly("4");
    }

    @Test
    void promtoolAcceptsTheMetrics() throws Exception {
        Terminal terminal = new Terminal(directory);
        assumeTrue(!terminal.run("command -v promtool || true").isEmpty(), "Needs promtool.");
        winnow("index", last, "id").lines();
        try (Served server = new Served(last, "--refresh", "1h")) {
            await(server, "refreshes_total{outcome=\"ok\",table=\"last \\\"one\\\"\"}", 1);
            Files.writeString(
                    directory.resolve("metrics"),
                    Served.send(server.request("/metrics")).out());
        }
        assertThat(terminal.run("promtool check metrics < metrics 2>&1")).isEmpty();
    }

    private static void await(Served server, String series, int value) throws InterruptedException {
        while (server.metric("winnow_" + series) != value) {
            Thread.sleep(20);
        }
    }
}
