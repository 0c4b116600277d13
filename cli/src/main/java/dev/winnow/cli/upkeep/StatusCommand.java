package dev.winnow.cli.upkeep;

import dev.winnow.Table;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.ReportFormat;
import dev.winnow.cli.command.TableArguments;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = "Show each index's size, coverage and costs, and what it needs.",
        footer = "  winnow status events")
public final class StatusCommand implements Action {
    @Mixin
    TableArguments table = new TableArguments();

    @Mixin
    ReportFormat format = new ReportFormat();

    @Override
    public void run(Console console) {
        Table opened = table.open(console);
        StatusReport report = new StatusReport(opened.status(), opened.usage(), table);
        if (format.isJson()) {
            report.json().print(console.out());
        } else {
            report.print(console.out());
        }
    }
}
