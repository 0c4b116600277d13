package dev.winnow.cli.command;

import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.cli.output.Output;
import dev.winnow.cli.output.Remedies;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that takes several tables, and its way through them. */
public final class ManyTables {
    @Option(
            names = "--index-dir",
            paramLabel = "DIR",
            order = 100,
            description = "Keep the index in DIR instead of TABLE/_winnow. Give it once for each table, in order.")
    List<String> indexDirectories = new ArrayList<>();

    @Option(names = "--cache", paramLabel = "URI", order = 101, description = TableArguments.CACHE)
    @Nullable
    String cache = System.getenv("WINNOW_CACHE");

    @Mixin
    LakeOptions lake = new LakeOptions();

    /** Prints what it has to say of one table. */
    @FunctionalInterface
    public interface Task {
        /** Returns what is wrong with the table, if that is to fail the command. */
        Optional<String> run(TableArguments table);
    }

    public List<TableArguments> at(List<String> locations) {
        if (!indexDirectories.isEmpty() && indexDirectories.size() != locations.size()) {
            throw new UsageException("Give --index-dir once for each table, in their order, or give --index-root.");
        }
        List<TableArguments> tables = new ArrayList<>();
        for (String location : locations) {
            TableArguments table = new TableArguments();
            table.location = location;
            table.cache = cache;
            table.lake = lake;
            table.indexDirectory = indexDirectories.isEmpty() ? null : indexDirectories.get(tables.size());
            tables.add(table);
        }
        return tables;
    }

    /** Goes on past a table that fails, and then fails itself. */
    public void forEach(List<String> locations, ReportFormat format, Console console, Task task) {
        List<TableArguments> tables = at(locations);
        if (tables.size() == 1) {
            Optional<String> problem = task.run(tables.get(0));
            console.out().flush();
            if (problem.isPresent()) {
                throw new WinnowException(problem.get());
            }
            return;
        }
        int failed = 0;
        for (TableArguments table : tables) {
            Optional<String> problem = attempt(task, table, format, console);
            console.out().flush();
            if (problem.isPresent()) {
                failed++;
                console.messages().error(table.name() + ": " + problem.get());
            }
        }
        if (failed > 0) {
            throw new WinnowException(failed + " of " + tables.size() + " tables failed. The lines above say why.");
        }
    }

    private static Optional<String> attempt(Task task, TableArguments table, ReportFormat format, Console console) {
        try {
            return task.run(table);
        } catch (CancellationException | Output.ClosedPipeException e) {
            throw e;
        } catch (RuntimeException | OutOfMemoryError failure) {
            String problem = Failures.describe(failure);
            if (format.isJson()) {
                new JsonObject()
                        .with("table", table.name())
                        .with("error", Remedies.asCommands(problem))
                        .print(console.out());
            }
            return Optional.of(problem);
        }
    }
}
