package dev.winnow.predicate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.ColumnPath.Call;
import dev.winnow.UsageException;
import dev.winnow.search.JsonPath;
import dev.winnow.search.TextBuffer;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** Applies functions to strings, as Winnow's own predicates mean them. Thread-safe. */
final class Functions {
    private Functions() {}

    /** In the order in which they apply. */
    static List<UnaryOperator<Vector.Bytes>> of(List<Call> calls) {
        List<UnaryOperator<Vector.Bytes>> functions = new ArrayList<>();
        for (int i = 0; i < calls.size(); i++) {
            if (i > 0
                    && calls.get(i - 1).function() == Call.Function.UPPER
                    && calls.get(i).function() == Call.Function.LOWER) {
                // The two make one pass.
                functions.set(functions.size() - 1, strings -> inCase(strings, TextBuffer.Case.CASELESS));
            } else {
                functions.add(of(calls.get(i)));
            }
        }
        return functions;
    }

    private static UnaryOperator<Vector.Bytes> of(Call call) {
        return switch (call.function()) {
            case LOWER -> strings -> inCase(strings, TextBuffer.Case.LOWER);
            case UPPER -> strings -> inCase(strings, TextBuffer.Case.UPPER);
            case TRIM -> Functions::trim;
            case GET_JSON_OBJECT -> {
                JsonPath path = JsonPath.parse(call.argument());
                yield strings -> extract(strings, path);
            }
            case TOKENS, NGRAMS ->
                throw new UsageException(call.function() + " makes the keys of an index, and has no value to test."
                        + " Test the column itself, with has_token, contains or LIKE.");
        };
    }

    private static Vector.Bytes inCase(Vector.Bytes strings, TextBuffer.Case wanted) {
        int total = 0;
        for (int i = 0; i < strings.size(); i++) {
            total += strings.isNull(i) ? 0 : strings.lengths()[i];
        }
        TextBuffer buffer = new TextBuffer(total);
        Vector.Bytes changed = Vector.Bytes.allocate(strings.size(), strings.nulls());
        for (int i = 0; i < strings.size(); i++) {
            changed.starts()[i] = buffer.size();
            if (!strings.isNull(i)) {
                buffer.append(strings.buffers()[i], strings.starts()[i], strings.end(i), wanted);
            }
            changed.lengths()[i] = buffer.size() - changed.starts()[i];
        }
        Arrays.fill(changed.buffers(), buffer.bytes());
        return changed;
    }

    private static Vector.Bytes trim(Vector.Bytes strings) {
        Vector.Bytes trimmed = Vector.Bytes.allocate(strings.size(), strings.nulls());
        for (int i = 0; i < strings.size(); i++) {
            if (!strings.isNull(i)) {
                byte[] text = strings.buffers()[i];
                int start = strings.starts()[i];
                while (start < strings.end(i) && text[start] == ' ') {
                    start++;
                }
                trimmed.set(i, text, start, Codes.unpadded(text, start, strings.end(i) - start));
            }
        }
        return trimmed;
    }

    private static Vector.Bytes extract(Vector.Bytes documents, JsonPath path) {
        boolean[] nulls = new boolean[documents.size()];
        Vector.Bytes values = Vector.Bytes.allocate(documents.size(), nulls);
        for (int i = 0; i < documents.size(); i++) {
            String value = documents.isNull(i)
                    ? null
                    : path.extract(documents.buffers()[i], documents.starts()[i], documents.end(i));
            nulls[i] = value == null;
            if (value != null) {
                byte[] text = value.getBytes(UTF_8);
                values.set(i, text, 0, text.length);
            }
        }
        return values;
    }
}
