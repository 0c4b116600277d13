package dev.winnow.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.WinnowException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Standard output: whole lines of UTF-8, buffered. Unlike a PrintStream, it reports a failed write. */
public final class Output {
    private static final int BUFFER_CHARS = 32_768;
    private static final long LONGEST_WAIT_NANOS = 100_000_000;

    private final OutputStream stream;
    private final boolean terminal;
    private final StringBuilder pending = new StringBuilder();
    private long waitingSince = System.nanoTime();
    private boolean started;

    /** The reader has all that it wants, as with {@code | head}. */
    public static final class ClosedPipeException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    public Output(OutputStream stream, boolean terminal) {
        this.stream = new BufferedOutputStream(stream, 1 << 16);
        this.terminal = terminal;
    }

    public boolean isTerminal() {
        return terminal;
    }

    /** A line for people. Control characters are spelled out wherever it goes. */
    public void line(String text) {
        append(Printable.of(text));
    }

    /** A line for programs. It is exact, unless it goes to a terminal. */
    public void record(String text) {
        append(terminal ? Printable.of(text) : text);
    }

    /** Takes back all lines, if none has left the buffer yet. */
    public boolean retract() {
        if (!started) {
            pending.setLength(0);
        }
        return !started;
    }

    /** Bytes of a binary format, which has no lines. */
    public void write(byte[] bytes, int start, int length) {
        started |= length > 0;
        try {
            stream.write(bytes, start, length);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public void flush() {
        byte[] bytes = pending.toString().getBytes(UTF_8);
        pending.setLength(0);
        write(bytes, 0, bytes.length);
        try {
            stream.flush();
        } catch (IOException e) {
            throw failure(e);
        }
        waitingSince = System.nanoTime();
    }

    private static RuntimeException failure(IOException cause) {
        // The JVM ignores SIGPIPE, and gives EPIPE no exception of its own.
        return String.valueOf(cause.getMessage()).contains("Broken pipe")
                ? new ClosedPipeException()
                : new WinnowException(
                        "Cannot write the output, so it is incomplete: " + cause.getMessage() + ".", cause);
    }

    private void append(String line) {
        pending.append(line).append('\n');
        // Rare matches in a long scan show up as they come, and so does a closed pipe.
        if (pending.length() >= BUFFER_CHARS || System.nanoTime() - waitingSince > LONGEST_WAIT_NANOS) {
            flush();
        }
    }
}
