package dev.winnow.trino.scan;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.winnow.trino.filter.ComputedColumn;
import io.trino.plugin.base.expression.ConnectorExpressions;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.predicate.TupleDomain;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Leaves out of a filter what it says of {@linkplain ComputedColumn computed columns}, which the connector does not know. */
public final class OwnColumns {
    private OwnColumns() {}

    public static boolean isOwn(ColumnHandle column) {
        return !(column instanceof ComputedColumn);
    }

    static Set<ColumnHandle> of(Set<ColumnHandle> columns) {
        return Sets.filter(columns, OwnColumns::isOwn);
    }

    static TupleDomain<ColumnHandle> of(TupleDomain<ColumnHandle> domains) {
        return domains.filter((column, _) -> isOwn(column));
    }

    public static Constraint of(Constraint constraint) {
        Map<String, ColumnHandle> own = Map.copyOf(Maps.filterValues(constraint.getAssignments(), OwnColumns::isOwn));
        TupleDomain<ColumnHandle> summary = of(constraint.getSummary());
        if (own.size() == constraint.getAssignments().size() && summary.equals(constraint.getSummary())) {
            return constraint;
        }
        List<ConnectorExpression> conjuncts = ConnectorExpressions.extractConjuncts(constraint.getExpression()).stream()
                .filter(part -> ConnectorExpressions.extractVariables(part).stream()
                        .allMatch(variable -> own.containsKey(variable.getName())))
                .toList();
        return new Constraint(summary, ConnectorExpressions.and(conjuncts), own);
    }

    static DynamicFilter of(DynamicFilter keys) {
        if (keys.getColumnsCovered().stream().allMatch(OwnColumns::isOwn)) {
            return keys;
        }
        return new DynamicFilter() {
            @Override
            public Set<ColumnHandle> getColumnsCovered() {
                return of(keys.getColumnsCovered());
            }

            @Override
            public CompletableFuture<?> isBlocked() {
                return keys.isBlocked();
            }

            @Override
            public boolean isComplete() {
                return keys.isComplete();
            }

            @Override
            public boolean isAwaitable() {
                return keys.isAwaitable();
            }

            @Override
            public TupleDomain<ColumnHandle> getCurrentPredicate() {
                return of(keys.getCurrentPredicate());
            }
        };
    }
}
