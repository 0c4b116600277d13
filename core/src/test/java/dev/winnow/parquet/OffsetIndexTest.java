package dev.winnow.parquet;

import static dev.winnow.testing.Data.list;
import static dev.winnow.testing.DataTypes.INT;
import static dev.winnow.testing.DataTypes.STRING;
import static dev.winnow.testing.DataTypes.column;
import static dev.winnow.testing.DataTypes.listOf;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.Predicate;
import dev.winnow.TableOptions;
import dev.winnow.format.ColumnReader;
import dev.winnow.format.DataFile;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import dev.winnow.testing.CheckedTable;
import dev.winnow.testing.Corpus;
import dev.winnow.testing.Data;
import dev.winnow.testing.Footers;
import dev.winnow.testing.Layouts;
import dev.winnow.testing.OffsetIndexFault;
import dev.winnow.testing.ParquetJavaWriter;
import dev.winnow.testing.Values;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An offset index is used only where it agrees with the pages, and checking that is paid for once. */
class OffsetIndexTest {
    private static final Data DATA = Data.of(column("n", INT), column("s", STRING), column("l", listOf(INT)))
            .rows(1000, OffsetIndexTest::row);

    @TempDir
    Path directory;

    private static List<@Nullable Object> row(int n) {
        return list(n, "s" + n, Collections.nCopies(n % 4, n));
    }

    private Path write(ParquetJavaWriter writer) {
        return writer.pageRows(100).write(Layouts.newFolder(directory).resolve("a.parquet"), DATA);
    }

    @ParameterizedTest
    @EnumSource
    void aWrongIndexChangesNoRow(OffsetIndexFault fault) throws IOException {
        for (ParquetJavaWriter writer : List.of(new ParquetJavaWriter(), new ParquetJavaWriter().version2())) {
            for (String spoiled : List.of("n", "s", "l")) {
                Path file = write(writer);
                Footers.editOffsetIndexes(file, (chunk, pages) -> {
                    if (chunk.getMeta_data().getPath_in_schema().get(0).equals(spoiled)) {
                        fault.apply(pages, new Random(1));
                    }
                });
                CheckedTable table = new CheckedTable(file.getParent()).index("n");
                for (int n : List.of(1, 599, 750, 999)) {
                    for (String predicate : List.of("n = " + n, "s = 's" + n + "'")) {
                        assertThat(table.rows(Predicate.parse(predicate), List.of()))
                                .as("%s with %s spoiled", predicate, spoiled)
                                .containsExactly(Values.comparable(row(n)));
                    }
                }
                Recording source = new Recording(file);
                DataFile footer = recorded(source);
                for (Field column : footer.schema().children()) {
                    assertThat(footer.offsetIndexesAgree(source, 0, List.of(column)))
                            .isEqualTo(!column.name().equals(spoiled));
                }
            }
        }
    }

    @Test
    void hyparquetCountedValuesForRows() {
        Path file = Corpus.resolve("others/list-offsets-count-values.parquet");
        CheckedTable table = new CheckedTable(file, TableOptions.defaults().withIndexDirectory(directory.toString()));
        table.index("id");
        for (int id : List.of(600, 999)) {
            assertThat(table.rows(Predicate.parse("id = " + id), List.of()))
                    .containsExactly(Values.comparable(list(id, List.of(id))));
        }
    }

    @Test
    void parquetGoLeftTheHeaderOutOfPageSizes() {
        Path file = Corpus.resolve("others/test-delta-binary-packed.parquet");
        CheckedTable table = new CheckedTable(file, TableOptions.defaults().withIndexDirectory(directory.toString()));
        assertThat(table.index("column1").rows(Predicate.all(), List.of())).hasSize(11);
    }

    @Test
    void pagesMaySplitARow() throws IOException {
        SchemaElement column =
                new SchemaElement("l").setType(Type.INT32).setRepetition_type(FieldRepetitionType.REPEATED);
        HandWrittenFile pages = new HandWrittenFile(column, Encoding.PLAIN, CompressionCodec.UNCOMPRESSED);
        // The bits are the repetition levels of each page's two values, from the right.
        int value = 0;
        for (int levels : List.of(0b00, 0b11, 0b01, 0b00)) {
            ByteBuffer page = ByteBuffer.allocate(20).order(LITTLE_ENDIAN);
            page.putInt(2)
                    .put((byte) 3)
                    .put((byte) levels)
                    .putInt(2)
                    .put((byte) 4)
                    .put((byte) 1);
            page.putInt(value++).putInt(value++);
            pages.page(2 - Integer.bitCount(levels), 2, 20, page.array());
        }
        Path file = pages.write(directory.resolve("a.parquet"));
        new CheckedTable(directory)
                .index("l")
                .finds("array_contains(l, 4)", "l", List.of(List.of(1, 2, 3, 4)))
                .finds("array_contains(l, 5)", "l", List.of(List.of(5)))
                .finds("array_contains(l, 7)", "l", List.of(List.of(7)));
        Recording source = new Recording(file);
        DataFile footer = ParquetDataFile.open(source);
        assertThat(footer.offsetIndexesAgree(source, 0, footer.schema().children()))
                .isFalse();
    }

    @Test
    void aRecordedVerdictLeavesOnlyTheIndexAndThePageToRead() throws IOException {
        Recording source = new Recording(write(new ParquetJavaWriter().dictionaryBytes(0)));
        assertThat(ParquetDataFile.open(source).pageMap(source)).hasSize(1);
        DataFile footer = recorded(source);
        assertThat(readsForRow750(source, footer)).hasSize(2);
        assertThat(readsForRow750(source, footer)).hasSize(1);
    }

    @Test
    void aMapOfFormat1LocatesPagesButVouchesForNothing() throws IOException {
        Recording plain = new Recording(write(new ParquetJavaWriter().withoutPageIndex()));
        byte[] map = ParquetDataFile.open(plain).pageMap(plain);
        DataFile footer = ParquetDataFile.open(plain);
        footer.usePageMap(Arrays.copyOfRange(map, 1, map.length));
        assertThat(readsForRow750(plain, footer)).hasSize(1);

        Path file = write(new ParquetJavaWriter());
        Footers.editOffsetIndexes(file, (chunk, pages) -> OffsetIndexFault.SHIFTED_ROWS.apply(pages, new Random(1)));
        Recording wrong = new Recording(file);
        footer = ParquetDataFile.open(wrong);
        footer.usePageMap(new byte[0]);
        assertThat(readsForRow750(wrong, footer)).hasSizeGreaterThan(10);
        assertThat(readsForRow750(wrong, footer)).hasSize(1);
    }

    @Test
    void withoutAVerdictTheHeadersAreAnnouncedWithThePage() throws IOException {
        Recording source = new Recording(write(new ParquetJavaWriter().dictionaryBytes(0)));
        DataFile footer = ParquetDataFile.open(source);
        List<Range> announced =
                footer.dataRanges(source, 0, footer.schema().children().subList(0, 1), RowRanges.of(750, 751));
        List<Range> reads = readsForRow750(source, footer);
        // The first read is that of the offset index.
        assertThat(reads.subList(1, reads.size()))
                .hasSize(11)
                .allMatch(read -> announced.stream()
                        .anyMatch(range -> range.offset() <= read.offset() && read.end() <= range.end()));
    }

    /** A footer as a later process has it, which has only the page map from the build. */
    private static DataFile recorded(Source source) throws IOException {
        DataFile footer = ParquetDataFile.open(source);
        footer.usePageMap(ParquetDataFile.open(source).pageMap(source));
        return footer;
    }

    private static List<Range> readsForRow750(Recording source, DataFile footer) throws IOException {
        source.reads.clear();
        try (ColumnReader reader =
                footer.read(source, 0, footer.schema().children().get(0), RowRanges.of(750, 751))) {
            assertThat(((Vector.Longs) reader.next(1)).values()[0]).isEqualTo(750);
        }
        return List.copyOf(source.reads);
    }

    private static final class Recording implements Source {
        final List<Range> reads = new CopyOnWriteArrayList<>();
        private final byte[] bytes;

        Recording(Path file) throws IOException {
            bytes = Files.readAllBytes(file);
        }

        @Override
        public long size() {
            return bytes.length;
        }

        @Override
        public void read(long position, byte[] into, int offset, int length) {
            reads.add(new Range(position, length));
            System.arraycopy(bytes, (int) position, into, offset, length);
        }

        @Override
        public void close() {}
    }
}
