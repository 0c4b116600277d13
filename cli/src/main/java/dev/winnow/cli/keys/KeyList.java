package dev.winnow.cli.keys;

import dev.winnow.ColumnPath;
import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.cli.output.FormulaGuard;
import dev.winnow.cli.output.Output;
import dev.winnow.cli.output.Values;
import dev.winnow.cli.spi.CsvFile;
import dev.winnow.spi.text.Spellings;
import java.text.Normalizer;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The keys for a column, each with its line. They stay text: the table converts them to the column's type. The key of
 * a composite is a list of its parts.
 *
 * <p>Text can have several readings: {@code '=1} is that string, or {@code =1} as CSV prints it. All are looked up.
 */
public final class KeyList {
    private static final Pattern SPREADSHEET_NUMBER = Pattern.compile("-?\\d[.,]\\d+E\\+\\d+");

    /** A batch should have several keys for each block of a large index, and still fit a small heap. */
    private static final int BATCH_KEYS = 1 << 18;

    private static final int BATCH_CHARS = 1 << 24;

    private final List<String> columns;
    private final CsvFile source;
    private final Consumer<List<?>> binder;
    private final List<Object> values = new ArrayList<>();
    private final BitSet otherReadings = new BitSet();
    private final Map<Integer, Boolean> textParts = new HashMap<>();
    private final Map<String, Long> warnings = new LinkedHashMap<>();
    private long[] lines = new long[16];
    private long chars;
    private long used;
    private @Nullable String heading;
    private long headingLine;
    private @Nullable Runnable whenFull;

    /**
     * @param columns one column, or the parts of a composite
     * @param binder throws a {@link UsageException} if one of the keys does not suit them
     */
    public KeyList(List<String> columns, CsvFile source, Consumer<List<?>> binder) {
        this.columns = columns;
        this.source = source;
        this.binder = binder;
        // An unknown column is not the file's fault.
        binder.accept(List.of());
    }

    /** Bounds the memory: the action is run whenever a batch is full, and must {@link #take} it. */
    public void inBatches(Runnable action) {
        whenFull = action;
    }

    /** Hands over the keys that were added since the last time. */
    public Batch take() {
        Batch batch = new Batch();
        used += values.size();
        values.clear();
        otherReadings.clear();
        chars = 0;
        return batch;
    }

    /** Keys that another thread may use while the list takes more. */
    public final class Batch {
        private final Readings readings = new Readings(new ArrayList<>(values), (BitSet) otherReadings.clone());
        private final long[] keyLines = Arrays.copyOf(lines, values.size());
        private final boolean first = used == 0;

        private Batch() {}

        public Readings readings() {
            return readings;
        }

        /** If a key is refused, the failure names its line. */
        public <T> T use(Function<List<Object>, T> user) {
            try {
                return user.apply(readings.values);
            } catch (UsageException e) {
                blameKey(0, keyLines.length);
                throw e;
            }
        }

        /** Finds the first key that the table refuses by halving, so that the rules of conversion stay in the table. */
        private void blameKey(int from, int to) {
            UsageException objection = objection(readings.values.subList(from, to));
            if (objection == null) {
                return;
            }
            if (to - from == 1) {
                boolean mayBeHeading = first && from == 0 && columns.size() == 1;
                String hint = mayBeHeading ? " If this is the heading, name it with --keys-header." : "";
                throw source.problem(keyLines[from], objection.getMessage() + hint);
            }
            int middle = (from + to) >>> 1;
            blameKey(from, middle);
            blameKey(middle, to);
        }
    }

    /**
     * Keys in all their readings.
     *
     * @param others the positions that hold another reading of the key before them
     */
    public record Readings(List<Object> values, BitSet others) {
        public static final Readings NONE = new Readings(List.of(), new BitSet());

        /** Prints the keys of which some reading was found, or else those of which none was, so that they can be read again. */
        public void print(IntPredicate wasFound, boolean found, Output out) {
            for (int next = 0; next < values.size(); ) {
                int first = next;
                boolean present = false;
                do {
                    present |= wasFound.test(next++);
                } while (others.get(next));
                if (present == found) {
                    out.record(spell(values.get(first), out));
                }
            }
        }

        private static String spell(Object key, Output out) {
            Values spelling = new Values(ZoneOffset.UTC);
            if (key instanceof List<?> parts) {
                return CSVFormat.RFC4180.format(
                        parts.stream().map(spelling::text).toArray());
            }
            String text = key instanceof String string ? string : spelling.text(key);
            // A script would take its halves for two other keys.
            if (!out.isTerminal() && (text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0)) {
                throw new WinnowException(
                        "The key '" + text + "' has a line break in it, so it cannot be printed. Write it like X'0A'.");
            }
            return text.isEmpty() ? "\"\"" : text;
        }
    }

    /** Tells of what is allowed, but may be a mistake. The test says whether the table may have a key. */
    public void warn(Consumer<String> messages, Predicate<String> mayBePresent) {
        if (heading != null && couldBeKey(List.of(heading)) && mayBePresent.test(heading)) {
            warnOnce(
                    headingLine,
                    "This is taken as the header, but may be a key too. If it is one, write it again below.");
        }
        if (used == 0) {
            messages.accept("There are no keys in " + source.name() + ".");
        }
        warnings.forEach((message, line) -> messages.accept(source.at(line) + message));
    }

    void warnOnce(long line, String message) {
        warnings.putIfAbsent(message, line);
    }

    void suspectHeading(String text, long line) {
        heading = text;
        headingLine = line;
    }

    /** The heading of each part: its column's name, without quotes or functions. */
    List<String> headings() {
        List<String> headings = new ArrayList<>();
        for (String column : columns) {
            List<ColumnPath> paths = ColumnPath.listOf(column);
            List<ColumnPath.Step> steps =
                    (paths.size() == 1 ? paths.get(0).withoutCalls() : ColumnPath.named(column)).steps();
            headings.add(steps.size() == 1 && steps.get(0) instanceof ColumnPath.Name only ? only.name() : column);
        }
        return headings;
    }

    void addVerbatim(String key, long line) {
        store(List.of(key), key.length(), line);
    }

    /** Adds a key, and the text that it was cut from, in case that is the key. */
    void add(String key, String uncut, long line) {
        List<Object> readings = readings(0, key, uncut, line);
        // An empty key is a missing one, unless it can be the empty string.
        if (!readings.get(0).equals("") || takesText(0)) {
            store(readings, key.length(), line);
        }
    }

    /** Adds the cells of a key. Null is a missing key, but the empty string as a part of a composite. */
    void add(List<? extends @Nullable String> cells, long line) {
        if (cells.size() == 1) {
            String cell = cells.get(0);
            if (cell != null) {
                add(cell, cell, line);
            }
            return;
        }
        List<List<Object>> composites = List.of(List.of());
        int length = 0;
        for (int part = 0; part < cells.size(); part++) {
            String cell = Objects.requireNonNullElse(cells.get(part), "");
            length += cell.length();
            List<Object> readings = readings(part, cell, cell, line);
            composites = composites.stream()
                    .flatMap(start -> readings.stream()
                            .map(next -> Stream.concat(start.stream(), Stream.of(next))
                                    .toList()))
                    .toList();
        }
        store(composites, length, line);
    }

    /** The likeliest comes first. */
    private List<Object> readings(int part, String key, String uncut, long line) {
        if (key.indexOf('+') > 0 && SPREADSHEET_NUMBER.matcher(key).matches()) {
            warnOnce(line, "This looks like a long number that a spreadsheet has rounded. Format the column as text.");
        }
        String visible = StringUtils.strip(key, CsvFile.INVISIBLE_PADDING);
        // Some programs on macOS save an accent apart from its letter.
        String composed = Normalizer.normalize(visible, Normalizer.Form.NFC);
        if (composed.equals(uncut) && key.indexOf('\'') < 0) {
            return List.of(key);
        }
        byte[] bytes = Spellings.bytes(visible);
        if (!takesText(part)) {
            return List.of(bytes == null ? visible : bytes);
        }
        return Stream.<@Nullable Object>of(
                        visible.isEmpty() ? key : visible,
                        key,
                        uncut,
                        composed,
                        bytes,
                        Spellings.escapedString(key),
                        FormulaGuard.unguarded(key))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    private void store(List<?> readings, int length, long line) {
        for (int i = 0; i < readings.size(); i++) {
            if (values.size() == lines.length) {
                lines = Arrays.copyOf(lines, 2 * lines.length);
            }
            if (i > 0) {
                otherReadings.set(values.size());
            }
            lines[values.size()] = line;
            values.add(readings.get(i));
            chars += length;
        }
        if (whenFull != null && (values.size() >= BATCH_KEYS || chars >= BATCH_CHARS)) {
            whenFull.run();
        }
    }

    boolean takesText(int part) {
        return textParts.computeIfAbsent(part, unused -> {
            List<@Nullable String> key = new ArrayList<>(Collections.nCopies(columns.size(), null));
            key.set(part, "any text");
            return couldBeKey(key);
        });
    }

    boolean couldBeKey(List<? extends @Nullable String> parts) {
        return objection(parts.size() == 1 ? parts : List.of(parts)) == null;
    }

    private @Nullable UsageException objection(List<?> keys) {
        try {
            binder.accept(keys);
            return null;
        } catch (UsageException e) {
            return e;
        }
    }
}
