package dev.winnow.cli.upkeep;

import dev.winnow.Table;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.ManyTables;
import dev.winnow.cli.command.ReportFormat;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.output.Amounts;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.cli.output.Output;
import dev.winnow.cli.output.Remedies;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Check the index for damage.",
            "If there are problems, it prints one line for each and exits with 1."
        },
        footer = {"  winnow verify events --deep", "  winnow verify lake/*"})
public final class VerifyCommand implements Action {
    @Parameters(arity = "1..*", paramLabel = "TABLE", description = "One table, or several.")
    List<String> locations = new ArrayList<>();

    @Mixin
    ManyTables tables = new ManyTables();

    @Option(names = "--deep", description = "Also read the data, and check that the index finds every value in it.")
    boolean deep;

    @Mixin
    ReportFormat format = new ReportFormat();

    @Override
    public void run(Console console) {
        tables.forEach(locations, format, console, table -> verify(table, console));
    }

    private Optional<String> verify(TableArguments table, Console console) {
        Table opened = table.open(console);
        List<String> problems = console.job(options -> opened.verify(deep, options));
        Output out = console.out();
        String label = locations.size() > 1 ? table.name() + ": " : "";
        if (format.isJson()) {
            new JsonObject()
                    .with("ok", problems.isEmpty())
                    .with("problems", problems)
                    .with("table", table.name())
                    .print(out);
        } else if (!problems.isEmpty()) {
            problems.forEach(problem -> out.line(label + Remedies.asCommands(problem)));
        } else {
            out.line(label
                    + (deep
                            ? "No problems: every checksum is right, and every stored value is found."
                            : "No problems: every checksum is right."));
        }
        // Only a rebuild replaces a segment that has good checksums and wrong keys.
        return problems.isEmpty()
                ? Optional.empty()
                : Optional.of("Found " + Amounts.count(problems.size(), "problem") + ". To repair the index, run: "
                        + table.command(deep ? "rebuild" : "refresh"));
    }
}
