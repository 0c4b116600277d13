package dev.winnow.cli.output;

import dev.winnow.Remedy;
import dev.winnow.spi.storage.Location;
import java.util.ArrayList;
import java.util.List;

/** Turns the library's remedies into commands. */
public final class Remedies {
    private static final int LONGEST_COMMAND = 500;

    private Remedies() {}

    /** Spells out the command that has just failed, with the option that it lacks. */
    public static String forCommand(String message, String program, List<String> arguments) {
        String sentence = " " + Remedy.SKIP_UNFINISHED;
        if (arguments.isEmpty() || !message.contains(sentence)) {
            return message;
        }
        // These two have no such option.
        if (List.of("sql", "inspect").contains(arguments.get(0))) {
            return message.replace(sentence, "");
        }
        List<String> words = new ArrayList<>(List.of(program, arguments.get(0), "--skip-unfinished"));
        words.addAll(arguments.subList(1, arguments.size()));
        String command = ShellWords.join(words);
        boolean mayHavePassword = arguments.stream()
                .anyMatch(word -> !Location.withoutPassword(word).equals(word));
        return mayHavePassword || command.length() > LONGEST_COMMAND
                ? message
                : message.replace(sentence, " Or leave such files out: " + command);
    }

    public static String asCommands(String message) {
        return Remedy.reword(message, remedy -> switch (remedy) {
            case CREATE_INDEX -> "Run 'winnow index' to create one.";
            case CREATE_PREFIX_INDEX -> "Run 'winnow index --prefix' to create one.";
            case REFRESH -> "Run 'winnow refresh'.";
            case REBUILD -> "Run 'winnow rebuild'.";
            case RECORD_SEEK_POINTS -> "Run 'winnow index --seek-points' to record them.";
            case REWRITE -> "Run 'winnow rewrite' to get smaller pages.";
            case INDEX_ELSEWHERE -> "Fix that, or keep the index elsewhere with --index-dir.";
            case SKIP_UNFINISHED -> "Or leave such files out with --skip-unfinished.";
            case BUILD_FILTER -> "Make one with 'winnow filter build'.";
        });
    }
}
