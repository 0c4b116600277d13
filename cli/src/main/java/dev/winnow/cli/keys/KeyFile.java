package dev.winnow.cli.keys;

import static dev.winnow.cli.spi.CsvFile.NO_SEPARATOR;
import static dev.winnow.cli.spi.CsvFile.SEPARATORS;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.cli.command.FileArgument;
import dev.winnow.cli.spi.CsvFile;
import dev.winnow.cli.spi.CsvFile.Header;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Finds the keys in a list, or in the columns of a CSV file. A line that could be a key is never lost in silence. */
public record KeyFile(CsvFile file, KeyList keys) {
    public interface Reading<T> {
        T apply(CsvFile file) throws IOException;
    }

    public static <T> T open(FileArgument input, Reading<T> reading) {
        try (InputStream bytes = input.open()) {
            return read(input, bytes, reading);
        } catch (IOException e) {
            throw FileArgument.unreadable("keys", e);
        }
    }

    public static byte[] bytes(FileArgument input) {
        try (InputStream bytes = input.open()) {
            return IOUtils.toByteArray(bytes);
        } catch (IOException e) {
            throw FileArgument.unreadable("keys", e);
        }
    }

    /** Reads bytes that were taken from the file before. */
    public static <T> T read(FileArgument input, InputStream bytes, Reading<T> reading) {
        try {
            return reading.apply(new CsvFile(input.name(), bytes, UTF_8, "Save the file as text or CSV in UTF-8."));
        } catch (IOException e) {
            throw FileArgument.unreadable("keys", e);
        }
    }

    /** Hands over each line that is not empty, exactly, and returns their number. */
    public static long forEachLine(CsvFile file, Consumer<String> handler) throws IOException {
        long lines = 0;
        for (String line = file.nextLine(); line != null; line = file.nextLine()) {
            if (!line.isEmpty()) {
                handler.accept(line);
                lines++;
            }
        }
        return lines;
    }

    public void readVerbatim() throws IOException {
        forEachLine(file, line -> keys.addVerbatim(line, file.line()));
    }

    /** Reads the cells under the heading, which is the column's name unless given, or else one key a line. */
    public void read(@Nullable String heading) throws IOException {
        List<String> headings = heading == null ? keys.headings() : List.of(heading);
        Header header = file.findHeader(headings, SEPARATORS);
        if (header == null && heading != null) {
            throw file.problem(
                    1,
                    "None of the first " + CsvFile.TOP_LINES + " lines has the heading '" + heading
                            + "'. Check --keys-header.");
        }
        if (header != null && header.cells().size() > 1) {
            readAbove(header);
            readRows(header);
        } else if (headings.size() > 1) {
            readComposites(headings);
        } else if (header == null) {
            readList(file.commonSeparator(SEPARATORS), headings.get(0), false);
        } else {
            readColumn(header, heading != null);
        }
    }

    private void readColumn(Header header, boolean named) throws IOException {
        String heading = header.cells().get(0);
        boolean first = file.top().stream().limit(header.line() - 1L).allMatch(String::isBlank);
        // In a list of words, the column's name may be one more word.
        boolean isHeader = named || first || !keys.couldBeKey(List.of(heading));
        if (isHeader) {
            readAbove(header);
        }
        if (isHeader && !named) {
            keys.suspectHeading(heading, header.line());
        }
        readList(NO_SEPARATOR, heading, isHeader);
    }

    /** Reads up to the header. What is above it is a title, or rows that sorting has moved there. */
    private void readAbove(Header header) throws IOException {
        for (String line : file.top().subList(0, header.line() - 1)) {
            file.nextLine();
            List<String> cells = CsvFile.cells(line, header.separator());
            List<String> key = cells.size() > Collections.max(header.positions())
                    ? header.positions().stream().map(cells::get).toList()
                    : List.of();
            if (!filled(key).isEmpty() && keys.couldBeKey(key)) {
                boolean isRow = cells.size() == header.cells().size()
                        && (cells.size() == 1 || filled(cells).size() > 1);
                keys.warnOnce(
                        file.line(),
                        isRow
                                ? "This is above the header, but has a key, which is used."
                                : "This is above the header, and is left out as a title. If it has a key, move it below.");
                if (isRow) {
                    keys.add(key, file.line());
                }
            }
        }
        file.nextLine();
    }

    private void readRows(Header header) throws IOException {
        int needed = Collections.max(header.positions()) + 1;
        forEachRow(header.separator(), (cells, line) -> {
            if (!CsvFile.fits(cells, needed, header.cells().size())) {
                throw file.problem(
                        line,
                        "The header has " + header.cells().size() + " fields, but this row has " + cells.size()
                                + ". Remove the row, or put quotes around text that has the separator in it.");
            }
            List<@Nullable String> key = new ArrayList<>(needed);
            header.positions().forEach(position -> key.add(cells.get(position)));
            if (header.cells().equals(cells)) {
                keys.warnOnce(line, "This repeats the header, and is left out.");
            } else {
                keys.add(key, line);
            }
        });
    }

    /** Without a header, a row is the parts in order. */
    private void readComposites(List<String> headings) throws IOException {
        String separator = file.commonSeparator(SEPARATORS);
        List<Integer> named = file.positions(
                headings, CsvFile.cells(file.top().isEmpty() ? "" : file.top().get(0), separator), 1);
        if (Collections.max(named) >= 0) {
            throw file.problem(1, "Exactly one column needs the heading '" + headings.get(named.indexOf(-1)) + "'.");
        }
        forEachRow(separator, (cells, line) -> {
            if (!CsvFile.fits(cells, headings.size(), headings.size())) {
                throw file.problem(
                        line,
                        "A key has " + headings.size() + " parts, but this row has " + cells.size()
                                + ". Correct it, or add a header that names the columns.");
            }
            keys.add(cells.subList(0, headings.size()), line);
        });
    }

    /** Goes line by line while it can, since the CSV parser would take most of a long list's time. */
    private void readList(String separator, String heading, boolean hasHeader) throws IOException {
        boolean padded = file.top().stream().allMatch(line -> line.isBlank() || line.contains(separator));
        for (String line = file.nextLine(); line != null; line = file.nextLine()) {
            String text = CsvFile.unpadded(line);
            if (text.startsWith("\"") && StringUtils.countMatches(text, '"') % 2 == 1) {
                if (!hasHeader) {
                    keys.warnOnce(
                            file.line(),
                            "A quote makes one key of several lines. If each is a key, use --keys-verbatim.");
                }
                file.unreadLine();
                forEachRow(NO_SEPARATOR, keys::add);
                return;
            }
            List<String> cells = line.contains(separator) ? CsvFile.cells(line, separator) : List.of();
            List<String> filled = cells.size() > 1 ? filled(cells) : List.of();
            if (filled.size() > 1) {
                throw file.problem(
                        file.line(),
                        "There are " + cells.size() + " fields, but no header in the first " + CsvFile.TOP_LINES
                                + " lines has the column '" + heading
                                + "'. Name the keys' heading with --keys-header, or use --keys-verbatim if each whole"
                                + " line is a key.");
            }
            if (cells.size() > 1 && (padded || !keys.takesText(0))) {
                if (keys.takesText(0)) {
                    keys.warnOnce(
                            file.line(),
                            "The keys are looked up with and without their '" + separator
                                    + "'. If it is part of them, use --keys-verbatim.");
                }
                filled.forEach(cell -> keys.add(cell, text, file.line()));
            } else if (isQuoted(text)) {
                String cell = text.substring(1, text.length() - 1).replace("\"\"", "\"");
                keys.add(cell, hasHeader ? cell : line, file.line());
            } else if (!text.isEmpty() && (!isLayout(text, heading) || keys.couldBeKey(List.of(text)))) {
                keys.add(text, line, file.line());
            }
        }
    }

    private static boolean isQuoted(String text) {
        return text.length() > 1
                && text.startsWith("\"")
                && text.endsWith("\"")
                && text.substring(1, text.length() - 1).replace("\"\"", "").indexOf('"') < 0;
    }

    /** The heading, where sorting or joining files has put it, or the rule under it in a printed table. */
    private static boolean isLayout(String text, String heading) {
        return text.equalsIgnoreCase(heading)
                || (text.startsWith("-") && text.chars().allMatch(c -> c == '-'));
    }

    /** Hands over each row that is not empty. */
    private void forEachRow(String separator, CsvFile.RowHandler handler) throws IOException {
        file.forEachRow(
                CsvFile.format(separator)
                        .setIgnoreSurroundingSpaces(true)
                        .setNullString("")
                        .get(),
                "Correct it, or use --keys-verbatim if it is part of a key.",
                (cells, line) -> {
                    if (Collections.frequency(cells, null) < cells.size()) {
                        handler.accept(cells, line);
                    }
                });
    }

    private static List<String> filled(List<String> cells) {
        return cells.stream().filter(cell -> !cell.isEmpty()).toList();
    }
}
