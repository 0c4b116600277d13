package dev.winnow.cli;

import static dev.winnow.cli.Winnow.winnow;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativeFiltersTest {
    @TempDir
    Path directory;

    private Path source;
    private Path target;

    /** Three row groups of even ids, whose bounds all span nearly the whole range. */
    @BeforeEach
    void writeSource() throws IOException, SQLException {
        source = directory.resolve("source.parquet");
        target = directory.resolve("target");
        DuckDb.firstColumn("COPY (SELECT i * 7919 % 6144 * 2 AS id, chr(27) || '[2J' || i % 3 AS \"a,b\", [i] AS tags"
                + " FROM range(6144) t(i)) TO " + DuckDb.literal(source) + " (ROW_GROUP_SIZE 2048, RETURN_FILES)");
    }

    @Test
    void embeddedFiltersShowInInspectAndExplain() throws IOException {
        assertThat(winnow("rewrite", source, target, "--bloom", "id,tags", "--bloom", "a,b", "--fpp", "0.001")
                        .lines())
                .first()
                .asString()
                .startsWith("Wrote 6,144 rows");
        Path file = target.resolve("source.parquet");

        Winnow.Result report = winnow("inspect", file, "--probe", "id=6001", "--probe", "tags='7'", "--format", "json");
        assertThat(report.json("/groups/*/columns/0/statistics")).containsExactly("trusted", "trusted", "trusted");
        assertThat(report.json("/groups/*/columns/0/bloom_filter/bytes")).containsExactly("8192", "8192", "8192");
        assertThat(report.json("/groups/*/columns/*/bloom_filter/fpp"))
                .hasSize(9)
                .allMatch(fpp -> Double.parseDouble(fpp) < 0.001);
        assertThat(report.json("/probes/0/groups/*/statistics")).containsExactly("2048", "2048", "2048");
        assertThat(report.json("/probes/0/groups/*/bloom_filter")).containsExactly("0", "0", "0");
        assertThat(report.json("/probes/1/groups/*/rows_kept")).containsExactly("2048", "0", "0");

        Winnow.Result plan = winnow("explain", target, "id = 6001", "--no-index", "--format", "json");
        assertThat(plan.json("/stages/*/name")).endsWith("file statistics", "native filters");
        assertThat(plan.json("/stages/*/rows")).endsWith("6144", "0");
        assertThat(winnow("status", target, "--format", "json").json("/indexes/*/upkeep"))
                .containsExactly("none", "none", "none");
    }

    @Test
    void aFilesTextsCannotSteerTheTerminal() {
        assertThat(String.join(
                        "\n", winnow("inspect", source, "--probe", "id=2").lines()))
                .contains("Writer: DuckDB", "Row group 2: 2,048 rows", "\\u001b[2J0", "Probe id=2")
                .doesNotContain("\033");
    }

    @Test
    void wrongUsageGetsOneLineAndWritesNothing() {
        assertThat(winnow("rewrite", source, target).failure(2)).contains("nothing to change");
        assertThat(winnow("rewrite", source, target, "--bloom", "idd").failure(2))
                .contains("Did you mean id?");
        assertThat(winnow("rewrite", source, target, "--bloom", "id", "--fpp", "1")
                        .failure(2))
                .contains("fpp");
        assertThat(winnow("rewrite", source, target, "--sort-by", "id", "--bucket-by", "id")
                        .failure(2))
                .contains("one order");
        assertThat(winnow("rewrite", source, directory, "--bloom", "id").failure(2))
                .contains("not an empty directory");
        assertThat(winnow("inspect", source, "--probe", "id").failure(2)).contains("COLUMN=VALUE");
        assertThat(winnow("inspect", source, "--probe", "id=x").failure(2)).contains("id");
        assertThat(directory.toFile().list()).containsExactly("source.parquet");
    }

    /** Advice on a table whose index is under a root names that root in its command. */
    @Test
    void aRewriteFindsTheSourcesIndexUnderARoot(@TempDir Path home) throws Exception {
        Path source = DuckDb.writeTable(home.resolve("source"));
        winnow("index", source, "hash", "--index-root", home.resolve("root")).lines();

        assertThat(winnow(
                                "rewrite",
                                source,
                                home.resolve("copy"),
                                "--bloom",
                                "id",
                                "--index-root",
                                home.resolve("root"),
                                "--format",
                                "json")
                        .json("/indexes/*/name"))
                .containsExactlyInAnyOrder("hash", "id");
    }
}
