package dev.winnow.orc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.data.Bounds;
import dev.winnow.format.DataFile;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each case also checks, through {@link #bounds}, that every value lies within the stripe's and strides' bounds. */
class OrcBoundsTest {
    private static final Instant NOON = Instant.parse("2024-11-15T12:00:00.080758Z");

    @TempDir
    Path directory;

    private Path column(String type, @Nullable Object... values) throws IOException {
        return OrcFiles.column(directory.resolve("test.orc"), type, values);
    }

    private static Bounds bounds(Path path) throws IOException {
        Checks.matchesOracle(path, 1);
        DataFile file = OrcDataFile.open(new MemorySource(path));
        return file.bounds(0, file.schema().leaves().get(0));
    }

    private static List<DataFile.Page> strides(Path path) throws IOException {
        Source source = new MemorySource(path);
        DataFile file = OrcDataFile.open(source);
        return file.pagesWithBounds(source, 0, file.schema().leaves().get(0));
    }

    private static void assertRange(Bounds bounds, long min, long max) {
        assertThat(bounds.min()).isEqualTo(Codes.ofLong(min));
        assertThat(bounds.max()).isEqualTo(Codes.ofLong(max));
    }

    private static void assertNoRange(Bounds bounds) {
        assertThat(bounds.min()).isNull();
        assertThat(bounds.max()).isNull();
    }

    private static Path fromWriter(Path file, int writer, int version) throws IOException {
        return OrcFiles.edit(file, tail -> {
            tail.getFooterBuilder().setWriter(writer);
            tail.getPostscriptBuilder().setWriterVersion(version);
        });
    }

    @Test
    void numbersHaveExactBounds() throws IOException {
        for (String type : List.of("tinyint", "smallint", "int", "bigint", "date")) {
            assertRange(bounds(column(type, 5, -128, 127)), -128, 127);
        }
        assertRange(bounds(column("boolean", 1, 1)), 1, 1);
        assertRange(bounds(column("boolean", 0, 1)), 0, 1);
        assertRange(bounds(column("float", 0.1, -0.0)), Codes.ofDouble(0), Codes.ofDouble(0.1f));
        assertThat(bounds(column("double", 1.5)).mayHaveNaN()).isFalse();
        assertThat(bounds(column("decimal(20,2)", "1.5", "7")).max())
                .isEqualTo(Codes.ofNumber(BigInteger.valueOf(700), 16));
        assertRange(bounds(column("decimal(9,2)", "1.5", "7")), 149, 701);
    }

    @Test
    void eachStrideHasItsOwnBounds() throws IOException {
        List<DataFile.Page> pages =
                strides(column("int", IntStream.range(0, 2500).boxed().toArray()));
        assertThat(pages).hasSize(3);
        for (DataFile.Page page : pages) {
            assertRange(page.bounds(), page.start(), page.end() - 1);
            assertThat(page.bounds().mayHaveNulls()).isFalse();
            assertThat(page.bytes()).isPositive();
        }
    }

    @Test
    void aFileWithoutRowIndexHasOnePage() throws IOException {
        Path path = OrcFiles.write(
                directory.resolve("test.orc"),
                OrcFiles.options("struct<c:int>").rowIndexStride(0),
                "UTC",
                2500,
                5000,
                (columns, slot, row) -> OrcFiles.set(columns[0], slot, row));
        OrcFiles.edit(path, tail -> tail.getFooterBuilder().setRowIndexStride(1000));
        Source source = new MemorySource(path);
        DataFile file = OrcDataFile.open(source);
        assertThat(file.pages(source, 0, file.schema().leaves().get(0))).hasSize(1);
        assertThat(strides(path)).isEmpty();
        // Java's writer then records a count of zero, which must not be taken for "only nulls".
        assertThat(bounds(path)).isEqualTo(Bounds.UNKNOWN);
    }

    @Test
    void nullsAreKnown() throws IOException {
        assertThat(bounds(column("int", 1, 2)).mayHaveNulls()).isFalse();
        assertThat(bounds(column("int", 1, null)).mayHaveNulls()).isTrue();
        assertThat(bounds(column("int", null, null)).mayHaveValues()).isFalse();
        assertThat(bounds(column("struct<x:int>", List.of(1), List.of(2))).mayHaveNulls())
                .isFalse();
        assertThat(bounds(column("struct<x:int>", List.of(1), null)).mayHaveNulls())
                .isTrue();
    }

    @Test
    void aNaNMakesFloatBoundsUnknown() throws IOException {
        Bounds bounds = bounds(column("double", 3.0, Double.NaN, 3.0));
        assertNoRange(bounds);
        assertThat(bounds.mayHaveNaN()).isTrue();
    }

    @Test
    void stringsAreBoundedByTheirBytes() throws IOException {
        Bounds bounds = bounds(column("string", "b", "a b", "\uFB01", "😀"));
        assertThat(bounds.min()).asString(UTF_8).isEqualTo("a b");
        assertThat(bounds.max()).asString(UTF_8).isEqualTo("😀");
        assertNoRange(bounds(column("binary", "a", "b")));
    }

    @Test
    void longStringsKeepBounds() throws IOException {
        Bounds bounds = bounds(column("string", "b".repeat(2000), "é".repeat(2000)));
        assertThat(bounds.min()).startsWith('b', 'b');
        assertThat(bounds.max()).startsWith("éé".getBytes(UTF_8));
    }

    @Test
    void boundsStopAtBytesThatAreNotUtf8() throws IOException {
        Bounds bounds = bounds(column("string", new byte[] {'b', (byte) 0x80}, new byte[] {'x', (byte) 0xFF}));
        assertThat(bounds.min()).containsExactly('b');
        assertThat(bounds.max()).containsExactly('y');
    }

    /** ORC C++ would have recorded the same bounds with "a\0a" and "x\0z" after these values. */
    @Test
    void theBoundsOfOrcCppStopAtANulByte() throws IOException {
        Path path = fromWriter(column("string", "a\0m", "x\0m"), 1, 6);
        for (Bounds bounds : List.of(bounds(path), strides(path).get(0).bounds())) {
            assertThat(bounds.min()).containsExactly('a');
            assertThat(bounds.max()).containsExactly('x', 1);
        }
    }

    @Test
    void charPaddingDoesNotRaiseTheMinimum() throws IOException {
        assertThat(bounds(column("char(3)", "z", "z\t", "za")).min()).containsExactly('z');
    }

    @Test
    void ancientDatesHaveNoBound() throws IOException {
        Bounds bounds = bounds(column("date", -719_164, 10));
        assertThat(bounds.min()).isNull();
        assertThat(bounds.max()).isEqualTo(Codes.ofLong(10));
    }

    @Test
    void timestampBoundsAreCloseWhereTheZoneIsUtc() throws IOException {
        assertThat(width(bounds(column("timestamp with local time zone", NOON))))
                .isLessThan(Duration.ofSeconds(3));
        Path wallClock = column("timestamp", NOON);
        assertThat(width(strides(wallClock).get(0).bounds())).isLessThan(Duration.ofSeconds(3));
        assertThat(width(bounds(wallClock))).isLessThan(Duration.ofHours(37));
    }

    @Test
    void timestampBoundsAllowForAWriterThatDidNotShiftThem() throws IOException {
        Path path = OrcFiles.write(
                directory.resolve("test.orc"),
                OrcFiles.options("struct<c:timestamp>"),
                "Pacific/Kiritimati",
                1,
                2,
                (columns, slot, row) -> {
                    ((TimestampColumnVector) columns[0]).setIsUTC(true);
                    OrcFiles.set(columns[0], slot, NOON);
                });
        assertThat(width(bounds(path))).isLessThan(Duration.ofHours(37));
    }

    private static Duration width(Bounds bounds) {
        return Duration.ofNanos(Codes.toNumber(bounds.max(), 0, 16)
                .subtract(Codes.toNumber(bounds.min(), 0, 16))
                .longValueExact());
    }

    @ParameterizedTest
    @CsvSource({
        "string, 0, 0, false",
        "string, 0, 1, true",
        "timestamp, 0, 5, false",
        "timestamp, 0, 6, true",
        "'decimal(18,2)', 0, 3, false",
        "'decimal(18,2)', 0, 6, false",
        "'decimal(18,2)', 1, 6, true",
        "'decimal(18,2)', 0, 7, true",
        "'decimal(19,2)', 0, 6, true",
    })
    void faultyWritersAreNotTrusted(String type, int writer, int version, boolean trusted) throws IOException {
        Path path = fromWriter(column(type, type.equals("timestamp") ? NOON : "1"), writer, version);
        for (Bounds bounds : List.of(
                bounds(path),
                strides(path).stream().map(DataFile.Page::bounds).findFirst().orElse(Bounds.UNKNOWN))) {
            assertThat(bounds.min() != null).isEqualTo(trusted);
            assertThat(bounds.max() != null).isEqualTo(trusted);
        }
    }

    @Test
    void theFirstWritersStripeMaximaAreNotTrusted() throws IOException {
        Path path = fromWriter(column("int", 1, 2), 0, 0);
        assertThat(bounds(path).max()).isNull();
        assertRange(strides(path).get(0).bounds(), 1, 2);
    }
}
