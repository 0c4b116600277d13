package dev.winnow.testing;

import dev.winnow.testing.DataType.Member;
import dev.winnow.testing.DataType.Scalar;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.apache.orc.CompressionKind;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Draws the settings of writers. */
public final class RandomWriters {
    public static final List<ZoneId> ZONES = List.of(
            ZoneId.of("UTC"),
            ZoneId.of("Europe/Berlin"),
            ZoneId.of("America/Los_Angeles"),
            ZoneId.of("Asia/Kathmandu"),
            ZoneId.of("Australia/Lord_Howe"));

    private static final Set<PrimitiveTypeName> SPLITTABLE =
            Set.of(PrimitiveTypeName.INT32, PrimitiveTypeName.INT64, PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY);

    private final RandomValues random;

    RandomWriters(RandomValues random) {
        this.random = random;
    }

    /** A writer of the same kind as the example, for a file of these columns and this many rows. */
    DataWriter like(DataWriter example, List<Member> columns, int rows) {
        DataWriter writer = example instanceof ParquetJavaWriter
                ? parquetJava(columns, rows)
                : example instanceof DuckDbWriter ? duckDb() : orcCore();
        return random.oneIn(2) ? writer : writer.groupRows(1 + rows / 8 + random.below(1 + rows));
    }

    private DataWriter parquetJava(List<Member> columns, int rows) {
        ParquetJavaWriter writer = new ParquetJavaWriter()
                .codec(CompressionCodecName.valueOf(
                        random.pick(List.of("UNCOMPRESSED", "SNAPPY", "GZIP", "ZSTD", "LZ4_RAW"))))
                .dictionaryBytes(random.pick(List.of(0, 200, 1 << 20)));
        sometimes(2, () -> writer.pageRows(1 + rows / 200 + random.below(1 + rows / 4)));
        sometimes(2, () -> writer.pageBytes(64 + rows / 10 + random.below(2000)));
        sometimes(2, writer::version2);
        sometimes(3, writer::withoutPageIndex);
        sometimes(
                2,
                () -> writer.wrongOffsetIndexes(random.pick(List.of(OffsetIndexFault.values())), random.below(1000)));
        sometimes(3, writer::bloomFilters);
        sometimes(8, writer::withoutStatistics);
        sometimes(4, () -> writer.boundBytes(1 + random.below(8)));
        sometimes(
                4,
                () -> writer.byteStreamSplit(columns.stream()
                        .filter(column -> column.type() instanceof Scalar type && SPLITTABLE.contains(type.storage()))
                        .map(Member::name)
                        .toList()));
        return writer;
    }

    private DataWriter duckDb() {
        DuckDbWriter writer = new DuckDbWriter()
                .option("COMPRESSION "
                        + random.pick(List.of("uncompressed", "snappy", "gzip", "zstd", "brotli", "lz4_raw")))
                .option("PARQUET_VERSION " + random.pick(List.of("v1", "v2")));
        sometimes(3, () -> writer.option("DICTIONARY_SIZE_LIMIT " + random.pick(List.of(1, 100_000))));
        return writer;
    }

    private DataWriter orcCore() {
        OrcCoreWriter writer = new OrcCoreWriter()
                .codec(CompressionKind.valueOf(random.pick(List.of("NONE", "ZLIB", "SNAPPY", "LZO", "LZ4", "ZSTD"))));
        int stride = random.pick(List.of(0, 1000, 1000, 10_000));
        writer.stride(stride);
        if (stride > 0) {
            sometimes(2, writer::bloomFilters);
        }
        sometimes(5, writer::oldFormat);
        sometimes(3, writer::hybridCalendar);
        sometimes(2, () -> writer.zone(random.pick(ZONES)));
        return writer;
    }

    private void sometimes(int chances, Runnable setting) {
        if (random.oneIn(chances)) {
            setting.run();
        }
    }
}
