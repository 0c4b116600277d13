package dev.winnow.spi.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.spi.text.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The values that all rows of a file have without storing them.
 *
 * @param names the keys of its {@code key=value} folders
 * @param values their texts, whose types Winnow infers
 * @param constants by the name of a declared column, its one value in the column's type, whatever the file stores
 * @param defaults the same for the columns that the file may lack
 */
public record Partition(
        List<String> names,
        List<@Nullable String> values,
        Map<String, Vector> constants,
        Map<String, Vector> defaults) {
    public static final Partition NONE = of(Map.of(), Map.of());

    private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";

    public static Partition of(Map<String, Vector> constants, Map<String, Vector> defaults) {
        return new Partition(List.of(), List.of(), constants, defaults);
    }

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
        return new Partition(Names.numberRepeats(names), values, Map.of(), Map.of());
    }

    /** The one value of a column in a file, or null if it has to be read. Without a schema, the file may have any column. */
    public @Nullable Vector constant(Field column, @Nullable Field fileSchema) {
        Vector value = constants.get(column.name());
        boolean lacks =
                value == null && !defaults.isEmpty() && fileSchema != null && fileSchema.childFor(column) == null;
        return lacks ? defaults.get(column.name()) : value;
    }

    /** Whether a folder gives this column's value. */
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
                .replaceAll(escapes -> Matcher.quoteReplacement(decode(escapes.group())));
    }

    /** Escapes that are not UTF-8 stay, or different folders would all come out as U+FFFD. */
    private static String decode(String escapes) {
        byte[] bytes = HexFormat.of().withPrefix("%").parseHex(escapes);
        String text = new String(bytes, UTF_8);
        return Arrays.equals(text.getBytes(UTF_8), bytes) ? text : escapes;
    }

    // Written out, because linking a record's own equals costs a new JVM 30 ms.
    @Override
    public boolean equals(Object other) {
        return other instanceof Partition that
                && values.equals(that.values)
                && names.equals(that.names)
                && constants.equals(that.constants)
                && defaults.equals(that.defaults);
    }

    @Override
    public int hashCode() {
        return values.hashCode() + constants.hashCode();
    }
}
