package dev.winnow.spi.text;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** Matches, quotes and suggests names. */
public final class Names {
    private static final int EXCERPT_LENGTH = 60;
    private static final int CHOICES = 12;

    private Names() {}

    /** The position of the exact name, or else of the first in another letter case, or else -1. */
    public static int find(List<String> names, String wanted) {
        int position = names.indexOf(wanted);
        for (int i = 0; position < 0 && i < names.size(); i++) {
            if (names.get(i).equalsIgnoreCase(wanted)) {
                position = i;
            }
        }
        return position;
    }

    /**
     * The names, with a number after each that repeats an earlier one: {@code id}, {@code id#2}. A real column is
     * unlikely to have such a name in another file.
     */
    public static List<String> numberRepeats(List<String> names) {
        if (names.size() < 2) {
            return names;
        }
        Set<String> taken = new HashSet<>(names);
        if (taken.size() == names.size()) {
            return names;
        }
        Set<String> seen = new HashSet<>();
        List<String> distinct = new ArrayList<>();
        for (String name : names) {
            String free = name;
            if (!seen.add(name)) {
                for (int number = 2; !taken.add(free); number++) {
                    free = name + "#" + number;
                }
            }
            distinct.add(free);
        }
        return distinct;
    }

    /** The message for a name that is not among the known ones. */
    public static String unknown(String what, String name, List<String> known) {
        String nearest = nearest(name, known);
        String choices = String.join(
                ", ",
                known.stream()
                        .limit(CHOICES)
                        .map(other -> excerpt(quote(other)))
                        .toList());
        String remedy = nearest != null
                ? " Did you mean " + excerpt(quote(nearest)) + "?"
                : known.isEmpty() ? "" : " Choose from " + choices + (known.size() > CHOICES ? ", ..." : ".");
        return "There is no " + what + " " + excerpt(quote(name)) + "." + remedy;
    }

    /** The known name that is most like this one, unless they have less than half in common. */
    public static @Nullable String nearest(String name, List<String> known) {
        String typed = excerpt(name).toLowerCase(Locale.ROOT);
        ToIntFunction<String> distance =
                other -> LevenshteinDistance.getDefaultInstance().apply(typed, other.toLowerCase(Locale.ROOT));
        return known.stream()
                .min(Comparator.comparingInt(distance))
                .filter(other -> distance.applyAsInt(other) <= (Math.max(typed.length(), other.length()) + 1) / 2)
                .orElse(null);
    }

    /** A name as a predicate spells it. */
    public static String quote(String name) {
        boolean plain = !name.isEmpty() && !Character.isDigit(name.charAt(0));
        for (int i = 0; plain && i < name.length(); i++) {
            plain = Character.isLetterOrDigit(name.charAt(i)) || name.charAt(i) == '_';
        }
        return plain ? name : '"' + name.replace("\"", "\"\"") + '"';
    }

    /** A path of names as a predicate spells it. */
    public static String quote(List<String> path) {
        return String.join(".", path.stream().map(Names::quote).toList());
    }

    /** Users' text, cut to fit into a one-line message. */
    public static String excerpt(String text) {
        String start = text.length() <= EXCERPT_LENGTH ? text : text.substring(0, EXCERPT_LENGTH) + "...";
        return start.replaceAll("\\p{Cc}", " ");
    }
}
