package dev.winnow.cli.query;

import dev.winnow.cli.command.Action;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * Reads the usual spellings of {@code winnow find}. Picocli takes a third of a new process's lookup to reflect on
 * annotations, so it sees only the other command lines, and with them every mistake.
 */
public final class PlainFind {
    private PlainFind() {}

    public static Optional<Action> parse(String... words) {
        if (words.length < 3 || !words[0].equals("find")) {
            return Optional.empty();
        }
        FindCommand find = new FindCommand();
        List<String> operands = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (int i = 1; i < words.length; i++) {
            String word = words[i];
            if (!word.startsWith("-")) {
                operands.add(word);
            } else if (!seen.add(word)) {
                return Optional.empty();
            } else if (word.equals("--count")) {
                find.count = true;
            } else if (++i == words.length
                    || words[i].isEmpty()
                    || words[i].startsWith("-")
                    || !set(find, word, words[i])) {
                return Optional.empty();
            }
        }
        if (operands.size() != 2) {
            return Optional.empty();
        }
        find.query.table.location = operands.get(0);
        find.query.predicate = operands.get(1);
        return Optional.of(find);
    }

    private static boolean set(FindCommand find, String option, String value) {
        try {
            switch (option) {
                case "--index-dir" -> find.query.table.indexDirectory = value;
                case "--format" -> find.result.format = ResultOptions.Encoding.valueOf(value.toUpperCase(Locale.ROOT));
                case "--columns" -> find.columns = List.of(value.split(","));
                case "--limit" -> find.limit = Long.parseLong(value);
                case "--order-by" -> find.order = value;
                default -> {
                    return false;
                }
            }
            // Picocli has rules of its own for quotes in a list.
            return value.indexOf('"') < 0;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }
}
