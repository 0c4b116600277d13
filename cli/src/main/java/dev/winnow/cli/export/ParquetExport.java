package dev.winnow.cli.export;

import dev.winnow.cli.output.Output;
import dev.winnow.scan.Batch;
import dev.winnow.scan.Scan;
import dev.winnow.work.Workers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.factory.DefaultV1ValuesWriterFactory;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;
import org.xerial.snappy.Snappy;

/** Writes a result as a Parquet file with Snappy pages. Each column has its own writer, so that all cores encode. */
public final class ParquetExport {
    private static final long GROUP_ROWS = 1 << 20;
    private static final long GROUP_BYTES =
            Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 8);

    /** Bounds are cut to this length, or long values would make the footer huge. */
    private static final int BOUND_BYTES = 64;

    private static final int SMALLEST_DICTIONARY = 16 << 10;

    private final ParquetProperties properties = properties(ParquetProperties.DEFAULT_DICTIONARY_PAGE_SIZE);
    private final ParquetProperties forNumbers;
    private final Scan scan;
    private final List<ExportColumn> columns;
    private final MessageType schema;

    public ParquetExport(Scan scan, boolean microseconds) {
        this.scan = scan;
        columns = new ArrowSchemas(scan, microseconds).columns();
        schema = new MessageType(
                "schema", columns.stream().map(ParquetSchemas::of).toList());
        // A dictionary's hash table takes several times the dictionary's size. Hundreds of full ones fit no processor's
        // cache, and a dictionary of that many numbers saves little.
        long share = GROUP_BYTES / 16 / Math.max(1, columns.size());
        forNumbers = properties(
                (int) Math.max(SMALLEST_DICTIONARY, Math.min(share, properties.getDictionaryPageSizeThreshold())));
    }

    private static ParquetProperties properties(int dictionaryBytes) {
        return ParquetProperties.builder()
                // Some versions share the default factory, which then has the settings that were built last.
                .withValuesWriterFactory(new DefaultV1ValuesWriterFactory())
                .withDictionaryPageSize(dictionaryBytes)
                .withStatisticsTruncateLength(BOUND_BYTES)
                .withMinRowCountForPageSizeCheck(1)
                .withMaxRowCountForPageSizeCheck(1_000)
                .withSizeStatisticsEnabled(false)
                .build();
    }

    public void writeTo(Output out) {
        Iterator<Batch> batches = scan.batches(batch -> batch);
        boolean more = batches.hasNext();
        try (ParquetFileWriter file = new ParquetFileWriter(
                new Target(out), schema, ParquetFileWriter.Mode.CREATE, GROUP_BYTES, 0, null, properties)) {
            file.start();
            for (; more; more = batches.hasNext()) {
                writeGroup(batches, file);
            }
            file.end(Map.of(ArrowSchemas.FOOTER_KEY, Base64.getEncoder().encodeToString(ArrowExport.schema(columns))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void writeGroup(Iterator<Batch> batches, ParquetFileWriter file) throws IOException {
        List<ChunkWriter> chunks =
                IntStream.range(0, columns.size()).mapToObj(ChunkWriter::new).toList();

        long rows = 0;
        for (long bytes = 0; rows < GROUP_ROWS && bytes < GROUP_BYTES && batches.hasNext(); ) {
            Batch batch = batches.next();
            rows += batch.size();
            bytes = Workers.map(chunks, chunk -> chunk.add(batch)).stream()
                    .mapToLong(Long::longValue)
                    .sum();
        }
        Workers.map(chunks, ChunkWriter::finish);
        file.startBlock(rows);
        for (ChunkWriter chunk : chunks) {
            chunk.pages.flushToFileWriter(file);
            chunk.pages.close();
        }
        file.endBlock();
    }

    /** One column of a row group. */
    private final class ChunkWriter {
        private final int column;
        private final ColumnChunkPageWriteStore pages;
        private final ColumnWriteStore store;
        private final Shredder shredder;

        ChunkWriter(int column) {
            this.column = column;
            MessageType alone = new MessageType(schema.getName(), schema.getType(column));
            pages = ColumnChunkPageWriteStore.builder()
                    .withCompressorProvider(leaf -> new SnappyPages())
                    .withSchema(alone)
                    .withAllocator(HeapByteBufferAllocator.getInstance())
                    .withColumnIndexTruncateLength(BOUND_BYTES)
                    .build();
            store = (columns.get(column).numberBytes() > 0 ? forNumbers : properties).newColumnWriteStore(alone, pages);
            shredder = new Shredder(
                    columns.get(column), false, 0, alone.getColumns().iterator(), store);
        }

        /** Returns the bytes that are buffered now. */
        long add(Batch batch) {
            shredder.load(batch.columns().get(column).vector());
            for (int slot = 0; slot < batch.size(); slot++) {
                shredder.write(slot, 0, 0);
                store.endRecord();
            }
            return store.getAllocatedSize();
        }

        /** Compresses the last page and the dictionary. */
        ChunkWriter finish() {
            store.flush();
            return this;
        }
    }

    /** parquet-java's own codecs would load Hadoop. */
    private static final class SnappyPages implements BytesInputCompressor {
        private final Page plain = new Page();
        private byte[] packed = {};

        @Override
        public BytesInput compress(BytesInput page) throws IOException {
            // The caller copies the result before it asks again.
            plain.reset();
            page.writeAllTo(plain);
            int room = Snappy.maxCompressedLength(plain.size());
            packed = packed.length < room ? new byte[room] : packed;
            return BytesInput.from(packed, 0, Snappy.compress(plain.array(), 0, plain.size(), packed, 0));
        }

        @Override
        public CompressionCodecName getCodecName() {
            return CompressionCodecName.SNAPPY;
        }

        @Override
        public void release() {}
    }

    /** Gives its bytes without another copy. */
    private static final class Page extends ByteArrayOutputStream {
        byte[] array() {
            return buf;
        }
    }

    /** A Parquet file is written from its start to its end, so a pipe will do. */
    private static final class Target extends PositionOutputStream implements OutputFile {
        private final Output out;
        private long position;

        Target(Output out) {
            this.out = out;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int start, int length) {
            out.write(bytes, start, length);
            position += length;
        }

        @Override
        public PositionOutputStream create(long blockSize) {
            return this;
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSize) {
            return this;
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }
    }
}
