package dev.winnow.cli.demo;

import dev.winnow.Column;
import dev.winnow.IndexSpec;
import dev.winnow.Plan;
import dev.winnow.Rows;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.cli.command.Action;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.Reports;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.output.Amounts;
import dev.winnow.cli.output.Output;
import dev.winnow.cli.output.RowPrinter;
import dev.winnow.cli.output.TablePrinter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.LongFunction;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Make a sample table, and time lookups with and without an index.",
        footer = {"  winnow demo", "  winnow demo sample --rows 10000000"})
public final class DemoCommand implements Action {
    private static final int WARM_UP_RUNS = 10;
    private static final int TIMED_RUNS = 5;

    @Parameters(
            arity = "0..1",
            paramLabel = "DIRECTORY",
            description = "A new or empty directory for the table (default: a temporary one).")
    @Nullable
    Path directory;

    @Option(names = "--rows", paramLabel = "N", description = "The number of rows in the table (default: 3000000).")
    int rows = 3_000_000;

    @Override
    public void run(Console console) {
        if (rows < SampleTable.FILES) {
            throw new UsageException("--rows must be at least " + SampleTable.FILES + ", one for each file.");
        }
        Output out = console.out();
        Path location = newDirectory();
        TableArguments table = new TableArguments();
        table.location = location.toString();
        SampleTable sample = new SampleTable(rows);
        try {
            out.line("Writing " + Amounts.count(rows, "row") + " to " + SampleTable.FILES + " Parquet files in "
                    + location);
            console.job(options -> {
                sample.write(location, options);
                return location;
            });
            index(table, console);
            compare(table, row -> "trace_id = '" + sample.traceId(row) + "'", console);
            compare(table, row -> "user_id = " + sample.userId(row), console);
            compare(table, row -> "trace_id = '" + sample.traceId(rows + row) + "'", console);
            compare(table, row -> "has_token(message, '" + sample.address(row) + "')", console);
        } catch (CancellationException e) {
            console.messages().error("Interrupted. The sample in " + location + " can be deleted.");
            return;
        }
        out.line("");
        out.line("Each time is the median of " + TIMED_RUNS + " lookups of different keys, after " + WARM_UP_RUNS
                + " lookups to warm up.");
        out.line("The table stays until you delete it. Commands to try next:");
        out.line("  " + table.command("find", "user_id = " + sample.userId(0)));
        out.line("  " + table.command("explain", "trace_id = '" + sample.traceId(0) + "'"));
        out.line("  " + table.command("status"));
        out.line("  " + Console.commandName() + " index YOUR_TABLE");
    }

    private Path newDirectory() {
        try {
            if (directory == null) {
                return Files.createTempDirectory("winnow-demo-");
            }
            if (Files.exists(directory) && !(Files.isDirectory(directory) && PathUtils.isEmptyDirectory(directory))) {
                throw new UsageException(directory + " exists already. Name a new directory, or none.");
            }
            return Files.createDirectories(directory);
        } catch (IOException e) {
            throw new WinnowException("Cannot make the directory " + e.getMessage() + ". Name another one.", e);
        }
    }

    private static void index(TableArguments table, Console console) {
        console.out().line("");
        console.out().line("$ " + table.command("index", "trace_id", "user_id", "tokens(message)"));
        List<IndexSpec> indexes =
                List.of(IndexSpec.on("trace_id"), IndexSpec.on("user_id"), IndexSpec.on("tokens(message)"));
        long start = System.nanoTime();
        Reports.print(console.job(options -> table.open(console).createIndex(indexes, options)), start, console.out());
    }

    /** Shows one lookup, and what it costs with the index and without. */
    private void compare(TableArguments table, LongFunction<String> lookupOfRow, Console console) {
        Output out = console.out();
        Table indexed = table.open(console);
        Table plain = table.open(console, TableOptions.defaults().withoutIndex());
        String shown = lookupOfRow.apply(rows / 2);
        out.line("");
        out.line("$ " + table.command("find", shown));
        try (Rows found = indexed.snapshot().plan(shown).rows()) {
            List<String> names = found.columns().stream().map(Column::name).toList();
            if (new TablePrinter(out, names, ZoneOffset.UTC).print(found, Long.MAX_VALUE) == 0) {
                out.line("(no rows)");
            }
        }
        out.line("");
        out.flush();
        List<String> with = cost("with the index", indexed, shown, lookupOfRow, console);
        List<String> without = cost("without the index", plain, shown, lookupOfRow, console);
        TablePrinter costs = TablePrinter.report(out, 1, "", "rows", "time", "files read", "data read", "index read");
        costs.row(with);
        costs.row(without);
        costs.finish();
    }

    private List<String> cost(
            String label, Table table, String shown, LongFunction<String> lookupOfRow, Console console) {
        Plan plan = table.snapshot().plan(shown);
        long indexBytes = plan.explain().indexBytesRead();
        try (Rows found = plan.rows()) {
            return List.of(
                    label,
                    Amounts.count(readAll(found)),
                    Amounts.time(medianTime(table, lookupOfRow, console)),
                    Amounts.part(plan.files().size(), SampleTable.FILES),
                    Amounts.bytes(found.bytesRead()),
                    Amounts.bytes(indexBytes));
        }
    }

    /** Each run lists the table and looks up a new key, so that neither side answers from a cache. */
    private Duration medianTime(Table table, LongFunction<String> lookupOfRow, Console console) {
        long[] nanos = new long[WARM_UP_RUNS + TIMED_RUNS];
        for (int run = 0; run < nanos.length; run++) {
            if (console.interruption().isRequested()) {
                throw new CancellationException();
            }
            String lookup = lookupOfRow.apply((long) rows * run / nanos.length);
            long start = System.nanoTime();
            try (Rows found = table.snapshot().plan(lookup).rows()) {
                readAll(found);
            }
            nanos[run] = System.nanoTime() - start;
        }
        Arrays.sort(nanos, WARM_UP_RUNS, nanos.length);
        return Duration.ofNanos(nanos[WARM_UP_RUNS + TIMED_RUNS / 2]);
    }

    private static long readAll(Rows found) {
        return RowPrinter.NOWHERE.print(found, Long.MAX_VALUE);
    }
}
