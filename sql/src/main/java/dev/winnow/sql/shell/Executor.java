package dev.winnow.sql.shell;

import dev.winnow.WinnowException;
import dev.winnow.cli.spi.Screen;
import dev.winnow.cli.spi.SqlRequest;
import dev.winnow.spark.spi.Tokens;
import dev.winnow.sql.SparkFailures;
import dev.winnow.sql.upload.Upload;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;

/** Runs statements one at a time, and prints their results. */
final class Executor {
    private final SparkSession session;
    private final SqlRequest request;
    private final Path staging;
    private volatile boolean cancelled;
    private volatile String jobGroup = "";
    private int count;

    Executor(SparkSession session, SqlRequest request, Path staging) {
        this.session = session;
        this.request = request;
        this.staging = staging;
    }

    /**
     * Runs a statement, and returns a note on its result.
     *
     * @param source the script's name, for errors
     * @throws CancellationException after {@link #cancel}
     */
    String run(Statement statement, @Nullable String source) {
        cancelled = false;
        jobGroup = "statement-" + ++count;
        session.sparkContext().setJobGroup(jobGroup, statement.text(), true);
        long start = System.nanoTime();
        try {
            String done = execute(statement.text());
            return String.format(Locale.ROOT, "(%s, %.2f s)", done, (System.nanoTime() - start) / 1e9);

        } catch (Exception e) { // Spark's own are checked, and mostly not declared.
            if (e instanceof RuntimeException closed && Screen.isClosed(closed)) {
                throw closed;
            }
            if (cancelled) {
                throw new CancellationException();
            }
            String remedy = MaxComputeRemedies.of(statement.text())
                    .map(sentence -> " " + sentence)
                    .orElse("");
            throw new WinnowException(place(statement, source, e) + SparkFailures.describe(e) + remedy, e);
        } finally {
            request.screen().flush();
        }
    }

    /** Stops the statement that is running. Any thread may call it. */
    void cancel() {
        cancelled = true;
        session.sparkContext().cancelJobGroupAndFutureJobs(jobGroup);
    }

    private String execute(String text) throws AnalysisException {
        Tokens tokens = new Tokens(text);
        if (tokens.accept("TUNNEL")) {
            tokens.expect("UPLOAD");
            long rows = Upload.parse(tokens.rest()).run(session, staging, () -> cancelled);
            return Screen.rows(rows) + " uploaded";
        }
        Dataset<Row> result = session.sql(new TrinoTables(text, session).translate());
        // Spark answers a setting by repeating it.
        if (result.columns().length == 0 || (tokens.at("SET") && tokens.has("="))) {
            return "done";
        }
        ZoneId zone = DateTimeUtils.getZoneId(session.conf().get("spark.sql.session.timeZone"));
        Screen.Result printed = request.screen().result(List.of(result.columns()), zone);
        boolean document = result.columns().length == 1 && (tokens.at("EXPLAIN") || tokens.at("SHOW", "CREATE"));
        if (document && printed.isTable()) {
            Results.forEach(
                    result,
                    row -> String.valueOf(row.get(0)).stripTrailing().lines().forEach(request.screen()::line));
            return "done";
        }

        Results.forEach(result, row -> {
            if (cancelled) {
                throw new CancellationException();
            }
            printed.row(row);
        });
        return Screen.rows(printed.finish());
    }

    /** Spark counts from the statement's start, and people from the script's. */
    private static String place(Statement statement, @Nullable String source, Exception failure) {
        String of = source == null ? "" : " of " + source;
        if (failure instanceof AnalysisException error
                && error.line().isDefined()
                && error.startPosition().isDefined()) {
            int line = (Integer) error.line().get();
            int column = (Integer) error.startPosition().get() + (line == 1 ? statement.column() : 0);
            return "Line " + (statement.line() + line - 1) + ", column " + (column + 1) + of + ": ";
        }
        return source == null ? "" : "Line " + statement.line() + of + ": ";
    }
}
