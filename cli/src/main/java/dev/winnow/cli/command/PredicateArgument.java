package dev.winnow.cli.command;

import dev.winnow.Predicate;

/** A predicate as a word of the command line. */
public final class PredicateArgument {
    private PredicateArgument() {}

    /** Puts a space before a predicate such as {@code -5 = x}, which picocli would take for an option. */
    public static String[] shield(String[] args) {
        String[] shielded = args.clone();
        for (int i = 0; i < args.length && !args[i].equals("--"); i++) {
            if (args[i].startsWith("-")
                    && !args[i].startsWith("--")
                    && args[i].matches("(?s)-(?=[\\d.\\s]).*[\\s=<>].*")) {
                shielded[i] = " " + args[i];
            }
        }
        return shielded;
    }

    /** Parses it, with positions in errors as the user typed it. */
    public static Predicate parse(String argument) {
        return Predicate.parse(argument.startsWith(" -") ? argument.substring(1) : argument);
    }
}
