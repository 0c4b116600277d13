package dev.winnow;

import static dev.winnow.testing.Data.list;
import static dev.winnow.testing.DataTypes.DOUBLE;
import static dev.winnow.testing.DataTypes.INT;
import static dev.winnow.testing.DataTypes.INT96;
import static dev.winnow.testing.DataTypes.STRING;
import static dev.winnow.testing.DataTypes.decimal;
import static dev.winnow.testing.DataTypes.fixedBinary;
import static dev.winnow.testing.DataTypes.unsigned;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.CheckedTable;
import dev.winnow.testing.Corpus;
import dev.winnow.testing.Data;
import dev.winnow.testing.DataType.Scalar;
import dev.winnow.testing.DataTypes;
import dev.winnow.testing.Footers;
import dev.winnow.testing.Layouts;
import dev.winnow.testing.ParquetJavaWriter;
import dev.winnow.testing.Sql;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.GeographyType;
import org.apache.parquet.format.GeometryType;
import org.apache.parquet.format.IEEE754TotalOrder;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TypeDefinedOrder;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TField;
import shaded.parquet.org.apache.thrift.protocol.TProtocol;
import shaded.parquet.org.apache.thrift.protocol.TStruct;

/** Statistics that writers have got wrong must not be used, and the others must. */
class ParquetStatisticsTest {
    private static final int X = 1;
    private static final List<String> TEXTS = List.of("a", "b", "é");
    private static final ColumnOrder TYPE_ORDER = ColumnOrder.TYPE_ORDER(new TypeDefinedOrder());
    private static final ColumnOrder TOTAL_ORDER = ColumnOrder.IEEE_754_TOTAL_ORDER(new IEEE754TotalOrder());

    @TempDir
    Path directory;

    @Test
    void soundBoundsPrune() {
        checked(file(STRING, TEXTS, bounds(text("a"), text("é")))).opens("x > 'ü'", 0);
        checked(file(INT, List.of(1, 2), legacy(int32(1), int32(2)))).opens("x > 2", 0);
        checked(file(STRING, List.of("é", "é"), legacy(text("é"), text("é")))).opens("x < 'é'", 0);
    }

    @Test
    void legacyBoundsAreInSignedOrder() {
        checked(file(STRING, TEXTS, legacy(text("é"), text("b")))).findsEachInOrder("x", TEXTS);
        List<Long> large = List.of(1L, 5L, (1L << 32) - 1);
        checked(file(unsigned(32), large, legacy(int32(-1), int32(5)))).findsEachInOrder("x", large);
        // Compared as signed bytes, 0x0180 is below 0x0101, and the bounds still look like a range.
        List<Integer> decimals = List.of(0x0101, 0x0180, 0x0200);
        for (Scalar type : List.of(decimal(4, 0, FIXED_LEN_BYTE_ARRAY), decimal(4, 0, BINARY))) {
            checked(file(type, decimals, legacy(hex("0180"), hex("0200")))).findsEachInOrder("x", decimals);
        }
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(
            strings = {"parquet-mr version 1.7.0 (build abc)", "parquet-mr version 1.6.0rc3", "parquet-mr", "", "?"})
    void earlyWritersCorruptedEvenEqualBinaryBounds(@Nullable String writer) {
        Path file = file(STRING, TEXTS, legacy(text("b"), text("b")));
        Footers.edit(file, footer -> footer.setCreated_by(writer));
        checked(file).findsEachInOrder("x", TEXTS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet-mr version 1.9.0 (build abc)", "parquet-cpp version 1.2.0"})
    void earlyWritersSortedEverythingAsSigned(String writer) {
        List<String> texts = List.of("aa", "aé", "b");
        Path file = file(STRING, texts, bounds(text("aé"), text("b")));
        Footers.edit(file, footer -> footer.setCreated_by(writer));
        checked(file).findsEachInOrder("x", texts);
    }

    static List<Consumer<FileMetaData>> meaninglessOrders() {
        return List.of(
                FileMetaData::unsetColumn_orders,
                footer -> footer.getColumn_orders().set(X, new FutureOrder()),
                footer -> footer.getColumn_orders().set(X, TOTAL_ORDER));
    }

    @Test
    void boundsMeanNothingWithoutAKnownOrder() throws IOException {
        for (Consumer<FileMetaData> order : meaninglessOrders()) {
            Path chunks = file(STRING, TEXTS, bounds(text("b"), text("c")));
            Footers.edit(chunks, order);
            checked(chunks).findsEachInOrder("x", TEXTS);

            Path pages = paged(STRING, TEXTS);
            Footers.editColumnIndex(pages, X, index -> {
                Collections.reverse(index.getMin_values());
                Collections.reverse(index.getMax_values());
            });
            Footers.edit(pages, order);
            checked(pages).findsEachInOrder("x", TEXTS);
        }
    }

    @Test
    void someTypesHaveNoOrder() {
        List<byte[]> values = List.of(hex("01".repeat(12)), hex("02".repeat(12)), hex("03".repeat(12)));
        List<Consumer<SchemaElement>> annotations = List.of(
                column -> column.setConverted_type(ConvertedType.INTERVAL),
                column -> column.setLogicalType(LogicalType.GEOMETRY(new GeometryType())),
                column -> column.setLogicalType(LogicalType.GEOGRAPHY(new GeographyType())));
        for (Consumer<SchemaElement> annotation : annotations) {
            Scalar type = annotation == annotations.get(0) ? fixedBinary(12) : DataTypes.BINARY;
            Path file = file(type, values, bounds(values.get(1), values.get(2)));
            Footers.edit(file, footer -> annotation.accept(footer.getSchema().get(1 + X)));
            checked(file).findsEachInOrder("x", values);
        }
    }

    @Test
    void int96BoundsAreInByteOrder() {
        List<Instant> instants = List.of(
                Instant.ofEpochSecond(0, 2), Instant.ofEpochSecond(86_400, 1), Instant.ofEpochSecond(172_800, 3));
        int epochDay = 2_440_588;
        byte[] first = new NanoTime(epochDay + 1, 1).toBinary().getBytes();
        byte[] last = new NanoTime(epochDay + 2, 3).toBinary().getBytes();
        checked(file(INT96, instants, legacy(first, last))).findsEachInOrder("x", instants);
        checked(file(INT96, instants, bounds(first, last))).findsEachInOrder("x", instants);
    }

    @Test
    void floatBoundsMayBeNanOrLeaveItOut() {
        List<Double> values = List.of(1.0, 2.0, Double.NaN);
        for (Statistics statistics : List.of(
                bounds(float64(1), float64(2)),
                legacy(float64(1), float64(2)),
                bounds(float64(Double.NaN), float64(2)),
                bounds(float64(1), float64(Double.NaN)),
                bounds(float64(Double.NaN), float64(Double.NaN)),
                bounds(float64(1), float64(2)).setNan_count(1))) {
            checked(file(DOUBLE, values, statistics)).findsEachInOrder("x", values);
        }
        checked(file(DOUBLE, List.of(1.0, 2.0), bounds(float64(1), float64(2)).setNan_count(0)))
                .opens("x > 2", 0);
    }

    @Test
    void aZeroBoundCoversBothSigns() {
        for (double zero : List.of(0.0, -0.0)) {
            checked(file(DOUBLE, List.of(-0.0, 0.0), bounds(float64(zero), float64(zero))))
                    .finds("x = 0", 0, 1)
                    .finds("x >= 0 AND x <= '-0.0'", 0, 1)
                    .finds("x <> 0");
        }
    }

    @Test
    void nanBoundsInTotalOrderMeanThatAllValuesAreNan() {
        byte[] negativeNan = hex("000000000000f8ff");
        Statistics statistics = bounds(negativeNan, negativeNan).setNan_count(1).setNull_count(1);
        Path file = file(DOUBLE, list(Double.NaN, null), statistics);
        Footers.edit(file, footer -> footer.getColumn_orders().set(X, TOTAL_ORDER));
        checked(file).finds("x = 'NaN'", 0).finds("x > 0", 0).finds("x < 0").finds("x IS NULL", 1);
    }

    @Test
    void truncatedBoundsNeedNotOccur() {
        List<String> texts = List.of("abc", "abd", "abé");
        Path file = new ParquetJavaWriter()
                .boundBytes(2)
                .pageRows(1)
                .write(directory.resolve("a.parquet"), Data.numbered("x", STRING, texts));
        checked(file)
                .findsEachInOrder("x", texts)
                .finds("x IN ('ab', 'ac')")
                .finds("x NOT IN ('ab', 'ac')", 0, 1, 2)
                .opens("x > 'b'", 0);
    }

    @Test
    void aMissingNullCountIsNotZero() throws IOException {
        Statistics statistics = bounds(int32(1), int32(1));
        statistics.unsetNull_count();
        Path pages = paged(INT, list(1, null));
        Footers.editColumnIndex(pages, X, index -> index.unsetNull_counts());
        for (Path file : List.of(file(INT, list(1, null), statistics), pages)) {
            checked(file).finds("x IS NULL", 1).finds("x IS NOT NULL", 0).finds("x = 1", 0);
        }
    }

    @Test
    void theBoundsOfANullPageAreNoValues() {
        checked(paged(STRING, list(null, "", null, "a")))
                .finds("x = ''", 1)
                .finds("x <= ''", 1)
                .finds("x IS NULL", 0, 2)
                .finds("NOT x <=> ''", 0, 2, 3);
    }

    @Test
    void arrowCountedNoNullsInACategorical() {
        Path file = Corpus.resolve("others/h2oai_group_small.parquet");
        CheckedTable table = new CheckedTable(file, TableOptions.defaults().withIndexDirectory(directory.toString()));
        assertThat(table.index("id4").rows(Predicate.parse("id1 IS NULL"), List.of("id1")))
                .hasSize(472);
    }

    /** Each row names a writer, whether its column has a dictionary, and whether it may then leave a value out. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            string   | parquet-cpp version 1.5.1-SNAPSHOT                      | true  | true
            string   | parquet-cpp-arrow version 10.0.1                        | true  | true
            string   | parquet-cpp-arrow version 10.0.1                        | false | false
            int      | parquet-cpp-arrow version 10.0.1                        | true  | false
            string   | parquet-cpp-arrow version 11.0.0                        | true  | false
            int      | fastparquet-python version 2026.9.0 (build 0)           | true  | true
            int      | fastparquet-python version 2026.9.0 (build 0)           | false | false
            int      | Arrow2 - Native Rust implementation of Arrow            | false | true
            int      | Polars                                                  | true  | false
            string   | Polars                                                  | true  | false
            unsigned | Polars                                                  | false | true
            double   | Polars                                                  | false | true
            fixed    | Polars                                                  | false | true
            varying  | parquet-rs version 59.0.0                               | false | true
            fixed    | parquet-rs version 59.0.0                               | false | false
            fixed    | hyparquet                                               | false | true
            string   | hyparquet                                               | false | false
            unsigned | parquet-go version 18.0.0                               | false | true
            unsigned | parquet-go version 18.1.0                               | false | false
            string   | github.com/segmentio/parquet-go version 0.0.0(build a)  | false | true
            double   | github.com/parquet-go/parquet-go version 0.25.1(build ) | false | true
            string   | github.com/parquet-go/parquet-go version 0.25.1(build ) | false | false
            double   | parquet-mr version 1.8.3 (build abc)                    | false | true
            double   | parquet-mr version 1.10.1 (build abc)                   | false | false
            """)
    void someWritersLeaveValuesOutOfTheirBounds(String type, String writer, boolean dictionary, boolean faulty) {
        Scalar scalar = switch (type) {
            case "string" -> STRING;
            case "int" -> INT;
            case "unsigned" -> unsigned(32);
            case "double" -> DOUBLE;
            default -> decimal(4, 0, type.equals("fixed") ? FIXED_LEN_BYTE_ARRAY : BINARY);
        };
        List<Object> values = switch (type) {
            case "string" -> List.of("1", "2", "3");
            case "double" -> List.of(1.0, 2.0, 3.0);
            default -> List.of(1, 2, 3);
        };
        Path file = written(scalar, values, writer, dictionary, stated -> {
            if (faulty) {
                stated.setMax_value(stated.getMin_value());
            }
        });
        checked(file).findsEachInOrder("x", values).opens("x < " + Sql.literal(values.get(0)), faulty ? 1 : 0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "parquet-cpp-arrow version 4.0.1",
                "parquet-cpp-arrow version 10.0.1",
                "Arrow2 - Native Rust implementation of Arrow",
                "parquet-rs version 4.0.0",
                "Parquet.Net version 6.0.0-pre.3 (build abc)"
            })
    void someWritersMissNulls(String writer) {
        Path file = written(STRING, list("a", null), writer, true, stated -> stated.setNull_count(0));
        checked(file).finds("x IS NULL", 1);
    }

    @Test
    void polarsCountsNullsOnceForEachPage() {
        Path file = written(STRING, list("a", null), "Polars", true, stated -> {
            stated.clear();
            stated.setNull_count(2);
        });
        checked(file).finds("x IS NOT NULL", 0);
        checked(written(STRING, TEXTS, "Polars", true, stated -> {})).opens("x IS NULL", 0);
    }

    @Test
    void javaScriptOrdersTextAsUtf16() {
        List<String> texts = List.of("a", "\uFB01", "😀");
        checked(written(STRING, texts, "hyparquet", false, stated -> stated.setMax_value(text("\uFB01"))))
                .findsEachInOrder("x", texts);
    }

    @Test
    void anEmptyPageMaximumStandsForNone() throws IOException {
        Path file = paged(STRING, TEXTS);
        Footers.editColumnIndex(file, X, index -> {
            index.getMin_values().set(1, ByteBuffer.allocate(0));
            index.getMax_values().set(1, ByteBuffer.allocate(0));
        });
        checked(file).findsEachInOrder("x", TEXTS);
    }

    /** A file that names this writer, with a change to the statistics of {@code x}. */
    private Path written(
            Scalar type,
            List<? extends @Nullable Object> values,
            String writer,
            boolean dictionary,
            Consumer<Statistics> change) {
        Path file = new ParquetJavaWriter()
                .dictionaryBytes(0)
                .withoutPageIndex()
                .write(Layouts.newFolder(directory).resolve("a.parquet"), Data.numbered("x", type, values));
        Footers.edit(file, footer -> {
            footer.setCreated_by(writer);
            ColumnMetaData chunk = Footers.firstChunk(footer, X).getMeta_data();
            change.accept(chunk.getStatistics());
            if (dictionary) {
                chunk.addToEncodings(Encoding.RLE_DICTIONARY);
            }
        });
        return file;
    }

    /** A file whose only statistics for {@code x} are these. */
    private Path file(Scalar type, List<? extends @Nullable Object> values, Statistics statistics) {
        Path file = paged(type, values);
        Footers.editChunks(file, Footers::dropPageIndex);
        Footers.edit(file, footer -> {
            Footers.firstChunk(footer, X).getMeta_data().setStatistics(statistics);
            footer.getColumn_orders().set(X, TYPE_ORDER);
        });
        return file;
    }

    private Path paged(Scalar type, List<? extends @Nullable Object> values) {
        Path file = Layouts.newFolder(directory).resolve("a.parquet");
        return new ParquetJavaWriter().pageRows(1).write(file, Data.numbered("x", type, values));
    }

    /** Indexes the other column, so that the zone maps of {@code x} have nothing but the statistics to go by. */
    private static CheckedTable checked(Path file) {
        return new CheckedTable(file.getParent()).index("n");
    }

    private static Statistics bounds(byte[] min, byte[] max) {
        return new Statistics().setMin_value(min).setMax_value(max).setNull_count(0);
    }

    private static Statistics legacy(byte[] min, byte[] max) {
        return new Statistics().setMin(min).setMax(max).setNull_count(0);
    }

    private static byte[] text(String text) {
        return text.getBytes(UTF_8);
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }

    private static byte[] int32(int value) {
        return ByteBuffer.allocate(4).order(LITTLE_ENDIAN).putInt(value).array();
    }

    private static byte[] float64(double value) {
        return ByteBuffer.allocate(8).order(LITTLE_ENDIAN).putDouble(value).array();
    }

    /** A member of the union that no version of the format has yet. */
    private static final class FutureOrder extends ColumnOrder {
        private static final long serialVersionUID = 1L;
        private static final byte THRIFT_STRUCT = 12;

        @Override
        public void write(TProtocol protocol) throws TException {
            protocol.writeStructBegin(new TStruct());
            protocol.writeFieldBegin(new TField("", THRIFT_STRUCT, (short) 99));
            new TypeDefinedOrder().write(protocol);
            protocol.writeFieldEnd();
            protocol.writeFieldStop();
            protocol.writeStructEnd();
        }
    }
}
