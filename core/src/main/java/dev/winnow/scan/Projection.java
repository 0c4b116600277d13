package dev.winnow.scan;

import dev.winnow.Column;
import dev.winnow.UsageException;
import dev.winnow.data.Casts;
import dev.winnow.data.TableSchema;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.Access;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.JavaValues;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The columns that a query returns. Thread-safe. */
public final class Projection {
    /** Where a row came from. A table's own column of either name comes first. */
    private static final Field FILE = Field.of("_file", Type.STRING, List.of());

    private static final Field ROW = Field.of("_row", Type.integer(64), List.of());

    private final List<Column> columns = new ArrayList<>();
    private final List<Reference> references = new ArrayList<>();
    private final TableSchema table;
    private final JavaValues objects;
    private final Map<Field, List<Access>> accessBySchema = new ConcurrentHashMap<>();

    private Projection(TableSchema table, ZoneId zone) {
        this.table = table;
        objects = new JavaValues(zone);
    }

    public static Projection all(TableSchema table, ZoneId zone) {
        Projection all = new Projection(table, zone);
        for (Field field : table.root().children()) {
            all.add(field.name(), Reference.to(field));
        }
        return all;
    }

    /** Columns, struct fields and map entries by their paths. A star stands for all columns. */
    public static Projection of(List<String> paths, TableSchema table, ZoneId zone) {
        Projection some = new Projection(table, zone);
        for (String path : paths) {
            some.add(path);
        }
        return some;
    }

    static Projection of(Reference only, TableSchema table, ZoneId zone) {
        Projection one = new Projection(table, zone);
        one.add(only.target().name(), only);
        return one;
    }

    private void add(String path) {
        boolean isColumn = table.root().child(path) != null;
        if (!isColumn && path.equals("*")) {
            table.root().children().forEach(field -> add(field.name(), Reference.to(field)));
        } else if (!isColumn && path.equalsIgnoreCase(FILE.name())) {
            add(FILE.name(), Reference.to(FILE));
        } else if (!isColumn && path.equalsIgnoreCase(ROW.name())) {
            add(ROW.name(), Reference.to(ROW));
        } else {
            Reference reference = Reference.resolve(table.root(), path);
            if (reference.listDepth() > 0) {
                throw new UsageException("Cannot select " + reference + ", which lies inside a list or map. Select "
                        + reference.column().name() + ".");
            }
            add(reference.isUnderRepeated() ? path : String.join(".", reference.names()), reference);
        }
    }

    private void add(String name, Reference reference) {
        columns.add(new Column(name, reference.target().sqlType()));
        references.add(reference);
    }

    public List<Column> columns() {
        return Collections.unmodifiableList(columns);
    }

    /** The columns' types, under their names in the result. */
    List<Field> fields() {
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < references.size(); i++) {
            Field target = references.get(i).target();
            fields.add(Field.of(columns.get(i).name(), target.type(), target.children()));
        }
        return fields;
    }

    /** Where a column lies in the table. */
    Reference reference(int column) {
        return references.get(column);
    }

    @SuppressWarnings("ReferenceEquality") // A table's own column may equal it.
    static boolean isConstantWhereUnstored(Reference reference) {
        return reference.column() != ROW;
    }

    JavaValues objects() {
        return objects;
    }

    /** These columns, and some more after them. */
    Projection plus(List<String> paths) {
        Projection more = new Projection(table, objects.zone());
        more.columns.addAll(columns);
        more.references.addAll(references);
        paths.forEach(more::add);
        return more;
    }

    InFile in(TableFile file, Manifest manifest) {
        return new InFile(file, manifest);
    }

    /** How the columns get their values in one file. */
    final class InFile {
        private final TableFile file;
        private final Manifest manifest;
        private final List<Access> accesses;

        /** The file's columns that have to be read, each with its position among them. */
        private final Map<Field, Integer> stored = new LinkedHashMap<>();

        private InFile(TableFile file, Manifest manifest) {
            this.file = file;
            this.manifest = manifest;
            accesses = accessBySchema.computeIfAbsent(
                    file.schema(),
                    schema -> references.stream()
                            .map(reference -> new Access(reference, schema, objects.zone()))
                            .toList());
            for (int i = 0; i < accesses.size(); i++) {
                if (accesses.get(i).target() != null
                        && isStored(references.get(i).column())) {
                    stored.putIfAbsent(accesses.get(i).column(), stored.size());
                }
            }
        }

        private boolean isStored(Field column) {
            return !file.partition().has(column) && file.partition().constant(column, file.schema()) == null;
        }

        /** The file's field that holds a column. There is none if its values are not read from the file. */
        @Nullable
        Field storedAs(int column) {
            return isStored(references.get(column).column())
                    ? accesses.get(column).target()
                    : null;
        }

        List<Field> stored() {
            return List.copyOf(stored.keySet());
        }

        /** The result's columns for some rows, from the vectors of {@link #stored}. */
        Batch batch(Vector.Struct vectors, RowRanges rows) {
            List<Batch.Values> values = new ArrayList<>(references.size());
            for (int i = 0; i < references.size(); i++) {
                Field column = references.get(i).column();
                Field field = references.get(i).target();
                Access access = accesses.get(i);
                Field target = access.target();
                if (target != null && isStored(column)) {
                    Vector vector = vectors.children().get(Objects.requireNonNull(stored.get(access.column())));
                    values.add(new Batch.Values(access.follow(vector), target, field, objects));
                } else {
                    values.add(new Batch.Values(unstored(column, field, rows), field, field, objects));
                }
            }
            return new Batch(vectors.size(), values);
        }

        @SuppressWarnings("ReferenceEquality") // A table's own column may equal these two.
        private Vector unstored(Field column, Field field, RowRanges rows) {
            int size = (int) rows.rowCount();
            if (column == ROW) {
                long[] numbers = new long[size];
                RowRanges.Cursor cursor = rows.cursor();
                for (int slot = 0; slot < size; slot++, cursor.advance(1)) {
                    numbers[slot] = cursor.row();
                }
                return new Vector.Longs(size, null, numbers);
            }
            Vector supplied = column == FILE ? null : file.partition().constant(column, file.schema());
            if (supplied != null) {
                return supplied.select(new int[size], size);
            }
            Object constant = column == FILE ? manifest.locate(file) : partitionValue(column);
            return new Casts(objects)
                    .of(Collections.singletonList(constant), field)
                    .select(new int[size], size);
        }

        private @Nullable Object partitionValue(Field column) {
            String text = file.partition().has(column) ? file.partition().value(column, column.type()) : null;
            if (text == null || column.type().kind() == Type.Kind.STRING) {
                return text;
            }
            return column.type().kind() == Type.Kind.DATE ? LocalDate.parse(text) : Long.valueOf(text);
        }
    }
}
