package dev.winnow.orc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.format.DataFile;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class OrcReadTest {
    @TempDir
    Path directory;

    private Path file() {
        return directory.resolve("test.orc");
    }

    @ParameterizedTest
    @CsvSource({
        "1, NONE, V_0_12, 1000, 4096, UTC",
        "2, ZLIB, V_0_12, 3000, 1024, America/Los_Angeles",
        "3, ZLIB, V_0_11, 1000, 32768, Europe/Berlin",
        "4, ZSTD, UNSTABLE_PRE_2_0, 5000, 2048, Asia/Kathmandu",
        "5, SNAPPY, V_0_12, 1001, 1024, Australia/Lord_Howe",
        "6, LZ4, V_0_12, 0, 4096, America/Los_Angeles",
        "7, LZO, V_0_12, 2000, 4096, Pacific/Kiritimati",
        "8, BROTLI, V_0_12, 2000, 65536, UTC",
    })
    void everyTypeReadsAsInOrcCore(
            long seed, CompressionKind codec, OrcFile.Version version, int stride, int block, String zone)
            throws IOException {
        OrcFile.WriterOptions options = OrcFiles.options(RandomRows.EVERY_TYPE)
                .compress(codec)
                .version(version)
                .rowIndexStride(stride)
                .bufferSize(block)
                .enforceBufferSize()
                .setProlepticGregorian(seed % 3 == 0)
                .encodingStrategy(
                        seed % 2 == 0 ? OrcFile.EncodingStrategy.COMPRESSION : OrcFile.EncodingStrategy.SPEED);
        OrcFiles.write(file(), options, zone, 14_000, 11_003, new RandomRows(options.getSchema(), seed));
        Checks.matchesOracle(file(), seed);
    }

    @ParameterizedTest
    @EnumSource(OrcFile.EncodingStrategy.class)
    void skipsEveryKindOfIntegerRun(OrcFile.EncodingStrategy strategy) throws IOException {
        OrcFile.WriterOptions options =
                OrcFiles.options("struct<a:bigint,b:int>").rowIndexStride(0).encodingStrategy(strategy);
        OrcFiles.write(file(), options, "UTC", 300_000, Integer.MAX_VALUE, new RandomRows(options.getSchema(), 1));
        assertReads(every(2_003, 300_000));
    }

    /** Merged files declare the largest block size of their parts, so chunks may be smaller than the tail says. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void skipsWholeChunksOfStrings(int declaredBlocks) throws IOException {
        Path part = writeStrings(directory.resolve("part.orc"), CompressionKind.ZLIB, 2048, 20_000);
        Path first = writeStrings(directory.resolve("first.orc"), CompressionKind.ZLIB, 2048 * declaredBlocks, 1000);
        OrcFile.mergeFiles(
                new org.apache.hadoop.fs.Path(file().toUri()),
                OrcFiles.options("struct<s:string>"),
                Stream.of(first, part)
                        .map(path -> new org.apache.hadoop.fs.Path(path.toUri()))
                        .toList());
        Source source = new MemorySource(file());
        DataFile data = OrcDataFile.open(source);
        Field column = data.schema().children().get(0);
        RowRanges rows = every(701, 21_000).slice(1000, 21_000);
        Checks.assertRows(
                column,
                Checks.read(data, source, 1, column, rows, new Random(1)),
                rows,
                Oracle.columns(file()).get(0));
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "ZLIB", "ZSTD"})
    void oneRowCostsAboutOneStride(CompressionKind codec) throws IOException {
        MemorySource source = new MemorySource(writeStrings(file(), codec, 4096, 100_000));
        DataFile data = OrcDataFile.open(source);
        Field column = data.schema().children().get(0);
        List<Object> all = Oracle.columns(file()).get(0);
        for (long row : new long[] {0, 999, 1000, 54_321, 99_999}) {
            source.takeBytesRead();
            RowRanges rows = RowRanges.of(row, row + 1);
            Checks.assertRows(column, Checks.read(data, source, 0, column, rows, new Random(1)), rows, all);
            assertThat(source.takeBytesRead()).isLessThan(source.size() / 40);
        }
        assertThat(data.pages(source, 0, column)).hasSize(100);
        assertThat(source.takeBytesRead()).isZero();
    }

    @Test
    void readsChosenFieldsOfStructsAndUnions() throws IOException {
        OrcFile.WriterOptions options =
                OrcFiles.options("struct<s:struct<a:int,b:string,c:date>,u:uniontype<int,string>>");
        OrcFiles.write(file(), options, "UTC", 8000, Integer.MAX_VALUE, new RandomRows(options.getSchema(), 3));
        Source source = new MemorySource(file());
        DataFile data = OrcDataFile.open(source);
        List<List<Object>> columns = Oracle.columns(file());
        RowRanges rows = every(37, 8000);
        for (int i = 0; i < columns.size(); i++) {
            Field whole = data.schema().children().get(i);
            for (int kept = 0; kept < whole.children().size(); kept++) {
                Field part = whole.withChildren(whole.children().subList(kept, kept + 1));
                List<Object> expected = new ArrayList<>();
                for (Object value : columns.get(i)) {
                    expected.add(value == null ? null : ((List<?>) value).subList(kept, kept + 1));
                }
                Checks.assertRows(part, Checks.read(data, source, 0, part, rows, new Random(1)), rows, expected);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "America/Los_Angeles, 2024-03-10T09:59:59.999999999Z, 2024-03-10T01:59:59.999999999",
        "America/Los_Angeles, 2024-03-10T10:00:00Z, 2024-03-10T03:00",
        "America/Los_Angeles, 2024-11-03T08:30:00Z, 2024-11-03T01:30",
        "America/Los_Angeles, 2024-11-03T09:30:00Z, 2024-11-03T01:30",
        "Asia/Kathmandu, 1969-12-31T00:00:00.080758Z, 1969-12-31T05:30:00.080758",
        "UTC, 9999-12-31T23:59:59.5Z, 9999-12-31T23:59:59.5",
    })
    void timestampsAreTheWritersWallClock(String zone, Instant instant, LocalDateTime wallClock) throws IOException {
        OrcFiles.write(
                file(),
                OrcFiles.options("struct<a:timestamp,b:timestamp with local time zone>"),
                zone,
                1,
                2,
                (columns, slot, row) -> {
                    OrcFiles.set(columns[0], slot, instant);
                    OrcFiles.set(columns[1], slot, instant);
                });
        assertThat(readAll(0)).containsExactly(nanos(wallClock.toInstant(ZoneOffset.UTC)));
        assertThat(readAll(1)).containsExactly(nanos(instant));
    }

    @Test
    void hybridDatesKeepTheirNames() throws IOException {
        // Julian 0001-01-01, 1500-02-29 and 1582-10-04, and then the first Gregorian day.
        OrcFiles.column(file(), "date", -719_164, -171_596, -141_428, -141_427);
        assertThat(readAll(0).stream()
                        .map(day -> LocalDate.ofEpochDay((Long) day).toString()))
                .containsExactly("0001-01-01", "1500-03-01", "1582-10-04", "1582-10-15");

        OrcFiles.edit(file(), tail -> tail.getFooterBuilder().clearCalendar().setWriter(1));
        assertThat(readAll(0)).containsExactly(-719_164L, -171_596L, -141_428L, -141_427L);
    }

    @Test
    void decimalsTakeTheColumnsScale() throws IOException {
        OrcFiles.column(file(), "decimal(38,25)", "1", "-1.005", "0.1", "1.0049999999999999999999999");
        OrcFiles.edit(
                file(),
                tail -> tail.getFooterBuilder()
                        .getTypesBuilder(1)
                        .setPrecision(5)
                        .setScale(2));
        assertThat(readAll(0)).containsExactly(100L, -101L, 10L, 100L);
    }

    @Test
    void threadsShareOneFile() throws Exception {
        OrcFile.WriterOptions options = OrcFiles.options("struct<s:string>")
                .compress(CompressionKind.ZLIB)
                .bufferSize(4096);
        int stripes = 40;
        OrcFiles.write(file(), options, "UTC", 1500 * stripes, 1500, new RandomRows(options.getSchema(), 1));
        List<Object> all = Oracle.columns(file()).get(0);
        Source source = new MemorySource(file());
        DataFile data = OrcDataFile.open(source);
        Field column = data.schema().children().get(0);
        List<Callable<Integer>> reads = new ArrayList<>();
        for (int seed = 0; seed < 400; seed++) {
            Random random = new Random(seed);
            reads.add(() -> {
                int group = random.nextInt(stripes);
                RowRanges rows = Checks.some(RowRanges.of(1500L * group, 1500L * (group + 1)), random);
                Checks.assertRows(column, Checks.read(data, source, group, column, rows, random), rows, all);
                return group;
            });
        }
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try {
            for (Future<Integer> read : threads.invokeAll(reads)) {
                read.get();
            }
        } finally {
            threads.shutdown();
        }
    }

    private static Path writeStrings(Path path, CompressionKind codec, int block, int rows) throws IOException {
        Random random = new Random(1);
        OrcFile.WriterOptions options = OrcFiles.options("struct<s:string>")
                .compress(codec)
                .bufferSize(block)
                .enforceBufferSize();
        return OrcFiles.write(
                path,
                options,
                "UTC",
                rows,
                Integer.MAX_VALUE,
                (columns, slot, row) -> OrcFiles.set(columns[0], slot, "key " + random.nextLong()));
    }

    private static RowRanges every(int step, int end) {
        RowRanges.Builder rows = new RowRanges.Builder();
        for (long row = step; row < end; row += step) {
            rows.add(row, row + 1);
        }
        return rows.build();
    }

    private static BigInteger nanos(Instant instant) {
        return BigInteger.valueOf(instant.getEpochSecond())
                .multiply(BigInteger.TEN.pow(9))
                .add(BigInteger.valueOf(instant.getNano()));
    }

    private void assertReads(RowRanges rows) throws IOException {
        List<List<Object>> expected = Oracle.columns(file());
        Source source = new MemorySource(file());
        DataFile data = OrcDataFile.open(source);
        for (int i = 0; i < expected.size(); i++) {
            Field column = data.schema().children().get(i);
            Checks.assertRows(column, Checks.read(data, source, 0, column, rows, new Random(1)), rows, expected.get(i));
        }
    }

    private List<Object> readAll(int column) throws IOException {
        Source source = new MemorySource(file());
        DataFile data = OrcDataFile.open(source);
        RowRanges rows = RowRanges.of(0, data.groupStarts()[1]);
        return Checks.read(data, source, 0, data.schema().children().get(column), rows, new Random(1));
    }
}
