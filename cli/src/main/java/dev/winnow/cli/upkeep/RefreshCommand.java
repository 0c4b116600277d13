package dev.winnow.cli.upkeep;

import dev.winnow.BuildOptions;
import dev.winnow.BuildReport;
import dev.winnow.Table;
import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.ManyTables;
import dev.winnow.cli.command.ReportFormat;
import dev.winnow.cli.command.Reports;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.command.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Bring the indexes up to date with the table.",
            "This indexes new and changed files, forgets deleted ones, repairs damage and merges small index files."
        },
        footer = {"  winnow refresh events", "  winnow refresh lake/* --watch --interval 1m"})
public final class RefreshCommand implements Action {
    @Parameters(arity = "1..*", paramLabel = "TABLE", description = "One table, or several.")
    List<String> locations = new ArrayList<>();

    @Mixin
    ManyTables tables = new ManyTables();

    @Option(names = "--watch", order = 1, description = "Keep refreshing until Ctrl-C.")
    boolean watch;

    @Option(
            names = "--interval",
            paramLabel = "TIME",
            order = 2,
            description = "The pause between refreshes, such as 500ms, 30s, 2m or 1h (default: 5s).")
    @Nullable
    String interval;

    @Mixin
    Partitions partitions = new Partitions();

    @Mixin
    ReportFormat format = new ReportFormat();

    @Override
    public void run(Console console) {
        if (interval != null && !watch) {
            throw new UsageException("--interval goes with --watch.");
        }
        // A wrong predicate is the command's fault, and not each table's.
        BuildOptions unused = partitions.limit(BuildOptions.defaults());
        if (watch) {
            watch(console, Times.of("--interval", interval == null ? "5s" : interval));
        } else {
            tables.forEach(locations, format, console, table -> refresh(table, console));
        }
    }

    private Optional<String> refresh(TableArguments table, Console console) {
        Table opened = table.open(console);
        long start = System.nanoTime();
        BuildReport report = console.job(options -> opened.refresh(partitions.limit(options)));
        report.skipped().forEach(console.messages()::warning);
        if (format.isJson()) {
            Reports.json(report).with("table", table.name()).print(console.out());
        } else {
            if (locations.size() > 1) {
                console.out().line("Table " + table.name());
            }
            Reports.print(report, start, console.out());
        }
        return Optional.empty();
    }

    private void watch(Console console, Duration pause) {
        Watch rounds = new Watch(console.messages()::warning);
        for (TableArguments table : tables.at(locations)) {
            rounds.add(table.name(), () -> table.open(console));
        }
        Watch.Listener printer = (table, report, hasNews) -> {
            console.progress().clear();
            if (hasNews) {
                printRound(table, report, console);
            }
        };
        try {
            console.job(job -> {
                BuildOptions options = partitions.limit(job);
                if (locations.size() == 1) {
                    rounds.begin(options, printer);
                } else if (rounds.round(options, printer) == 0) {
                    throw new WinnowException("None of the tables can be refreshed. The lines above say why.");
                }
                rounds.repeat(pause, options, printer);
                return rounds;
            });
        } catch (CancellationException e) {
            // This is how watching ends, and no failure.
        }
    }

    private void printRound(String table, BuildReport report, Console console) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        if (format.isJson()) {
            Reports.json(report).with("time", now).with("table", table).print(console.out());
        } else {
            console.out().line(now + " " + (locations.size() > 1 ? table + ": " : "") + Reports.summary(report));
        }
        console.out().flush();
    }
}
