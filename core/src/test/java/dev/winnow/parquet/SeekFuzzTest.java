package dev.winnow.parquet;

import static dev.winnow.testing.Data.list;
import static dev.winnow.testing.DataTypes.BIGINT;
import static dev.winnow.testing.DataTypes.STRING;
import static dev.winnow.testing.DataTypes.column;
import static dev.winnow.testing.DataTypes.listOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.format.DataFile;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.storage.Range;
import dev.winnow.testing.CheckedTable;
import dev.winnow.testing.Data;
import dev.winnow.testing.ParquetJavaWriter;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.xerial.snappy.Snappy;

/** The tag walker and the reader of points, on streams and points that no usual writer makes. */
class SeekFuzzTest {
    @TempDir
    Path root;

    private final Random random = new Random(15);

    @Test
    void piecesOfAnyStreamThatTheWalkerTakesGiveWhatTheLibraryGives() throws IOException {
        int taken = 0;
        for (int round = 0; round < 1500; round++) {
            byte[] original = mixedBytes(1 + random.nextInt(200_000));
            byte[] stream = round % 2 == 0 ? Snappy.compress(original) : aircompress(original);
            boolean damaged = round % 3 > 0;
            for (int faults = damaged ? 1 + random.nextInt(3) : 0; faults > 0; faults--) {
                stream[random.nextInt(stream.length)] = (byte) random.nextInt();
            }
            stream = damaged && random.nextInt(5) == 0
                    ? Arrays.copyOf(stream, 3 + random.nextInt(stream.length + 9))
                    : stream;
            Pieces pieces = cut(stream, original.length);
            assertThat(pieces != null || damaged).isTrue();
            if (pieces != null && Snappy.isValidCompressedBuffer(stream)) {
                taken++;
                assertRangesAgree(pieces, stream);
            }
        }
        assertThat(taken).isGreaterThan(600);
    }

    @Test
    void aCopyFromAnEarlierFragmentLeavesAStreamWithoutPieces() throws IOException {
        for (int distanceBytes : new int[] {2, 4}) {
            for (int distance : new int[] {10, 11}) {
                ByteBuffer stream = ByteBuffer.allocate(70_000).order(ByteOrder.LITTLE_ENDIAN);
                int size = SnappyTags.FRAGMENT + 10 + 4;
                Varints.write(size, stream);
                stream.put((byte) (61 << 2))
                        .putShort((short) (SnappyTags.FRAGMENT - 1))
                        .put(mixedBytes(SnappyTags.FRAGMENT));
                stream.put((byte) (9 << 2)).put(mixedBytes(10));
                stream.put((byte) (3 << 2 | (distanceBytes == 2 ? 2 : 3))).putInt(distance);
                byte[] bytes = Arrays.copyOf(stream.array(), stream.position() - Integer.BYTES + distanceBytes);
                assertThat(Snappy.isValidCompressedBuffer(bytes)).isTrue();

                Pieces pieces = cut(bytes, size);
                assertThat(pieces == null).isEqualTo(distance > 10);
                if (pieces != null) {
                    assertRangesAgree(pieces, bytes);
                }
            }
        }
    }

    /** The index's checksums keep such points from a reader. Even so, none may exhaust memory or end the process. */
    @Test
    void damagedPointsAreRefusedOrPassedOver() throws IOException {
        Data data = Data.of(column("id", BIGINT), column("word", STRING), column("texts", listOf(STRING)))
                .rows(
                        20_000,
                        n -> list((long) n, n % 7 == 0 ? null : "word " + n % 3000, list("a" + n, null, "b" + n)));
        WatchedFile source = new WatchedFile(
                new ParquetJavaWriter().codec(CompressionCodecName.SNAPPY).write(root.resolve("a.parquet"), data));
        DataFile file = ParquetDataFile.open(source);
        byte[] whole = file.seekPoints(source, 0);
        assertThat(file.contradicts(source, 0, whole)).isFalse();
        int rounds = 3000;
        int answered = 0;
        for (int round = 0; round < rounds; round++) {
            byte[] points = round % 10 == 0 ? Arrays.copyOf(whole, 1 + random.nextInt(whole.length)) : whole.clone();
            for (int faults = 1 + random.nextInt(4); faults > 0; faults--) {
                points[random.nextInt(points.length)] = (byte) (random.nextBoolean() ? -1 : random.nextInt());
            }
            DataFile misled = file.withSeekPoints(group -> points);
            int row = random.nextInt(19_990);
            RowRanges rows = RowRanges.of(row, row + 2);
            Field column = file.schema().children().get(round % 3);
            assertThat(Range.totalLength(misled.dataRanges(source, 0, List.of(column), rows)))
                    .isLessThan(2 * source.size());
            try {
                assertThat(misled.read(source, 0, column, rows).next(2).size()).isEqualTo(2);
                answered++;
            } catch (IOException | RuntimeException refused) {
                // As for any damage that shows only while values are decoded.
            }
        }
        assertThat(answered).isGreaterThan(rounds * 9 / 10);
    }

    @Test
    void damageToAFetchedPieceFailsThePagesChecksum() throws IOException {
        long[] values = random.longs(20_000).toArray();
        Data data = Data.of(column("id", BIGINT)).rows(values.length, n -> list(values[n]));
        for (String codec : List.of("UNCOMPRESSED", "SNAPPY", "ZSTD", "GZIP")) {
            ParquetJavaWriter writer =
                    new ParquetJavaWriter().dictionaryBytes(0).codec(CompressionCodecName.valueOf(codec));
            WatchedFile source = new WatchedFile(writer.write(root.resolve(codec), data));
            DataFile plain = ParquetDataFile.open(source);
            byte[] points = plain.seekPoints(source, 0);
            DataFile file = plain.withSeekPoints(group -> points);
            Field id = file.schema().children().get(0);
            RowRanges row = RowRanges.of(10_000, 10_001);
            Range piece = file.dataRanges(source, 0, List.of(id), row).get(1);
            assertThat(piece.length())
                    .as(codec)
                    .isLessThan(
                            plain.dataRanges(source, 0, List.of(id), row).get(1).length());
            assertThat(((Vector.Longs) file.read(source, 0, id, row).next(1)).values()[0])
                    .isEqualTo(values[10_000]);

            for (long at : new long[] {piece.offset(), piece.offset() + piece.length() / 2, piece.end() - 1}) {
                source.bytes()[(int) at] ^= 1;
                assertThatThrownBy(() -> file.read(source, 0, id, row).next(1), codec)
                        .hasMessage("a page fails its checksum");
                assertThat(file.seekPoints(source, 0))
                        .as("points of a damaged page")
                        .isEmpty();
                source.bytes()[(int) at] ^= 1;
            }
        }
    }

    @Test
    void aListThatGoesOnInTheNextPageIsReadToItsEnd() throws IOException {
        SchemaElement column =
                new SchemaElement("l").setType(Type.INT64).setRepetition_type(FieldRepetitionType.REPEATED);
        HandWrittenFile file = new HandWrittenFile(column, Encoding.PLAIN, CompressionCodec.SNAPPY);
        // Each row has three values, so only the first and the fourth page start with a row.
        int perPage = 10_000;
        for (int first = 0; first < 6 * perPage; first += perPage) {
            ByteArrayOutputStream page = new ByteArrayOutputStream();
            page.writeBytes(levels(IntStream.range(first, first + perPage).map(value -> value % 3 == 0 ? 0 : 1)));
            page.writeBytes(levels(IntStream.range(0, perPage).map(value -> 1)));
            ByteBuffer values = ByteBuffer.allocate(perPage * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            IntStream.range(first, first + perPage).forEach(values::putLong);
            page.writeBytes(values.array());
            file.page(
                    (first + perPage + 2) / 3 - (first + 2) / 3,
                    perPage,
                    page.size(),
                    Snappy.compress(page.toByteArray()));
        }
        file.write(root.resolve("a.parquet"));

        CheckedTable table = new CheckedTable(root).index("l");
        assertThat(table.table().status().seekPointBytes()).isPositive();
        for (long row : new long[] {0, 3332, 3333, 3334, 6666, 9999, 10_000, 13_333, 13_334, 19_999}) {
            table.finds("array_contains(l, " + 3 * row + ")", "l", List.of(List.of(3 * row, 3 * row + 1, 3 * row + 2)));
        }
    }

    private static byte[] levels(IntStream levels) throws IOException {
        byte[] runs;
        try (RunLengthBitPackingHybridEncoder encoder =
                new RunLengthBitPackingHybridEncoder(1, 64, 1 << 20, new HeapByteBufferAllocator())) {
            for (int level : levels.toArray()) {
                encoder.writeInt(level);
            }
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            encoder.toBytes().writeAllTo(out);
            runs = out.toByteArray();
        }
        return ByteBuffer.allocate(Integer.BYTES + runs.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(runs.length)
                .put(runs)
                .array();
    }

    private void assertRangesAgree(Pieces pieces, byte[] stream) throws IOException {
        byte[] expected = Snappy.uncompress(stream);
        ByteBuffer stored = ByteBuffer.allocate(pieces.maxBytes());
        pieces.write(stored);
        Pieces reread = Pieces.read(stored.flip());
        for (int i = 0; i < 8; i++) {
            int from = random.nextInt(expected.length);
            int to = Math.min(expected.length, from + 1 + random.nextInt(1 << random.nextInt(18)));
            Pieces.Plain plain =
                    reread.read(new WatchedFile(stream, new HashSet<>()), 0, CompressionCodec.SNAPPY, from, to);
            assertThat(plain.slice(from, to).mismatch(ByteBuffer.wrap(expected, from, to - from)))
                    .isEqualTo(-1);
        }
    }

    private static @Nullable Pieces cut(byte[] stream, int size) {
        ByteBuffer body = ByteBuffer.wrap(Arrays.copyOf(stream, stream.length + SnappyTags.SLACK), 0, stream.length);
        Pieces.Builder builder = new Pieces.Builder();
        return SnappyTags.cut(body, size, builder) ? builder.build(body, true) : null;
    }

    /** Stretches of noise, of few symbols and of one, which give long literals, short tags and long copies. */
    private byte[] mixedBytes(int length) {
        byte[] bytes = new byte[length];
        SplittableRandom quick = new SplittableRandom(random.nextLong());
        for (int at = 0; at < length; ) {
            int symbols = 1 << (4 * random.nextInt(3));
            for (int end = Math.min(length, at + 1 + random.nextInt(1 << random.nextInt(18))); at < end; at++) {
                bytes[at] = (byte) quick.nextInt(symbols);
            }
        }
        return bytes;
    }

    private static byte[] aircompress(byte[] plain) {
        SnappyCompressor snappy = new SnappyCompressor();
        byte[] stream = new byte[snappy.maxCompressedLength(plain.length)];
        return Arrays.copyOf(stream, snappy.compress(plain, 0, plain.length, stream, 0, stream.length));
    }
}
