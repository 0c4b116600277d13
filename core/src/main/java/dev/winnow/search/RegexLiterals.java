package dev.winnow.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the literals that every match of a regular expression holds. It reads only the syntax that Java, RE2 and Joni
 * agree on, and asks for nothing of a pattern that has any other.
 */
public final class RegexLiterals {
    private static final int MAX_DEPTH = 50;

    private static final Pattern FLAGS = Pattern.compile("\\(\\?[imsuUd-]+\\)");
    private static final Pattern GROUP = Pattern.compile("\\((\\?([imsuUd-]*:|P?<[A-Za-z]\\w*>)|(?![?*]))");
    private static final Pattern QUANTIFIER = Pattern.compile("([*+?]|\\{\\d+(,\\d*)?})[?+]?");
    private static final Pattern AT_LEAST_ONCE = Pattern.compile("\\+.?|\\{[1-9]\\d*(,\\d*)?}");

    /** Whatever matches some one character, or a place, that is not spelled out. */
    private static final Pattern WILDCARD = Pattern.compile("\\.|\\\\([dDwWsSbBAzZhHvVR]|[pP]\\{[\\w=^]+})"
            + "|\\[\\^?+(?:[^\\[\\]\\\\]|\\\\[^QEcpP]|\\\\[pP]\\{[\\w=^]+})++]");

    private static final Pattern LITERAL =
            Pattern.compile("[^\\\\.\\[\\]{}()*+?|^$\\p{Cs}]|\\\\[tnr !\"#$%&()*+,./:;=?@\\[\\\\\\]^_{|}~-]");

    private final String pattern;
    private int at;
    private boolean understood = true;

    private RegexLiterals(String pattern) {
        this.pattern = pattern;
    }

    public static Need of(String pattern) {
        RegexLiterals reader = new RegexLiterals(pattern);
        Need need = reader.alternatives(0);
        return reader.understood && reader.at == pattern.length() ? need : Need.nothing();
    }

    private Need alternatives(int depth) {
        List<Need> arms = new ArrayList<>();
        do {
            arms.add(sequence(depth));
        } while (accept('|'));
        return arms.size() == 1 ? arms.get(0) : new Need.AnyOf(arms);
    }

    private Need sequence(int depth) {
        List<Need> parts = new ArrayList<>();
        StringBuilder run = new StringBuilder();
        // Only a line break or nothing lies before ^ and after $, and neither is a part of a word.
        boolean opens = false;
        while (understood && at < pattern.length() && pattern.charAt(at) != '|' && pattern.charAt(at) != ')') {
            String literal = take(LITERAL);
            if (literal == null && take(FLAGS) != null) {
                // Joni takes the rest of the group for one, with its alternatives.
                understood &= parts.isEmpty() && run.isEmpty();
                continue;
            }
            boolean starts = literal == null && accept('^');
            boolean ends = literal == null && !starts && accept('$');
            Need inner = literal != null || starts || ends ? Need.nothing() : groupOrWildcard(depth);
            String quantifier = starts || ends ? null : take(QUANTIFIER);
            boolean required =
                    quantifier == null || AT_LEAST_ONCE.matcher(quantifier).matches();
            if (literal != null && required) {
                run.append(unescaped(literal));
            }
            if (literal == null || quantifier != null) {
                parts.add(Need.piece(run.toString().getBytes(UTF_8), opens, ends));
                parts.add(required ? inner : Need.nothing());
                run.setLength(0);
                opens = starts;
            }
        }
        parts.add(Need.piece(run.toString().getBytes(UTF_8), opens, false));
        parts.removeIf(Need.nothing()::equals);
        return new Need.AllOf(parts);
    }

    private Need groupOrWildcard(int depth) {
        if (depth < MAX_DEPTH && take(GROUP) != null) {
            Need inner = alternatives(depth + 1);
            understood &= accept(')');
            return inner;
        }
        understood &= take(WILDCARD) != null;
        return Need.nothing();
    }

    private static String unescaped(String literal) {
        return switch (literal) {
            case "\\t" -> "\t";
            case "\\n" -> "\n";
            case "\\r" -> "\r";
            default -> literal.startsWith("\\") ? literal.substring(1) : literal;
        };
    }

    private boolean accept(char symbol) {
        boolean found = at < pattern.length() && pattern.charAt(at) == symbol;
        at += found ? 1 : 0;
        return found;
    }

    private @Nullable String take(Pattern syntax) {
        Matcher matcher = syntax.matcher(pattern).region(at, pattern.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher.group();
    }
}
