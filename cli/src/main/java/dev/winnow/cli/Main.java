package dev.winnow.cli;

import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.Failures;
import dev.winnow.cli.command.Interruption;
import dev.winnow.cli.output.Messages;
import dev.winnow.cli.output.Output;
import dev.winnow.cli.query.PlainFind;
import java.io.FileDescriptor;
import java.io.FileOutputStream;

/** The entry point of the {@code winnow} command. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {

        Console console = new Console(
                System.in,
                new Output(new FileOutputStream(FileDescriptor.out), Console.isTerminal("stdout")),
                new Messages(new FileOutputStream(FileDescriptor.err), Console.isTerminal("stderr")),
                new Interruption());
        // Whatever a library prints must not end up among the results.
        System.setOut(System.err);
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, failure) -> Runtime.getRuntime().halt(Failures.report(failure, console.messages())));
        int status = run(console, args);
        // After a signal the JVM is on its way out already, with that signal's status.
        if (!console.interruption().isRequested()) {
            System.exit(status);
        }
    }

    /** Runs one command, and returns its exit status. */
    static int run(Console console, String... args) {
        try {
            PlainFind.parse(args).orElseGet(() -> Arguments.parse(args)).run(console);
            console.out().flush();
            return 0;
        } catch (RuntimeException | Error failure) {
            return Failures.report(failure, console.messages(), args);
        } finally {
            console.interruption().commandEnded();
        }
    }
}
