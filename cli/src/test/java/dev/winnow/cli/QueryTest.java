package dev.winnow.cli;

import static dev.winnow.cli.Winnow.winnow;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.Winnow.Result;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.Interruption;
import dev.winnow.cli.output.Messages;
import dev.winnow.cli.output.Output;
import dev.winnow.cli.query.Query;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueryTest {
    @TempDir
    static Path table;

    @BeforeAll
    static void writeAndIndex() throws Exception {
        winnow("index", DuckDb.writeTable(table), "id").lines();
    }

    @Test
    void findsTheSameRowsWithAndWithoutTheIndex() {
        List<String> expected =
                List.of("  id  code   part", "----  -----  ----", "  51  00051     1", "5002  05002     2");
        String predicate = "id IN (51, 5002, 7)";
        assertThat(winnow("find", table, predicate, "--columns", "id, code,part")
                        .lines())
                .isEqualTo(expected);
        assertThat(winnow("find", table, predicate, "--columns", "id,code,part", "--no-index")
                        .lines())
                .isEqualTo(expected);
    }

    @Test
    void countsAndLimits() {
        assertThat(winnow("find", table, "odd = 1", "--count").lines()).containsExactly("1500");
        assertThat(winnow("find", table, "odd = 1", "--count", "--limit", 7).lines())
                .containsExactly("7");
        assertThat(winnow("find", table, "TRUE", "--limit", 2, "--columns", "id", "--format", "csv")
                        .lines())
                .containsExactly("id", "0", "10");
        assertThat(winnow("find", table, "id = 7", "--format", "csv").lines()).containsExactly("id,code,hash,odd,part");
        assertThat(winnow("find", table, "id = 7", "--format", "jsonl").lines()).isEmpty();
    }

    @Test
    void aPredicateMayStartWithAMinus() {
        assertThat(winnow("find", table, "-5 < id", "--count", "--time-zone", "-05:00")
                        .lines())
                .containsExactly("3000");
        assertThat(winnow("find", table, "-5 = ").failure(2)).contains("position 6");
    }

    @Test
    void explainsAndListsFiles() throws Exception {
        Result indexed = winnow("explain", table, "id = 51", "--format", "json");
        assertThat(indexed.json("/(files|files_read|rows|rows_read)")).containsExactly("3", "1", "3000", "1000");
        assertThat(indexed.json("/index_bytes_read")).singleElement().isNotEqualTo("0");
        assertThat(indexed.json("/stages/*/files")).startsWith("3").endsWith("1");
        assertThat(winnow("explain", table, "id = 51", "--no-index", "--format", "json")
                        .json("/files_read"))
                .containsExactly("3");
        assertThat(winnow("explain", table, "id = 51").out()).contains("searches 1,000 of 3,000 rows in 1 of 3 files");
        assertThat(winnow("files", table, "id = 51").lines()).containsExactly(table + "/part=1/data.parquet");
    }

    @Test
    void aPathWithALineBreakIsNotListedAsTwo(@TempDir Path other) throws Exception {
        Path file = DuckDb.write(other.resolve("a\nb.parquet"), "SELECT 1 AS id");
        assertThat(winnow("files", other, "TRUE").failure(1)).contains("--format json");
        assertThat(winnow("files", other, "TRUE", "--format", "json").json("/files/*"))
                .containsExactly(file.toString());
    }

    @Test
    void badRequestsNameTheirCause() {
        assertThat(winnow("find", table, "idd = 1").failure(2)).contains("Did you mean id?");
        assertThat(winnow("find", table, "TRUE", "--columns", "cod", "--format", "csv")
                        .failure(2))
                .contains("code");
        Result missing = winnow("find", table.resolve("nowhere"), "TRUE");
        assertThat(missing.status()).isNotZero();
        assertThat(missing.failure(missing.status())).contains("nowhere");
    }

    @Test
    void aClosedPipeEndsQuietly() throws Exception {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
            assertThat(new Winnow().runInto(out, "find", table, "TRUE")).isEqualTo(new Result(0, "", ""));
        }
    }

    @Test
    void aFullDiskFails() {
        OutputStream full = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                throw new IOException("No space left on device");
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                write(0);
            }
        };
        assertThat(new Winnow().runInto(full, "find", table, "id = 51").failure(1))
                .contains("No space left");
    }

    @Test
    void aFileThatGoesBeforeAnyOutputLeadsToANewSnapshot(@TempDir Path changing) throws Exception {
        File doomed = DuckDb.writeTable(changing).resolve("part=0/data.parquet").toFile();
        Query query = new Query();
        query.table.location = changing.toString();
        query.predicate = "odd = 1";
        OutputStream nowhere = OutputStream.nullOutputStream();
        Console console = new Console(
                InputStream.nullInputStream(),
                new Output(nowhere, false),
                new Messages(nowhere, false),
                new Interruption());
        List<Boolean> deletions = new ArrayList<>();

        query.run(console, plan -> {
            deletions.add(doomed.delete());
            assertThat(plan.count()).isEqualTo(1000);
        });

        assertThat(deletions).containsExactly(true, false);
    }
}
