package dev.winnow.parquet;

import static dev.winnow.testing.Data.list;
import static dev.winnow.testing.Data.map;
import static dev.winnow.testing.DataTypes.BIGINT;
import static dev.winnow.testing.DataTypes.BINARY;
import static dev.winnow.testing.DataTypes.INT;
import static dev.winnow.testing.DataTypes.STRING;
import static dev.winnow.testing.DataTypes.column;
import static dev.winnow.testing.DataTypes.listOf;
import static dev.winnow.testing.DataTypes.structOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.BuildOptions;
import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.format.DataFile;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.testing.CheckedTable;
import dev.winnow.testing.Data;
import dev.winnow.testing.DuckDbWriter;
import dev.winnow.testing.FarStorage;
import dev.winnow.testing.ParquetJavaWriter;
import dev.winnow.testing.Sql;
import dev.winnow.testing.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Lookups by seek points give the rows that were written, whatever wrote them and however large the pages are.
 *
 * <p>Choose the rounds with {@code -Dwinnow.seed=FIRST -Dwinnow.rounds=COUNT}.
 */
class SeekDifferentialTest {
    private static final int ROWS = 30_000;
    private static final int[] PAGE_BYTES = {16 << 20, 100, 300_000, 20_000, 1 << 20, 70_000, 3_000};
    private static final String PYTHON = System.getenv().getOrDefault("PYTHON", "python3");

    private static final String PYARROW_COPY = """
            import sys, pyarrow.parquet as pq
            _, file, codec, size, version, dictionary, extras = sys.argv
            pq.write_table(pq.read_table(file), file, compression=codec, data_page_size=int(size),
                           data_page_version=version, use_dictionary=dictionary == 'true',
                           write_page_index=extras == 'true', write_page_checksum=extras == 'true')
            """;

    private enum Origin {
        SNAPPY_JAVA,
        AIRCOMPRESSOR,
        DUCKDB,
        PYARROW,
        OTHER_CODEC
    }

    @TempDir
    Path root;

    private final Random random = new Random(0);

    static LongStream seeds() {
        long first = Long.getLong("winnow.seed", 0);
        return LongStream.range(first, first + Long.getLong("winnow.rounds", 15));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void findsTheRowsThatWereWritten(long seed) throws Exception {
        random.setSeed(new SplittableRandom(seed).nextLong());
        Origin origin = Origin.values()[(int) (seed % Origin.values().length)];
        assumeTrue(origin != Origin.PYARROW || hasPyarrow(), "needs a PYTHON with pyarrow");
        Path file = root.resolve("a.parquet");
        Data data = data();
        // Each writer meets the largest pages first, and then the other sizes in turn.
        int pageBytes = PAGE_BYTES[seed < Origin.values().length ? 0 : (int) (seed % PAGE_BYTES.length)];
        boolean plainEncodings = write(origin, pageBytes, file, data);

        Table table = Table.open(root);
        table.createIndex("id", "name");
        Snapshot near = table.snapshot();
        Snapshot far = FarStorage.table(root, TableOptions.defaults()).snapshot();
        for (int round = 0; round < 60; round++) {
            int first = random.nextInt(ROWS);
            int spread = Math.min(ROWS - first, 1 << random.nextInt(16));
            int[] rows = round < 2
                    ? new int[] {round * (ROWS - 1)}
                    : random.ints(round % 10 == 0 ? 300 : 1 + random.nextInt(4), first, first + spread)
                            .distinct()
                            .sorted()
                            .toArray();
            int key = 1 + random.nextInt(2);
            String where = Arrays.stream(rows)
                    .mapToObj(row -> Sql.literal(data.rows().get(row).get(key)))
                    .collect(Collectors.joining(", ", data.columns().get(key).name() + " IN (", ")"));
            check(round % 4 == 0 ? far : near, where, data, rows);
            if (round % 6 == 0) {
                int end = first + Math.min(spread, 3000);
                check(
                        near,
                        "n >= " + first + " AND n < " + end,
                        data,
                        IntStream.range(first, end).toArray());
            }
        }
        int pagesEntered = assertLargePagesAreEntered(file, plainEncodings);
        if (plainEncodings && (pageBytes == PAGE_BYTES[0] || origin == Origin.DUCKDB)) {
            assertThat(pagesEntered).isGreaterThan(3);
            assertThat(table.status().seekPointBytes()).isPositive();
        }
        assertThat(table.verify(true, BuildOptions.defaults())).isEmpty();
    }

    private static void check(Snapshot snapshot, String where, Data data, int[] rows) {
        CheckedTable.assertSameRows(
                where.substring(0, Math.min(80, where.length())),
                CheckedTable.rows(snapshot.plan(where), List.of()),
                Arrays.stream(rows)
                        .mapToObj(row -> Values.comparable(data.rows().get(row)))
                        .toList());
    }

    /** A reader that gives up on the points finds the right rows too, so this watches that none reads a page's header. */
    private int assertLargePagesAreEntered(Path path, boolean plainEncodings) throws IOException {
        WatchedFile source = new WatchedFile(path);
        ParquetDataFile file = (ParquetDataFile) ParquetDataFile.open(source);
        byte[] bytes = file.seekPoints(source, 0);
        GroupPoints points = new GroupPoints(bytes, file.schema().leaves().size());
        int entered = 0;
        for (Field column : file.schema().children()) {
            Leaf leaf = file.leaf(column.leaves().get(0));
            ChunkPages pages = file.chunkPages(source, 0, leaf);
            List<DataFile.Page> runs = file.pages(source, 0, column.leaves().get(0));
            for (int page = 0; page < runs.size(); page++) {
                DataFile.Page run = runs.get(page);
                int plainBytes = pages.fetchUnchecked(page).header().uncompressed_page_size;
                if (run.end() - run.start() < 10_000 || plainBytes < 30_000) {
                    continue;
                }
                if (points.of(leaf, page) == null) {
                    assertThat(plainEncodings && plainBytes > Codecs.ZSTD_BLOCK)
                            .as("%s has no points in page %d", column.name(), page)
                            .isFalse();
                    continue;
                }
                long row = random.nextLong(run.start(), run.end() - 1);
                source.starts().clear();
                file.withSeekPoints(group -> bytes)
                        .read(source, 0, column, RowRanges.of(row, row + 1))
                        .next(1);
                assertThat(source.starts()).as(column.name()).isNotEmpty().doesNotContain(pages.offsetOf(page));
                PagePoints dictionary = points.of(leaf, GroupPoints.DICTIONARY);
                if (dictionary != null && dictionary.pieces().plainSize() > 50_000 && leaf.maxRepetition() == 0) {
                    assertThat(source.starts())
                            .as(column.name())
                            .doesNotContain(pages.offsetOf(GroupPoints.DICTIONARY));
                }
                entered++;
            }
        }
        return entered;
    }

    private Data data() {
        int nullsOneIn = 2 + random.nextInt(2000);
        int words = 1 << random.nextInt(16);
        return Data.of(
                        column("n", BIGINT).required(),
                        column("id", BIGINT),
                        column("name", STRING),
                        column("noise", BINARY),
                        column("same", STRING),
                        column("word", STRING),
                        column("sparse", BIGINT),
                        column("numbers", listOf(INT)),
                        column("texts", listOf(STRING)),
                        column("pair", structOf(column("a", BIGINT), column("b", STRING))))
                .rows(
                        ROWS,
                        n -> list(
                                n,
                                random.nextLong(),
                                Long.toHexString(random.nextLong()) + n,
                                // A few values are longer than a fragment.
                                noise(random.nextInt(3000) == 0 ? random.nextInt(150_000) : random.nextInt(24)),
                                "the same ".repeat(random.nextInt(3000) == 0 ? 10_000 : 3),
                                random.nextInt(nullsOneIn) == 0 ? null : "word number " + random.nextInt(words) * 7919L,
                                n / 5000 == 2 || random.nextInt(9) == 0 ? null : random.nextLong(1000),
                                random.nextInt(20) == 0
                                        ? null
                                        : some(() -> n / 700 % 2 == 0 ? 7 : random.nextInt(words)),
                                some(() -> "t" + random.nextInt()),
                                random.nextInt(nullsOneIn) == 0
                                        ? null
                                        : map("a", (long) n * n, "b", n % 3 == 0 ? null : "b" + n)));
    }

    private byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    private List<@Nullable Object> some(Supplier<Object> element) {
        List<@Nullable Object> elements = new ArrayList<>();
        for (int left = random.nextInt(5000) == 0 ? 6000 : random.nextInt(4); left > 0; left--) {
            elements.add(random.nextInt(10) == 0 ? null : element.get());
        }
        return elements;
    }

    /** Returns whether all pages are plain or have dictionary ids. */
    private boolean write(Origin origin, int pageBytes, Path file, Data data) throws Exception {
        if (origin == Origin.DUCKDB) {
            new DuckDbWriter()
                    .option("DICTIONARY_SIZE_LIMIT " + (random.nextBoolean() ? 100 : 100_000))
                    .write(file, data);
            return true;
        }
        ParquetJavaWriter writer = new ParquetJavaWriter().pageRows(ROWS).pageBytes(pageBytes);
        if (origin == Origin.PYARROW) {
            writer.write(file, data);
            assertThat(python(
                            PYARROW_COPY,
                            file.toString(),
                            List.of("snappy", "snappy", "zstd", "none").get(random.nextInt(4)),
                            Integer.toString(pageBytes),
                            random.nextBoolean() ? "1.0" : "2.0",
                            Boolean.toString(pageBytes != PAGE_BYTES[0] && random.nextBoolean()),
                            Boolean.toString(random.nextBoolean())))
                    .isTrue();
            return true;
        }
        if (origin == Origin.AIRCOMPRESSOR) {
            writer.aircompressorSnappy();
        } else {
            String other = List.of("UNCOMPRESSED", "GZIP", "ZSTD").get(random.nextInt(3));
            writer.codec(CompressionCodecName.valueOf(origin == Origin.SNAPPY_JAVA ? "SNAPPY" : other));
        }
        boolean largest = pageBytes == PAGE_BYTES[0];
        writer.dictionaryBytes(largest || random.nextBoolean() ? 100_000 : 4 << 20);
        if (random.nextBoolean()) {
            writer.withoutPageIndex();
        }
        if (random.nextInt(3) == 0) {
            writer.withoutChecksums();
        }
        boolean version2 = !largest && random.nextBoolean();
        (version2 ? writer.version2() : writer).write(file, data);
        return !version2;
    }

    private static boolean hasPyarrow() throws InterruptedException {
        try {
            return python("import importlib.util, sys; sys.exit(importlib.util.find_spec('pyarrow') is None)");
        } catch (IOException noPython) {
            return false;
        }
    }

    private static boolean python(String program, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(PYTHON, "-c", program));
        Collections.addAll(command, arguments);
        return new ProcessBuilder(command)
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start()
                        .waitFor()
                == 0;
    }
}
