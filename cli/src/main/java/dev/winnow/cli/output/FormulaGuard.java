package dev.winnow.cli.output;

import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts an apostrophe before text that a spreadsheet would run as a formula, and says so the first time. */
public final class FormulaGuard implements UnaryOperator<String> {
    // A lone sign and a signed number are no formulas. Text that looks guarded already gets one more apostrophe, so
    // that the guard can be undone.
    private static final Pattern FORMULA = Pattern.compile("'*+\\s*+(?![-+](?:\\d++(?:\\.\\d++)?)?\\z)[-+=@]");

    private final Consumer<String> warnings;
    private boolean warned;

    public FormulaGuard(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    /** The text that this guard would have turned into the given one, if there is any. */
    public static @Nullable String unguarded(String text) {
        return text.startsWith("'") && FORMULA.matcher(text).lookingAt() ? text.substring(1) : null;
    }

    @Override
    public String apply(String text) {
        if (text.isEmpty()
                || Character.isLetterOrDigit(text.charAt(0))
                || !FORMULA.matcher(text).lookingAt()) {
            return text;
        }
        if (!warned) {
            warned = true;
            warnings.accept("Text that a spreadsheet would run as a formula has an apostrophe before it."
                    + " Add --verbatim for the exact text.");
        }
        return "'" + text;
    }
}
