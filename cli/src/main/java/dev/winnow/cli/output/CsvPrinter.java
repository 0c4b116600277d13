package dev.winnow.cli.output;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** CSV with a header. NULL is an empty field, and the empty string is a pair of quotes. */
public final class CsvPrinter implements RowPrinter {
    private static final CSVFormat QUOTED =
            CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.ALL_NON_NULL).get();

    private final Output out;
    private final List<String> names;
    private final Values spelling;
    private final UnaryOperator<String> strings;
    private final StringBuilder line = new StringBuilder();
    private boolean headerPrinted;

    /** The operator sees every string and column name, and no other value. */
    public CsvPrinter(Output out, List<String> names, ZoneId zone, UnaryOperator<String> strings) {
        this.out = out;
        this.names = names;
        this.spelling = new Values(zone);
        this.strings = strings;
    }

    @Override
    public void row(List<? extends @Nullable Object> values) {
        printHeader();
        printRecord(values);
    }

    @Override
    public void finish() {
        printHeader();
    }

    /** The header waits for the first row, so that a query that fails at once prints nothing. */
    private void printHeader() {
        if (!headerPrinted) {
            headerPrinted = true;
            printRecord(names);
        }
    }

    private void printRecord(List<? extends @Nullable Object> values) {
        line.setLength(0);
        try {
            for (int i = 0; i < values.size(); i++) {
                Object value = values.get(i);
                if (value instanceof String string) {
                    // Spreadsheets in many countries would start a cell, and so perhaps a formula, after ; or a tab.
                    boolean quoted = string.isEmpty()
                            || Printable.hasPadding(string)
                            || string.indexOf(';') >= 0
                            || string.indexOf('\t') >= 0;
                    (quoted ? QUOTED : CSVFormat.RFC4180).print(strings.apply(string), line, i == 0);
                } else {
                    CSVFormat.RFC4180.print(value == null ? null : spelling.text(value), line, i == 0);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.record(line.toString());
    }
}
