package dev.winnow.cli;

import static dev.winnow.cli.Winnow.winnow;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
    @TempDir
    Path directory;

    @Test
    void makesATableAndShowsWhatTheIndexSaves() throws Exception {
        Path table = directory.resolve("sample");

        assertThat(winnow("demo", table, "--rows", 5000).lines())
                .anyMatch(line -> line.matches("with the index +1 .* 1 of 48 .*"))
                .anyMatch(line -> line.matches("without the index +1 .* 4\\d of 48 .*"))
                .anyMatch(line -> line.contains("has_token(message, "))
                .anyMatch(line -> line.startsWith("  winnow status "));
        assertThat(DuckDb.firstColumn("SELECT count(DISTINCT trace_id) FROM " + DuckDb.literal(table + "/*/*.parquet")
                        + " WHERE epoch_ms(ts) // 86400000 = day - DATE '1970-01-01'"))
                .containsExactly("5000");
    }

    @Test
    void leavesADirectoryWithFilesAlone() throws Exception {
        Files.writeString(directory.resolve("notes.txt"), "mine");

        assertThat(winnow("demo", directory).failure(2)).contains("exists already");
        assertThat(directory.toFile().list()).containsExactly("notes.txt");
    }
}
