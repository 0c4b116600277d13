package dev.winnow.spark.spi;

import dev.winnow.spark.tree.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;

/** A cursor over a statement. It uses Spark's lexer, so that comments and quotes mean what they do to Spark. */
public final class Tokens {
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{N}_]+");

    private final String text;
    private final SqlBaseLexer lexer;
    private final List<Token> read = new ArrayList<>();
    private int position;

    public Tokens(String text) {
        this.text = text;
        lexer = new SqlBaseLexer(new UpperCaseCharStream(CharStreams.fromString(text)));
        lexer.removeErrorListeners();
    }

    /** Reads no further than it must, as most statements are told from ours by their first word. */
    public Token peek(int ahead) {
        while (read.size() <= position + ahead) {
            Token token = lexer.nextToken();
            if (token.getChannel() == Token.DEFAULT_CHANNEL) {
                read.add(token);
            }
        }
        return read.get(position + ahead);
    }

    public Token next() {
        Token token = peek(0);
        position++;
        return token;
    }

    public boolean atEnd() {
        return peek(0).getType() == Token.EOF;
    }

    /** Whether the text has a comment that nothing closes. Ask {@linkplain #atEnd at the end}. */
    public boolean endsInComment() {
        return lexer.has_unclosed_bracketed_comment;
    }

    /** Whether these words or signs come next, in any letter case. */
    public boolean at(String... words) {
        return at(0, words);
    }

    private boolean at(int ahead, String... words) {
        for (int i = 0; i < words.length; i++) {
            if (!peek(ahead + i).getText().equalsIgnoreCase(words[i])) {
                return false;
            }
        }
        return true;
    }

    /** Whether they come anywhere in the rest. */
    public boolean has(String... words) {
        for (int ahead = 0; peek(ahead).getType() != Token.EOF; ahead++) {
            if (at(ahead, words)) {
                return true;
            }
        }
        return false;
    }

    public boolean accept(String... words) {
        boolean found = at(words);
        position += found ? words.length : 0;
        return found;
    }

    public void expect(String... words) throws ParseException {
        for (String word : words) {
            if (!accept(word)) {
                throw expected(word.length() == 1 ? "'" + word + "'" : word);
            }
        }
    }

    /** Passes over closing semicolons, and says whether nothing else is left. */
    public boolean acceptEnd() {
        while (at(";")) {
            next();
        }
        return atEnd();
    }

    public Word name(String what) throws ParseException {
        String name = peek(0).getText();
        if (peek(0).getType() == SqlBaseLexer.BACKQUOTED_IDENTIFIER) {
            return Word.at(next(), name.substring(1, name.length() - 1).replace("``", "`"));
        }
        if (!PLAIN_NAME.matcher(name).matches()) {
            throw expected(what);
        }
        return Word.at(next(), name);
    }

    /** Names with dots between them. */
    public List<Word> path(String what) throws ParseException {
        List<Word> names = new ArrayList<>();
        do {
            names.add(name(what));
        } while (accept("."));
        return names;
    }

    public boolean atString() {
        int type = peek(0).getType();
        return type == SqlBaseLexer.STRING_LITERAL || type == SqlBaseLexer.DOUBLEQUOTED_STRING;
    }

    public Word string(String what) throws ParseException {
        if (atString() && new CatalystSqlParser().parseExpression(peek(0).getText()) instanceof Literal string) {
            return Word.at(next(), string.value().toString());
        }
        throw expected(what + " in quotes");
    }

    /** A string, or a number without quotes. */
    public Word value() throws ParseException {
        if (peek(0).getText().matches("\\.?\\d.*")) {
            Token number = next();
            return Word.at(number, number.getText());
        }
        return string("a value");
    }

    /** Where a token starts in the text. The lexer counts code points, and strings count chars. */
    public int offset(Token token) {
        return token.getType() == Token.EOF ? text.length() : text.offsetByCodePoints(0, token.getStartIndex());
    }

    /** The text from a token up to an offset. Blanks stand for what is before it, so that errors keep their positions. */
    public String excerpt(Token first, int end) {
        int start = offset(first);
        return text.substring(0, start).replaceAll("[^\\n]", " ") + text.substring(start, end);
    }

    public String rest() {
        return excerpt(peek(0), text.length());
    }

    public ParseException expected(String what) {
        ParserRuleContext context = new ParserRuleContext();
        context.start = peek(0);
        context.stop = peek(0);
        String found = atEnd() ? "end of input" : "'" + peek(0).getText() + "'";
        return new ParseException(
                "PARSE_SYNTAX_ERROR", Scala.map(Map.of("error", found, "hint", ": expected " + what)), context);
    }
}
