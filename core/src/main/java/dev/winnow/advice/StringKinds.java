package dev.winnow.advice;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.ColumnPath.Call;
import dev.winnow.format.ColumnReaders;
import dev.winnow.key.KeyScheme;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.Access;
import dev.winnow.predicate.Reference;
import dev.winnow.search.JsonPath;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Guesses from a column's first values how people search it: by JSON field, by word, or in any letter case. */
final class StringKinds {
    private static final int SAMPLED_ZONES = 4;
    private static final int ROWS_PER_ZONE = 64;
    private static final int LONGEST_SAMPLED = 1 << 16;
    private static final int MAX_PATHS = 12;

    private static final Pattern SENTENCE = Pattern.compile("\\S++\\s++\\S++\\s++\\S++\\s++\\S");
    private static final Pattern EMAIL = Pattern.compile("[^@\\s]++@[^@\\s.]++\\.[^@\\s]++$");

    private StringKinds() {}

    /** The schemes that are worth trying on a primitive field. */
    static List<KeyScheme> schemesFor(Reference leaf, List<TableFile.Slice> zones, Manifest manifest) {
        List<String> values = new ArrayList<>();
        for (int i = 0; leaf.target().type().isText() && i < Math.min(zones.size(), SAMPLED_ZONES); i++) {
            values.addAll(firstValues(leaf, zones.get(i), manifest));
        }
        Map<JsonPath, Integer> paths = new LinkedHashMap<>();
        values.forEach(value -> JsonPath.toIds(value).forEach(path -> paths.merge(path, 1, Integer::sum)));
        paths.values().removeIf(count -> count < values.size() / 2.0);
        if (!paths.isEmpty() || leaf.target().type().equals(Type.VARIANT)) {
            return paths.keySet().stream()
                    .limit(MAX_PATHS)
                    .map(path -> scheme(new Call(Call.Function.GET_JSON_OBJECT, path.toString())))
                    .toList();
        }
        if (mostly(values, SENTENCE)) {
            return List.of(scheme(new Call(Call.Function.TOKENS, "")));
        }
        return List.of(mostly(values, EMAIL) ? scheme(Call.LOWER) : KeyScheme.VALUE);
    }

    private static KeyScheme scheme(Call call) {
        return KeyScheme.ofCalls(List.of(call));
    }

    private static boolean mostly(List<String> values, Pattern start) {
        return values.stream().filter(value -> start.matcher(value).lookingAt()).count() > values.size() / 2;
    }

    private static List<String> firstValues(Reference leaf, TableFile.Slice zone, Manifest manifest) {
        Access access = new Access(leaf, zone.file().schema(), ZoneOffset.UTC);
        Field column = access.column();
        Field target = access.target();
        if (column == null || target == null || !target.type().isText()) {
            return List.of();
        }
        RowRanges rows = zone.rows().slice(zone.rows().start(0), zone.rows().start(0) + ROWS_PER_ZONE);
        Vector read = manifest.data().read(zone.file(), (source, footer) -> {
            try (ColumnReaders readers = new ColumnReaders(source, footer, zone.group(), List.of(column), rows)) {
                return access.follow(readers.next().children().get(0));
            }
        });
        while (read instanceof Vector.Repeated lists) {
            read = lists.children().get(0);
        }
        List<String> values = new ArrayList<>();
        for (int i = 0; read instanceof Vector.Bytes strings && i < Math.min(strings.size(), ROWS_PER_ZONE); i++) {
            if (!strings.isNull(i)) {
                values.add(new String(
                        strings.buffers()[i],
                        strings.starts()[i],
                        Math.min(strings.lengths()[i], LONGEST_SAMPLED),
                        UTF_8));
            }
        }
        return values;
    }
}
