package dev.winnow.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.BuildOptions;
import dev.winnow.RewriteOptions;
import dev.winnow.Row;
import dev.winnow.Rows;
import dev.winnow.Table;
import dev.winnow.docs.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** pandas and pyarrow write the sources, and judge the copies. */
class KeptSchemaTest {
    private static final List<String> KEY = List.of("k");

    @TempDir
    static Path home;

    private static Terminal terminal;

    @BeforeAll
    static void writeSources() throws IOException, InterruptedException {
        Sql.run("SELECT 1"); // The first to start Spark chooses its catalog.
        terminal = new Terminal(home);
        terminal.needsPython("pandas", "pyarrow");
        python("sources.py");
    }

    private static String python(String program) throws IOException, InterruptedException {
        return terminal.python(Files.readString(Path.of("src/test/resources", program)));
    }

    @Test
    void everyLayoutKeepsTypesValuesAndMetadata() throws IOException, InterruptedException {
        List<String> copies = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        for (String table : List.of("pandas", "labelled", "arrow", "orc")) {
            for (Layout layout : List.of(Layout.sortedBy(KEY), Layout.zOrderedBy(KEY), Layout.bucketedBy(KEY, 2))) {
                String copy = table + "-" + layout.kind();
                RewriteOptions options = RewriteOptions.defaults()
                        .withBloomFilters(KEY)
                        .withClustering(KEY, (from, to) -> Clustering.write(from, to, layout, warnings::add));
                Table.open(home.resolve(table)).rewrite(home.resolve(copy), options, BuildOptions.defaults());
                copies.add(copy);
            }
        }
        assertThat(warnings).isEmpty();
        assertThat(python("compare.py").lines()).containsExactlyInAnyOrderElementsOf(copies);
    }

    @Test
    void anyPlainColumnCanBeTheKey(@TempDir Path target) {
        List<String> keys = List.of("money", "day", "instant", "clock", "id", "time", "large", "struct.a", "geometry");
        Path source = home.resolve("arrow");
        Clustering.write(source, target, Layout.zOrderedBy(keys), warning -> {});
        assertThat(Table.open(target).snapshot().plan("TRUE").count()).isEqualTo(6000);
    }

    @Test
    void filesOfOtherSchemasStayApart(@TempDir Path target) throws IOException {
        List<String> warnings = new ArrayList<>();
        Clustering.write(home.resolve("evolved"), target, Layout.sortedBy(List.of("only1")), warnings::add);
        assertThat(warnings).singleElement().asString().contains("0.parquet and 1.parquet differ");
        assertThat(Footers.dataFiles(target)).hasSize(2);
        assertThat(Table.open(target)
                        .snapshot()
                        .plan("only0 IS NULL AND only1 >= 0")
                        .count())
                .isEqualTo(3000);
    }

    @Test
    void anIndexThatOnlyPositionsHoldIsRefusedByName(@TempDir Path target) {
        assertThatThrownBy(() -> Clustering.write(home.resolve("named"), target, Layout.sortedBy(KEY), warning -> {}))
                .hasMessageContaining("pandas index \"year\"");
    }

    @Test
    void columnsOfOneNameKeepTheirOwnValues() {
        RewriteOptions copying = RewriteOptions.defaults().withBloomFilters(KEY);
        RewriteOptions sorting = copying.withClustering(
                KEY, (from, to) -> Clustering.write(from, to, Layout.sortedBy(KEY), warning -> {}));
        assertKeepsTwins("orc_twins", "orc_copied", copying);
        assertKeepsTwins("orc_twins", "orc_sorted", sorting);
        assertKeepsTwins("parquet_twins", "parquet_copied", copying);
        assertThatThrownBy(() -> assertKeepsTwins("parquet_twins", "parquet_sorted", sorting))
                .hasMessageContaining("two columns called a");
    }

    private static void assertKeepsTwins(String source, String target, RewriteOptions options) {
        Table.open(home.resolve(source)).rewrite(home.resolve(target), options, BuildOptions.defaults());
        try (Rows rows =
                Table.open(home.resolve(target)).snapshot().plan("TRUE").rows()) {
            Row row = rows.iterator().next();
            assertThat(IntStream.range(0, 5).mapToObj(row::get))
                    .containsExactly(0L, 1L, 2L, 3L, Map.of("x", 4L, "x#2", 5L));
        }
    }
}
