package dev.winnow.testing;

import dev.winnow.testing.DataType.Kind;
import dev.winnow.testing.DataType.Scalar;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.crypto.ColumnEncryptionProperties;
import org.apache.parquet.crypto.FileEncryptionProperties;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Writes Parquet with parquet-java. */
public final class ParquetJavaWriter extends DataWriter {
    private final List<Consumer<ExampleParquetWriter.Builder>> settings = new ArrayList<>();
    private final List<String> description = new ArrayList<>(List.of("parquet-java"));
    private boolean hasPageIndex = true;
    private @Nullable BiConsumer<ColumnChunk, List<PageLocation>> offsetIndexChange;

    @Override
    public ParquetJavaWriter groupRows(int rows) {
        return set("groupRows", rows, builder -> builder.withRowGroupRowCountLimit(rows));
    }

    /** Pages of all columns end after this many rows. */
    public ParquetJavaWriter pageRows(int rows) {
        return set("pageRows", rows, builder -> builder.withPageRowCountLimit(rows));
    }

    /** Pages end at this size, and so at different rows in different columns. */
    public ParquetJavaWriter pageBytes(int bytes) {
        return set("pageBytes", bytes, builder -> builder.withPageSize(bytes));
    }

    /** Version 2 pages, in which values without a dictionary take the delta encodings. */
    public ParquetJavaWriter version2() {
        return set("version", 2, builder -> builder.withWriterVersion(WriterVersion.PARQUET_2_0));
    }

    /** A chunk falls back to another encoding when its dictionary passes this size; 0 means no dictionary. */
    public ParquetJavaWriter dictionaryBytes(int bytes) {
        return set(
                "dictionaryBytes",
                bytes,
                builder -> builder.withDictionaryEncoding(bytes > 0).withDictionaryPageSize(Math.max(bytes, 64)));
    }

    /** For floats, and for these columns of integers or fixed-length bytes, where they have no dictionary. */
    public ParquetJavaWriter byteStreamSplit(List<String> columns) {
        return set("byteStreamSplit", columns, builder -> {
            builder.withByteStreamSplitEncoding(true);
            columns.forEach(column -> builder.withByteStreamSplitEncoding(column, true));
        });
    }

    public ParquetJavaWriter codec(CompressionCodecName codec) {
        return set("codec", codec, builder -> builder.withCompressionCodec(codec));
    }

    /** Snappy as Trino compresses it. */
    public ParquetJavaWriter aircompressorSnappy() {
        return set(
                "codec",
                "aircompressor",
                builder -> builder.withCompressionCodec(CompressionCodecName.SNAPPY)
                        .withCodecFactory(new AircompressorCodecs(CompressionCodecName.SNAPPY)));
    }

    /** parquet-java's own LZO needs a native library of Hadoop's. */
    public ParquetJavaWriter aircompressorLzo() {
        return set(
                "codec",
                "LZO",
                builder -> builder.withCompressionCodec(CompressionCodecName.LZO)
                        .withCodecFactory(new AircompressorCodecs(CompressionCodecName.LZO)));
    }

    public ParquetJavaWriter withoutChecksums() {
        return set("checksums", false, builder -> builder.withPageWriteChecksumEnabled(false));
    }

    /** parquet-java leaves the filter out of a chunk that is wholly dictionary-encoded. */
    public ParquetJavaWriter bloomFilters() {
        return set(
                "bloomFilters",
                true,
                builder -> builder.withBloomFilterEnabled(true).withMaxBloomFilterBytes(4096));
    }

    public ParquetJavaWriter withoutStatistics() {
        return set("statistics", false, builder -> builder.withStatisticsEnabled(false));
    }

    /** Cuts the bounds of strings and binaries, for chunks and for pages. */
    public ParquetJavaWriter boundBytes(int bytes) {
        return set(
                "boundBytes",
                bytes,
                builder -> builder.withStatisticsTruncateLength(bytes).withColumnIndexTruncateLength(bytes));
    }

    public ParquetJavaWriter metadata(Map<String, String> entries) {
        return set("metadata", entries, builder -> builder.withExtraMetaData(entries));
    }

    /** No offset index and no column index, as pyarrow and Trino write. */
    public ParquetJavaWriter withoutPageIndex() {
        hasPageIndex = false;
        description.add("pageIndex=false");
        return this;
    }

    /** Spoils the offset indexes of about half of the chunks. The seed says which, and where. */
    public ParquetJavaWriter wrongOffsetIndexes(OffsetIndexFault fault, long seed) {
        Random random = new Random(seed);
        offsetIndexChange = (chunk, pages) -> {
            if (random.nextBoolean()) {
                fault.apply(pages, random);
            }
        };
        description.add("offsetIndex=" + fault + "/" + seed);
        return this;
    }

    /** Encrypts one column, and leaves the footer and the other columns readable without a key. */
    public ParquetJavaWriter encrypted(String column) {
        ColumnPath path = ColumnPath.get(column);
        byte[] key = "a key for a test".getBytes(StandardCharsets.US_ASCII);
        return set(
                "encrypted",
                column,
                builder -> builder.withEncryption(FileEncryptionProperties.builder(key)
                        .withPlaintextFooter()
                        .withEncryptedColumns(Map.of(
                                path,
                                ColumnEncryptionProperties.builder(path)
                                        .withKey(key)
                                        .build()))
                        .build()));
    }

    @Override
    public boolean supports(Scalar type) {
        return type.kind() != Kind.CHAR;
    }

    @Override
    void create(Path file, Data data) throws IOException {
        MessageType schema = new MessageType("schema", ParquetValues.fields(data.schema()));
        ExampleParquetWriter.Builder builder = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new Configuration(false))
                .withType(schema)
                .withMinRowCountForPageSizeCheck(1);
        settings.forEach(setting -> setting.accept(builder));
        try (ParquetWriter<Group> writer = builder.build()) {
            for (List<@Nullable Object> row : data.rows()) {
                Group group = new SimpleGroup(schema);
                for (int i = 0; i < row.size(); i++) {
                    ParquetValues.add(group, i, data.columns().get(i).type(), row.get(i));
                }
                writer.write(group);
            }
        }
        if (!hasPageIndex) {
            Footers.editChunks(file, Footers::dropPageIndex);
        } else if (offsetIndexChange != null) {
            Footers.editOffsetIndexes(file, offsetIndexChange);
        }
    }

    private ParquetJavaWriter set(String name, Object value, Consumer<ExampleParquetWriter.Builder> setting) {
        settings.add(setting);
        description.add(name + "=" + value);
        return this;
    }

    @Override
    public String toString() {
        return String.join(" ", description);
    }
}
