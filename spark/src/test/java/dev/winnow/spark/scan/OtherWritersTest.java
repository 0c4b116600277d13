package dev.winnow.spark.scan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files whose metadata is wrong or incomplete give the rows that Spark alone gives. */
class OtherWritersTest extends ScanTestBase {
    private static final int TAIL = 8;

    @Test
    void anOffsetIndexThatCountsValuesDoesNotSteerSpark() throws IOException {
        copy("others/list-offsets-count-values.parquet");
        index("id");
        view("parquet");
        assertThat(where("id = 600", 1).rows().get(0)).endsWith("(600)]");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100})
    void norDoesOneWhosePagesAreAllShifted(int fetchedByWinnow) throws IOException {
        set("spark.winnow.fetch.maxRows=" + fetchedByWinnow);
        append("parquet", "SELECT id, -id AS other FROM range(0, 1000, 1, 1)", "parquet.page.row.count.limit=100");
        edit((footer, original, body) -> {
            ColumnChunk chunk = footer.row_groups.get(0).columns.get(1);
            OffsetIndex index = Util.readOffsetIndex(
                    new ByteArrayInputStream(original, (int) chunk.offset_index_offset, chunk.offset_index_length));
            index.page_locations.stream().skip(1).forEach(page -> page.first_row_index -= 3);
            chunk.setOffset_index_offset(body.size());
            Util.writeOffsetIndex(index, body);
            chunk.setOffset_index_length((int) (body.size() - chunk.offset_index_offset));
        });
        index("id");
        view("parquet");
        assertThat(where("id = 650", 1).rows()).containsExactly("[650,-650]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"spark.sql.parquet.filterPushdown=false", "parquet.filter.stats.enabled=false"})
    void parquetStatisticsThatSparkIgnoresRuleNothingOut(String remedy) throws IOException {
        append("parquet", "SELECT id, id + 100 AS n FROM range(0, 10, 1, 1)");
        edit((footer, original, body) -> {
            List<ColumnChunk> chunks = footer.row_groups.get(0).columns;
            chunks.get(1).meta_data.setStatistics(chunks.get(0).meta_data.statistics);
        });
        onlyIndexedColumnsPrune("parquet", remedy);
    }

    @Test
    void norDoThoseOfOrc() throws IOException {
        append("orc", "SELECT id, id + 100 AS n FROM range(0, 10, 1, 1)", "compression=none");
        // The bounds of n, as Protocol Buffers store 100 and 109, become 100 and 101.
        Path file = onlyFile(".orc");
        String bytes = Files.readString(file, ISO_8859_1);
        Files.writeString(file, bytes.replace("\b\u00c8\1\20\u00da\1", "\b\u00c8\1\20\u00ca\1"), ISO_8859_1);
        onlyIndexedColumnsPrune("orc", "spark.sql.orc.filterPushdown=false");
    }

    private void onlyIndexedColumnsPrune(String format, String remedy) {
        index("id");
        view(format);
        assertThat(run("SELECT * FROM t WHERE n = 105", false, true).rows()).isEmpty();
        configure(true, true);
        set(remedy);
        assertThat(run("SELECT * FROM t WHERE n = 105").rows()).containsExactly("[5,105]");
        assertThat(run("SELECT * FROM t WHERE n = 105 AND id = 5").rows()).containsExactly("[5,105]");
        assertThat(run("SELECT * FROM t WHERE id > 50").filesRead()).isZero();
    }

    /** Early Spark 2 left no mark of its calendar, and Spark does not heed Hive's. A setting decides for both. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void julianDatesWithoutSparksMark(boolean fromHive) throws IOException {
        set("spark.sql.parquet.datetimeRebaseModeInWrite=LEGACY");
        append("parquet", "SELECT * FROM VALUES (1, DATE '1000-01-01'), (2, DATE '2024-01-01') AS v(id, day)");
        edit((footer, original, body) -> {
            footer.key_value_metadata.removeIf(entry -> !entry.key.endsWith("row.metadata"));
            if (fromHive) {
                footer.addToKey_value_metadata(new KeyValue("writer.date.proleptic").setValue("false"));
            }
        });
        index("id", "day");
        for (String mode : List.of("LEGACY", "CORRECTED")) {
            set("spark.sql.parquet.datetimeRebaseModeInRead=" + mode);
            view("parquet");
            where("id = 1", 1);
            where("day = '1000-01-01'", mode.equals("LEGACY") ? 1 : 0);
            where("day = '1000-01-06'", mode.equals("LEGACY") ? 0 : 1);
        }
    }

    /** Spark reads such a file in its own zone, and the index in UTC. */
    @Test
    void orcTimesWithoutAWriterZone() throws IOException {
        copy("orc/over1k_bloom.orc");
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Australia/Sydney"));
        try {
            index("_col8");
            view("orc");
            String time = run("SELECT CAST(max(_col8) AS STRING) FROM t", false, false)
                    .rows()
                    .get(0);
            assertThat(check("SELECT _col0, _col8 FROM t WHERE _col8 = '" + time.substring(1, time.length() - 1) + "'")
                            .rows())
                    .isNotEmpty();
        } finally {
            TimeZone.setDefault(before);
        }
    }

    private void copy(String name) throws IOException {
        Path source = Path.of(System.getProperty("winnow.corpus", "../../shared/corpus"), name);
        assumeTrue(Files.exists(source), () -> "No file " + source + "; set -Dwinnow.corpus.");
        Files.copy(source, Files.createDirectory(table()).resolve(source.getFileName()));
    }

    private interface Edit {
        void apply(FileMetaData footer, byte[] original, ByteArrayOutputStream body) throws IOException;
    }

    /** Changes the footer of the table's only file. */
    private void edit(Edit edit) throws IOException {
        Path file = onlyFile(".parquet");
        byte[] original = Files.readAllBytes(file);
        int length = ByteBuffer.wrap(original).order(ByteOrder.LITTLE_ENDIAN).getInt(original.length - TAIL);
        int start = original.length - TAIL - length;
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(original, start, length));
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        body.write(original, 0, start);
        edit.apply(footer, original, body);
        int newStart = body.size();
        Util.writeFileMetaData(footer, body);
        body.writeBytes(ByteBuffer.allocate(TAIL)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(body.size() - newStart)
                .put(original, 0, Integer.BYTES)
                .array());
        Files.write(file, body.toByteArray());
    }

    /** Without Hadoop's checksum, so that it can be changed. */
    private Path onlyFile(String suffix) throws IOException {
        try (Stream<Path> files = Files.list(table())) {
            Path file = files.filter(path -> path.toString().endsWith(suffix))
                    .findFirst()
                    .orElseThrow();
            Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
            return file;
        }
    }
}
