package dev.winnow.index;

import dev.winnow.spi.storage.Storage;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Writes the frame that all index files share: the magic number, blocks, a footer block, a trailer block, and the magic
 * number again. A block is its bytes and their CRC32C. The trailer is the footer's length and the format version.
 */
final class IndexFileWriter implements Closeable {
    private static final int BUFFER = 256 * 1024;

    private final String name;
    private final Storage.Draft draft;
    private final DataOutputStream out;
    private long position = Integer.BYTES;

    IndexFileWriter(Storage storage, String name) throws IOException {
        this.name = name;
        draft = storage.create();
        out = new DataOutputStream(new BufferedOutputStream(draft, BUFFER));
        out.writeInt(IndexFile.MAGIC);
    }

    Extent block(byte[] bytes) throws IOException {
        out.write(bytes);
        out.writeInt(IndexFile.checksum(name, position, bytes, bytes.length));
        Extent extent = new Extent(position, bytes.length + Integer.BYTES);
        position += extent.length();
        return extent;
    }

    /**
     * Ends the file, gives it its name, and returns that.
     *
     * @param durable whether to wait for the disk; a segment need not, as a torn one fails its checksum and is rebuilt
     */
    String publish(IndexOutput footer, boolean durable) throws IOException {
        int footerLength = block(footer.toBytes()).length();
        byte[] trailer = ByteBuffer.allocate(2 * Integer.BYTES)
                .putInt(footerLength)
                .putInt(IndexFile.VERSION)
                .array();
        out.write(trailer);
        // The same in every format, so that each release can tell a later one's file from a damaged one.
        out.writeInt(IndexFile.checksum(trailer, trailer.length));
        out.writeInt(IndexFile.MAGIC);
        out.flush();
        if (durable) {
            draft.sync();
        }
        draft.publish(name);
        return name;
    }

    @Override
    public void close() throws IOException {
        draft.close();
    }
}
