package dev.winnow.data;

import dev.winnow.spi.data.Field;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Says which names in different files mean one field. Letter case counts only for a name that some file has in two
 * spellings, since those are two fields.
 */
final class NameMatcher {
    private final Set<String> caseSensitive = new HashSet<>();
    private final Map<String, String> firstSpellings = new HashMap<>();

    /** Each list has the names of one file's struct, or of one path's folders. */
    NameMatcher(Collection<List<String>> siblings) {
        for (List<String> names : siblings) {
            Set<String> seen = new HashSet<>();
            for (String name : names) {
                String folded = fold(name);
                firstSpellings.putIfAbsent(folded, name);
                if (!seen.add(folded)) {
                    caseSensitive.add(folded);
                }
            }
        }
    }

    /** The name that the table has for a file's. */
    String tableName(String name) {
        String folded = fold(name);
        return caseSensitive.contains(folded) ? name : firstSpellings.getOrDefault(folded, name);
    }

    Field mark(Field tableField) {
        return caseSensitive.contains(fold(tableField.name())) ? tableField.caseSensitive() : tableField;
    }

    /** One character at a time, as {@link String#equalsIgnoreCase} compares. */
    private static String fold(String name) {
        StringBuilder folded = new StringBuilder(name.length());
        for (int i = 0; i < name.length(); i = name.offsetByCodePoints(i, 1)) {
            folded.appendCodePoint(Character.toLowerCase(Character.toUpperCase(name.codePointAt(i))));
        }
        return folded.toString();
    }
}
