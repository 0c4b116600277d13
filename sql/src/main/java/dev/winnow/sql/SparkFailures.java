package dev.winnow.sql;

import dev.winnow.WinnowException;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;

/** Puts Spark's failures into one line. */
public final class SparkFailures {
    private SparkFailures() {}

    public static String describe(Throwable failure) {
        // Spark wraps what a task threw in errors about tasks and stages. Its innermost error says the most.
        Throwable named = null;
        Throwable root = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof WinnowException) {
                return String.valueOf(cause.getMessage());
            }
            root = cause;
            named = cause instanceof SparkThrowable error && error.getCondition() != null ? cause : named;
        }
        if (named == null || named.equals(root) || named instanceof AnalysisException) {
            return firstParagraph(named == null ? root : named);
        }
        return firstParagraph(named) + " " + firstParagraph(root);
    }

    private static String firstParagraph(Throwable failure) {
        String message = failure instanceof AnalysisException analysis ? analysis.message() : failure.getMessage();
        if (message == null) {
            return failure.toString();
        }
        return message.replaceFirst("(?s)( ?SQLSTATE: \\w{5}|\\R==|\\R\\s*at ).*", "")
                .strip()
                .replaceAll("\\s*\\R\\s*", " ");
    }
}
