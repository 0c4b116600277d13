package dev.winnow.sql.shell;

import dev.winnow.spark.spi.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.Token;

/**
 * One statement of a script, from its first word up to its semicolon.
 *
 * @param line where it starts, from 1
 * @param column where it starts, from 0
 * @param ended whether it has its semicolon
 */
record Statement(String text, int line, int column, boolean ended) {
    /** The lexer gives a quote on its own only if nothing closes it. */
    private static final Set<String> OPEN_QUOTES = Set.of("'", "\"", "`");

    static List<Statement> split(String script) {
        List<Statement> statements = new ArrayList<>();
        Tokens tokens = new Tokens(script);
        while (!tokens.acceptEnd()) {
            Token first = tokens.peek(0);
            Token last = first;
            boolean open = false;
            while (!tokens.atEnd() && (open || !tokens.at(";"))) {
                last = tokens.next();
                open |= OPEN_QUOTES.contains(last.getText());
            }
            String text = script.substring(
                    tokens.offset(first), tokens.offset(last) + last.getText().length());
            statements.add(new Statement(text, first.getLine(), first.getCharPositionInLine(), tokens.at(";")));
        }
        if (tokens.endsInComment()) {
            // Spark refuses it. Otherwise the rest of a statement, and all that follow, would be left out in silence.
            statements.removeIf(statement -> !statement.ended);
            statements.add(new Statement("/*", (int) script.lines().count(), 0, false));
        }
        return statements;
    }
}
