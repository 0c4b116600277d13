package dev.winnow.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.text.Names;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values that a file's {@code key=value} folders give to all its rows, as text. */
public record Partition(List<String> names, List<@Nullable String> values) {
    private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";

    public static Partition ofDirectory(String path) {
        List<String> names = new ArrayList<>();
        List<@Nullable String> values = new ArrayList<>();
        for (String folder : path.split("/", -1)) {
            int equals = folder.indexOf('=');
            if (equals > 0) {
                String value = unescape(folder.substring(equals + 1));
                names.add(unescape(folder.substring(0, equals)));
                values.add(value.equals(HIVE_NULL) ? null : value);
            }
        }
        return new Partition(Names.numberRepeats(names), values);
    }

    public boolean has(Field column) {
        return column.positionIn(names) >= 0;
    }

    /** The text of a column that this partition {@link #has}, as a value of the type. */
    public @Nullable String value(Field column, Type type) {
        String text = values.get(column.positionIn(names));
        return text == null || (!type.isTextOrBinary() && meansNullUnlessText(text)) ? null : text;
    }

    /** Some writers name the folder of nulls like this. Among numbers or dates it can mean nothing else. */
    public static boolean meansNullUnlessText(String text) {
        return text.isEmpty() || text.equalsIgnoreCase("null");
    }

    /** Only percent escapes are decoded: a plus sign or a lone percent sign is itself. */
    private static String unescape(String text) {
        if (text.indexOf('%') < 0) {
            return text;
        }
        return Pattern.compile("(%\\p{XDigit}{2})+")
                .matcher(text)
                .replaceAll(escapes -> Matcher.quoteReplacement(URLDecoder.decode(escapes.group(), UTF_8)));
    }
}
