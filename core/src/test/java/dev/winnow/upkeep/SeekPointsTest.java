package dev.winnow.upkeep;

import static dev.winnow.testing.Data.list;
import static dev.winnow.testing.DataTypes.BIGINT;
import static dev.winnow.testing.DataTypes.STRING;
import static dev.winnow.testing.DataTypes.column;
import static dev.winnow.testing.DataTypes.listOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.BuildOptions;
import dev.winnow.Explanation;
import dev.winnow.IndexSpec;
import dev.winnow.Row;
import dev.winnow.Rows;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.index.IndexFile;
import dev.winnow.index.IndexStore;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.index.ZoneMapWriter;
import dev.winnow.index.Zones;
import dev.winnow.storage.LocalStorage;
import dev.winnow.testing.Data;
import dev.winnow.testing.FarStorage;
import dev.winnow.testing.ParquetJavaWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When seek points and small zones are built, what they save, and what is said of them. */
class SeekPointsTest {
    private static final int ROWS = 20_000;
    private static final Data DATA = data();
    private static final String LOOKUP = "id = " + DATA.rows().get(12_345).get(0);

    @TempDir
    Path root;

    private static Data data() {
        Random random = new Random(1);
        return Data.of(column("id", BIGINT), column("kind", BIGINT), column("a", STRING), column("b", STRING))
                .rows(ROWS, n -> list(random.nextLong(), random.nextLong(5000), text(random), text(random)));
    }

    private static String text(Random random) {
        return Long.toHexString(random.nextLong())
                + Long.toHexString(random.nextLong())
                + Long.toHexString(random.nextLong());
    }

    @BeforeEach
    void write() {
        write("a.parquet", CompressionCodecName.SNAPPY);
    }

    private void write(String name, CompressionCodecName codec) {
        new ParquetJavaWriter().codec(codec).pageBytes(4 << 20).write(root.resolve(name), DATA);
    }

    @Test
    void aLookupFetchesAFractionOfItsPagesAndExplainSaysSo() {
        Table table = Table.open(root);
        table.createIndex("id");
        long fetched = fetched(table);

        assertThat(fetched).isLessThan(table.status().bytes() / 8);
        assertThat(table.status().seekPointFiles()).isEqualTo(1);
        assertThat(table.status().seekPointBytes()).isBetween(1L, table.status().bytes() / 200);
        Explanation explanation = table.snapshot().plan(LOOKUP).explain();
        assertThat(explanation.planned().rows()).isEqualTo(1250);
        assertThat(explanation.dataBytes()).isBetween(fetched / 2, fetched * 2);
        assertThat(explanation.notes()).noneMatch(note -> note.contains("fetched"));
    }

    @Test
    void keysThatRepeatKeepLargeZones() {
        Table table = Table.open(root);
        table.createIndex("kind");

        assertThat(table.snapshot()
                        .plan("kind = " + DATA.rows().get(0).get(1))
                        .explain()
                        .planned()
                        .rows())
                .isEqualTo(ROWS);
    }

    @Test
    void aFewCommonElementsOfListsDoNotCostTheOthersTheirSmallZones(@TempDir Path other) {
        Random random = new Random(2);
        Data lists = Data.of(column("tags", listOf(BIGINT)))
                .rows(ROWS, n -> list(List.of(1_000_000L + n, random.nextLong(1000))));
        new ParquetJavaWriter().write(other.resolve("a.parquet"), lists);
        Table table = Table.open(other);
        table.createIndex("tags");

        assertThat(table.snapshot()
                        .plan("array_contains(tags, 1012345)")
                        .explain()
                        .planned()
                        .rows())
                .isBetween(1L, Zones.SMALL_ROWS);
    }

    @Test
    void theOptionIsRememberedAndCanBeChanged() {
        Table table = Table.open(root);
        index(table, "id", false);
        write("b.parquet", CompressionCodecName.SNAPPY);
        table.refresh();
        assertThat(table.status().seekPointFiles()).isZero();
        Explanation whole = table.snapshot().plan(LOOKUP).explain();
        assertThat(whole.planned().rows()).isEqualTo(2 * ROWS);
        assertThat(whole.dataBytes()).isBetween(fetched(table) * 9 / 10, fetched(table) * 11 / 10);
        assertThat(whole.notes()).anyMatch(note -> note.contains("no seek points"));

        index(table, "id", true);
        assertThat(table.snapshot().plan(LOOKUP).explain().planned().rows()).isEqualTo(2 * 1250);
        long bytes = table.status().seekPointBytes();
        index(table, "a", false);
        assertThat(table.status().seekPointBytes()).isPositive().isEqualTo(bytes);
        assertThat(table.verify(true, BuildOptions.defaults())).isEmpty();

        index(table, "id", false);
        assertThat(table.status().seekPointBytes()).isZero();
    }

    @Test
    void aRemoteTableGetsPointsOnlyWhenAsked() {
        Table table = FarStorage.table(root, TableOptions.defaults());
        table.createIndex("id");
        assertThat(table.status().seekPointFiles()).isZero();
        long whole = fetched(table);

        index(table, "id", true);
        assertThat(fetched(table)).isLessThan(whole / 5);
    }

    @Test
    void explainSaysWhenTheCodecIsWhatCosts() {
        write("a.parquet", CompressionCodecName.LZ4_RAW);
        Table table = Table.open(root);
        table.createIndex("id");

        assertThat(table.snapshot().plan(LOOKUP).explain().notes())
                .anyMatch(note -> note.contains("Rewrite the table"));
    }

    @Test
    void damagedPointsMeanThatPagesAreReadUntilARefresh() throws IOException {
        List<String> warnings = new ArrayList<>();
        Table table = Table.open(root.toString(), TableOptions.defaults().withWarnings(warnings::add));
        table.createIndex("id");
        Path segment = root.resolve("_winnow").resolve(zoneMaps().file().name());
        byte[] bytes = Files.readAllBytes(segment);
        bytes[(int) table.status().seekPointBytes() / 2] ^= 1;
        Files.write(segment, bytes);

        assertThat(fetched(table)).isGreaterThan(table.status().bytes() / 2);
        assertThat(warnings).anyMatch(warning -> warning.contains("is damaged"));
        table.refresh();
        assertThat(fetched(table)).isLessThan(table.status().bytes() / 8);
    }

    @Test
    void aDeepCheckFindsPointsThatDoNotFitAndARebuildMendsThem() throws IOException {
        Table table = Table.open(root);
        table.createIndex("id");
        ZoneMapSegment.Entry entry = zoneMaps().entries().get(0);
        try (IndexFile.Reader reader = entry.segment().file().reader(new LongAdder());
                ZoneMapWriter writer = new ZoneMapWriter(store())) {
            List<byte[]> points = entry.seekPoints(reader);
            points.get(0)[points.get(0).length - 1] ^= 1;
            writer.add(new ZoneMapWriter.Facts(
                    entry.identity(),
                    entry.schema(),
                    entry.groupStarts(),
                    entry.schema().leaves().stream()
                            .map(leaf -> entry.bounds(reader, leaf))
                            .toList(),
                    entry.checks(),
                    entry.metadataRanges(reader),
                    entry.pageMap(reader),
                    points));
            writer.publish();
        }

        assertThat(table.verify(false, BuildOptions.defaults())).isEmpty();
        assertThat(table.verify(true, BuildOptions.defaults()))
                .singleElement()
                .asString()
                .startsWith("The seek points of");
        table.rebuild(List.of(), OptionalDouble.empty(), BuildOptions.defaults());
        assertThat(table.verify(true, BuildOptions.defaults())).isEmpty();
    }

    private IndexStore store() {
        return new IndexStore(new LocalStorage(root.resolve("_winnow")));
    }

    private ZoneMapSegment zoneMaps() throws IOException {
        return store().list().stream()
                .filter(IndexStore.Stored::isZoneMap)
                .findFirst()
                .orElseThrow()
                .zoneMap(new LongAdder());
    }

    private static void index(Table table, String column, boolean seekPoints) {
        table.createIndex(List.of(IndexSpec.on(column).withSeekPoints(seekPoints)), BuildOptions.defaults());
    }

    private static long fetched(Table table) {
        try (Rows rows = table.snapshot().plan(LOOKUP).rows()) {
            assertThat(rows.stream().map(Row::values))
                    .isNotEmpty()
                    .allMatch(DATA.rows().get(12_345)::equals);
            return rows.bytesRead();
        }
    }
}
