package dev.winnow.trino.filter;

import dev.winnow.ColumnPath;
import dev.winnow.Predicate;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.source.Trust;
import io.trino.plugin.iceberg.IcebergColumnHandle;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.TimestampType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.joda.time.DateTimeZone;

/** Turns what an Iceberg scan asks of its columns into a predicate on one file's fields, which are found by their ids. */
public final class IcebergDomains {
    private IcebergDomains() {}

    /** What is not known about the file is true. */
    public static Predicate predicate(TupleDomain<IcebergColumnHandle> domains, HiveFormat format, Field schema) {
        if (domains.isNone()) {
            return new Predicate.Constant(false);
        }
        Reader reader = new Reader(format, true, DateTimeZone.UTC, Trust.WRITERS);
        List<Predicate> parts = new ArrayList<>();
        domains.getDomains()
                .orElseThrow()
                .forEach((column, domain) ->
                        find(reader, schema, column).ifPresent(stored -> parts.add(Domains.predicate(stored, domain))));
        return parts.isEmpty() ? Predicate.all() : new Predicate.And(parts);
    }

    /** Empty if the file lacks the field, which may then have a default or a partition's value. */
    private static Optional<StoredColumn> find(Reader reader, Field schema, IcebergColumnHandle column) {
        // What is known of Hive's timestamps does not hold for this connector's.
        if (column.getType() instanceof TimestampType) {
            return Optional.empty();
        }
        List<Integer> ids =
                new ArrayList<>(List.of(column.getBaseColumnIdentity().getId()));
        ids.addAll(column.getPath());
        List<ColumnPath.Step> steps = new ArrayList<>();
        Field field = schema;
        for (int id : ids) {
            Field child = field.type().isRepeated()
                    ? null
                    : field.childFor(Field.declared("", Type.NULL, id, List.of(), List.of()));
            if (child == null) {
                return Optional.empty();
            }
            steps.add(new ColumnPath.Name(child.name()));
            field = child;
        }
        return Optional.of(new StoredColumn(reader, new ColumnPath(steps), field, column.getType()));
    }
}
