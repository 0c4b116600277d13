package dev.winnow.cli.output;

import java.util.HexFormat;

/** Keeps text from steering a terminal. */
public final class Printable {
    private Printable() {}

    /** The text with JSON's escapes for control characters, so that compact JSON keeps its meaning. */
    public static String of(String text) {
        if (isPlain(text)) {
            return text;
        }
        StringBuilder shown = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '\n' -> shown.append("\\n");
                case '\r' -> shown.append("\\r");
                case '\t' -> shown.append("\\t");
                default -> shown.append(isControl(c) ? "\\u" + HexFormat.of().toHexDigits(c) : String.valueOf(c));
            }
        }
        return shown.toString();
    }

    /**
     * A string as a table of rows shows it. If it could not be copied from there as it is, it is a literal such as
     * {@code E'two\nlines'}. A key file would take a quote at the start for CSV's.
     */
    public static String pastable(String text) {
        boolean plain = !text.isEmpty()
                && isPlain(text)
                && !hasPadding(text)
                && !text.startsWith("\"")
                && !text.startsWith("E'");
        return plain ? text : "E'" + of(text.replace("\\", "\\\\").replace("'", "''")) + "'";
    }

    /** Whether the text starts or ends with a character that cannot be seen. */
    static boolean hasPadding(String text) {
        return !text.isEmpty() && (isBlank(text.charAt(0)) || isBlank(text.charAt(text.length() - 1)));
    }

    private static boolean isBlank(char c) {
        return c <= ' ' || (c >= 0x80 && (Character.isSpaceChar(c) || c == 0x200B || c == 0xFEFF));
    }

    static boolean isPlain(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (isControl(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    /** Also Unicode's line separators, and the embeddings, overrides and isolates that reorder a line. */
    private static boolean isControl(char c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }
}
