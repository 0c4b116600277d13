package dev.winnow.cli.command;

/** A subcommand. Its class has picocli's annotations, and a line in {@code Arguments}. It fails by throwing. */
public interface Action {
    void run(Console console);
}
