package dev.winnow.cli.command;

import dev.winnow.cli.output.CsvPrinter;
import dev.winnow.cli.output.FormulaGuard;
import dev.winnow.cli.output.JsonLinesPrinter;
import dev.winnow.cli.output.RowPrinter;
import dev.winnow.cli.output.TablePrinter;
import java.time.ZoneId;
import java.util.List;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Option;

/** The options of the commands that print rows. */
public final class RowFormat {
    enum Format {
        TABLE,
        CSV,
        JSONL
    }

    @Option(names = "--format", paramLabel = "FORMAT", order = 4, description = "table (the default), csv or jsonl.")
    Format format = Format.TABLE;

    @Option(
            names = "--verbatim",
            order = 5,
            description = "In CSV, put no apostrophe before text that a spreadsheet would run as a formula.")
    boolean verbatim;

    public boolean isTable() {
        return format == Format.TABLE;
    }

    public RowPrinter printer(Console console, List<String> names, ZoneId zone) {
        return switch (format) {
            case TABLE -> new TablePrinter(console.out(), names, zone);
            case JSONL -> new JsonLinesPrinter(console.out(), names, zone);
            case CSV ->
                new CsvPrinter(
                        console.out(),
                        names,
                        zone,
                        verbatim ? UnaryOperator.identity() : new FormulaGuard(console.messages()::warning));
        };
    }
}
