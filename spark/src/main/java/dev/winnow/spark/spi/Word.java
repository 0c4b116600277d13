package dev.winnow.spark.spi;

import dev.winnow.spark.tree.Scala;
import java.util.Map;
import org.antlr.v4.runtime.Token;
import org.apache.spark.QueryContext;
import org.apache.spark.sql.AnalysisException;
import scala.Option;

/** A name or value from a statement, and where it stands. */
public record Word(String text, int line, int position) {
    public static Word at(Token token, String text) {
        return new Word(text, token.getLine(), token.getCharPositionInLine());
    }

    /** An ordinary Spark error at this word. */
    public AnalysisException error(String message) {
        return new AnalysisException(
                message,
                Option.apply(line),
                Option.apply(position),
                Option.empty(),
                Option.empty(),
                Scala.map(Map.of()),
                new QueryContext[0]);
    }

    @Override
    public String toString() {
        return text;
    }
}
