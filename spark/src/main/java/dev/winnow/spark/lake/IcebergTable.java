package dev.winnow.spark.lake;

import dev.winnow.spark.storage.SparkStorages;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** An Iceberg table. Only for what {@link IcebergObjects} has recognized. */
public final class IcebergTable {
    private final Table table;
    private final Path root;

    /** The folder as the table spells it, and as Hadoop does, which drops the empty host of {@code file:///}. */
    private final List<String> prefixes;

    private IcebergTable(Table table) {
        this.table = table;
        root = new Path(table.location());
        prefixes = Stream.of(table.location(), root.toString())
                .map(SparkStorages::withSlash)
                .toList();
    }

    /** The table behind one of Iceberg's Spark tables, scans or writes. Only the first have a public way to ask for it. */
    public static IcebergTable of(Object holder) {
        try {
            return new IcebergTable((Table)
                    (IcebergObjects.isTable(holder)
                            ? MethodUtils.invokeMethod(holder, "table")
                            : FieldUtils.readField(holder, "table", true)));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A table of metadata, such as {@code t.files}, has the folder of its table. */
    public boolean holdsData() {
        return ClassUtils.getAllSuperclasses(table.getClass()).stream()
                .noneMatch(type -> type.getSimpleName().equals("BaseMetadataTable"));
    }

    public String name() {
        return table.name();
    }

    public Path root() {
        return root;
    }

    /** A file's path under the table's folder, or null if it lies elsewhere. */
    public @Nullable String pathOf(String location) {
        for (String prefix : prefixes) {
            if (location.startsWith(prefix)) {
                return location.substring(prefix.length());
            }
        }
        return null;
    }

    public Field columns() {
        return columns(table.schema());
    }

    public static Field columns(Schema schema) {
        return columns(schema, Set.of());
    }

    /** Changes with each commit. */
    public long commit() {
        return table.currentSnapshot() == null ? 0 : table.currentSnapshot().snapshotId();
    }

    /** The columns that a scan reads from the files. Where a partition gives a column's value, the file's is not read. */
    public Field storedColumns(Schema projection) {
        return columns(
                projection,
                table.specs().values().stream()
                        .flatMap(spec -> spec.fields().stream())
                        .filter(part -> part.transform().isIdentity())
                        .map(PartitionField::sourceId)
                        .collect(Collectors.toSet()));
    }

    private static Field columns(Schema schema, Set<Integer> without) {
        return Field.of(
                "",
                Type.STRUCT,
                schema.columns().stream().map(column -> field(column, without)).toList());
    }

    private static Field field(Types.NestedField field, Set<Integer> without) {
        List<Field> children = field.type().isNestedType()
                ? field.type().asNestedType().fields().stream()
                        .map(child -> field(child, without))
                        .toList()
                : List.of();
        Type type = without.contains(field.fieldId()) ? Type.NULL : type(field);
        return Field.declared(field.name(), type, field.fieldId(), List.of(), children);
    }

    /** {@link Type#NULL} where Spark's value is not the stored one: it reads a UUID as text, for example. */
    private static Type type(Types.NestedField field) {
        return switch (field.type().typeId()) {
            case BOOLEAN -> Type.BOOLEAN;
            case INTEGER, LONG -> Type.integer(64);
            case FLOAT, DOUBLE -> Type.floating(64);
            case DECIMAL -> Type.decimal(38, ((Types.DecimalType) field.type()).scale());
            case DATE -> Type.DATE;
            case TIMESTAMP -> Type.timestamp(((Types.TimestampType) field.type()).shouldAdjustToUTC(), 6);
            case STRING -> Type.STRING;
            case FIXED, BINARY -> Type.BINARY;
            case STRUCT -> Type.STRUCT;
            case LIST -> Type.LIST;
            case MAP -> Type.MAP;
            default -> Type.NULL;
        };
    }

    /** The current snapshot's files in the table's folder. */
    public LoggedFiles.Listed list() {
        return listWith(List.of());
    }

    /** The same with some files that are about to be committed. */
    LoggedFiles.Listed listWith(Collection<DataFile> staged) {
        List<DataFile> files = new ArrayList<>(staged);
        files.addAll(currentFiles());
        Map<String, Long> sizes = new HashMap<>();
        for (DataFile file : files) {
            String path = pathOf(file.location());
            if (path != null) {
                sizes.put(path, file.fileSizeInBytes());
            }
        }
        return new LoggedFiles.Listed(sizes, columns());
    }

    @SuppressWarnings("deprecation") // What succeeds addedDataFiles is only in Iceberg's latest releases.
    private List<DataFile> currentFiles() {
        List<DataFile> files = new ArrayList<>();
        // A table that is being replaced allows no scan. It has only the files that were just added.
        if (table.getClass().getSimpleName().equals("TransactionTable")) {
            if (table.currentSnapshot() != null) {
                table.currentSnapshot().addedDataFiles(table.io()).forEach(files::add);
            }
            return files;
        }
        try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
            tasks.forEach(task -> files.add(task.file()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }

    Table table() {
        return table;
    }
}
