package dev.winnow.cli.query;

import dev.winnow.Column;
import dev.winnow.UsageException;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.RowFormat;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.export.ArrowExport;
import dev.winnow.cli.export.ParquetExport;
import dev.winnow.cli.output.Amounts;
import dev.winnow.cli.output.JsonLinesPrinter;
import dev.winnow.cli.output.Output;
import dev.winnow.cli.output.Printable;
import dev.winnow.cli.output.TablePrinter;
import dev.winnow.cli.output.WholeFile;
import dev.winnow.scan.Scan;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How and where find writes its rows. */
final class ResultOptions {
    enum Encoding {
        TABLE,
        CSV,
        JSONL,
        ARROW,
        PARQUET
    }

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            order = 10,
            description =
                    "table, csv, jsonl, arrow (an IPC stream) or parquet. The default is the extension of --output, or else table.")
    @Nullable
    Encoding format;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            order = 11,
            description = "Write the rows to FILE, which appears only once it is complete.")
    @Nullable
    String output;

    @Option(names = "--verbatim", order = 12, description = RowFormat.VERBATIM)
    boolean verbatim;

    @Option(
            names = "--microseconds",
            order = 13,
            description =
                    "In Arrow and Parquet, give INT96 and ORC timestamps in microseconds, which reach past the year 2261.")
    boolean microseconds;

    private Encoding encoding() {
        if (format != null) {
            return format;
        }
        return switch (output == null
                ? ""
                : output.substring(output.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
            case "csv" -> Encoding.CSV;
            case "jsonl" -> Encoding.JSONL;
            case "arrow", "arrows" -> Encoding.ARROW;
            case "parquet" -> Encoding.PARQUET;
            default -> Encoding.TABLE;
        };
    }

    void check(Console console, TableArguments table, boolean count) {
        boolean binary = encoding() == Encoding.ARROW || encoding() == Encoding.PARQUET;
        if (binary && count) {
            throw new UsageException("--count prints a number, which is not Arrow or Parquet. Leave one of them out.");
        }
        if (binary && output == null && console.out().isTerminal()) {
            throw new UsageException(
                    "Arrow and Parquet are binary, and a terminal cannot show them. Give --output FILE, or use a pipe.");
        }
        if (output != null) {
            table.checkOutput(output, encoding() == Encoding.PARQUET);
        }
    }

    /** Runs the work on a console whose results go where the options say. */
    void redirect(Console console, Consumer<Console> work) {
        if (output == null) {
            work.accept(console);
        } else {
            WholeFile.write(Path.of(output), file -> work.accept(console.withOutput(file)));
        }
    }

    void write(Scan rows, Console console, ZoneId zone) {
        List<String> names = rows.columns().stream().map(Column::name).toList();
        Output out = console.out();
        switch (encoding()) {
            case ARROW -> writeArrow(rows, out);
            case PARQUET -> new ParquetExport(rows, microseconds).writeTo(out);
            case JSONL -> new JsonLinesPrinter(out, names, zone).print(rows, Long.MAX_VALUE);
            case CSV -> RowFormat.csv(console, names, zone, verbatim).print(rows, Long.MAX_VALUE);
            case TABLE -> {
                long printed = new TablePrinter(out, names, zone, Printable::pastable).print(rows, Long.MAX_VALUE);
                if (out.isTerminal()) {
                    out.flush();
                    console.messages().note("(" + Amounts.count(printed, "row") + ")");
                }
            }
        }
    }

    private void writeArrow(Scan rows, Output out) {
        Consumer<byte[]> send = message -> {
            out.write(message, 0, message.length);
            out.flush();
        };
        try {
            new ArrowExport(rows, microseconds).writeTo(send);
        } catch (RuntimeException | Error failure) {
            if (!out.retract()) {
                send.accept(ArrowExport.failureMark());
            }
            throw failure;
        }
    }
}
