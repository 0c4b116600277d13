package dev.winnow.cli.command;

import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.cli.output.Messages;
import dev.winnow.cli.output.Output;
import dev.winnow.cli.output.Remedies;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.CancellationException;

/** Turns whatever ended a command into one line and an exit status. */
public final class Failures {
    private static final int FAILED = 1;
    private static final int WRONG_USAGE = 2;
    private static final int INTERRUPTED = 130;

    private Failures() {}

    /** The arguments are those of the command, for a remedy that repeats it. */
    public static int report(Throwable failure, Messages messages, String... arguments) {
        if (failure instanceof Output.ClosedPipeException) {
            return 0;
        }
        messages.error(Remedies.forCommand(describe(failure), Console.commandName(), List.of(arguments)));
        if (System.getenv("WINNOW_TRACE") != null) {
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            trace.toString().replace("\t", "    ").lines().forEach(messages::note);
        }
        if (failure instanceof CancellationException) {
            return INTERRUPTED;
        }
        return failure instanceof UsageException ? WRONG_USAGE : FAILED;
    }

    public static String describe(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError) {
                return "Out of memory (" + cause.getMessage()
                        + "). Give Java a larger heap, for example with JAVA_OPTS=-Xmx8g.";
            }
        }
        if (failure instanceof CancellationException) {
            return "Interrupted. Finished index files are kept; run the command again to go on.";
        }
        if (failure instanceof WinnowException) {
            return String.valueOf(failure.getMessage());
        }
        return "Unexpected failure: " + failure + ". Set WINNOW_TRACE=1 to see where, and please report it.";
    }
}
