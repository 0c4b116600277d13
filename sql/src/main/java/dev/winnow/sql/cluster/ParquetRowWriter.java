package dev.winnow.sql.cluster;

import com.esotericsoftware.kryo.io.Input;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.factory.DefaultV1ValuesWriterFactory;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Writes the rows of a {@link ParquetRowReader}. */
final class ParquetRowWriter implements StoredFormat.RowWriter {
    private static final long GROUP_BYTES = 128 << 20;

    /** Asking the writers for their sizes takes time, so it waits for this much of new rows. */
    private static final long CHECK_BYTES = 1 << 20;

    private final ParquetFormat format;
    private final Path path;
    private final MessageType schema;
    private final List<ColumnDescriptor> columns;
    private final ParquetProperties properties;
    private final CodecFactory codecs;
    private final ParquetFileWriter file;
    private @Nullable Group group;

    ParquetRowWriter(ParquetFormat format, Path path) throws IOException {
        this.format = format;
        this.path = path;
        try (ParquetFileReader sample = ParquetRowReader.open(Path.of(format.sample()))) {
            schema = sample.getFileMetaData().getSchema();
        }
        columns = schema.getColumns();
        properties = ParquetProperties.builder()
                .withValuesWriterFactory(new Encodings())
                .build();
        codecs = new CodecFactory(new PlainParquetConfiguration(), properties.getPageSizeThreshold());
        file = new ParquetFileWriter(
                new LocalOutputFile(path), schema, ParquetFileWriter.Mode.CREATE, GROUP_BYTES, 0, null, properties);
        file.start();
    }

    @Override
    public void write(byte[] row) throws IOException {
        if (group == null) {
            group = new Group();
        }
        group.add(row);
        if (group.isFull()) {
            group.flush();
            group = null;
        }
    }

    @Override
    public void close() throws IOException {
        try (file) {
            if (group != null) {
                group.flush();
            }
            file.end(Map.of());
        } finally {
            codecs.release();
        }
        format.restoreFooter(path);
    }

    private final class Encodings extends DefaultV1ValuesWriterFactory {
        @Override
        public ValuesWriter newValuesWriter(ColumnDescriptor column) {
            Categories categories = format.categories().get(columns.indexOf(column));
            return categories == null || categories.values().isEmpty()
                    ? super.newValuesWriter(column)
                    : categories.newWriter(properties);
        }
    }

    private final class Group {
        private final ColumnChunkPageWriteStore pages = new ColumnChunkPageWriteStore(
                codecs.getCompressor(format.codec()),
                schema,
                properties.getAllocator(),
                properties.getColumnIndexTruncateLength(),
                properties.getPageWriteChecksumEnabled());
        private final ColumnWriteStore store = properties.newColumnWriteStore(schema, pages);
        private final List<ColumnWriter> writers =
                columns.stream().map(store::getColumnWriter).toList();
        private long rows;
        private long unchecked;

        void add(byte[] bytes) {
            Input row = new Input(bytes);
            for (int i = 0; i < columns.size(); i++) {
                ColumnDescriptor column = columns.get(i);
                int repetition = 0;
                do {
                    copyEntry(row, column, writers.get(i), repetition);
                    repetition = column.getMaxRepetitionLevel() > 0 ? row.readVarInt(true) : 0;
                } while (repetition > 0);
            }
            store.endRecord();
            rows++;
            unchecked += bytes.length;
        }

        boolean isFull() {
            if (unchecked < CHECK_BYTES) {
                return false;
            }
            unchecked = 0;
            return store.getBufferedSize() >= GROUP_BYTES;
        }

        void flush() throws IOException {
            try (pages;
                    store) {
                file.startBlock(rows);
                store.flush();
                pages.flushToFileWriter(file);
                file.endBlock();
            }
        }
    }

    private static void copyEntry(Input row, ColumnDescriptor column, ColumnWriter writer, int repetition) {
        int definition = row.readVarInt(true);
        if (definition < column.getMaxDefinitionLevel()) {
            writer.writeNull(repetition, definition);
            return;
        }
        switch (column.getPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> writer.write(row.readBoolean(), repetition, definition);
            case INT32 -> writer.write(row.readInt(), repetition, definition);
            case INT64 -> writer.write(row.readLong(), repetition, definition);
            case FLOAT -> writer.write(row.readFloat(), repetition, definition);
            case DOUBLE -> writer.write(row.readDouble(), repetition, definition);
            case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 ->
                writer.write(Binary.fromConstantByteArray(row.readBytes(row.readVarInt(true))), repetition, definition);
        }
    }
}
