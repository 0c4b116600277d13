package dev.winnow.format;

import dev.winnow.spi.data.Field;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * The Bloom filters that a copy of a file is to have, beside those that it has on other columns.
 *
 * @param leaves primitive fields of the file's schema, none of them boolean
 * @param progress hears how many more of the file's rows are done, and throws to cancel
 */
public record Embedding(List<Field> leaves, double fpp, LongConsumer progress) {
    private static final int COPY_BYTES = 1 << 20;

    /** Copies the start of a file as it is. */
    public void copy(Source source, long length, OutputStream out) throws IOException {
        byte[] buffer = new byte[(int) Math.min(COPY_BYTES, length)];
        for (long at = 0; at < length; at += buffer.length) {
            int count = (int) Math.min(buffer.length, length - at);
            source.read(at, buffer, 0, count);
            out.write(buffer, 0, count);
            progress.accept(0);
        }
    }
}
