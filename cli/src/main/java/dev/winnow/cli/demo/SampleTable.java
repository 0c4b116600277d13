package dev.winnow.cli.demo;

import dev.winnow.BuildOptions;
import dev.winnow.WinnowException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Web events in daily partitions. The ids are random, so that no minimum or maximum helps to find one. */
public final class SampleTable {
    public static final int FILES = 48;

    private static final int FILES_PER_DAY = 4;
    private static final LocalDate FIRST_DAY = LocalDate.of(2024, 11, 1);
    private static final List<String> COUNTRIES = List.of("BR", "CN", "DE", "FR", "GB", "IN", "JP", "KE", "MX", "US");
    private static final List<String> ACTIONS = List.of("Login", "Search", "Payment", "Logout");
    private static final MessageType SCHEMA = MessageTypeParser.parseMessageType("""
            message event {
              optional binary trace_id (STRING);
              optional int64 user_id;
              optional int64 ts (TIMESTAMP(MICROS, true));
              optional int32 amount (DECIMAL(9, 2));
              optional binary country (STRING);
              optional binary message (STRING);
            }
            """);

    private final int rows;
    private int filesWritten;

    public SampleTable(int rows) {
        this.rows = rows;
    }

    /** The trace id of a row; no other row has it. */
    public String traceId(long row) {
        SplittableRandom random = new SplittableRandom(row);
        return HexFormat.of().toHexDigits(random.nextLong()) + HexFormat.of().toHexDigits(random.nextLong());
    }

    /** The user of a row; a user has about three rows. */
    public long userId(long row) {
        return 1_000_000 + new SplittableRandom(~row).nextLong(rows / 3 + 1);
    }

    /** The IP address in a row's message; few other rows have it. */
    public String address(long row) {
        int bits = new SplittableRandom(-row).nextInt();
        return "10." + (bits >> 16 & 255) + "." + (bits >> 8 & 255) + "." + (bits & 255);
    }

    /** Writes the files on all cores. It never replaces one. */
    public void write(Path directory, BuildOptions options) {
        IntStream.range(0, FILES).parallel().forEach(file -> {
            if (!options.isCancelled()) {
                writeFile(directory, file, CompressionCodecName.SNAPPY);
                countFile(options);
            }
        });
        if (options.isCancelled()) {
            throw new CancellationException();
        }
    }

    public void writeFile(Path directory, int file, CompressionCodecName codec) {
        Path folder = directory.resolve("day=" + FIRST_DAY.plusDays(file / FILES_PER_DAY));
        Path path = folder.resolve("part-" + file % FILES_PER_DAY + ".parquet");
        try {
            Files.createDirectories(folder);
            try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(path))
                    .withConf(new PlainParquetConfiguration())
                    .withType(SCHEMA)
                    .withCompressionCodec(codec)
                    .withDictionaryEncoding(false)
                    .withDictionaryEncoding("country", true)
                    .build()) {
                for (long row = firstRow(file); row < firstRow(file + 1); row++) {
                    writer.write(event(row));
                }
            }
        } catch (IOException e) {
            throw new WinnowException("Cannot write " + path + ": " + e.getMessage() + ".", e);
        }
    }

    private synchronized void countFile(BuildOptions options) {
        options.progress().update("Writing", ++filesWritten, FILES);
    }

    private long firstRow(int file) {
        return ((long) rows * file + FILES - 1) / FILES;
    }

    private Group event(long row) {
        SplittableRandom random = new SplittableRandom(rows + row);
        long seconds = TimeUnit.DAYS.toSeconds(FIRST_DAY.toEpochDay())
                + TimeUnit.DAYS.toSeconds(FILES / FILES_PER_DAY) * row / rows;
        return new SimpleGroup(SCHEMA)
                .append("trace_id", traceId(row))
                .append("user_id", userId(row))
                .append("ts", TimeUnit.SECONDS.toMicros(seconds))
                .append("amount", random.nextInt(50_000))
                .append("country", COUNTRIES.get(random.nextInt(COUNTRIES.size())))
                .append("message", ACTIONS.get(random.nextInt(ACTIONS.size())) + " from " + address(row));
    }
}
