package dev.winnow.cli.serve;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.winnow.Advice;
import dev.winnow.AdviceOptions;
import dev.winnow.BuildOptions;
import dev.winnow.Column;
import dev.winnow.Explanation;
import dev.winnow.Plan;
import dev.winnow.Predicate;
import dev.winnow.Rows;
import dev.winnow.Table;
import dev.winnow.TableChangedException;
import dev.winnow.TableOptions;
import dev.winnow.TableStatus;
import dev.winnow.UsageException;
import dev.winnow.cli.advise.AdviceReport;
import dev.winnow.cli.advise.Budget;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.cli.query.ExplainCommand;
import dev.winnow.cli.query.KeyOptions;
import dev.winnow.cli.query.Query;
import dev.winnow.cli.upkeep.StatusReport;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** Answers requests on one table. Each lists the table anew, as a command would. Thread-safe. */
final class ServedTable {
    private static final int USUAL_ROWS = 1_000;
    private static final int MAX_ROWS = 100_000;

    /** Each open table keeps a listing, and callers could name any number of time zones. */
    private static final int MAX_OPEN = 4;

    private final TableArguments arguments;
    private final LoadingCache<Opening, Table> open;

    private record Opening(ZoneId zone, boolean logged) {}

    ServedTable(TableArguments arguments, Console console) {
        this.arguments = arguments;
        open = Caffeine.newBuilder()
                .maximumSize(MAX_OPEN)
                .executor(Runnable::run)
                .build(how -> {
                    TableOptions options = TableOptions.defaults().withTimeZone(how.zone);
                    return how.logged ? arguments.open(console, options) : arguments.openUnlogged(console, options);
                });
        // A wrong path fails the command, and the first request finds the listing ready.
        table(ZoneOffset.UTC, true).snapshot().plan(new Predicate.Constant(false));
    }

    JsonObject find(Request request) {
        int limit = request.whole("limit", USUAL_ROWS, 0, MAX_ROWS);
        List<String> columns = request.names("columns");
        return query(request, plan -> {
            if (request.flag("count", false)) {
                return new JsonObject().with("count", plan.count());
            }
            try (Rows rows = columns.isEmpty() ? plan.rows() : plan.rows(columns)) {
                return RowsAnswer.of(rows, limit, zone(request), request.flag("text", false));
            }
        });
    }

    JsonObject explain(Request request) {
        Explanation explanation = query(request, Plan::explain);
        JsonObject json = ExplainCommand.json(explanation);
        return request.flag("tiles", false)
                ? json.with(
                        "tiles",
                        explanation.tiles().stream()
                                .map(tile -> new JsonObject()
                                        .with("path", tile.path())
                                        .with("files", tile.files())
                                        .with("rows", tile.rows())
                                        .with("cells", tile.cells()))
                                .toList())
                : json;
    }

    JsonObject check(Request request) {
        String column = request.text("column");
        List<Boolean> answers = new ArrayList<>();
        for (boolean maybe :
                table(zone(request), true).snapshot().gate(column).mightContainEach(request.requiredList("keys"))) {
            answers.add(maybe);
        }
        return new JsonObject().with("maybe", answers);
    }

    JsonObject status() {
        Table table = table(ZoneOffset.UTC, true);
        TableStatus status = table.status();
        List<Column> columns = table.snapshot().columns();
        return new StatusReport(status, table.usage(), arguments)
                .json()
                .with("location", arguments.location)
                .with("columns", RowsAnswer.json(columns))
                .with("examples", Examples.of(table(ZoneOffset.UTC, false).snapshot(), status.indexes()));
    }

    JsonObject advice(Request request) {
        Table table = table(ZoneOffset.UTC, true);
        AdviceOptions options = request.has("budget")
                ? AdviceOptions.defaults()
                        .withBudget(Budget.bytes(
                                request.text("budget"), () -> table.status().bytes()))
                : AdviceOptions.defaults();
        Advice advice = table.advise(options, BuildOptions.defaults());
        return new AdviceReport(advice, arguments, true).json();
    }

    private <T> T query(Request request, Function<Plan, T> answer) {
        Predicate predicate = predicate(request);
        Table table = table(zone(request), request.flag("log", true));
        for (int attempt = 1; ; attempt++) {
            try {
                return answer.apply(table.snapshot().plan(predicate));
            } catch (TableChangedException e) {
                if (attempt == Query.ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private static Predicate predicate(Request request) {
        if (request.has("keys") != request.has("column")) {
            throw new UsageException("keys and column go together. To choose the columns of the answer, give columns.");
        }
        if (!request.has("keys")) {
            return Predicate.parse(request.text("predicate"));
        }
        Predicate keys = Predicate.in(request.text("column"), request.requiredList("keys"));
        return request.has("predicate") ? keys.and(Predicate.parse(request.text("predicate"))) : keys;
    }

    private static ZoneId zone(Request request) {
        KeyOptions options = new KeyOptions();
        options.timeZone = request.has("time_zone") ? request.text("time_zone") : null;
        return options.zone();
    }

    private Table table(ZoneId zone, boolean logged) {
        return Objects.requireNonNull(open.get(new Opening(zone, logged)));
    }
}
