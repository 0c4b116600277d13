package dev.winnow.cli.upkeep;

import dev.winnow.BuildReport;
import dev.winnow.Table;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.ReportFormat;
import dev.winnow.cli.command.Reports;
import dev.winnow.cli.command.TableArguments;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {"Build indexes again from scratch.", "Queries use the old index until the new one is complete."},
        footer = {"  winnow rebuild events", "  winnow rebuild events user_id --fpp 0.0001"})
public final class RebuildCommand implements Action {
    @Mixin
    TableArguments table = new TableArguments();

    @Parameters(index = "1..*", paramLabel = "INDEX", description = "An index's name or columns (default: all).")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--fpp",
            paramLabel = "P",
            description = "A new false-positive rate: the chance that a lookup opens a file that lacks the key.")
    @Nullable
    Double fpp;

    @Mixin
    Partitions partitions = new Partitions();

    @Mixin
    ReportFormat format = new ReportFormat();

    @Override
    public void run(Console console) {
        Table opened = table.open(console);
        OptionalDouble newFpp = fpp == null ? OptionalDouble.empty() : OptionalDouble.of(fpp);
        long start = System.nanoTime();
        BuildReport report = console.job(options -> opened.rebuild(names, newFpp, partitions.limit(options)));
        Reports.print(report, start, format, console);
    }
}
