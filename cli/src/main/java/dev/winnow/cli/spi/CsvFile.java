package dev.winnow.cli.spi;

import dev.winnow.UsageException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A user's list or CSV file, read once and in bounded memory. Key files and TUNNEL UPLOAD both come through here. */
public final class CsvFile {
    /** A noncharacter. With it, a line is one cell. */
    public static final String NO_SEPARATOR = "\uFDD0";

    public static final List<String> SEPARATORS = List.of(",", ";", "\t", "|", NO_SEPARATOR);

    /** The header and the separator are looked for in this many lines. */
    public static final int TOP_LINES = 50;

    /** The no-break spaces, zero-width spaces and byte-order marks of web pages and joined files. */
    public static final String INVISIBLE_PADDING = "\u00A0\u200B\uFEFF";

    private static final int LOOKAHEAD_CHARS = 1 << 17;

    /** A header: its line, counted from 1, its cells, and the position of each wanted column among them. */
    public record Header(int line, String separator, List<String> cells, List<Integer> positions) {}

    /** Receives a row and the line that it starts on. A cell is null if it is the null text, without quotes. */
    public interface RowHandler {
        void accept(List<@Nullable String> cells, long line) throws IOException;
    }

    private final String name;
    private final String wrongEncoding;
    private final BufferedReader reader;
    private final List<String> top;
    private long linesRead;

    /** The remedy is for a file in another encoding. The caller closes the stream. */
    public CsvFile(String name, InputStream bytes, Charset charset, String remedy) throws IOException {
        this.name = name;
        wrongEncoding = "This is not " + charset + " text. " + remedy;
        reader = Decoding.reader(bytes, charset, CodingErrorAction.REPLACE);
        char[] start = new char[LOOKAHEAD_CHARS];
        reader.mark(LOOKAHEAD_CHARS + 1);
        top = new String(start, 0, IOUtils.read(reader, start))
                .lines()
                .limit(TOP_LINES)
                .toList();
        reader.reset();
        // UTF-16 without its mark has a NUL beside its first line end.
        if (top.stream().limit(2).anyMatch(line -> line.startsWith("\0"))
                || (!top.isEmpty() && top.get(0).contains("\0"))) {
            throw problem(1, wrongEncoding);
        }
    }

    /** The first lines, whatever has been read. */
    public List<String> top() {
        return top;
    }

    /** The first of the separators that most lines have. A comma in a few lines of a list is part of their text. */
    public String commonSeparator(List<String> separators) {
        List<String> lines = top.stream().filter(line -> !line.isBlank()).toList();
        for (String separator : separators) {
            long split = lines.stream()
                    .filter(line -> cells(line, separator).size() > 1)
                    .count();
            if (split > 0 && 2 * split >= lines.size()) {
                return separator;
            }
        }
        return NO_SEPARATOR;
    }

    /** The first line that has a heading for each column. One that is divided like most lines goes before a title. */
    public @Nullable Header findHeader(List<String> headings, List<String> separators) {
        String common = commonSeparator(separators);
        Header header = common.equals(NO_SEPARATOR) ? null : findHeader(headings, List.of(common), 2);
        return header != null ? header : findHeader(headings, separators, 1);
    }

    private @Nullable Header findHeader(List<String> headings, List<String> separators, int leastCells) {
        for (int line = 1; line <= top.size(); line++) {
            for (String separator : separators) {
                List<String> cells = cells(top.get(line - 1), separator);
                List<Integer> positions = positions(headings, cells, line);
                if (cells.size() >= leastCells && !positions.contains(-1)) {
                    return new Header(line, separator, cells, positions);
                }
            }
        }
        return null;
    }

    /** For each heading, the cell that has it, or else spells it otherwise, as User ID does user_id; or else -1. */
    public List<Integer> positions(List<String> headings, List<String> cells, long line) {
        List<Integer> positions = new ArrayList<>();
        for (String heading : headings) {
            boolean exact = cells.contains(heading);
            int[] found = IntStream.range(0, cells.size())
                    .filter(i -> exact
                            ? cells.get(i).equals(heading)
                            : !headings.contains(cells.get(i))
                                    && joined(cells.get(i)).equalsIgnoreCase(joined(heading)))
                    .toArray();
            if (found.length > 1) {
                throw problem(line, "Two columns have the heading '" + heading + "'. Rename one.");
            }
            positions.add(found.length == 0 ? -1 : found[0]);
        }
        return positions;
    }

    /** The apostrophe is the one that guards against formulas. */
    private static String joined(String words) {
        return StringUtils.replaceChars(words, " _'\u00A0", "");
    }

    /** The cells of one line, without padding; none if it is not CSV with this separator. */
    public static List<String> cells(String line, String separator) {
        try (CSVParser parser = CSVParser.parse(
                line, format(separator).setIgnoreSurroundingSpaces(true).get())) {
            return parser.stream()
                    .limit(1)
                    .flatMap(CSVRecord::stream)
                    .map(CsvFile::unpadded)
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            return List.of();
        }
    }

    public static String unpadded(@Nullable String cell) {
        return cell == null
                ? ""
                : StringUtils.strip(cell.strip(), INVISIBLE_PADDING).strip();
    }

    /** With this quote mode, quotes make the null text an ordinary string. */
    public static CSVFormat.Builder format(String separator) {
        return CSVFormat.RFC4180.builder().setDelimiter(separator).setQuoteMode(QuoteMode.ALL_NON_NULL);
    }

    /** Null at the end. */
    public @Nullable String nextLine() throws IOException {
        reader.mark(LOOKAHEAD_CHARS);
        String line = reader.readLine();
        linesRead++;
        if (line != null && Decoding.hasBadBytes(line)) {
            throw problem(linesRead, wrongEncoding);
        }
        return line;
    }

    /** The number of the line that {@link #nextLine} gave last. */
    public long line() {
        return linesRead;
    }

    /** Takes that line back, to read it as CSV. */
    public void unreadLine() throws IOException {
        reader.reset();
        linesRead--;
    }

    /** Reads the rest. The remedy is for a stray quote. */
    public void forEachRow(CSVFormat format, String remedy, RowHandler handler) throws IOException {
        long line = linesRead + 1;
        CSVParser parser = format.parse(reader);
        try {
            for (CSVRecord record : parser) {
                for (String cell : record.values()) {
                    if (cell != null && Decoding.hasBadBytes(cell)) {
                        throw problem(line, wrongEncoding);
                    }
                }
                handler.accept(Arrays.asList(record.values()), line);
                line = linesRead + parser.getCurrentLineNumber() + 1;
            }
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CSVException) {
                throw problem(line, "A quote is not closed, or text follows it. " + remedy);
            }
            throw e.getCause();
        }
    }

    /** Whether a row has the cells that are needed, and beyond the most only the empty ones that spreadsheets leave. */
    public static boolean fits(List<? extends @Nullable String> cells, int least, int most) {
        return cells.size() >= least
                && (cells.size() <= most || cells.stream().skip(most).allMatch(StringUtils::isEmpty));
    }

    public String name() {
        return name;
    }

    public String at(long line) {
        return "Line " + line + " of " + name + ": ";
    }

    public UsageException problem(long line, String message) {
        return new UsageException(at(line) + message);
    }
}
