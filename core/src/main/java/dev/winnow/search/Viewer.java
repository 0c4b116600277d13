package dev.winnow.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.core.JsonToken;
import dev.winnow.spi.data.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Sees stored strings through a {@link View}, more coarsely than any engine does. Where engines could see a value in
 * ways that share no key, it is doubtful, and its row must be kept. For one thread.
 *
 * <p>Stored indexes depend on every detail here. docs/format.md has the rules.
 */
public final class Viewer {
    /** The key of every doubtful value. No text has it, since no text has this byte. */
    public static final long DOUBTFUL = key(new byte[] {-1}, 0, 1);

    /** A further key of each JSON value that is not spelled as an integer, since a cast may turn it into any. */
    public static final long NO_INTEGER = key(new byte[] {-2}, 0, 1);

    /** From here on, engines print a number with an exponent and may drop digits. */
    private static final float LARGE = 1e7f;

    private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d*");
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");
    private static final Pattern ZERO_FRACTION = Pattern.compile("\\.0+$");

    /** Bytes and timestamps as a VARIANT's JSON has them. Each engine makes other text of them. */
    private static final Pattern BYTES_OR_TIMESTAMP = Pattern.compile("X'|[-+]?\\d{4,}-\\d\\d-\\d\\dT");

    private final View view;
    private final boolean variant;
    private final TextBuffer buffer = new TextBuffer(256);
    private final List<JsonPath.Found> found = new ArrayList<>();

    /** Receives a part of an array that is reused. */
    @FunctionalInterface
    public interface Visitor {
        void visit(byte[] text, int start, int end);
    }

    public Viewer(View view, Type stored) {
        this.view = view;
        variant = stored.equals(Type.VARIANT);
    }

    public static long key(byte[] text, int start, int end) {
        return Hashing.xxh3_64().hashBytesToLong(text, start, end - start) >>> 1;
    }

    /** The keys of a stored value. */
    public void keys(byte[] value, int start, int end, LongConsumer keys) {
        if (view.paths().isEmpty()) {
            keys.accept(keyOf(value, start, end));
        } else if (!findAll(value, start, end)) {
            keys.accept(DOUBTFUL);
        } else {
            for (JsonPath.Found each : found) {
                byte[] text = each.text().getBytes(UTF_8);
                keys.accept(keyOf(text, 0, text.length));
                if (each.kind() != JsonToken.VALUE_NULL && !isInteger(each)) {
                    keys.accept(NO_INTEGER);
                }
            }
        }
    }

    /**
     * A stored value has one of these keys if some engine's expression makes one of the texts of it.
     *
     * @param asNumbers whether the result is cast to a number before it is compared
     */
    public long[] keysEqualTo(byte[][] texts, boolean asNumbers) {
        long[] keys = new long[texts.length + 1];
        boolean noInteger = asNumbers;
        for (int i = 0; i < texts.length; i++) {
            keys[i] = keyOf(texts[i], 0, texts[i].length);
            String number = view.paths().isEmpty() ? null : fraction(texts[i], 0, texts[i].length);
            noInteger |= number != null && Math.abs(Float.parseFloat(number)) >= LARGE;
        }
        keys[texts.length] = DOUBTFUL;
        if (noInteger) {
            keys = Arrays.copyOf(keys, keys.length + 1);
            keys[keys.length - 1] = NO_INTEGER;
        }
        Arrays.sort(keys);
        return keys;
    }

    /** Shows each text that an engine may see in a stored value, folded. Returns false if the value is doubtful. */
    public boolean forEachFolded(byte[] value, int start, int end, Visitor visitor) {
        if (view.paths().isEmpty()) {
            return visitFolded(value, start, end, visitor);
        }
        boolean sure = findAll(value, start, end);
        for (int i = 0; sure && i < found.size(); i++) {
            JsonPath.Found each = found.get(i);
            byte[] text = each.text().getBytes(UTF_8);
            // Some engines spell objects, arrays and fractions anew.
            boolean respelled = each.kind().isStructStart() || (each.kind().isNumeric() && !isInteger(each));
            sure = !respelled && visitFolded(text, 0, text.length, visitor);
        }
        return sure;
    }

    /** False only if no engine sees the pieces in a stored value. */
    public boolean mayMeet(Need need, byte[] value, int start, int end) {
        boolean[] met = {false};
        return !forEachFolded(value, start, end, (text, from, to) -> met[0] |= need.isMetBy(text, from, to)) || met[0];
    }

    /** Null if the text is not UTF-8. */
    public static byte @Nullable [] folded(byte[] text) {
        TextBuffer folded = new TextBuffer(text.length);
        return folded.append(text, 0, text.length, TextBuffer.Case.FOLDED)
                ? Arrays.copyOf(folded.bytes(), folded.size())
                : null;
    }

    private boolean visitFolded(byte[] text, int start, int end, Visitor visitor) {
        boolean valid = fold(text, start, end);
        if (valid) {
            visitor.visit(buffer.bytes(), 0, buffer.size());
        }
        return valid;
    }

    private boolean fold(byte[] text, int start, int end) {
        buffer.clear();
        return buffer.append(text, start, end, TextBuffer.Case.FOLDED);
    }

    /** Each engine repairs invalid UTF-8 in its own way, so that is doubtful. */
    private long keyOf(byte[] value, int from, int to) {
        if (!(view.folded() ? fold(value, from, to) : Utf8.isValid(value, from, to))) {
            return DOUBTFUL;
        }
        byte[] text = view.folded() ? buffer.bytes() : value;
        int start = view.folded() ? 0 : from;
        int end = view.folded() ? buffer.size() : to;
        while (view.trimmed() && start < end && Letters.isBlank(Utf8.decode(text, start, end))) {
            start += Utf8.length(Utf8.decode(text, start, end));
        }
        while (view.trimmed() && start < end && Letters.isBlank(Utf8.decodeBefore(text, start, end))) {
            end -= Utf8.length(Utf8.decodeBefore(text, start, end));
        }
        return view.paths().isEmpty() ? key(text, start, end) : jsonKey(text, start, end);
    }

    /** A literal does not say what kind of value it is the text of, so strings are treated as what they look like. */
    private static long jsonKey(byte[] text, int start, int end) {
        if (start < end && (text[start] == '{' || text[start] == '[')) {
            return key(text, start, start + 1);
        }
        String number = fraction(text, start, end);
        if (number == null) {
            return key(text, start, end);
        }
        // Through a double, as the engines read it. All their spellings of it then give the same float.
        float rounded = (float) Double.parseDouble(number);
        String spelling = Math.abs(rounded) >= LARGE
                ? ZERO_FRACTION.matcher(number).replaceFirst("")
                : rounded == (long) rounded ? Long.toString((long) rounded) : Float.toHexString(rounded);
        return key(spelling.getBytes(UTF_8), 0, spelling.length());
    }

    /** The text, if it is a number that is not spelled as an integer. */
    private static @Nullable String fraction(byte[] text, int start, int end) {
        if (start == end || (text[start] != '-' && (text[start] < '0' || text[start] > '9'))) {
            return null;
        }
        String number = new String(text, start, end - start, UTF_8);
        return !INTEGER.matcher(number).matches() && NUMBER.matcher(number).matches() ? number : null;
    }

    private static boolean isInteger(JsonPath.Found value) {
        return INTEGER.matcher(value.text()).matches();
    }

    /** Collects whatever some engine may find on the paths. Returns false if it could find something else. */
    private boolean findAll(byte[] value, int start, int end) {
        found.clear();
        boolean sure = Utf8.isValid(value, start, end) && find(0, value, start, end);
        for (JsonPath.Found each : found) {
            sure &= !(each.kind() == JsonToken.VALUE_NUMBER_FLOAT
                    && Double.isInfinite(Double.parseDouble(each.text())));
        }
        return sure;
    }

    private boolean find(int level, byte[] document, int start, int end) {
        JsonPath path = view.paths().get(level);
        if (!path.steps().isEmpty() && isPlainText(document, start, end)) {
            return true;
        }
        List<JsonPath.Found> values = new ArrayList<>(1);
        // Every parser has seen the same values by the time that a document breaks off. Other faults, some forgive.
        boolean sure = path.find(document, start, end, true, values) != JsonPath.State.BROKEN;
        for (JsonPath.Found each : values) {
            sure &= !(variant && BYTES_OR_TIMESTAMP.matcher(each.text()).lookingAt());
            if (level + 1 == view.paths().size()) {
                found.add(each);
            } else {
                byte[] inner = each.text().getBytes(UTF_8);
                sure = sure && find(level + 1, inner, 0, inner.length);
            }
        }
        return sure;
    }

    /** Whether no parser takes this for an object or an array, in any encoding or after any comment. */
    private static boolean isPlainText(byte[] text, int start, int end) {
        int at = start;
        while (at < end && text[at] == ' ') {
            at++;
        }
        return at == end || Letters.isWordPart(text[at]) || text[at] == '"' || text[at] == '<';
    }
}
