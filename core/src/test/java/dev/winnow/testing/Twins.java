package dev.winnow.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.function.Supplier;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Writes files that differ in their rows but not in size or times, as a writer of many partitions leaves them. */
public final class Twins {
    private static final int ATTEMPTS = 100;

    private Twins() {}

    /** Draws rows for both files until their sizes are equal. The last two draws are what they hold. */
    public static void write(Path first, Path second, Supplier<Data> rows) throws IOException {
        DataWriter writer =
                new ParquetJavaWriter().codec(CompressionCodecName.UNCOMPRESSED).dictionaryBytes(0);
        do {
            writer.write(first, rows.get());
            writer.write(second, rows.get());
        } while (Files.size(first) != Files.size(second));
        // A change time cannot be set, so both must change within one tick. Some kernels never let that happen.
        FileTime time = Files.getLastModifiedTime(first);
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Files.setLastModifiedTime(first, time);
            Files.setLastModifiedTime(second, time);
            if (Files.getAttribute(first, "unix:ctime").equals(Files.getAttribute(second, "unix:ctime"))) {
                return;
            }
        }
    }

    public static void swap(Path first, Path second) throws IOException {
        Path aside = Files.move(first, first.resolveSibling(".aside"));
        Files.move(second, first);
        Files.move(aside, second);
    }
}
