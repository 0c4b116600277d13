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

/** The options for rows that are printed as text. */
public final class RowFormat {
    public static final String VERBATIM =
            "Write text to CSV exactly. Otherwise text that a spreadsheet would run as a formula gets an apostrophe before it.";

    enum Format {
        TABLE,
        CSV,
        JSONL
    }

    @Option(names = "--format", paramLabel = "FORMAT", order = 4, description = "table (the default), csv or jsonl.")
    Format format = Format.TABLE;

    @Option(names = "--verbatim", order = 5, description = VERBATIM)
    boolean verbatim;

    public RowPrinter printer(Console console, List<String> names, ZoneId zone) {
        return switch (format) {
            case TABLE -> new TablePrinter(console.out(), names, zone);
            case JSONL -> new JsonLinesPrinter(console.out(), names, zone);
            case CSV -> csv(console, names, zone, verbatim);
        };
    }

    public static RowPrinter csv(Console console, List<String> names, ZoneId zone, boolean verbatim) {
        return new CsvPrinter(
                console.out(),
                names,
                zone,
                verbatim ? UnaryOperator.identity() : new FormulaGuard(console.messages()::warning));
    }
}
