package dev.winnow.bench.data;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** The columns of a table that grows during a run. parquet-java writes its files. */
public record Shape(MessageType schema, LongFunction<List<Object>> rowAt, CompressionCodecName codec) {
    public static final Shape NARROW = new Shape(
            MessageTypeParser.parseMessageType("message narrow { optional int64 seq; optional int64 event_id; }"),
            seq -> List.of(seq, Events.eventId(seq)));

    public static final Shape EVENTS = new Shape(MessageTypeParser.parseMessageType("""
            message events {
              optional int64 seq;
              optional int64 event_id;
              optional binary trace_id (STRING);
              optional int64 user_id;
              optional int64 ts (TIMESTAMP(MILLIS,true));
              optional int32 amount (DECIMAL(9,2));
              optional binary country (STRING);
              optional binary url (STRING);
            }"""), Events::row);

    public Shape(MessageType schema, LongFunction<List<Object>> rowAt) {
        this(schema, rowAt, CompressionCodecName.SNAPPY);
    }

    /** Adds files on all cores, and returns the {@code seq} after their last row. */
    public long append(Path table, long firstSeq, int files, long rowsPerFile) throws IOException {
        Files.createDirectories(table);
        IntStream.range(0, files).parallel().forEach(file -> write(table, firstSeq + file * rowsPerFile, rowsPerFile));
        return firstSeq + files * rowsPerFile;
    }

    private void write(Path table, long firstSeq, long rows) {
        Path file = table.resolve(String.format(Locale.ROOT, "rows-%012d.parquet", firstSeq));
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                // Hadoop's default settings take longer to load than a small file takes to write.
                .withConf(new Configuration(false))
                .withType(schema)
                // The writer would try a dictionary for these unique columns in every file, and give it up.
                .withDictionaryEncoding("seq", false)
                .withDictionaryEncoding("event_id", false)
                .withCompressionCodec(codec)
                .build()) {
            for (long seq = firstSeq; seq < firstSeq + rows; seq++) {
                writer.write(group(rowAt.apply(seq)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Group group(List<Object> row) {
        Group group = new SimpleGroup(schema);
        for (int column = 0; column < row.size(); column++) {
            Object value = row.get(column);
            if (value instanceof Long number) {
                group.add(column, number.longValue());
            } else if (value instanceof Instant instant) {
                group.add(column, instant.toEpochMilli());
            } else if (value instanceof BigDecimal decimal) {
                group.add(column, decimal.unscaledValue().intValueExact());
            } else {
                group.add(column, (String) value);
            }
        }
        return group;
    }
}
