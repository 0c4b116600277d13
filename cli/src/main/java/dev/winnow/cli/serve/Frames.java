package dev.winnow.cli.serve;

import dev.winnow.cli.output.JsonObject;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.CancellationException;

/**
 * One connection of the Python package. A request is a length and a body as {@code winnow serve} takes it. The answer is
 * frames of a kind, a length and that many bytes, up to a result or an error. Lengths are 32 bits, big-endian.
 */
final class Frames implements Closeable {
    /** One message of an Arrow stream. The other kinds hold JSON. */
    static final char ARROW = 'A';

    static final char PROGRESS = 'P';
    static final char WARNING = 'W';
    static final char RESULT = 'R';
    static final char ERROR = 'E';

    /** The JDK copies all that one call is given out of the heap, however little the socket takes. */
    private static final int PIECE = 1 << 17;

    private final SocketChannel channel;

    /** Small frames of a stream wait for the next one, so that a lookup's answer is one write. */
    private final ByteBuffer unsent = ByteBuffer.allocate(1 << 14);

    Frames(SocketChannel channel) {
        this.channel = channel;
    }

    byte[] receive() throws IOException {
        return read(ByteBuffer.wrap(read(Integer.BYTES)).getInt());
    }

    private byte[] read(int length) throws IOException {
        byte[] bytes = new byte[length];
        for (int done = 0; done < length; ) {
            int count = channel.read(ByteBuffer.wrap(bytes, done, Math.min(PIECE, length - done)));
            if (count < 0) {
                throw new EOFException();
            }
            done += count;
        }
        return bytes;
    }

    void send(char kind, JsonObject json) {
        send(kind, Server.bytes(json));
    }

    /** Throws a {@link CancellationException} if the client has hung up. */
    synchronized void send(char kind, byte[] bytes) {
        try {
            if (unsent.remaining() < 1 + Integer.BYTES) {
                flush();
            }
            unsent.put((byte) kind).putInt(bytes.length);
            if (bytes.length > unsent.remaining()) {
                flush();
                write(bytes, bytes.length);
            } else {
                unsent.put(bytes);
            }
            if (kind != ARROW) {
                flush();
            }
        } catch (IOException e) {
            throw new CancellationException();
        }
    }

    private void flush() throws IOException {
        int length = unsent.position();
        unsent.clear();
        write(unsent.array(), length);
    }

    private void write(byte[] bytes, int length) throws IOException {
        for (int done = 0; done < length; ) {
            done += channel.write(ByteBuffer.wrap(bytes, done, Math.min(PIECE, length - done)));
        }
    }

    boolean isClosed() {
        return !channel.isOpen();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
