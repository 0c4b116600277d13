package dev.winnow.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;

/** Standard error: one-line messages, and on a terminal a status line below them. Thread-safe. */
public final class Messages {
    private static final String ERASE_LINE = "\r\033[K";

    private final PrintStream stream;
    private final boolean terminal;
    private boolean statusShown;

    public Messages(OutputStream stream, boolean terminal) {
        this.stream = new PrintStream(stream, true, UTF_8);
        this.terminal = terminal;
    }

    public boolean isTerminal() {
        return terminal;
    }

    public void error(String message) {
        note("winnow: " + Remedies.asCommands(message));
    }

    public void warning(String message) {
        note("winnow: warning: " + Remedies.asCommands(message));
    }

    public synchronized void note(String message) {
        clearStatus();
        stream.print(Printable.of(message) + "\n");
    }

    synchronized void status(String line) {
        statusShown = true;
        stream.print(ERASE_LINE + Printable.of(line));
    }

    synchronized void clearStatus() {
        if (statusShown) {
            statusShown = false;
            stream.print(ERASE_LINE);
        }
    }
}
