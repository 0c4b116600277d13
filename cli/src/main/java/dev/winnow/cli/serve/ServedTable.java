package dev.winnow.cli.serve;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.winnow.Advice;
import dev.winnow.AdviceOptions;
import dev.winnow.BuildOptions;
import dev.winnow.Explanation;
import dev.winnow.Plan;
import dev.winnow.Predicate;
import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.TableChangedException;
import dev.winnow.TableOptions;
import dev.winnow.TableStatus;
import dev.winnow.UsageException;
import dev.winnow.cli.advise.AdviceReport;
import dev.winnow.cli.advise.Budget;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.command.Times;
import dev.winnow.cli.export.ArrowExport;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.cli.query.ExplainCommand;
import dev.winnow.cli.query.Query;
import dev.winnow.cli.upkeep.StatusReport;
import dev.winnow.log.QueryLog;
import dev.winnow.manifest.DistinctWarnings;
import dev.winnow.scan.Scan;
import dev.winnow.scan.SortKey;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/** Answers requests on one table. Each sees the table as a command would, unless it names a kept snapshot. Thread-safe. */
final class ServedTable {
    private static final int USUAL_ROWS = 1_000;
    private static final int MAX_ROWS = 100_000;

    /** Each open table keeps a listing, and callers could name any number of time zones. */
    private static final int MAX_OPEN = 4;

    private final TableArguments arguments;
    private final KeptSnapshots kept;
    private final LoadingCache<Opening, Opened> open;

    private record Opening(ZoneId zone, boolean logged) {}

    private record Opened(Table table, SharedListing listing) {}

    ServedTable(TableArguments arguments, KeptSnapshots kept, Consumer<String> warnings) {
        this.arguments = arguments;
        this.kept = kept;
        Consumer<String> once = new DistinctWarnings(warnings);
        open = Caffeine.newBuilder()
                .maximumSize(MAX_OPEN)
                .executor(Runnable::run)
                .build(how -> {
                    TableOptions options = TableOptions.defaults().withTimeZone(how.zone);
                    Table table = arguments.open(warnings, how.logged ? TableArguments.logged(options) : options);
                    return new Opened(table, new SharedListing(() -> {
                        Snapshot snapshot = table.snapshot();
                        snapshot.whyUnindexed().ifPresent(once);
                        return snapshot;
                    }));
                });
        // A wrong path fails the command, and the first request finds the listing ready.
        table(ZoneOffset.UTC, true).snapshot().plan(new Predicate.Constant(false));
    }

    JsonObject find(Request request) {
        int limit = request.whole("limit", USUAL_ROWS, 0, MAX_ROWS);
        return json(request, plan -> {
            if (request.flag("count", false)) {
                return new JsonObject().with("count", plan.count());
            }
            // One row more tells whether the answer is whole.
            try (Scan rows = scan(request, plan).limit(limit + 1L)) {
                return RowsAnswer.of(
                        rows, limit, zone(request), request.flag("text", false), request.beforeLargeAnswer);
            }
        });
    }

    void arrow(Request request, Consumer<byte[]> messages) {
        long limit = request.count("limit", Long.MAX_VALUE);
        AtomicBoolean silent = new AtomicBoolean(true);
        query(request, silent::get, plan -> {
            try (Scan rows = scan(request, plan).limit(limit)) {
                new ArrowExport(rows, request.flag("microseconds", false)).writeTo(message -> {
                    silent.set(false);
                    messages.accept(message);
                });
                return true;
            }
        });
    }

    private static Scan scan(Request request, Plan plan) {
        Scan rows = Scan.of(plan, request.names("columns"));
        return request.has("order_by") ? rows.orderBy(SortKey.parse(request.text("order_by"))) : rows;
    }

    JsonObject files(Request request) {
        return json(request, plan -> new JsonObject().with("files", plan.files()));
    }

    JsonObject keep(Request request) {
        return new JsonObject()
                .with("snapshot", kept.keep(arguments.location, zone(request), snapshot(request, request.arrival())));
    }

    JsonObject explain(Request request) {
        Explanation explanation = query(request, () -> true, Plan::explain);
        return request.flag("tiles", false) ? PageApi.withMap(explanation) : ExplainCommand.json(explanation);
    }

    JsonObject check(Request request) {
        String column = request.text("column");
        List<Boolean> answers = new ArrayList<>();
        Snapshot snapshot = snapshot(request, request.arrival());
        for (boolean maybe : snapshot.gate(column).mightContainEach(request.requiredList("keys"))) {
            answers.add(maybe);
        }
        return withUnfinished(new JsonObject().with("maybe", answers), snapshot);
    }

    JsonObject status() {
        Table table = table(ZoneOffset.UTC, true);
        TableStatus status = table.status();
        Snapshot snapshot = table.snapshot();
        return new StatusReport(status, table.usage(), arguments.anywhere())
                .json()
                .with("location", arguments.location)
                .with("version", PageApi.json(snapshot.version()))
                .with("columns", RowsAnswer.json(snapshot.columns()))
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
        return new AdviceReport(advice, arguments.anywhere(), true)
                .json()
                .with("logging", QueryLog.usualDirectory().isPresent());
    }

    private <T> T query(Request request, BooleanSupplier mayRestart, Function<Plan, T> answer) {
        Predicate predicate = predicate(request);
        return read(request, mayRestart, snapshot -> answer.apply(snapshot.plan(predicate)));
    }

    private JsonObject json(Request request, Function<Plan, JsonObject> answer) {
        Predicate predicate = predicate(request);
        return read(request, () -> true, snapshot -> withUnfinished(answer.apply(snapshot.plan(predicate)), snapshot));
    }

    /** A client does not see the server's warnings. */
    private static JsonObject withUnfinished(JsonObject answer, Snapshot snapshot) {
        List<String> files = snapshot.unfinishedFiles();
        return files.isEmpty() ? answer : answer.with("unfinished", files);
    }

    /** Starts again if a file changes, unless the snapshot is a kept one or some of the answer is on its way. */
    <T> T read(Request request, BooleanSupplier mayRestart, Function<Snapshot, T> answer) {
        for (int attempt = 1; ; attempt++) {
            try {
                return answer.apply(snapshot(request, attempt == 1 ? request.arrival() : System.nanoTime()));
            } catch (TableChangedException e) {
                if (attempt == Query.ATTEMPTS || request.has("snapshot") || !mayRestart.getAsBoolean()) {
                    throw e;
                }
            }
        }
    }

    private Snapshot snapshot(Request request, long after) {
        return request.has("snapshot")
                ? kept.get(request.text("snapshot"), arguments.location, zone(request))
                : opened(zone(request), request.flag("log", true)).listing.after(after);
    }

    private static Predicate predicate(Request request) {
        if (request.has("keys") != request.has("column")) {
            throw new UsageException(
                    "The fields keys and column go together. To choose the columns of the answer, give columns.");
        }
        if (!request.has("keys")) {
            return parse(request);
        }
        Predicate keys = Predicate.in(request.text("column"), request.requiredList("keys"));
        return request.has("predicate") ? keys.and(parse(request)) : keys;
    }

    private static Predicate parse(Request request) {
        return Predicate.parse(
                request.text("predicate"), request.has("parameters") ? request.requiredList("parameters") : List.of());
    }

    static ZoneId zone(Request request) {
        return Times.zone(request.has("time_zone") ? request.text("time_zone") : null);
    }

    Table table(ZoneId zone, boolean logged) {
        return opened(zone, logged).table;
    }

    private Opened opened(ZoneId zone, boolean logged) {
        return Objects.requireNonNull(open.get(new Opening(zone, logged)));
    }
}
