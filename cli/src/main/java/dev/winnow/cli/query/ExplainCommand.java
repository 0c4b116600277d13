package dev.winnow.cli.query;

import dev.winnow.Explanation;
import dev.winnow.Explanation.Stage;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.ReportFormat;
import dev.winnow.cli.output.Amounts;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.cli.output.Output;
import dev.winnow.cli.output.Remedies;
import dev.winnow.cli.output.TablePrinter;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = {"Show what a query would read, and why.", "It reads only the index and the files' metadata."},
        footer = "  winnow explain events \"user_id = 42\"")
public final class ExplainCommand implements Action {
    @Mixin
    Query query = new Query();

    @Mixin
    ReportFormat format = new ReportFormat();

    @Override
    public void run(Console console) {
        query.run(console, plan -> {
            if (format.isJson()) {
                json(plan.explain()).print(console.out());
            } else {
                print(plan.explain(), console.out());
            }
        });
    }

    private static void print(Explanation explanation, Output out) {
        TablePrinter stages = TablePrinter.report(out, 1, "stage", "files", "row groups", "zones", "rows", "bytes");
        for (Stage stage : explanation.stages()) {
            stages.row(List.of(
                    stage.name(),
                    Amounts.count(stage.files()),
                    Amounts.count(stage.rowGroups()),
                    Amounts.count(stage.zones()),
                    Amounts.count(stage.rows()),
                    Amounts.bytes(stage.bytes())));
        }
        stages.finish();
        Stage table = explanation.table();
        Stage planned = explanation.planned();
        out.line("");
        out.line("The query searches " + Amounts.part(planned.rows(), table.rows(), "row") + " in "
                + Amounts.part(planned.files(), table.files(), "file") + ". Planning it read "
                + Amounts.bytes(explanation.indexBytesRead()) + " of the index.");
        out.line("With all columns, it reads about " + Amounts.bytes(explanation.dataBytes()) + " of the data files.");
        if (explanation.filterBytes() > 0) {
            out.line("Of that, " + Amounts.bytes(explanation.filterBytes())
                    + " is the files' own filters, dictionaries and page statistics, which rule rows out.");
        }
        explanation.notes().forEach(note -> out.line(Remedies.asCommands(note)));
    }

    public static JsonObject json(Explanation explanation) {
        Stage table = explanation.table();
        Stage planned = explanation.planned();
        return new JsonObject()
                .with("files", table.files())
                .with("files_read", planned.files())
                .with("rows", table.rows())
                .with("rows_read", planned.rows())
                .with("index_bytes_read", explanation.indexBytesRead())
                .with("data_bytes", explanation.dataBytes())
                .with("filter_bytes", explanation.filterBytes())
                .with(
                        "stages",
                        explanation.stages().stream().map(ExplainCommand::json).toList())
                .with("notes", explanation.notes());
    }

    private static JsonObject json(Stage stage) {
        return new JsonObject()
                .with("name", stage.name())
                .with("files", stage.files())
                .with("row_groups", stage.rowGroups())
                .with("zones", stage.zones())
                .with("rows", stage.rows())
                .with("bytes", stage.bytes());
    }
}
