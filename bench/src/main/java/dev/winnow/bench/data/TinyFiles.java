package dev.winnow.bench.data;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;

/**
 * Very many files of ten {@link Shape#NARROW} rows, a thousand to a partition. A writer would take minutes over them, so
 * each is one plain file of parquet-java's, without statistics or checksums, in which the values are replaced.
 */
public final class TinyFiles {
    public static final int ROWS = 10;
    public static final int FILES_PER_DAY = 1000;

    private final byte[] template;
    private final int seqs;
    private final int ids;

    public TinyFiles(Path scratch) throws IOException {
        Path file = Files.createTempDirectory(scratch, "template").resolve("file");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new PlainParquetConfiguration())
                .withType(Shape.NARROW.schema())
                .withDictionaryEncoding(false)
                .withStatisticsEnabled(false)
                .withPageWriteChecksumEnabled(false)
                .build()) {
            for (int row = 0; row < ROWS; row++) {
                writer.write(new SimpleGroup(Shape.NARROW.schema())
                        .append("seq", -1L)
                        .append("event_id", -1L));
            }
        }
        template = Files.readAllBytes(file);
        String values = "\u00FF".repeat(ROWS * Long.BYTES);
        seqs = new String(template, ISO_8859_1).indexOf(values);
        ids = new String(template, ISO_8859_1).lastIndexOf(values);
    }

    public static long day(long seq) {
        return seq / ROWS / FILES_PER_DAY;
    }

    public static String path(int file) {
        return String.format(Locale.ROOT, "day=%d/rows-%012d.parquet", file / FILES_PER_DAY, (long) file * ROWS);
    }

    public byte[] contents(int file) {
        ByteBuffer bytes = ByteBuffer.wrap(template.clone()).order(LITTLE_ENDIAN);
        for (int row = 0; row < ROWS; row++) {
            long seq = (long) file * ROWS + row;
            bytes.putLong(seqs + row * Long.BYTES, seq).putLong(ids + row * Long.BYTES, Events.eventId(seq));
        }
        return bytes.array();
    }

    public void write(Path table, int files) throws IOException {
        for (int file = 0; file < files; file += FILES_PER_DAY) {
            Files.createDirectories(table.resolve(path(file)).getParent());
        }
        IntStream.range(0, files).parallel().forEach(file -> {
            try {
                Files.write(table.resolve(path(file)), contents(file));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
