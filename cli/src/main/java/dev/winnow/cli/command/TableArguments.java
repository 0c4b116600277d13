package dev.winnow.cli.command;

import static java.util.Objects.requireNonNull;

import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.UsageException;
import dev.winnow.cli.output.ShellWords;
import dev.winnow.log.QueryLog;
import dev.winnow.spi.storage.Location;
import dev.winnow.spi.text.Names;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Where a table and its index are. */
public final class TableArguments {
    static final String CACHE = "Cache the index in Redis, where other processes share it, as in redis://host:6379.";

    @Parameters(
            index = "0",
            paramLabel = "TABLE",
            description =
                    "A directory of Parquet or ORC files, one file, or an Iceberg or Delta table. Give a path, s3://... or hdfs://...")
    public String location = "";

    @Option(
            names = "--index-dir",
            paramLabel = "DIR",
            order = 100,
            description = "Keep the index in DIR instead of TABLE/_winnow.")
    @Nullable
    public String indexDirectory;

    @Option(names = "--cache", paramLabel = "URI", order = 101, description = CACHE)
    @Nullable
    public String cache = System.getenv("WINNOW_CACHE");

    @Mixin
    public LakeOptions lake = new LakeOptions();

    private String program = Console.commandName();

    /** The location for reports, without any password. */
    public String name() {
        return Location.withoutPassword(location);
    }

    public Table open(Console console) {
        return open(console, TableOptions.defaults());
    }

    public Table open(Console console, TableOptions options) {
        return open(console.messages()::warning, logged(options));
    }

    /** With the user's query log, unless that is turned off. */
    public static TableOptions logged(TableOptions options) {
        return QueryLog.usualDirectory().map(options::withQueryLog).orElse(options);
    }

    public Table open(Consumer<String> warnings, TableOptions options) {
        TableOptions warning = lake.applyTo(options).withWarnings(warnings);
        TableOptions cached = cache == null || cache.isEmpty() ? warning : warning.withCache(cache);
        return Table.open(location, indexDirectory == null ? cached : cached.withIndexDirectory(indexDirectory));
    }

    /** Refuses a file for results that would replace one of the table's data files, or become one. */
    public void checkOutput(String file, boolean isData) {
        if (file.contains("://")) {
            throw new UsageException("Results can only be written to a local file, not to "
                    + Names.excerpt(Location.withoutPassword(file)) + ". Copy the file there afterwards.");
        }
        try {
            Path path = Path.of(file).toAbsolutePath();
            Path real = Files.exists(path)
                    ? path.toRealPath()
                    : requireNonNull(path.getParent()).toRealPath().resolve(path.getFileName());
            Path root = location.startsWith("file:") ? Path.of(URI.create(location)) : Path.of(location);
            if ((real.startsWith(root.toRealPath())
                            || path.normalize().startsWith(root.toAbsolutePath().normalize()))
                    && (isData || holdsData(real))) {
                throw new UsageException(
                        file + " would be a data file of the table that you are reading. Write it elsewhere.");
            }
        } catch (IOException | IllegalArgumentException e) {
            // The table is remote, or opening it or the file will say what is wrong.
        }
    }

    private static boolean holdsData(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(4), StandardCharsets.ISO_8859_1).matches("(?s)PAR[1E]|ORC.");
        }
    }

    /** The same table, with commands that run in any directory. */
    public TableArguments anywhere() {
        TableArguments copy = new TableArguments();
        // In a catalog, the location is a name.
        copy.location = lake.catalog == null ? absolute(location) : location;
        copy.indexDirectory = indexDirectory == null ? null : absolute(indexDirectory);
        copy.cache = cache;
        copy.lake = lake.anywhere();
        copy.program = program.contains("/") ? absolute(program) : program;
        return copy;
    }

    static String absolute(String location) {
        if (location.contains("://") || location.startsWith("file:")) {
            return location;
        }
        Path path = Path.of(location).toAbsolutePath();
        // After a link, .. leads elsewhere than the text suggests.
        return (location.contains("..") ? path : path.normalize()).toString();
    }

    /** A command on this table, ready to be pasted into a shell. */
    public String command(String name, String... arguments) {
        return command(name, List.of(), arguments);
    }

    public String command(String name, List<String> options, String... arguments) {
        List<String> operands = new ArrayList<>(List.of(location));
        operands.addAll(List.of(arguments));
        List<String> words = new ArrayList<>(List.of(program, name));
        words.addAll(options);
        words.addAll(lake.words());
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
