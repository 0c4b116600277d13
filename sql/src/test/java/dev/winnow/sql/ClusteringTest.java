package dev.winnow.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.BuildOptions;
import dev.winnow.Predicate;
import dev.winnow.RewriteOptions;
import dev.winnow.Row;
import dev.winnow.Rows;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.UsageException;
import dev.winnow.cli.spi.Clusterer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.ServiceLoader;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusteringTest {
    private static final Path PARQUET = Sql.WAREHOUSE.resolve("grid_parquet");
    private static final Path ORC = Sql.WAREHOUSE.resolve("grid_orc");

    @TempDir
    Path directory;

    /** Each of two months holds a grid of 64 by 64 cells, in no order. */
    @BeforeAll
    static void writeSources() {
        for (String format : List.of("parquet", "orc")) {
            Sql.run("CREATE TABLE grid_" + format + " USING " + format + " PARTITIONED BY (month) AS SELECT id, id % 64"
                    + " AS x, id div 64 % 64 AS y, timestamp_seconds(id) AS at, '0' || (1 + id div 4096) AS month"
                    + " FROM range(8192) ORDER BY hash(id)");
        }
    }

    private Path rewrite(Path source, Layout layout) {
        Path target = directory.resolve("new/table");
        List<String> warnings = new ArrayList<>();
        Clustering.write(source, target, layout, warnings::add);
        assertThat(warnings).isEmpty();
        assertThat(Table.open(target).snapshot().columns())
                .isEqualTo(Table.open(source).snapshot().columns());
        assertThat(rows(target).stream().map(Row::toString).sorted())
                .containsExactlyElementsOf(
                        rows(source).stream().map(Row::toString).sorted().toList());
        assertThat(target.getParent().toFile().list()).containsExactly("table");
        return target;
    }

    private static List<Row> rows(Path table) {
        List<Row> all = new ArrayList<>();
        try (Rows rows = Table.open(table).snapshot().plan(Predicate.all()).rows()) {
            rows.forEach(all::add);
        }
        return all;
    }

    @Test
    void sortsEachPartition() {
        Path target = rewrite(PARQUET, Layout.sortedBy(List.of("X", "y")));

        List<Row> january = rows(target.resolve("month=01"));
        assertThat(january.stream()
                        .map(row -> 64 * (Long) row.get("x") + (Long) row.get("y"))
                        .toList())
                .hasSize(4096)
                .isSorted();
    }

    @Test
    void zOrderKeepsRunsOfRowsNarrowInBothColumns() {
        Path target = rewrite(ORC, Layout.zOrderedBy(List.of("x", "y")));

        List<Row> rows = rows(target);
        for (String column : List.of("x", "y")) {
            long spans = 0;
            for (int start = 0; start < rows.size(); start += 64) {
                LongSummaryStatistics run = rows.subList(start, start + 64).stream()
                        .mapToLong(row -> (Long) row.get(column))
                        .summaryStatistics();
                spans += run.getMax() - run.getMin() + 1;
            }
            // A perfect curve gives runs of 8 by 8; sorting would give 64 for one of the columns.
            assertThat(spans / (rows.size() / 64)).as(column).isLessThan(20);
        }
    }

    @Test
    void bucketsPutEachKeyIntoOneFileOfItsPartition() throws IOException {
        Path target = rewrite(PARQUET, Layout.bucketedBy(List.of("x"), 4));

        List<Path> files = Footers.dataFiles(target.resolve("month=02"));
        assertThat(files).hasSize(4);
        assertThat(files.stream()
                        .flatMap(file ->
                                rows(file).stream().map(row -> row.get("x")).distinct()))
                .hasSize(64);
    }

    @Test
    void aRewriteClustersAndThenAddsFiltersAndIndexes() throws IOException {
        Clusterer clusterer = ServiceLoader.load(Clusterer.class).findFirst().orElseThrow();
        List<String> keys = List.of("\"x\"");
        RewriteOptions options = RewriteOptions.defaults()
                .withBloomFilters(List.of("id"))
                .withClustering(keys, clusterer.bucketing(keys, 4, warning -> {}));

        // Spark would fail on a file that the rewrite is told to leave out.
        Path unfinished = Files.writeString(PARQUET.resolve("month=01/late.parquet"), "PAR1 and no footer yet");
        try {
            Table.open(PARQUET.toString(), TableOptions.defaults().withoutUnfinishedFiles())
                    .rewrite(directory, options, BuildOptions.defaults());
        } finally {
            Files.delete(unfinished);
        }

        assertThat(rows(directory)).hasSize(8192);
        assertThat(Footers.filteredColumns(directory)).hasSize(8).containsOnly(List.of("id"));
        assertThat(Table.open(directory).status().indexes()).hasSize(2).allMatch(index -> index.filesCovered() == 8);
        assertThat(Table.open(directory).snapshot().plan("x = 7").files()).hasSize(2);
    }

    @Test
    void refusesToWriteOverAnythingOrByAWrongColumn() {
        Layout byX = Layout.sortedBy(List.of("x"));
        assertRefused(ORC, byX, "not empty");
        assertRefused(PARQUET.resolve("inside"), byX, "inside the source");
        assertRefused(directory, Layout.sortedBy(List.of("month")), "partition column");
        assertRefused(directory, Layout.sortedBy(List.of("nope")), "nope");
    }

    @Test
    void orcKeepsInstantsNanosecondsAttributesAndMetadata() throws IOException {
        Path source = Files.createDirectory(directory.resolve("source"));
        TypeDescription schema = TypeDescription.fromString("struct<at:timestamp with local time zone>");
        schema.getChildren().get(0).setAttribute("iceberg.id", "7");
        ByteBuffer notText = ByteBuffer.wrap(new byte[] {-1, 0, -128});
        try (Writer writer = OrcFile.createWriter(
                new org.apache.hadoop.fs.Path(source.resolve("0.orc").toUri()),
                OrcFile.writerOptions(new Configuration()).setSchema(schema))) {
            writer.addUserMetadata("mine", notText.duplicate());
            VectorizedRowBatch batch = schema.createRowBatch();
            for (int nanos : new int[] {125, 123, 124}) {
                ((TimestampColumnVector) batch.cols[0])
                        .set(batch.size++, Timestamp.from(Instant.ofEpochSecond(1, nanos)));
            }
            writer.addRowBatch(batch);
        }

        Path target = rewrite(source, Layout.sortedBy(List.of("at")));

        assertThat(rows(target).stream().map(row -> (Instant) row.get("at")).toList())
                .isSorted();
        try (Reader copy = OrcFile.createReader(
                new org.apache.hadoop.fs.Path(Footers.dataFiles(target).get(0).toUri()),
                OrcFile.readerOptions(new Configuration()))) {
            assertThat(copy.getSchema().getChildren().get(0).getAttributeValue("iceberg.id"))
                    .isEqualTo("7");
            assertThat(copy.getMetadataValue("mine")).isEqualTo(notText);
        }
    }

    @Test
    void bucketsAreSparks() {
        Path target = rewrite(PARQUET, Layout.bucketedBy(List.of("x", "at"), 4));

        assertThat(Sql.run("SELECT count(*) FROM parquet.`" + target + "` WHERE pmod(hash(x, at), 4)"
                        + " = int(regexp_extract(_metadata.file_name, '_([0-9]+)'))"))
                .endsWith("8192");
    }

    private static void assertRefused(Path target, Layout layout, String message) {
        assertThatThrownBy(() -> Clustering.write(PARQUET, target, layout, warning -> {}))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }
}
