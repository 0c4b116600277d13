package dev.winnow.cli.advise;

import dev.winnow.Advice;
import dev.winnow.Advice.Step;
import dev.winnow.AdviceOptions;
import dev.winnow.BuildReport;
import dev.winnow.IndexSpec;
import dev.winnow.Table;
import dev.winnow.UsageException;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.FileArgument;
import dev.winnow.cli.command.ReportFormat;
import dev.winnow.cli.command.Reports;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.output.Amounts;
import dev.winnow.cli.output.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Say which indexes to create, refresh, rebuild or drop for a table's queries.",
            "The queries are those in the query log, or in a file. Without --apply, nothing is written."
        },
        footer = {
            "  winnow advise events",
            "  winnow advise events --workload queries.txt --budget 200MB",
            "  winnow advise events --apply"
        })
public final class AdviseCommand implements Action {
    @Mixin
    TableArguments table = new TableArguments();

    @Option(
            names = "--workload",
            paramLabel = "FILE",
            order = 1,
            description =
                    "Take the queries from FILE, one predicate per line, instead of the log. Use - for standard input.")
    @Nullable
    String workloadFile;

    @Option(
            names = "--budget",
            paramLabel = "SIZE",
            order = 2,
            description =
                    "The storage that the indexes and their seek points may take, such as 500MB, 2GiB, or 5%% of the data.")
    @Nullable
    String budgetText;

    @Option(
            names = "--apply",
            order = 3,
            description = "Create, refresh and rebuild as advised. Nothing is dropped or rewritten.")
    boolean apply;

    @Mixin
    ReportFormat format = new ReportFormat();

    @Override
    public void run(Console console) {
        Workload workload = workloadFile == null ? null : Workload.read(new FileArgument(workloadFile, console.in()));
        Table opened = table.open(console);
        long budget = budgetText == null
                ? Long.MAX_VALUE
                : Budget.bytes(budgetText, () -> opened.status().bytes());
        Advice advice = advise(opened, workload, budget, console);
        AdviceReport report = new AdviceReport(advice, table, workload == null);
        if (!format.isJson()) {
            report.print(console.out());
        }
        List<JsonObject> builds = apply ? apply(advice, opened, budget, console) : List.of();
        if (format.isJson()) {
            (apply ? report.json().with("applied", builds) : report.json()).print(console.out());
        }
    }

    private static Advice advise(Table opened, @Nullable Workload workload, long budget, Console console) {
        AdviceOptions bounded = AdviceOptions.defaults().withBudget(budget);
        AdviceOptions options = workload == null ? bounded : bounded.withWorkload(workload.predicates());
        try {
            return console.job(job -> opened.advise(options, job));
        } catch (UsageException e) {
            throw workload == null ? e : workload.locate(e, opened.snapshot());
        }
    }

    private List<JsonObject> apply(Advice advice, Table opened, long budget, Console console) {
        List<JsonObject> builds = new ArrayList<>();
        boolean refreshed = false;
        // The advice counts on its drops, which are the user's to make. Until then their bytes are still taken.
        long spare = budget
                - advice.indexBytes()
                - advice.seekPointBytes()
                - bytesOf(advice, Advice.Action.DROP)
                + bytesOf(advice, Advice.Action.CREATE);
        for (Step step : advice.steps()) {
            if (step.action() == Advice.Action.CREATE && step.bytes() > spare) {
                console.messages()
                        .warning(
                                "The index on " + String.join(",", step.columns()) + " was not created, as its "
                                        + Amounts.bytes(step.bytes())
                                        + " would exceed the budget. Drop the indexes that the advice names, and run this again.");
                continue;
            }
            if (step.action() == Advice.Action.DROP
                    || step.action() == Advice.Action.CLUSTER
                    || (step.action() == Advice.Action.REFRESH && refreshed)) {
                continue;
            }
            spare -= step.action() == Advice.Action.CREATE ? step.bytes() : 0;
            refreshed |= step.action() == Advice.Action.REFRESH;
            String command = AdviceReport.command(step, table);
            if (!format.isJson()) {
                console.out().line("");
                console.out().line("$ " + command);
            }
            long start = System.nanoTime();
            BuildReport report = carryOut(step, opened, console);
            report.skipped().forEach(console.messages()::warning);
            if (!format.isJson()) {
                Reports.print(report, start, console.out());
            }
            builds.add(Reports.json(report).with("command", command));
        }
        return builds;
    }

    private static long bytesOf(Advice advice, Advice.Action action) {
        return advice.steps().stream()
                .filter(step -> step.action() == action)
                .mapToLong(Step::bytes)
                .sum();
    }

    private static BuildReport carryOut(Step step, Table opened, Console console) {
        OptionalDouble fpp = step.index().map(IndexSpec::fpp).orElse(OptionalDouble.empty());
        return console.job(job -> switch (step.action()) {
            case CREATE -> opened.createIndex(step.index().stream().toList(), job);
            case REBUILD -> opened.rebuild(step.existing().stream().toList(), fpp, job);
            default -> opened.refresh(job);
        });
    }
}
