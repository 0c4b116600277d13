package dev.winnow.cli.query;

import dev.winnow.ColumnPath;
import dev.winnow.Gate;
import dev.winnow.Snapshot;
import dev.winnow.TableOptions;
import dev.winnow.UsageException;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.FileArgument;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.keys.KeyFile;
import dev.winnow.cli.keys.KeyList;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Print the keys that may be in a column, reading only its index.",
            "All other keys are certainly absent. If the index does not cover every file, all keys are printed."
        },
        footer = {
            "  winnow check events user_id --keys customers.csv",
            "  winnow check events trace_id --keys - --absent < incoming.txt"
        })
public final class CheckCommand implements Action {

    @Mixin
    TableArguments table = new TableArguments();

    @Parameters(
            index = "1",
            paramLabel = "COLUMN",
            description = "An indexed column or list, or a composite such as row_key,qualifier.")
    String column = "";

    @Option(
            names = "--keys",
            required = true,
            paramLabel = "FILE",
            order = 1,
            description = "A file with one key per line, or a CSV file. Use - for standard input.")
    String keyFile = "";

    @Option(names = "--absent", order = 2, description = "Print the keys that are certainly absent instead.")
    boolean absent;

    @Mixin
    KeyOptions options = new KeyOptions();

    @Override
    public void run(Console console) {
        options.check();
        Snapshot snapshot = table.open(console, TableOptions.defaults().withTimeZone(options.zone()))
                .snapshot();
        Gate gate = snapshot.gate(column);
        List<String> parts = parts(snapshot);
        if (parts.size() > 1 && options.describesFile()) {
            throw new UsageException(
                    "The keys of a composite index must be CSV, with the columns' names as headings or with no"
                            + " header. Leave out --keys-header and --keys-verbatim.");
        }
        KeyFile.open(new FileArgument(keyFile, console.in()), text -> {
            KeyList keys = new KeyList(parts, text, gate::mightContainEach);
            // One batch is answered while the next is read.
            Deque<ForkJoinTask<?>> running = new ArrayDeque<>();
            keys.inBatches(() -> {
                KeyList.Batch batch = keys.take();
                finish(running);
                running.add(
                        ForkJoinTask.adapt(() -> answer(batch, gate, console)).fork());
            });
            try {
                options.read(text, keys);
            } finally {
                finish(running);
            }
            answer(keys.take(), gate, console);
            keys.warn(console.messages()::warning, gate::mightContain);
            return keys;
        });
    }

    private void answer(KeyList.Batch batch, Gate gate, Console console) {
        boolean[] maybe = batch.use(gate::mightContainEach);
        batch.readings().print(position -> maybe[position], !absent, console.out());
    }

    private static void finish(Deque<ForkJoinTask<?>> running) {
        while (!running.isEmpty()) {
            running.remove().join();
        }
    }

    private List<String> parts(Snapshot snapshot) {
        List<ColumnPath> paths = ColumnPath.listOf(column);
        if (paths.size() == 1
                || snapshot.columns().stream().anyMatch(each -> each.name().equalsIgnoreCase(column))) {
            return List.of(column);
        }
        return paths.stream()
                .map(path -> path.steps().stream()
                        .map(step -> step instanceof ColumnPath.Name name ? name.name() : step.toString())
                        .collect(Collectors.joining(".")))
                .toList();
    }
}
