package dev.winnow.sql.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.OrcUtils;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.jspecify.annotations.Nullable;

/**
 * ORC files of one schema and calendar. Reading and writing in UTC keeps each wall-clock time.
 *
 * @param types with their attributes
 * @param metadata each value's bytes as characters, since they need not be text
 */
record OrcFormat(List<OrcProto.Type> types, Metadata metadata, boolean proleptic, CompressionKind codec)
        implements StoredFormat {
    private static final int BATCH_BYTES = 16 << 20;

    static OrcFormat of(Path file) throws IOException {
        try (Reader reader = open(file, false)) {
            Map<String, @Nullable String> entries = new LinkedHashMap<>();
            for (String key : reader.getMetadataKeys()) {
                entries.put(key, ISO_8859_1.decode(reader.getMetadataValue(key)).toString());
            }
            OrcProto.Footer footer = reader.getFileTail().getFooter();
            // Only ORC Java has ever counted days in the Julian calendar.
            boolean proleptic = footer.hasCalendar()
                    ? footer.getCalendar() == OrcProto.CalendarKind.PROLEPTIC_GREGORIAN
                    : footer.getWriter() != OrcFile.WriterImplementation.ORC_JAVA.getId();
            return new OrcFormat(
                    OrcUtils.getOrcTypes(reader.getSchema()),
                    Metadata.of(entries),
                    proleptic,
                    reader.getCompressionKind());
        }
    }

    private static Reader open(Path file, boolean proleptic) throws IOException {
        Configuration configuration = new Configuration(false);
        OrcConf.PROLEPTIC_GREGORIAN_DEFAULT.setBoolean(configuration, proleptic);
        return OrcFile.createReader(
                new org.apache.hadoop.fs.Path(file.toUri()),
                OrcFile.readerOptions(configuration)
                        .filesystem(disk(configuration))
                        .useUTCTimestamp(true)
                        .convertToProlepticGregorian(proleptic));
    }

    /** Without the checksum files that Hadoop's usual local file system keeps. */
    private static FileSystem disk(Configuration configuration) throws IOException {
        FileSystem disk = new RawLocalFileSystem();
        disk.initialize(URI.create("file:///"), configuration);
        return disk;
    }

    @Override
    public List<Object> kind() {
        return List.of(types, metadata.kind(), proleptic);
    }

    @Override
    public StoredFormat merge(StoredFormat other) {
        return new OrcFormat(types, metadata.merge(((OrcFormat) other).metadata), proleptic, codec);
    }

    @Override
    public List<String> droppedKeys() {
        return metadata.dropped();
    }

    @Override
    public String extension() {
        return ".orc";
    }

    @Override
    public RowReader read(Path file) throws IOException {
        Reader reader = open(file, proleptic);
        // By name, orc-core would give two columns of one name the same values.
        RecordReader rows = reader.rows(
                reader.options().forcePositionalEvolution(true).positionalEvolutionLevel(Integer.MAX_VALUE));
        VectorizedRowBatch batch = reader.getSchema().createRowBatch();
        OrcValues values = new OrcValues(reader.getFileTail().getFooter().getWriter());
        Output row = new Output(1 << 10, -1);
        return new RowReader() {
            private int slot;

            @Override
            public byte[] next() throws IOException {
                if (slot == batch.size) {
                    if (!rows.nextBatch(batch)) {
                        throw new IOException(file + " has fewer rows than its footer says");
                    }
                    slot = 0;
                }
                row.setPosition(0);
                for (ColumnVector column : batch.cols) {
                    values.pack(column, slot, row);
                }
                slot++;
                return row.toBytes();
            }

            @Override
            public void close() throws IOException {
                try (reader) {
                    rows.close();
                }
            }
        };
    }

    @Override
    public RowWriter write(Path file) throws IOException {
        Configuration configuration = new Configuration(false);
        TypeDescription schema = OrcUtils.convertTypeFromProtobuf(types, 0);
        Writer writer = OrcFile.createWriter(
                new org.apache.hadoop.fs.Path(file.toUri()),
                OrcFile.writerOptions(configuration)
                        .fileSystem(disk(configuration))
                        .setSchema(schema)
                        .compress(codec)
                        .blockPadding(false)
                        .useUTCTimestamp(true)
                        .setProlepticGregorian(proleptic));
        metadata.entries()
                .forEach((key, value) -> writer.addUserMetadata(key, ISO_8859_1.encode(Objects.requireNonNull(value))));
        VectorizedRowBatch batch = schema.createRowBatch();
        return new RowWriter() {
            private long bytes;

            @Override
            public void write(byte[] packed) throws IOException {
                Input row = new Input(packed);
                for (ColumnVector column : batch.cols) {
                    OrcValues.unpack(row, column, batch.size, proleptic);
                }
                bytes += packed.length;
                if (++batch.size == batch.getMaxSize() || bytes > BATCH_BYTES) {
                    writer.addRowBatch(batch);
                    batch.reset();
                    bytes = 0;
                }
            }

            @Override
            public void close() throws IOException {
                try (writer) {
                    if (batch.size > 0) {
                        writer.addRowBatch(batch);
                    }
                }
            }
        };
    }
}
