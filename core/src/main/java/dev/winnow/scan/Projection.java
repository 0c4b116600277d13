package dev.winnow.scan;

import dev.winnow.Column;
import dev.winnow.UsageException;
import dev.winnow.data.Field;
import dev.winnow.data.JavaValues;
import dev.winnow.data.TableSchema;
import dev.winnow.data.Type;
import dev.winnow.data.Vector;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.Access;
import dev.winnow.predicate.Reference;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The columns that a query returns. Thread-safe. */
public final class Projection {
    private final List<Column> columns;
    private final List<Reference> references;
    private final ZoneId zone;
    private final Map<Field, List<Access>> accessBySchema = new ConcurrentHashMap<>();

    private Projection(List<Column> columns, List<Reference> references, ZoneId zone) {
        this.columns = List.copyOf(columns);
        this.references = references;
        this.zone = zone;
    }

    public static Projection all(TableSchema table, ZoneId zone) {
        List<Column> columns = new ArrayList<>();
        List<Reference> references = new ArrayList<>();
        for (Field field : table.root().children()) {
            columns.add(new Column(field.name(), field.sqlType()));
            references.add(Reference.to(field));
        }
        return new Projection(columns, references, zone);
    }

    public static Projection of(List<String> paths, TableSchema table, ZoneId zone) {
        List<Column> columns = new ArrayList<>();
        List<Reference> references = new ArrayList<>();
        for (String path : paths) {
            Reference reference = Reference.resolve(table.root(), path);
            if (reference.listDepth() > 0) {
                throw new UsageException("Cannot select " + reference + ", which lies inside a list or map. Select "
                        + reference.column().name() + ".");
            }
            String name = reference.isUnderRepeated() ? path : String.join(".", reference.names());
            columns.add(new Column(name, reference.target().sqlType()));
            references.add(reference);
        }
        return new Projection(columns, references, zone);
    }

    public List<Column> columns() {
        return columns;
    }

    /** How each column gets its values in a file. */
    List<Output> in(TableFile file) {
        List<Access> accesses = accessBySchema.computeIfAbsent(
                file.schema(),
                schema -> references.stream()
                        .map(reference -> new Access(reference, schema, zone))
                        .toList());
        List<Output> outputs = new ArrayList<>(references.size());
        for (int i = 0; i < references.size(); i++) {
            Field column = references.get(i).column();
            Access access = accesses.get(i);
            if (file.partition().has(column)) {
                outputs.add(new Constant(partitionValue(file.partition().value(column, column.type()), column)));
            } else if (access.column() == null || access.target() == null) {
                outputs.add(new Constant(null));
            } else {
                outputs.add(new Stored(
                        access,
                        access.column(),
                        access.target(),
                        references.get(i).target(),
                        new JavaValues(zone)));
            }
        }
        return outputs;
    }

    private static @Nullable Object partitionValue(@Nullable String text, Field column) {
        if (text == null || column.type().kind() == Type.Kind.STRING) {
            return text;
        }
        return column.type().kind() == Type.Kind.DATE ? LocalDate.parse(text) : Long.valueOf(text);
    }

    sealed interface Output {}

    record Constant(@Nullable Object value) implements Output {}

    record Stored(Access access, Field column, Field target, Field tableTarget, JavaValues values) implements Output {
        /** Converts a vector of {@link #column}. */
        @Nullable
        Object[] convert(Vector vector) {
            Vector followed = access.follow(vector);
            @Nullable Object[] converted = new Object[followed.size()];
            for (int i = 0; i < converted.length; i++) {
                converted[i] = values.get(followed, i, target, tableTarget);
            }
            return converted;
        }
    }
}
