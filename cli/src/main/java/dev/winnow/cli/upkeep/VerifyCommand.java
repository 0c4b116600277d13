package dev.winnow.cli.upkeep;

import dev.winnow.Table;
import dev.winnow.WinnowException;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.ReportFormat;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.output.Amounts;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.cli.output.Output;
import dev.winnow.cli.output.Remedies;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = {"Check the index for damage.", "Prints one line for each problem, and then exits with 1."},
        footer = "  winnow verify events --deep")
public final class VerifyCommand implements Action {
    @Mixin
    TableArguments table = new TableArguments();

    @Option(names = "--deep", description = "Also read the data, and check that every stored value is found.")
    boolean deep;

    @Mixin
    ReportFormat format = new ReportFormat();

    @Override
    public void run(Console console) {
        Table opened = table.open(console);
        List<String> problems = console.job(options -> opened.verify(deep, options));
        Output out = console.out();
        if (format.isJson()) {
            new JsonObject()
                    .with("ok", problems.isEmpty())
                    .with("problems", problems)
                    .print(out);
        } else if (!problems.isEmpty()) {
            problems.forEach(problem -> out.line(Remedies.asCommands(problem)));
        } else {
            out.line(
                    deep
                            ? "No problems: every checksum is right, and every stored value is found."
                            : "No problems: every checksum is right.");
        }
        if (!problems.isEmpty()) {
            out.flush();
            // Only a rebuild replaces a segment that has good checksums and wrong keys.
            throw new WinnowException("Found " + Amounts.count(problems.size(), "problem") + ". To repair the index: "
                    + table.command(deep ? "rebuild" : "refresh"));
        }
    }
}
