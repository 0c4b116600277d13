package dev.winnow.cli.upkeep;

import dev.winnow.Table;
import dev.winnow.TableStatus;
import dev.winnow.UsageException;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.ManyTables;
import dev.winnow.cli.command.ReportFormat;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.output.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Show each index's size, coverage and costs, and whether it is up to date.",
        footer = {"  winnow status events", "  winnow status lake/* --check --max-lag 15m"})
public final class StatusCommand implements Action {
    @Parameters(arity = "1..*", paramLabel = "TABLE", description = "One table, or several.")
    List<String> locations = new ArrayList<>();

    @Mixin
    ManyTables tables = new ManyTables();

    @Option(
            names = "--check",
            order = 1,
            description = "Exit with 1 if a table has no index, or needs a refresh or rebuild.")
    boolean check;

    @Option(
            names = "--max-lag",
            paramLabel = "LAG",
            order = 2,
            description =
                    "How far behind an index may be and still pass --check: a time such as 15m, or a share of the rows such as 5%%.")
    @Nullable
    String maxLag;

    @Mixin
    ReportFormat format = new ReportFormat();

    @Override
    public void run(Console console) {
        if (maxLag != null && !check) {
            throw new UsageException("--max-lag goes with --check.");
        }
        Lag lag = maxLag == null ? Lag.NONE : Lag.parse(maxLag);
        tables.forEach(locations, format, console, table -> report(table, lag, console));
    }

    private Optional<String> report(TableArguments table, Lag lag, Console console) {
        Table opened = table.open(console);
        TableStatus status = opened.status();
        if (status.zoneMapFiles() == 0) {
            opened.snapshot().whyUnindexed().ifPresent(console.messages()::warning);
        }
        StatusReport report = new StatusReport(status, opened.usage(), table);
        Optional<String> problem = check ? report.problem(lag) : Optional.empty();
        if (format.isJson()) {
            JsonObject json = report.json().with("table", table.name());
            (check ? json.with("ok", problem.isEmpty()).with("problem", problem.orElse(null)) : json)
                    .print(console.out());
        } else {
            report.print(console.out());
            if (locations.size() > 1) {
                console.out().line("");
            }
        }
        return problem;
    }
}
