package dev.winnow.cli;

import static dev.winnow.cli.Winnow.winnow;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.Winnow.Result;
import dev.winnow.cli.advise.Budget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdviseTest {
    private static final String ODD = "\"it's $(odd)\"";

    @TempDir
    Path directory;

    private Path table;

    @BeforeEach
    void write() throws Exception {
        table = directory.resolve("a table");
        for (int part = 0; part < 10; part++) {
            DuckDb.write(
                    table.resolve(part + ".parquet"),
                    "SELECT range * 10 + " + part + " AS id, md5(id::VARCHAR) AS " + ODD
                            + ", range % 500 AS clerk FROM range(5000)");
        }
    }

    @Test
    void learnsFromFindAppliesAndShowsWhatWasSaved() throws IOException {
        assertThat(winnow("advise", table).lines()).singleElement().asString().contains("no query of this table");
        for (int key = 1_000; key < 1_006; key++) {
            winnow("find", table, "id = " + key).lines();
            winnow("find", table, "clerk = 7", "--count").lines();
        }
        assertThat(String.join("\n", winnow("advise", table).lines()))
                .contains(
                        "based on 12 queries", "1. Create an index on id. ", "2. Sort a copy of the table by clerk. ");
        assertThat(table.resolve("_winnow")).doesNotExist();

        Result applied = winnow("advise", table, "--apply", "--format", "json");
        assertThat(applied.json("/applied/*/indexes/*/name")).containsExactly("id");
        assertThat(directory.toFile().list()).containsExactly("a table");
        assertThat(winnow("advise", table, "--format", "json").json("/advice/*/action"))
                .containsExactly("cluster");

        winnow("find", table, "id = 2000").lines();
        assertThat(String.join("\n", winnow("status", table).lines()))
                .contains("looking up 1 key has read 0 zones in vain", "building", "storing", "querying", "saved");
        Result status = winnow("status", table, "--format", "json");
        assertThat(status.json("/costs/(queries|builds)")).containsExactly("13", "1");
        assertThat(status.json("/costs/(saved_bytes|probe_bytes|build_bytes_.+)"))
                .hasSize(4)
                .doesNotContain("0");
    }

    @Test
    void itsCommandsRunInAShell() throws Exception {
        Result advice = advise(ODD + " = '8'\nclerk = 1", "--budget", "115kB");
        assertThat(advice.json("/advice/*/action")).containsExactly("create", "cluster");
        List<String> commands = advice.json("/advice/*/command");
        assertThat(words(commands.get(1)))
                .containsExactly("rewrite", "--sort-by", "clerk", table.toString(), table + "-by-clerk");

        Result built = winnow(Stream.concat(words(commands.get(0)).stream(), Stream.of("--format", "json"))
                .toArray());
        assertThat(built.json("/indexes/0/(columns/0|fpp)")).isEqualTo(advice.json("/advice/0/(columns/0|fpp)"));
        assertThat(Long.parseLong(built.json("/indexes/0/bytes").get(0))).isLessThan(100_000);
    }

    private static List<String> words(String command) throws IOException {
        Process shell = new ProcessBuilder("sh", "-c", "winnow() { printf '%s\\n' \"$@\"; }; " + command).start();
        return new String(shell.getInputStream().readAllBytes(), UTF_8).lines().toList();
    }

    @Test
    void applyDropsNothingAndSoWaitsForRoom() throws IOException {
        winnow("index", table, ODD).lines();
        Result held = advise("id = 1000", "--budget", "170kB", "--apply");
        assertThat(held.json("/advice/*/action")).containsExactly("create", "drop");
        assertThat(held.err()).contains("was not created", "budget");
        assertThat(winnow("status", table, "--format", "json").json("/indexes/*/columns/0"))
                .containsExactly(ODD);

        advise("id = 1000", "--apply").lines();
        assertThat(winnow("status", table, "--format", "json").json("/indexes/*/columns/0"))
                .containsExactly("id", ODD);
    }

    @Test
    void readsWorkloadsAsPeopleSaveThem() throws IOException {
        String clean = advise("id = 1000\nclerk = 1").out();
        String untidy = "-- Lookups\r\n\r\n  id = 1000;\r\n# and\r\nclerk = 1\r\n\r\n";
        for (byte[] bytes : List.of(("\uFEFF" + untidy).getBytes(UTF_8), untidy.getBytes(UTF_16))) {
            Path file = Files.write(directory.resolve("queries.txt"), bytes);
            assertThat(winnow("advise", table, "--workload", file, "--format", "json")
                            .out())
                    .isEqualTo(clean);
        }
        assertThat(advise("My queries\nid = 1").failure(2)).contains("Line 1 of standard input");
        assertThat(advise("id = 1\n\nclerc = 1").failure(2)).contains("Line 3", "Did you mean clerk?");
        assertThat(advise("# nothing").failure(2)).contains("no predicate");
        assertThat(winnow("advise", table, "--workload", directory.resolve("none"))
                        .failure(2))
                .contains("Cannot read the workload");
        assertThat(advise("id = 1", "--budget", "lots").failure(2)).contains("such as 500MB");
    }

    @Test
    void readsBudgets() {
        LongSupplier data = () -> 1_000;
        assertThat(List.of("12", "1.5kB", "2 MiB", "3g", "5%").stream().map(text -> Budget.bytes(text, data)))
                .containsExactly(12L, 1_500L, 2L << 20, 3_000_000_000L, 50L);
    }

    private Result advise(String workload, String... options) {
        List<Object> arguments = new ArrayList<>(List.of("advise", table, "--workload", "-", "--format", "json"));
        arguments.addAll(List.of(options));
        return new Winnow().withInput(workload.getBytes(UTF_8)).run(arguments.toArray());
    }
}
