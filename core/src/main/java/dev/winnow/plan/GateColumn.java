package dev.winnow.plan;

import dev.winnow.ColumnPath;
import dev.winnow.Predicate;
import dev.winnow.UsageException;
import dev.winnow.data.TableSchema;
import dev.winnow.key.KeyScheme;
import dev.winnow.key.Probe;
import dev.winnow.predicate.Access;
import dev.winnow.predicate.Binder;
import dev.winnow.predicate.BoundPredicate;
import dev.winnow.predicate.Expression;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One part of a gate's key, bound once so that each value only needs converting and hashing.
 *
 * @param predicate an equality on the column, or on the elements of a list, with no values
 * @param types every type that the table's files store the column in
 * @param isSometimesList whether some files have a list there, and others something else, for which an index has no keys
 */
record GateColumn(BoundPredicate predicate, List<Type> types, boolean isSometimesList) {
    static GateColumn of(ColumnPath path, Binder binder) {
        TableSchema table = binder.table();
        Reference reference = Expression.resolve(table.root(), path).reference();
        Type.Kind kind = reference.target().type().kind();
        if (table.isPartition(reference.column())) {
            throw new UsageException(reference + " is a partition column, which has no index. Use a query.");
        }
        if (kind == Type.Kind.MAP) {
            throw new UsageException(reference + " is a map. Name " + reference + ".key or " + reference + ".value.");
        }
        boolean many = kind == Type.Kind.LIST || reference.listDepth() > 0;
        BoundPredicate predicate = binder.bind(
                        many ? new Predicate.Contains(path, null) : new Predicate.In(path, List.of()))
                .predicates()
                .get(0);
        List<Type> types = table.fileSchemas().stream()
                .map(schema -> predicate.in(schema).access().target())
                .filter(Objects::nonNull)
                .map(Field::type)
                .distinct()
                .toList();
        boolean sometimesList = kind == Type.Kind.LIST
                && table.fileSchemas().stream()
                        .map(schema -> new Access(reference, schema, binder.zone()).target())
                        .anyMatch(stored -> stored != null && stored.type().kind() != Type.Kind.LIST);
        return new GateColumn(predicate, types, sometimesList);
    }

    /** Whether an index has one key for each value of this column or expression. */
    boolean suits(KeyScheme scheme) {
        KeyScheme wanted = KeyScheme.ofCalls(predicate.expression().calls());
        return scheme.equals(KeyScheme.COMPOSITE)
                ? wanted.equals(KeyScheme.VALUE)
                : scheme.serves(wanted) && !scheme.hasManyKeysPerValue();
    }

    Probe probe(@Nullable Object value, KeyScheme scheme) {
        List<Probe> probes = new ArrayList<>(types.size());
        // NULL equals nothing, so it has no key.
        for (int i = 0; value != null && i < types.size(); i++) {
            probes.add(scheme.probe(
                    types.get(i), predicate.codesOf(types.get(i), value).toArray(new byte[0][])));
        }
        return Probe.or(probes);
    }
}
