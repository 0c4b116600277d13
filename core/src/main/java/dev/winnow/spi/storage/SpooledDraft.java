package dev.winnow.spi.storage;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/**
 * A draft for an object store. It gathers in a private temporary file and is uploaded when whole, so that a build that
 * fails or is killed leaves nothing in the store.
 */
public abstract class SpooledDraft extends Storage.Draft {
    private final FileChannel spool;

    protected SpooledDraft() throws IOException {
        // Except on Windows, the file loses its name at once, and so cannot outlive the process.
        spool = FileChannel.open(
                Files.createTempFile("winnow-", ".tmp"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    @Override
    public final void write(byte[] bytes, int offset, int length) throws IOException {
        for (ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length); rest.hasRemaining(); ) {
            spool.write(rest);
        }
    }

    /** An object is durable once it is uploaded. */
    @Override
    public final void sync() {}

    protected final long size() throws IOException {
        return spool.size();
    }

    /** The bytes from the start. Each attempt at an upload takes a new stream. */
    protected final InputStream contents() {
        try {
            return new FilterInputStream(Channels.newInputStream(spool.position(0))) {
                @Override
                public void close() {
                    // The spool stays open for the next attempt.
                }
            };
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public final void close() throws IOException {
        spool.close();
    }
}
