package dev.winnow.search;

import dev.winnow.ColumnPath.Call;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an expression looks at in a stored string, with no regard to how an engine changes its case or trims it.
 *
 * @param paths each leads into the value that the one before it has found
 */
public record View(List<JsonPath> paths, boolean trimmed, boolean folded) {
    public static final View WHOLE = new View(List.of(), false, false);

    /** Null if JSON is taken from changed text, which engines do not agree on. */
    public static @Nullable View of(List<Call> calls) {
        List<JsonPath> paths = new ArrayList<>();
        boolean trimmed = false;
        boolean folded = false;
        for (Call call : calls) {
            if (call.function() == Call.Function.GET_JSON_OBJECT) {
                if (trimmed || folded) {
                    return null;
                }
                paths.add(JsonPath.parse(call.argument()));
            }
            trimmed |= call.function() == Call.Function.TRIM;
            folded |= call.function() == Call.Function.LOWER || call.function() == Call.Function.UPPER;
        }
        return new View(paths, trimmed, folded);
    }

    /** The view that has these {@link #words}. */
    public static View ofWords(List<String> words) {
        List<JsonPath> paths = words.stream()
                .filter(word -> word.startsWith("$"))
                .map(JsonPath::parse)
                .toList();
        return new View(paths, words.contains("trim"), words.contains("lower"));
    }

    /** As a definition stores it. */
    public List<String> words() {
        return calls().stream()
                .map(call -> call.argument().isEmpty() ? call.function().toString() : call.argument())
                .toList();
    }

    /** The simplest expression with this view. */
    public List<Call> calls() {
        List<Call> calls = new ArrayList<>();
        paths.forEach(path -> calls.add(new Call(Call.Function.GET_JSON_OBJECT, path.toString())));
        if (trimmed) {
            calls.add(Call.TRIM);
        }
        if (folded) {
            calls.add(Call.LOWER);
        }
        return calls;
    }

    public boolean isWhole() {
        return paths.isEmpty() && !trimmed && !folded;
    }

    /** The same value, neither trimmed nor folded. */
    public View source() {
        return new View(paths, false, false);
    }

    /** Whether values that are equal in the other view are equal in this one. */
    public boolean isCoarserThan(View other) {
        return paths.equals(other.paths) && (trimmed || !other.trimmed) && (folded || !other.folded);
    }
}
