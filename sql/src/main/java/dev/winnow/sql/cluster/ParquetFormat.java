package dev.winnow.sql.cluster;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.winnow.UsageException;
import dev.winnow.spi.text.Names;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Parquet files of one schema.
 *
 * @param sample one of them, from which parquet-java takes the schema
 * @param schema as it is stored, which is not always how parquet-java would store it
 */
record ParquetFormat(
        String sample,
        List<SchemaElement> schema,
        Metadata metadata,
        Map<Integer, Categories> categories,
        CompressionCodecName codec)
        implements StoredFormat {
    private static final int TAIL_BYTES = 8;
    private static final Set<CompressionCodecName> WRITABLE = Set.of(
            CompressionCodecName.UNCOMPRESSED,
            CompressionCodecName.GZIP,
            CompressionCodecName.ZSTD,
            CompressionCodecName.LZ4_RAW);

    static ParquetFormat of(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file);
                ParquetFileReader reader = ParquetRowReader.open(file)) {
            requireDistinctNames(file, reader.getFileMetaData().getSchema());
            FileMetaData footer = readFooter(channel);
            Map<String, @Nullable String> entries = new LinkedHashMap<>();
            if (footer.isSetKey_value_metadata()) {
                footer.key_value_metadata.forEach(entry -> entries.put(entry.key, entry.value));
            }
            Metadata metadata = Metadata.of(entries);
            CompressionCodecName codec = reader.getRowGroups().stream()
                    .flatMap(group -> group.getColumns().stream())
                    .map(chunk -> chunk.getCodec())
                    .findFirst()
                    .filter(WRITABLE::contains)
                    .orElse(CompressionCodecName.SNAPPY);
            return new ParquetFormat(file.toString(), footer.schema, metadata, Categories.of(reader, metadata), codec);
        }
    }

    /** parquet-java finds a column by its name, and would take one's values for the other's. */
    private static void requireDistinctNames(Path file, GroupType group) {
        Set<String> names = new HashSet<>();
        for (Type field : group.getFields()) {
            if (!names.add(field.getName())) {
                throw new UsageException(file + " has two columns called " + Names.quote(field.getName())
                        + ", so its rows cannot be reordered. Rename one, or use only --bloom.");
            }
            if (!field.isPrimitive()) {
                requireDistinctNames(file, field.asGroupType());
            }
        }
    }

    private static long footerStart(FileChannel file) throws IOException {
        ByteBuffer length = ByteBuffer.allocate(Integer.BYTES).order(LITTLE_ENDIAN);
        file.read(length, file.size() - TAIL_BYTES);
        return file.size() - TAIL_BYTES - length.getInt(0);
    }

    private static FileMetaData readFooter(FileChannel file) throws IOException {
        return Util.readFileMetaData(
                new BufferedInputStream(Channels.newInputStream(file.position(footerStart(file)))));
    }

    /** The root's name is only the writer's habit. Two orders of categories have no union. */
    @Override
    public List<Object> kind() {
        return List.of(
                schema.subList(1, schema.size()),
                metadata.kind(),
                categories.values().stream().filter(Categories::ordered).toList());
    }

    @Override
    public StoredFormat merge(StoredFormat format) {
        ParquetFormat other = (ParquetFormat) format;
        Map<Integer, Categories> both = new LinkedHashMap<>(categories);
        other.categories.forEach((column, theirs) -> both.merge(column, theirs, Categories::merge));
        Metadata merged = metadata.merge(other.metadata);
        for (Categories each : both.values()) {
            merged = merged.withCategories(each.column(), each.values().size());
        }
        return new ParquetFormat(sample, schema, merged, both, codec);
    }

    @Override
    public List<String> droppedKeys() {
        return metadata.dropped();
    }

    @Override
    public String extension() {
        return codec.getExtension() + ".parquet";
    }

    @Override
    public RowReader read(Path file) throws IOException {
        return new ParquetRowReader(file);
    }

    @Override
    public RowWriter write(Path file) throws IOException {
        return new ParquetRowWriter(this, file);
    }

    /** Puts the source's schema and metadata into the footer of a finished file. */
    void restoreFooter(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
            FileMetaData footer = readFooter(channel).setSchema(schema);
            footer.unsetKey_value_metadata();
            metadata.entries()
                    .forEach((key, value) -> footer.addToKey_value_metadata(new KeyValue(key).setValue(value)));
            ByteArrayOutputStream tail = new ByteArrayOutputStream();
            Util.writeFileMetaData(footer, tail);
            BytesUtils.writeIntLittleEndian(tail, tail.size());
            tail.write(ParquetFileWriter.MAGIC);
            long start = footerStart(channel);
            tail.writeTo(Channels.newOutputStream(channel.truncate(start).position(start)));
        }
    }
}
