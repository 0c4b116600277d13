package dev.winnow.cli.command;

import dev.winnow.BuildOptions;
import dev.winnow.cli.output.Messages;
import dev.winnow.cli.output.Output;
import dev.winnow.cli.output.ProgressDisplay;
import java.io.InputStream;
import java.util.function.Function;

/** What a command has of the process that runs it. */
public record Console(
        InputStream in, Output out, Messages messages, Interruption interruption, ProgressDisplay progress) {
    public Console(InputStream in, Output out, Messages messages, Interruption interruption) {
        this(in, out, messages, interruption, new ProgressDisplay(messages));
    }

    /** The same, with results going elsewhere. */
    public Console withOutput(Output other) {
        return new Console(in, other, messages, interruption, progress);
    }

    /** The name that the user calls the command by, for commands that are suggested. */
    public static String commandName() {
        return System.getProperty("winnow.command", "winnow");
    }

    /** Runs a long job with a progress bar, so that Ctrl-C lets it tidy up. */
    public <T> T job(Function<BuildOptions, T> job) {
        out.flush();
        interruption.defer();
        try {
            return job.apply(
                    BuildOptions.defaults().withProgress(progress).withCancellation(interruption::isRequested));
        } finally {
            progress.clear();
        }
    }

    /** Java cannot ask this of one stream, so the launcher does. */
    public static boolean isTerminal(String stream) {
        return Boolean.getBoolean("winnow.terminal." + stream);
    }
}
