package dev.winnow.cli;

import static dev.winnow.cli.Winnow.winnow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.cli.Winnow.Result;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that a writer has not finished. */
class UnfinishedTest {
    @TempDir
    Path table;

    private Path file;
    private byte[] whole;

    @BeforeEach
    void write() throws Exception {
        file = DuckDb.writePart(DuckDb.writeTable(table), 3);
        whole = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(whole, whole.length / 2));
    }

    @Test
    void theMessageHasTheCommandThatLeavesThemOut() throws IOException {
        Path orc = Files.write(table.resolve("part=3/open.orc"), "ORC\1\2\3".getBytes(StandardCharsets.UTF_8));
        String message = winnow("find", table, "TRUE", "--count").failure(1).strip();
        assertThat(message)
                .contains(file.toString())
                .endsWith(": winnow find --skip-unfinished " + table + " TRUE --count");

        Result found = winnow((Object[]) message.replaceFirst(".*: winnow ", "").split(" "));
        assertThat(found.out()).isEqualTo("3000\n");
        assertThat(found.err()).hasLineCount(2).contains("warning: Left out " + file, "warning: Left out " + orc);
        assertThat(winnow("find", table, "'redis://:s3cret@host' <> hash").failure(1))
                .contains("--skip-unfinished")
                .doesNotContain("s3cret");
    }

    @Test
    void onlyACommandThatHasTheOptionIsSuggested(@TempDir Path elsewhere) {
        assertThat(winnow("inspect", file).failure(1)).doesNotContain("--skip-unfinished");

        String message = winnow("rewrite", table, elsewhere.resolve("copy"), "--bloom", "id")
                .failure(1)
                .strip();
        assertThat(winnow((Object[]) message.replaceFirst(".*: winnow ", "").split(" "))
                        .out())
                .contains("Wrote 3,000 rows");
    }

    @Test
    void anIndexIsBuiltWithoutThemAndTheyCountOnceTheyAreWhole() throws IOException {
        assertThat(winnow("index", table, "id").failure(1)).contains("winnow index --skip-unfinished");
        assertThat(winnow("index", table, "id", "--skip-unfinished").out()).contains("3,000 rows in 3 files");
        assertThat(winnow("find", table, "id = 13").failure(1)).contains(file.toString());

        try (Served strict = new Served(table);
                Served lenient = new Served(table, "--skip-unfinished")) {
            Map<String, String> query = Map.of("predicate", "id IN (12, 13)");
            assertThat(strict.post("find", query).out()).contains("start winnow serve with --skip-unfinished");
            assertThat(lenient.post("find", query).json("/(rows/*/id|unfinished/*)"))
                    .containsExactly("12", file.toString());

            Files.write(file, Arrays.copyOfRange(whole, whole.length / 2, whole.length), StandardOpenOption.APPEND);
            assertThat(lenient.post("find", query).json("/(rows/*/id|unfinished/*)"))
                    .containsExactly("12", "13");
        }
    }

    @Test
    void aFileThatKeepsGrowingIsLeftOutToo() throws Exception {
        Table opened = Table.open(
                table.toString(),
                TableOptions.defaults().withoutUnfinishedFiles().withWarnings(warning -> {}));
        AtomicBoolean done = new AtomicBoolean();
        FutureTask<Boolean> writer = new FutureTask<>(() -> {
            while (!done.get()) {
                Files.write(file, new byte[] {1}, StandardOpenOption.APPEND);
            }
            return true;
        });
        new Thread(writer).start();
        try {
            for (int i = 0; i < 30; i++) {
                Snapshot snapshot = opened.snapshot();
                assertThat(snapshot.plan("TRUE").count()).isEqualTo(3000);
                assertThat(snapshot.unfinishedFiles()).containsExactly(file.toString());
            }
        } finally {
            done.set(true);
            writer.get();
        }
    }

    @Test
    void otherDamageAndAFileThatIsNamedStillFail() throws IOException {
        assertThat(winnow("find", file, "TRUE", "--skip-unfinished").failure(1)).contains("no Parquet footer");
        Arrays.fill(whole, 0, 4, (byte) 0);
        Files.write(file, whole);
        Table opened = Table.open(table.toString(), TableOptions.defaults().withoutUnfinishedFiles());
        assertThatThrownBy(() -> opened.snapshot().plan("TRUE").count()).hasMessageContaining(file.toString());
    }
}
