package dev.winnow;

import dev.winnow.spi.text.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts a predicate into tokens, one at a time. */
final class Lexer {
    enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        SYMBOL,
        /** A question mark whose value is no string. One whose value is a string is a string. */
        PARAMETER,
        END
    }

    private static final List<String> LONG_SYMBOLS = List.of("<=>", "<=", ">=", "<>", "!=", "==");

    private final String sql;
    private final List<? extends @Nullable Object> parameters;
    private int parametersSeen;
    private int next;
    private int start;
    private Kind kind = Kind.END;
    private String text = "";

    Lexer(String sql, List<? extends @Nullable Object> parameters) {
        this.sql = sql;
        this.parameters = parameters;
        advance();
    }

    Kind kind() {
        return kind;
    }

    int position() {
        return start;
    }

    /** Whether the token is this keyword or symbol. */
    boolean is(String expected) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(expected);
    }

    boolean accept(String expected) {
        boolean found = is(expected);
        if (found) {
            advance();
        }
        return found;
    }

    void expect(String expected) {
        if (!accept(expected)) {
            throw expected(Character.isLetter(expected.charAt(0)) ? expected : "'" + expected + "'");
        }
    }

    /** Returns the token's text, without its quotes, and moves on. */
    String take() {
        String taken = text;
        advance();
        return taken;
    }

    /** Returns the value of a {@link Kind#PARAMETER}, and moves on. */
    @Nullable
    Object takeParameter() {
        Object value = parameters.get(parametersSeen - 1);
        advance();
        return value;
    }

    UsageException expected(String what) {
        String found = kind == Kind.END ? "the end" : Names.excerpt(sql.substring(start, next));
        return error(start, "expected " + what + ", but found " + found);
    }

    UsageException error(int position, String problem) {
        return new UsageException(
                "Cannot parse the predicate at position " + (sql.codePointCount(0, position) + 1) + ": " + problem + "."
                        + SyntaxRemedies.at(sql, position)
                                .map(remedy -> " " + remedy + ".")
                                .orElse(""));
    }

    private void advance() {
        while (Character.isWhitespace(peek(0)) || Character.isSpaceChar(peek(0)) || peek(0) == '\uFEFF') {
            next++;
        }
        start = next;
        char first = peek(0);
        if (next == sql.length()) {
            finish(Kind.END);
            if (parametersSeen < parameters.size()) {
                throw error(start, "it has " + parametersSeen + " question marks for " + parameters.size() + " values");
            }
        } else if (first == '?') {
            parameter();
        } else if (first == '\'' || first == '"' || first == '`') {
            quoted(first);
        } else if (isDigit(first) || (first == '.' && isDigit(peek(1)))) {
            number();
        } else if (atWordPart()) {
            skipWord();
            finish(Kind.WORD);
        } else if ("‘’“”".indexOf(first) >= 0) {
            throw error(start, first + " is a typographic quote; use ' for strings and \" for names");
        } else {
            next += symbolLength();
            finish(Kind.SYMBOL);
        }
    }

    private void parameter() {
        if (parametersSeen == parameters.size()) {
            throw error(start, "no value is given for this question mark");
        }
        next++;
        finish(Kind.PARAMETER);
        if (parameters.get(parametersSeen++) instanceof String string) {
            kind = Kind.STRING;
            text = string;
        }
    }

    private int symbolLength() {
        for (String symbol : LONG_SYMBOLS) {
            if (sql.startsWith(symbol, next)) {
                return symbol.length();
            }
        }
        return characterLength();
    }

    private void quoted(char quote) {
        StringBuilder content = new StringBuilder();
        while (true) {
            int end = sql.indexOf(quote, next + 1);
            if (end < 0) {
                throw error(start, "the quote " + quote + " is never closed");
            }
            content.append(sql, next + 1, end);
            next = end + 1;
            if (peek(0) != quote) {
                break;
            }
            content.append(quote);
        }
        kind = quote == '\'' ? Kind.STRING : Kind.QUOTED_NAME;
        text = content.toString();
    }

    private void number() {
        while (isDigit(peek(0)) || peek(0) == '.') {
            next++;
        }
        if ((peek(0) == 'e' || peek(0) == 'E') && (peek(1) == '-' || peek(1) == '+')) {
            next += 2;
        }
        // Letters stay in the token, so that 12abc is reported whole.
        skipWord();
        finish(Kind.NUMBER);
    }

    private void skipWord() {
        while (atWordPart()) {
            next += characterLength();
        }
    }

    private void finish(Kind found) {
        kind = found;
        text = sql.substring(start, next);
    }

    private char peek(int ahead) {
        return next + ahead < sql.length() ? sql.charAt(next + ahead) : '\0';
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private int characterLength() {
        return Character.charCount(sql.codePointAt(next));
    }

    private boolean atWordPart() {
        int c = next < sql.length() ? sql.codePointAt(next) : 0;
        return Character.isLetterOrDigit(c) || c == '_' || c == '$';
    }
}
