package dev.winnow.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.PatternSyntaxException;
import dev.winnow.UsageException;
import dev.winnow.spi.text.Names;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A regular expression in RE2's syntax, which is matched in linear time. Thread-safe. */
public final class Regex {
    private static final int MAX_LENGTH = 10_000;
    private static final int MAX_SIZE = 20_000;
    private static final int MAX_DEPTH = 100;

    private static final Pattern PART = Pattern.compile(
            "\\\\Q.*?(?:\\\\E|\\z)|\\\\[xpP]\\{[^}]*}|\\\\.|\\[\\^?+]?+(?:\\[:\\^?[a-z]+:]|\\\\.|[^]])*+]"
                    + "|\\{(\\d{1,4})(?:,(\\d{0,4}))?}|.",
            Pattern.DOTALL);

    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[a-zA-Z-]*i");
    private static final Pattern HEX = Pattern.compile("\\\\x\\{0*(10\\p{XDigit}{4}|\\p{XDigit}{1,5})}");

    /** RE2/J never finishes folding the case of U+1C80 to U+1C88, alone or in a range. */
    private static final Pattern UNFOLDABLE =
            Pattern.compile("[\\x{1C80}-\\x{1C88}]|^\\[.*[\\x00-\\x{1C88}]-\\\\?[^\\x00-\\x{1C88}]", Pattern.DOTALL);

    private final com.google.re2j.Pattern compiled;

    public Regex(String pattern) {
        String fault =
                pattern.length() > MAX_LENGTH ? "it is longer than " + MAX_LENGTH + " characters" : fault(pattern);
        if (fault != null) {
            throw refusal(pattern, fault);
        }
        try {
            compiled = com.google.re2j.Pattern.compile(pattern);
        } catch (PatternSyntaxException e) {
            throw refusal(pattern, e.getDescription() + "; the syntax is RE2's, without backreferences or lookaround");
        }
    }

    public boolean occursIn(byte[] text, int start, int end) {
        // Through a string, since the library's own decoding can run past the end of invalid UTF-8.
        return compiled.matcher(new String(text, start, end - start, UTF_8)).find();
    }

    /** The library has no limits of its own. It writes each counted repeat out, so nested ones multiply. */
    private static @Nullable String fault(String pattern) {
        boolean ignoresCase = IGNORES_CASE.matcher(pattern).find();
        Deque<Long> outer = new ArrayDeque<>();
        long size = 0;
        long last = 0;
        for (Matcher part = PART.matcher(pattern); part.find(); ) {
            if (part.group(1) != null) {
                String most = part.group(2) == null || part.group(2).isEmpty() ? part.group(1) : part.group(2);
                long repeated = last * Math.max(1, Long.parseLong(most));
                size += repeated - last;
                last = repeated;
            } else if (part.group().equals("(")) {
                outer.push(size);
                size = 0;
            } else if (part.group().equals(")") && !outer.isEmpty()) {
                last = Math.max(1, size);
                size = last + outer.pop();
            } else {
                last = part.group().startsWith("\\Q") ? part.group().length() : 1;
                size += last;
            }
            if (size > MAX_SIZE || outer.size() > MAX_DEPTH) {
                return "it nests or repeats too much; simplify it";
            }
            if (ignoresCase && UNFOLDABLE.matcher(unescaped(part.group())).find()) {
                return "(?i) cannot fold the letters U+1C80 to U+1C88; match against lower(column) instead";
            }
        }
        return null;
    }

    private static String unescaped(String part) {
        return HEX.matcher(part)
                .replaceAll(hex -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(hex.group(1), 16))));
    }

    private static UsageException refusal(String pattern, String fault) {
        return new UsageException("Cannot use the regular expression '" + Names.excerpt(pattern) + "': " + fault + ".");
    }
}
