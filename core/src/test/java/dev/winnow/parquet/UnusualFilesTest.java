package dev.winnow.parquet;

import static dev.winnow.testing.Data.list;
import static dev.winnow.testing.DataTypes.INT;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.BuildOptions;
import dev.winnow.RewriteOptions;
import dev.winnow.Table;
import dev.winnow.testing.CheckedTable;
import dev.winnow.testing.Corpus;
import dev.winnow.testing.Data;
import dev.winnow.testing.ParquetJavaWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForInteger;
import org.apache.parquet.column.values.deltalengthbytearray.DeltaLengthByteArrayValuesWriter;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.xerial.snappy.Snappy;

/** Sound files from old or new writers are read, or refused for their true cause. */
class UnusualFilesTest {
    private static final SchemaElement TEXT = new SchemaElement("s")
            .setType(Type.BYTE_ARRAY)
            .setConverted_type(ConvertedType.UTF8)
            .setRepetition_type(FieldRepetitionType.REQUIRED);

    @TempDir
    Path directory;

    @Test
    void earlyDeltaPagesTakeAPrefixFromThePageBefore() throws IOException {
        HandWrittenFile file = new HandWrittenFile(TEXT, Encoding.DELTA_BYTE_ARRAY, CompressionCodec.UNCOMPRESSED);
        for (int page = 0; page < 5; page++) {
            ValuesWriter prefixes = new DeltaBinaryPackingValuesWriterForInteger(64, 64, new HeapByteBufferAllocator());
            ValuesWriter suffixes = new DeltaLengthByteArrayValuesWriter(64, 64, new HeapByteBufferAllocator());
            for (int n = 2 * page; n < 2 * page + 2; n++) {
                prefixes.writeInteger(n == 0 ? 0 : 4);
                suffixes.writeBytes(Binary.fromString(n == 0 ? "key-0" : "" + n));
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            BytesInput.concat(prefixes.getBytes(), suffixes.getBytes()).writeAllTo(bytes);
            file.page(2, 2, bytes.size(), bytes.toByteArray());
        }
        file.write(directory.resolve("a.parquet"));
        new CheckedTable(directory)
                .index("s")
                .findsEachInOrder(
                        "s", IntStream.range(0, 10).mapToObj(n -> "key-" + n).toList());
    }

    @Test
    void earlyArrowCompressedPagesThatSayOtherwise() throws IOException {
        List<Long> ids = new Random(1).longs(100).sorted().boxed().toList();
        ByteBuffer plain = ByteBuffer.allocate(8 * ids.size()).order(LITTLE_ENDIAN);
        ids.forEach(plain::putLong);
        byte[] stored = Snappy.compress(plain.array());
        PageHeader header = new PageHeader(PageType.DATA_PAGE_V2, plain.capacity(), stored.length)
                .setData_page_header_v2(
                        new DataPageHeaderV2(100, 0, 100, Encoding.PLAIN, 0, 0).setIs_compressed(false));
        SchemaElement id = new SchemaElement("id").setType(Type.INT64).setRepetition_type(FieldRepetitionType.REQUIRED);
        new HandWrittenFile(id, Encoding.PLAIN, CompressionCodec.SNAPPY)
                .by("parquet-cpp version 1.5.1-SNAPSHOT")
                .page(100, 100, header, stored)
                .write(directory.resolve("a.parquet"));

        new CheckedTable(directory).index("id").findsEachInOrder("id", ids);
    }

    @Test
    void lz4PagesMayBeFrames() throws IOException {
        // Blocks of each kind: compressed, and stored because they are random.
        StringBuilder text = new StringBuilder("ab".repeat(70_000));
        new Random(1).ints(140_000, ' ', '~').forEach(text::appendCodePoint);
        byte[] plain = ByteBuffer.allocate(4 + text.length())
                .order(LITTLE_ENDIAN)
                .putInt(text.length())
                .put(text.toString().getBytes(UTF_8))
                .array();
        ByteArrayOutputStream frame = new ByteArrayOutputStream();
        try (OutputStream out = new LZ4FrameOutputStream(frame, LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB)) {
            out.write(plain);
        }
        // The second block starts by copying the last 8 bytes of the first.
        byte[] linked = HexFormat.of()
                .parseHex("04224d18" + "4040c0" + "0d000000" + "c0" + "1c000000" + "6162636465666768" + "10000000"
                        + "040800" + "c0" + "303132333435363738393031" + "00000000");
        new HandWrittenFile(TEXT, Encoding.PLAIN, CompressionCodec.LZ4)
                .page(1, 1, plain.length, frame.toByteArray())
                .page(1, 1, 32, linked)
                .write(directory.resolve("a.parquet"));
        new CheckedTable(directory).finds("TRUE", "s", List.of(text.toString(), "abcdefghabcdefgh012345678901"));
    }

    @Test
    void thePlainColumnsBesideAnEncryptedOneAreRead() {
        Path table = directory.resolve("t");
        new ParquetJavaWriter()
                .encrypted("x")
                .bloomFilters()
                .pageRows(1)
                .write(table.resolve("a.parquet"), Data.numbered("x", INT, list(7, null, 9)));
        CheckedTable checked = new CheckedTable(table).index("n").finds("n >= 1", 1, 2);
        for (String predicate : List.of("x = 7", "x = 100", "x IS NULL")) {
            assertThatThrownBy(() -> checked.plan(predicate).count()).hasMessageContaining("column x is encrypted");
        }
        assertThatThrownBy(() -> addFilters(table)).hasMessageContaining("encrypted");
    }

    @Test
    void anUnknownEncodingIsNamed() throws IOException {
        Path table = directory.resolve("t");
        Path file = new ParquetJavaWriter()
                .dictionaryBytes(0)
                .byteStreamSplit(List.of("x"))
                .write(table.resolve("a.parquet"), Data.numbered("x", INT, list(1, 2, 3)));
        // Thrift stores BYTE_STREAM_SPLIT as 0x12 and ALP as 0x14. The page's header and the footer both name it.
        String bytes = new String(Files.readAllBytes(file), ISO_8859_1);
        String changed = bytes.replace("\u0015\u0012\u0015\u0006", "\u0015\u0014\u0015\u0006")
                .replace("\u0015\u0000\u0015\u0012\u0015\u0002", "\u0015\u0000\u0015\u0014\u0015\u0002");
        assertThat(changed).isNotEqualTo(bytes);
        Files.write(file, changed.getBytes(ISO_8859_1));
        CheckedTable checked = new CheckedTable(table).index("n").finds("n = 1", 1);
        assertThatThrownBy(() -> checked.plan("x = 2").count()).hasMessageContaining("the encoding ALP");
        assertThatThrownBy(() -> addFilters(table)).hasMessageContaining("the encoding ALP");
    }

    @Test
    void aFileWithoutColumnsIsCalledThat() {
        Path file = Corpus.resolve("others/no_columns.parquet");
        assertThatThrownBy(() -> Table.open(file).snapshot().plan("TRUE").count())
                .hasMessageContaining("has no columns");
    }

    private void addFilters(Path table) {
        Table.open(table)
                .rewrite(
                        directory.resolve("copy"),
                        RewriteOptions.defaults().withBloomFilters(List.of("n")),
                        BuildOptions.defaults());
    }
}
