package dev.winnow.trino.hive;

import dev.winnow.ColumnPath;
import dev.winnow.ColumnPath.Call;
import dev.winnow.IndexSpec;
import dev.winnow.UsageException;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.text.Names;
import dev.winnow.trino.filter.Reader;
import dev.winnow.trino.filter.StoredColumn;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Turns a key that is named by the table's columns into indexes on the files' fields. The two differ where columns are
 * matched by position: Hive writes {@code _col0}, and a renamed column keeps its old name in old files.
 *
 * @param columns the table's columns, with its partition columns
 */
record StoredKeys(Reader reader, HiveColumns matching, List<HiveColumnHandle> columns, List<Field> fileSchemas) {
    private record Part(int position, List<String> names, Type type, List<Call> calls) {}

    /** One index for each way in which the files name the key. */
    List<IndexSpec> indexes(String key, Optional<String> name, OptionalInt prefix) {
        List<Part> parts = paths(key).stream().map(this::part).toList();
        Map<String, OptionalInt> prefixes = new LinkedHashMap<>();
        for (Field schema : fileSchemas) {
            List<StoredColumn> found = parts.stream()
                    .flatMap(part -> reader.at(matching.find(schema, part.position, part.names), part.type).stream())
                    .toList();
            if (found.size() == parts.size()) {
                String stored = IntStream.range(0, found.size())
                        .mapToObj(i -> Call.spell(Names.quote(names(found.get(i).path())), parts.get(i).calls))
                        .collect(Collectors.joining(","));
                prefixes.merge(
                        stored,
                        prefix.isPresent() || !parts.getFirst().calls.isEmpty() ? prefix : neededPrefix(found),
                        (a, b) -> a.isPresent() ? a : b);
            }
        }
        if (prefixes.isEmpty()) {
            throw new UsageException("No file of the table has " + Names.excerpt(key) + " yet. Insert rows first.");
        }
        String base = name.orElse(parts.stream()
                .map(part -> Call.spell(String.join(".", part.names), part.calls))
                .collect(Collectors.joining(",")));
        List<IndexSpec> indexes = new ArrayList<>();
        prefixes.forEach((stored, bytes) -> {
            IndexSpec index = IndexSpec.on(stored);
            if (name.isPresent() || !stored.equalsIgnoreCase(base)) {
                index = index.withName(prefixes.size() == 1 ? base : base + "_" + (indexes.size() + 1));
            }
            indexes.add(bytes.isPresent() ? index.withPrefix(bytes.getAsInt()) : index);
        });
        return indexes;
    }

    /** Where Trino cuts a VARCHAR(n), a value of full length may be stored longer, and only its prefix can be sought. */
    private static OptionalInt neededPrefix(List<StoredColumn> key) {
        return key.size() == 1 && key.getFirst().read() instanceof VarcharType
                ? key.getFirst().cutLength()
                : OptionalInt.empty();
    }

    /** Text that starts like a function is read strictly, so that a fault in it is named. */
    private List<ColumnPath> paths(String key) {
        if (columns.stream().anyMatch(column -> column.getName().equalsIgnoreCase(key))) {
            return List.of(ColumnPath.named(key));
        }
        List<ColumnPath> paths = ColumnPath.listOf(key);
        return paths.size() == 1 && key.matches("(?s)\\w+\\(.*") ? List.of(ColumnPath.parse(key)) : paths;
    }

    private Part part(ColumnPath path) {
        List<String> names = names(path);
        List<String> known = columns.stream().map(HiveColumnHandle::getName).toList();
        int position = Names.find(known, names.getFirst());
        if (position < 0) {
            throw new UsageException(Names.unknown("column", names.getFirst(), known));
        }
        HiveColumnHandle column = columns.get(position);
        if (column.isPartitionKey()) {
            throw new UsageException(
                    column.getName() + " is a partition column: Trino already skips by it. Leave it out.");
        }
        Type type = column.getType();
        for (String name : names.subList(1, names.size())) {
            List<RowType.Field> fields = type instanceof RowType row ? row.getFields() : List.of();
            List<String> fieldNames =
                    fields.stream().map(field -> field.getName().orElse("")).toList();
            int field = Names.find(fieldNames, name);
            if (field < 0) {
                throw new UsageException(Names.unknown("field", name, fieldNames));
            }
            type = fields.get(field).getType();
        }
        return new Part(column.getBaseHiveColumnIndex(), names, type, path.calls());
    }

    private static List<String> names(ColumnPath path) {
        return path.withoutCalls().steps().stream()
                .map(step -> {
                    if (step instanceof ColumnPath.Name(String name)) {
                        return name;
                    }
                    throw new UsageException(
                            "An index cannot be on one element, as in column[key]. Name the column alone.");
                })
                .toList();
    }
}
