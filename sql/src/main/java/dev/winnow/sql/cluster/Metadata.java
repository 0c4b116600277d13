package dev.winnow.sql.cluster;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.WinnowException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A footer's key-value metadata, as it holds for the rows in any order.
 *
 * @param dropped the keys that spoke of one file's rows or pages
 */
record Metadata(Map<String, @Nullable String> entries, List<String> dropped) implements Serializable {
    private static final String ARROW = "ARROW:schema";
    private static final String PANDAS = "pandas";
    private static final String GEO = "geo";
    private static final String CATEGORIES = "num_categories";
    private static final List<String> OF_ONE_FILE = List.of("hoodie_", "org.apache.hudi.", "content_defined_chunking");
    private static final ObjectMapper JSON = new ObjectMapper();

    static Metadata of(Map<String, @Nullable String> stored) {
        if (stored.containsKey("hive.acid.key.index")) {
            throw new WinnowException("These are the files of a Hive ACID table (they have hive.acid.key.index), whose"
                    + " rows must keep their order. Copy the table in Hive instead.");
        }
        List<String> dropped = stored.keySet().stream()
                .filter(key -> OF_ONE_FILE.stream().anyMatch(key::startsWith))
                .toList();
        Map<String, @Nullable String> kept = new LinkedHashMap<>(stored);
        dropped.forEach(kept::remove);
        return new Metadata(kept, dropped)
                .edit((key, value) -> key.equals(PANDAS) ? editJson(value, Metadata::dropRowNumbers) : value);
    }

    /** pandas stores a RangeIndex as a start and a step, and gives its labels to the rows by their positions. */
    private static void dropRowNumbers(JsonNode pandas) {
        if (pandas.path("index_columns") instanceof ArrayNode indexes) {
            for (int i = indexes.size() - 1; i >= 0; i--) {
                JsonNode index = indexes.get(i);
                if (index.path("kind").asText().equals("range")) {
                    if (index.hasNonNull("name")) {
                        throw new WinnowException("The pandas index " + index.get("name") + " is stored as a range of"
                                + " positions, which a new order would give to other rows. Write the source with"
                                + " to_parquet(index=True).");
                    }
                    indexes.remove(i);
                }
            }
        }
    }

    /** Without what {@link #merge} and {@link #withCategories} can make true of several files. */
    Map<String, @Nullable String> kind() {
        return edit((key, value) -> editJson(value, json -> {
                    for (JsonNode column : json.path("columns")) {
                        if (key.equals(GEO) && column instanceof ObjectNode geometry) {
                            geometry.remove(List.of("bbox", "geometry_types"));
                        } else if (column.path("metadata") instanceof ObjectNode details) {
                            details.remove(CATEGORIES);
                        }
                    }
                }))
                .entries;
    }

    Metadata merge(Metadata other) {
        JsonNode theirs = parse(other.entries.get(GEO)).path("columns");
        return edit((key, value) -> !key.equals(GEO)
                ? value
                : editJson(
                        value,
                        geo -> geo.path("columns").properties().forEach(column -> {
                            if (column.getValue() instanceof ObjectNode ours) {
                                widenBox(ours, theirs.path(column.getKey()).path("bbox"));
                                widenTypes(ours, theirs.path(column.getKey()).path("geometry_types"));
                            }
                        })));
    }

    /** A box is optional, so it goes where there is no simple union, as across the antimeridian. */
    private static void widenBox(ObjectNode column, JsonNode other) {
        int half = other.size() / 2;
        if (!(column.path("bbox") instanceof ArrayNode box)
                || box.size() != other.size()
                || wraps(box)
                || wraps(other)) {
            column.remove("bbox");
            return;
        }
        for (int i = 0; i < box.size(); i++) {
            double ours = box.get(i).asDouble();
            double theirs = other.get(i).asDouble();
            if (i < half ? theirs < ours : theirs > ours) {
                box.set(i, other.get(i));
            }
        }
    }

    private static boolean wraps(JsonNode box) {
        return box.path(0).asDouble() > box.path(box.size() / 2).asDouble();
    }

    /** An empty list means that any type may occur. */
    private static void widenTypes(ObjectNode column, JsonNode other) {
        if (column.path("geometry_types") instanceof ArrayNode types) {
            Set<JsonNode> both = new LinkedHashSet<>();
            if (!types.isEmpty() && !other.isEmpty()) {
                types.forEach(both::add);
                other.forEach(both::add);
            }
            types.removeAll().addAll(both);
        }
    }

    /** The columns that pandas calls categorical, and whether each is ordered. */
    Map<String, Boolean> categoricals() {
        Map<String, Boolean> columns = new LinkedHashMap<>();
        for (JsonNode column : parse(entries.get(PANDAS)).path("columns")) {
            if (column.path("pandas_type").asText().equals("categorical")) {
                columns.put(
                        name(column), column.path("metadata").path("ordered").asBoolean());
            }
        }
        return columns;
    }

    Metadata withCategories(String name, int count) {
        return edit((key, value) -> editJson(value, json -> {
            for (JsonNode column : json.path("columns")) {
                if (name(column).equals(name)
                        && column.path("metadata") instanceof ObjectNode details
                        && details.has(CATEGORIES)) {
                    details.put(CATEGORIES, count);
                }
            }
        }));
    }

    private static String name(JsonNode column) {
        return column.path("field_name").asText(column.path("name").asText());
    }

    @Nullable
    Schema arrowSchema() {
        String encoded = entries.get(ARROW);
        if (encoded == null) {
            return null;
        }
        try {
            return Schema.deserializeMessage(
                    ByteBuffer.wrap(Base64.getMimeDecoder().decode(encoded)));
        } catch (RuntimeException e) {
            throw new WinnowException(
                    "The metadata " + ARROW + " cannot be read, and so cannot be kept. Rewrite with --bloom alone.", e);
        }
    }

    /** Changes the entries of pandas and GeoParquet, and their copies in Arrow's schema, which pyarrow prefers. */
    private Metadata edit(BiFunction<String, String, String> change) {
        Map<String, @Nullable String> edited = new LinkedHashMap<>(entries);
        Schema arrow = arrowSchema();
        Map<String, String> inArrow = new LinkedHashMap<>(arrow == null ? Map.of() : arrow.getCustomMetadata());
        for (String key : List.of(PANDAS, GEO)) {
            edited.computeIfPresent(key, change);
            inArrow.computeIfPresent(key, change);
        }
        dropped.forEach(inArrow::remove);
        if (arrow != null && !inArrow.equals(arrow.getCustomMetadata())) {
            edited.put(
                    ARROW,
                    Base64.getEncoder().encodeToString(new Schema(arrow.getFields(), inArrow).serializeAsMessage()));
        }
        return new Metadata(edited, dropped);
    }

    /** Text that the change leaves alone keeps its spelling. */
    private static String editJson(String text, Consumer<JsonNode> change) {
        JsonNode before = parse(text);
        JsonNode after = before.deepCopy();
        change.accept(after);
        return after.equals(before) ? text : after.toString();
    }

    /** A value that is no JSON is some other program's, and is kept as it is. */
    private static JsonNode parse(@Nullable String text) {
        try {
            return text == null ? MissingNode.getInstance() : JSON.readTree(text);
        } catch (JsonProcessingException e) {
            return MissingNode.getInstance();
        }
    }
}
