package dev.winnow;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says what to do about the usual ways in which a predicate is mistyped. */
final class SyntaxRemedies {
    private static final int CONTEXT = 120;
    private static final String OPERATOR = "\\s*([=<>!]|(?<=\\s)(NOT|IN|IS|I?LIKE|RLIKE|BETWEEN)\\b)";
    private static final Pattern WHERE = Pattern.compile("(?i)\\s*WHERE\\b(?!\\s*[=<>!.\\[])");
    private static final Pattern DIGITS_BEFORE = Pattern.compile("(?<![\\w.])\\d{1,4}$");
    private static final Pattern REST_OF_TIME =
            Pattern.compile("-\\d\\d?-\\d\\d?([ T]\\d\\d?:[\\d:.]+)?|:\\d\\d[\\d:.]*");
    private static final Pattern NAME_BEFORE =
            Pattern.compile("(?iU)(?:^|\\(|\\b(?:AND|OR|NOT)\\s)\\s*(\\p{L}\\w* ?)$");
    private static final Pattern REST_OF_NAME = Pattern.compile("(?iU)(-?\\w+([ -]\\w+){0,8}?)" + OPERATOR);
    private static final Pattern CLAUSE = Pattern.compile("(?i)((ORDER|GROUP)\\s+BY|LIMIT(?=\\s+\\d))\\b");

    private SyntaxRemedies() {}

    /** For a token that does not belong at this position. */
    static Optional<String> at(String sql, int position) {
        String before = sql.substring(Math.max(0, position - CONTEXT), position);
        String after = sql.substring(position, Math.min(sql.length(), position + CONTEXT));
        if (WHERE.matcher(sql).lookingAt()) {
            return Optional.of("Leave out the word WHERE, as in id = 7");
        }
        Matcher clause = CLAUSE.matcher(after);
        if (clause.lookingAt()) {
            return Optional.of(
                    "A predicate is only the condition, so leave out " + clause.group(1) + " and what follows");
        }
        Matcher digits = DIGITS_BEFORE.matcher(before);
        Matcher time = REST_OF_TIME.matcher(after);
        if (digits.find() && time.lookingAt()) {
            return Optional.of("Dates and times take single quotes, as in '" + digits.group() + time.group() + "'");
        }
        Matcher start = NAME_BEFORE.matcher(before);
        Matcher rest = REST_OF_NAME.matcher(after);
        if (start.find() && rest.lookingAt()) {
            return Optional.of("Such a name takes double quotes, as in \"" + start.group(1) + rest.group(1) + "\"");
        }
        if (after.startsWith("&&") || after.startsWith("||")) {
            return Optional.of("Write AND for && and OR for ||");
        }
        return after.strip().equals(";") ? Optional.of("Leave out the semicolon") : Optional.empty();
    }
}
