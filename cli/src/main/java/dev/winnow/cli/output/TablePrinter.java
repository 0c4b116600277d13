package dev.winnow.cli.output;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/** Aligned columns, sized from the first rows. A wider value is never cut; it pushes the rest of its line right. */
public final class TablePrinter implements RowPrinter {
    private static final int SAMPLE_ROWS = 1_000;
    private static final int SAMPLE_CHARS = 1 << 20;
    private static final long SAMPLE_NANOS = 1_000_000_000;

    /** So that one long value does not pad every other row. */
    private static final int WIDEST_COLUMN = 100;

    private final Output out;
    private final Values spelling;
    private final UnaryOperator<String> strings;
    private final String[] header;
    private final int[] widths;
    private final boolean[] rightAligned;
    private final List<String[]> sample = new ArrayList<>();
    private final long start = System.nanoTime();
    private long sampleChars;
    private boolean sized;

    public TablePrinter(Output out, List<String> names, ZoneId zone) {
        this(out, names, zone, UnaryOperator.identity());
    }

    /** The operator sees every value that is a string. */
    public TablePrinter(Output out, List<String> names, ZoneId zone, UnaryOperator<String> strings) {
        this.out = out;
        this.strings = strings;
        spelling = new Values(zone);
        widths = new int[names.size()];
        rightAligned = new boolean[names.size()];
        header = cells(names);
    }

    /** A table for a report: its first columns are words, and the others amounts, which are aligned right. */
    public static TablePrinter report(Output out, int wordColumns, String... names) {
        TablePrinter table = new TablePrinter(out, List.of(names), ZoneOffset.UTC);
        Arrays.fill(table.rightAligned, wordColumns, names.length, true);
        return table;
    }

    @Override
    public void row(List<? extends @Nullable Object> values) {
        String[] cells = cells(values);
        if (sized) {
            printLine(cells);
            return;
        }
        sample.add(cells);
        if (sample.size() == SAMPLE_ROWS || sampleChars > SAMPLE_CHARS || System.nanoTime() - start > SAMPLE_NANOS) {
            finish();
        }
    }

    @Override
    public void finish() {
        if (sized) {
            return;
        }
        sized = true;
        printLine(header);
        String[] rule = new String[widths.length];
        for (int i = 0; i < rule.length; i++) {
            rule[i] = "-".repeat(widths[i]);
        }
        printLine(rule);
        for (String[] cells : sample) {
            printLine(cells);
        }
        sample.clear();
    }

    private String[] cells(List<? extends @Nullable Object> values) {
        String[] cells = new String[widths.length];
        for (int i = 0; i < cells.length; i++) {
            Object value = values.get(i);
            cells[i] = value == null
                    ? "NULL"
                    : Printable.of(value instanceof String string ? strings.apply(string) : spelling.text(value));
            if (!sized) {
                widths[i] = Math.max(widths[i], Math.min(width(cells[i]), WIDEST_COLUMN));
                rightAligned[i] |= value instanceof Number;
                sampleChars += cells[i].length();
            }
        }
        return cells;
    }

    private void printLine(String[] cells) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < cells.length; i++) {
            String padding = " ".repeat(Math.max(0, widths[i] - width(cells[i])));
            line.append(i == 0 ? "" : "  ");
            if (rightAligned[i]) {
                line.append(padding).append(cells[i]);
            } else {
                line.append(cells[i]).append(i == cells.length - 1 ? "" : padding);
            }
        }
        out.line(line.toString());
    }

    /** The terminal cells that the text takes. */
    private static int width(String text) {
        int width = 0;
        int position = 0;
        while (position < text.length()) {
            int codePoint = text.codePointAt(position);
            width += codePoint < 0x80 ? 1 : WCWidth.wcwidth(codePoint);
            position += Character.charCount(codePoint);
        }
        return width;
    }
}
