package dev.winnow.cli.query;

import dev.winnow.WinnowException;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.ReportFormat;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.cli.output.Output;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = {
            "Print the files that may hold a match, one per line.",
            "Hand them to DuckDB, Polars, pandas or a script, and apply the predicate there again."
        },
        footer = "  winnow files events \"user_id = 42\"")
public final class FilesCommand implements Action {
    @Mixin
    Query query = new Query();

    @Mixin
    ReportFormat format = new ReportFormat();

    @Override
    public void run(Console console) {
        query.run(console, plan -> print(plan.files(), console.out()));
    }

    private void print(List<String> files, Output out) {
        if (format.isJson()) {
            new JsonObject().with("files", files).print(out);
            return;
        }
        for (String file : files) {
            // A script would take its halves for two other files.
            if (!out.isTerminal() && (file.contains("\n") || file.contains("\r"))) {
                throw new WinnowException("The path " + file + " has a line break in it. Use --format json.");
            }
        }
        files.forEach(out::record);
    }
}
