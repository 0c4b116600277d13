package dev.winnow.lakes;

import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.text.Names;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds what would keep a file from giving the rows of the format's own reader. Thread-safe. */
final class FileCheck {
    private final TableState table;
    private final boolean inUtc;
    private final Map<List<Object>, Optional<String>> known = new ConcurrentHashMap<>();

    FileCheck(TableState table, ZoneId zone) {
        this.table = table;
        inUtc = zone.normalized().equals(ZoneOffset.UTC);
    }

    /** What a file with this schema uses that is not understood, if anything. */
    Optional<String> unsupported(Field file, Partition partition) {
        Set<String> supplied = partition.constants().keySet();
        return known.computeIfAbsent(List.of(file, supplied), unused -> Optional.ofNullable(find(file, supplied)));
    }

    private @Nullable String find(Field file, Set<String> supplied) {
        // What a file stores of a partition's columns is never read.
        List<Field> read = new ArrayList<>(table.schema().children());
        read.removeIf(column -> supplied.contains(column.name()));
        String found = mismatch(table.schema().withChildren(read), file);
        if (found != null) {
            return found;
        }
        if (table.needsIds() && file.children().stream().allMatch(column -> column.fieldId() == Field.NO_ID)) {
            return "neither field ids nor a name mapping";
        }
        return lackedDefault(table.schema(), file);
    }

    /** Iceberg's times and UUIDs in ORC, for example, are numbers and bytes to any other reader. */
    private @Nullable String mismatch(Field declared, Field stored) {
        Type from = stored.type();
        Type to = declared.type();
        boolean converts = from.kind() == to.kind()
                || from.kind() == Type.Kind.NULL
                || (from.isTextOrBinary() && to.isTextOrBinary())
                || (from.isExactNumber() && (to.isExactNumber() || to.kind() == Type.Kind.FLOAT))
                || ((from.isTimestamp() || from.kind() == Type.Kind.DATE) && to.isTimestamp());
        // Trino stores Delta's instants without a zone. Such times are in UTC, and another zone would shift them.
        boolean shifted = !inUtc && from.isTimestamp() && to.isTimestamp() && from.kind() != to.kind();
        if (!converts || shifted) {
            return "the " + to + " field " + Names.quote(declared.name()) + " stored as " + from
                    + (shifted ? " (which only a query in the time zone UTC can read)" : "");
        }
        for (Field field : declared.children()) {
            Field child = stored.childFor(field);
            String found = child == null ? null : mismatch(field, child);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /** Only a primitive column's default can be supplied. */
    private @Nullable String lackedDefault(Field declared, Field stored) {
        for (Field field : declared.children()) {
            Field child = stored.childFor(field);
            String found = child == null ? null : lackedDefault(field, child);
            boolean supplied = declared.equals(table.schema()) && !field.type().isNested();
            if (child == null && !supplied && table.withDefaults().contains(field.fieldId())) {
                found = "a default in place of the nested field " + Names.quote(field.name());
            }
            if (found != null) {
                return found;
            }
        }
        return null;
    }
}
