package dev.winnow.cli;

import static dev.winnow.cli.Winnow.winnow;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.Winnow.Result;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class UpkeepTest {
    @TempDir
    Path directory;

    Path table;

    @BeforeEach
    void write() throws Exception {
        table = DuckDb.writeTable(directory.resolve("it's a $table"));
    }

    @Test
    void optionsReachTheIndex() throws Exception {
        assertThat(winnow("index", table, "id", "odd,code").out()).contains("Indexed 3,000 rows in 3 files.");
        winnow("index", table, "hash", "--prefix", 4, "--fpp", 0.001, "--name", "start")
                .lines();

        assertThat(status().json("/indexes/*/columns/*")).containsExactlyInAnyOrder("id", "odd", "code", "hash");
        assertThat(winnow("status", table).lines())
                .contains("Index start", "  prefix           4 bytes", "  state            up to date")
                .anyMatch(line -> line.startsWith("  fpp              0.001 allowed, "));

        winnow("rebuild", table, "start", "--fpp", 0.01).lines();
        assertThat(status().json("/indexes/*/fpp")).containsExactlyInAnyOrder("null", "null", "0.01");

        assertThat(winnow("drop", table, "start").lines()).containsExactly("Dropped start.");
        assertThat(winnow("drop", table, "--format", "json").json("/dropped/*")).hasSize(2);
        assertThat(winnow("status", table).out()).contains("3 files, 3,000 rows", "There is no index.");
    }

    @Test
    void seekPointsCanBeTurnedOffAndOn() throws Exception {
        winnow("index", table, "id", "--no-seek-points").lines();
        assertThat(winnow("status", table).lines()).anyMatch(line -> line.matches("Seek points: .* for 0 of 3 files"));

        winnow("index", table, "id", "--seek-points").lines();
        assertThat(status().json("/seek_point_files")).containsExactly("3");
        assertThat(winnow("explain", table, "id = 1").out()).contains("With all columns, it reads about");
    }

    @Test
    void statusGivesACommandThatAShellReadsBack() throws Exception {
        Path elsewhere = directory.resolve("index\tfiles");
        winnow("index", table, "id", "--where", "part < 2", "--index-dir", elsewhere)
                .lines();
        Result status = winnow("status", table, "--index-dir", elsewhere, "--format", "json");
        assertThat(table.resolve("_winnow")).doesNotExist();
        assertThat(status.json("/indexes/0/files_covered")).containsExactly("2");

        String command = status.json("/indexes/0/command").get(0);
        Process shell = new ProcessBuilder("bash", "-c", "winnow() { printf '%s\\n' \"$@\"; }; " + command).start();
        Object[] words =
                new String(shell.getInputStream().readAllBytes(), UTF_8).lines().toArray();

        assertThat(words).containsExactly("refresh", "--index-dir", elsewhere.toString(), table.toString());
        assertThat(winnow(words).out()).contains("Indexed 1,000 rows in 1 file.");
    }

    @Test
    void verifyFindsDamageAndRefreshRepairsIt() throws Exception {
        winnow("index", table, "id").lines();
        assertThat(winnow("verify", table, "--deep").lines())
                .singleElement()
                .asString()
                .startsWith("No problems");
        Path segment;
        try (Stream<Path> files = Files.walk(table)) {
            segment = files.filter(file -> file.toString().endsWith(".keys"))
                    .findFirst()
                    .orElseThrow();
        }
        byte[] bytes = Files.readAllBytes(segment);
        bytes[bytes.length / 2] ^= 1;
        Files.write(segment, bytes);

        Result damaged = winnow("verify", table);
        assertThat(damaged.status()).isEqualTo(1);
        assertThat(damaged.out()).contains(segment.getFileName().toString());
        assertThat(damaged.err()).contains("winnow refresh");

        assertThat(winnow("refresh", table).status()).isZero();
        assertThat(winnow("verify", table, "--format", "json").json("/ok")).containsExactly("true");
    }

    @Test
    void choosesColumnsAndEstimatesWithoutWriting() throws Exception {
        Result dryRun = winnow("index", table, "--dry-run", "--format", "json");
        assertThat(dryRun.json("/choices/*/column")).contains("id", "hash", "odd");
        assertThat(dryRun.json("/estimates/*/name")).contains("hash").doesNotContain("odd");
        assertThat(table.resolve("_winnow")).doesNotExist();

        assertThat(winnow("index", table).lines()).anyMatch(line -> line.matches("hash +yes +\\S.*"));
        assertThat(status().json("/indexes/*/name"))
                .containsExactlyInAnyOrderElementsOf(dryRun.json("/estimates/*/name"));
    }

    @Test
    @Timeout(60)
    void aTerminalGetsAProgressBarThatIsErased() {
        Result result = new Winnow().onTerminal().run("index", table, "id");
        assertThat(result.err()).contains("100%").endsWith("\r\033[K").doesNotContain("\n");
        assertThat(result.out()).startsWith("Indexed 3,000 rows");
    }

    @Test
    void anInterruptedBuildSaysSo() {
        Winnow interrupted = new Winnow();
        interrupted.interruption().request();
        assertThat(interrupted.run("index", table, "id").failure(130)).contains("Interrupted");
    }

    @Test
    @Timeout(60)
    void watchReportsNewFilesUntilInterrupted() throws Exception {
        winnow("index", table, "id").lines();
        Path newPart = DuckDb.writePart(directory, 3).getParent();
        Winnow watcher = new Winnow();
        PipedOutputStream out = new PipedOutputStream();
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(new PipedInputStream(out), UTF_8))) {
            CompletableFuture<Result> watching = CompletableFuture.supplyAsync(
                    () -> watcher.runInto(out, "refresh", table, "--watch", "--interval", "20ms"));
            try {
                assertThat(lines.readLine()).contains("Nothing new");
                Files.move(newPart, table.resolve("part=3"));
                assertThat(lines.readLine()).contains("Indexed 1,000 rows in 1 file.");
            } finally {
                watcher.interruption().request();
            }
            assertThat(watching.get()).isEqualTo(new Result(0, "", ""));
        }
    }

    private Result status() {
        return winnow("status", table, "--format", "json");
    }
}
