package dev.winnow.cli.upkeep;

import dev.winnow.Table;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.ReportFormat;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.output.JsonObject;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = {"Remove indexes from a table.", "Only Winnow's own files are deleted."},
        footer = {"  winnow drop events user_id", "  winnow drop events"})
public final class DropCommand implements Action {
    @Mixin
    TableArguments table = new TableArguments();

    @Parameters(index = "1..*", paramLabel = "INDEX", description = "An index's name or columns (default: all).")
    List<String> names = new ArrayList<>();

    @Mixin
    ReportFormat format = new ReportFormat();

    @Override
    public void run(Console console) {
        Table opened = table.open(console);
        List<String> dropped = names.isEmpty() ? opened.dropAll() : opened.drop(names);
        if (format.isJson()) {
            new JsonObject().with("dropped", dropped).print(console.out());
        } else if (dropped.isEmpty()) {
            console.out().line("There was no index to drop.");
        } else {
            dropped.forEach(name -> console.out().line("Dropped " + name + "."));
        }
    }
}
