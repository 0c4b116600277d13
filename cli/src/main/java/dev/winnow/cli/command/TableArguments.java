package dev.winnow.cli.command;

import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.cli.output.ShellWords;
import dev.winnow.log.QueryLog;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Where a table and its index are. */
public final class TableArguments {
    @Parameters(
            index = "0",
            paramLabel = "TABLE",
            description = "A directory of Parquet or ORC files, or one file: a path, s3://... or hdfs://...")
    public String location = "";

    @Option(
            names = "--index-dir",
            paramLabel = "DIR",
            order = 100,
            description = "Where the index is kept, if not in TABLE/_winnow.")
    @Nullable
    public String indexDirectory;

    @Option(
            names = "--cache",
            paramLabel = "URI",
            order = 101,
            description = "Share index blocks through Redis, as in redis://host:6379.")
    @Nullable
    public String cache = System.getenv("WINNOW_CACHE");

    public Table open(Console console) {
        return open(console, TableOptions.defaults());
    }

    public Table open(Console console, TableOptions options) {
        return openUnlogged(
                console, QueryLog.usualDirectory().map(options::withQueryLog).orElse(options));
    }

    public Table openUnlogged(Console console, TableOptions options) {
        TableOptions warning = options.withWarnings(console.messages()::warning);
        TableOptions cached = cache == null || cache.isEmpty() ? warning : warning.withCache(cache);
        return Table.open(location, indexDirectory == null ? cached : cached.withIndexDirectory(indexDirectory));
    }

    /** A command on this table, ready to be pasted into a shell. */
    public String command(String name, String... arguments) {
        return command(name, List.of(), arguments);
    }

    public String command(String name, List<String> options, String... arguments) {
        List<String> operands = new ArrayList<>(List.of(location));
        operands.addAll(List.of(arguments));
        List<String> words = new ArrayList<>(List.of(Console.commandName(), name));
        words.addAll(options);
        if (indexDirectory != null) {
            words.addAll(List.of("--index-dir", indexDirectory));
        }
        if (operands.stream().anyMatch(operand -> operand.startsWith("-"))) {
            words.add("--");
        }
        words.addAll(operands);
        return ShellWords.join(words);
    }
}
