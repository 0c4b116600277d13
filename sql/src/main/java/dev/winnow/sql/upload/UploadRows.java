package dev.winnow.sql.upload;

import dev.winnow.UsageException;
import dev.winnow.cli.spi.CsvFile;
import dev.winnow.cli.spi.CsvFile.Header;
import dev.winnow.spi.text.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a CSV file as the rows of some columns, and stops at the first thing that does not fit. */
final class UploadRows {
    private static final Logger LOG = LoggerFactory.getLogger(UploadRows.class);

    private final CsvFile file;
    private final List<Cells> columns;
    private final List<String> names;

    /** For each column, its field in the file. */
    private List<Integer> fields;

    private int width;
    private boolean headerPending;
    private long rows;
    private long spacers;
    private boolean toldOfSpaces;

    UploadRows(CsvFile file, List<Cells> columns) {
        this.file = file;
        this.columns = columns;
        names = columns.stream().map(cells -> cells.column().name()).toList();
        width = columns.size();
        fields = IntStream.range(0, width).boxed().toList();
    }

    /** Returns the number of rows. */
    long read(@Nullable String delimiter, boolean hasHeader, String nullText, CsvFile.RowHandler sink)
            throws IOException {
        // A single column keeps the comma, since any other separator may be part of its text.
        List<String> separators =
                delimiter != null ? List.of(delimiter) : width > 1 || hasHeader ? CsvFile.SEPARATORS : List.of(",");
        Header header = file.findHeader(names, separators);
        // Further down a single column, its name is a value like any other.
        if (header != null
                && header.cells().size() == 1
                && !file.top().stream().limit(header.line() - 1L).allMatch(String::isBlank)) {
            header = null;
        }
        if (header != null && !hasHeader) {
            throw file.problem(header.line(), "This is a header. Add -h true.");
        }
        if (header != null) {
            readHeader(header);
        }
        headerPending = hasHeader && header == null;
        String separator = header != null ? header.separator() : bestOf(separators);
        file.forEachRow(
                CsvFile.format(separator).setNullString(nullText).get(),
                "Double each quote inside a quoted field, or name the delimiter with -fd.",
                (cells, line) -> accept(cells, line, nullText, sink));
        if (spacers > 0) {
            LOG.warn("Rows of nothing but delimiters were left out: {}. With -ni they are kept.", spacers);
        }
        return rows;
    }

    /** A text may hold another file's separator, as in {@code 1;a,b}, so the columns' types help to decide. */
    private String bestOf(List<String> separators) {
        List<String> possible =
                separators.stream().filter(this::dividesFirstRow).toList();
        if (possible.isEmpty()) {
            return separators.get(0);
        }
        long most = possible.stream().mapToLong(this::fittingLines).max().orElseThrow();
        List<String> best = possible.stream()
                .filter(separator -> fittingLines(separator) == most)
                .toList();
        if (best.size() > 1 && most > 0) {
            LOG.warn(
                    "Both '{}' and '{}' divide the rows into the columns. The first is used; name another with -fd.",
                    best.get(0),
                    best.get(1).replace("\t", "\\t"));
        }
        return best.get(0);
    }

    private long fittingLines(String separator) {
        return file.top().stream()
                .map(line -> CsvFile.cells(line, separator))
                .filter(cells -> CsvFile.fits(cells, width, width)
                        && IntStream.range(0, width)
                                .allMatch(i -> cells.get(i).isEmpty()
                                        || columns.get(i).reader().apply(cells.get(i)) != null))
                .count();
    }

    private boolean dividesFirstRow(String separator) {
        String first =
                file.top().stream().filter(line -> !line.isBlank()).findFirst().orElse("");
        return width > 1 && CsvFile.fits(CsvFile.cells(first, separator), width, width);
    }

    /** Reads up to a header that has the columns' names, which say which field is which. */
    private void readHeader(Header header) throws IOException {
        fields = header.positions();
        width = Collections.max(fields) + 1;
        for (int field = 0; field < header.cells().size(); field++) {
            if (!header.cells().get(field).isEmpty() && !fields.contains(field)) {
                LOG.warn(
                        "The table has no column for the field {}, which is left out.",
                        Names.excerpt(header.cells().get(field)));
                width = Math.max(width, field + 1);
            }
        }
        for (int line = 1; line < header.line(); line++) {
            List<String> cells = CsvFile.cells(String.valueOf(file.nextLine()), header.separator());
            long filled = cells.stream().filter(cell -> !cell.isEmpty()).count();
            if (filled > 1 && cells.size() >= width) {
                throw file.problem(
                        header.line(), "This is the header, but there are rows above it. Move it to the top.");
            }
            if (filled > 0) {
                LOG.warn("{}This is above the header, and is left out as a title.", file.at(line));
            }
        }
        file.nextLine();
    }

    private void accept(List<@Nullable String> cells, long line, String nullText, CsvFile.RowHandler sink)
            throws IOException {
        // With one column, an empty line is a row.
        if (cells.size() == 1 && StringUtils.isBlank(cells.get(0)) && (width > 1 || headerPending)) {
            return;
        }
        if (nullText.isEmpty() && cells.size() > 1 && Collections.frequency(cells, null) == cells.size()) {
            spacers++;
            return;
        }
        if (!CsvFile.fits(cells, width, width)) {
            throw file.problem(
                    line,
                    "There should be " + width + " fields, not " + cells.size() + ". Name the delimiter, as in"
                            + " -fd ';' or -fd '\\t', and put quotes around text that has it. The columns are "
                            + String.join(", ", names) + ".");
        }
        if (headerPending) {
            headerPending = false;
            requireTableOrder(cells, line);
        } else {
            sink.accept(values(cells, line), line);
            rows++;
        }
    }

    /** A header with other names is passed over, unless it shows that the fields are in another order. */
    private void requireTableOrder(List<@Nullable String> headings, long line) {
        List<Integer> positions =
                file.positions(names, headings.stream().map(CsvFile::unpadded).toList(), line);
        for (int column = 0; column < width; column++) {
            if (positions.get(column) >= 0 && positions.get(column) != column) {
                throw file.problem(
                        line,
                        names.get(column) + " is field " + (positions.get(column) + 1) + " here, and column "
                                + (column + 1) + " of the table. Name every field after its column: "
                                + String.join(", ", names) + ".");
            }
        }
    }

    private List<@Nullable String> values(List<@Nullable String> cells, long line) {
        if (names.size() > 1
                && IntStream.range(0, names.size())
                        .allMatch(i -> names.get(i).equalsIgnoreCase(cells.get(fields.get(i))))) {
            throw file.problem(line, "This is a header among the rows. Keep one header, at the top.");
        }
        List<@Nullable String> row = new ArrayList<>();
        for (int column = 0; column < columns.size(); column++) {
            String text = cells.get(fields.get(column));
            String value = text == null ? null : columns.get(column).reader().apply(text);
            // An empty field can be nothing else in a column of numbers or dates.
            if (value == null && text != null && !text.isBlank()) {
                throw new UsageException("Line " + line + ", column " + (fields.get(column) + 1) + " of " + file.name()
                        + ": " + columns.get(column).complaint(text));
            }
            // They may be data, or only the layout of a file that was typed by hand.
            if (!toldOfSpaces && value != null && !value.equals(value.strip())) {
                toldOfSpaces = true;
                LOG.warn(
                        "{}The text for {} has spaces at an end. They are kept, here and below.",
                        file.at(line),
                        names.get(column));
            }
            row.add(value);
        }
        return row;
    }
}
