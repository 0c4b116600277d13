package dev.winnow.trino.connector;

import static io.trino.spi.type.VarcharType.VARCHAR;

import com.google.common.collect.Maps;
import dev.winnow.spi.IndexDefinition;
import dev.winnow.trino.filter.ColumnMatching;
import dev.winnow.trino.filter.ComputedColumn;
import dev.winnow.trino.scan.Dialect;
import dev.winnow.trino.scan.OpenIndexes;
import dev.winnow.trino.scan.OwnColumns;
import dev.winnow.trino.scan.PruningProperties;
import io.airlift.log.Logger;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.TupleDomain;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes an indexed expression into a scan as a {@link ComputedColumn}, and keeps such columns from the connector. */
final class ComputingMetadata implements ConnectorMetadata {
    private static final Logger LOG = Logger.get(ComputingMetadata.class);

    private final ConnectorMetadata connector;
    private final ConnectorTransactionHandle transaction;
    private final Dialect dialect;
    private final OpenIndexes indexes;

    ComputingMetadata(
            ConnectorMetadata connector, ConnectorTransactionHandle transaction, Dialect dialect, OpenIndexes indexes) {
        this.connector = connector;
        this.transaction = transaction;
        this.dialect = dialect;
        this.indexes = indexes;
    }

    @Override
    public Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(
            ConnectorSession session,
            ConnectorTableHandle table,
            List<ConnectorExpression> projections,
            Map<String, ColumnHandle> assignments) {
        Map<String, ColumnHandle> columns = new LinkedHashMap<>(assignments);
        List<ConnectorExpression> rewritten = new ArrayList<>();
        for (ConnectorExpression projection : projections) {
            rewritten.add(ComputedColumn.of(projection, assignments)
                    .filter(column -> isIndexed(session, table, column.base()))
                    .<ConnectorExpression>map(column -> new Variable(add(column, columns), VARCHAR))
                    .orElse(projection));
        }
        if (columns.values().stream().allMatch(OwnColumns::isOwn)) {
            return connector.applyProjection(session, table, projections, assignments);
        }
        ColumnMatching types = dialect.scan(session, table).matchings().getFirst();
        List<Assignment> outputs = new ArrayList<>();
        List<ConnectorExpression> variables = new ArrayList<>();
        columns.forEach((name, column) -> {
            outputs.add(new Assignment(name, column, OwnColumns.isOwn(column) ? types.typeOf(column) : VARCHAR));
            variables.add(new Variable(name, types.typeOf(ComputedColumn.baseOf(column))));
        });
        // The connector still learns which of its columns are read.
        Optional<ConnectorTableHandle> narrower = connector
                .applyProjection(session, table, variables, Maps.transformValues(columns, ComputedColumn::baseOf))
                .map(ProjectionApplicationResult::getHandle);
        return narrower.isEmpty() && rewritten.equals(projections)
                ? Optional.empty()
                : Optional.of(new ProjectionApplicationResult<>(narrower.orElse(table), rewritten, outputs, false));
    }

    /** Returns the column's name. A scan may have each column only once. */
    private static String add(ComputedColumn column, Map<String, ColumnHandle> columns) {
        for (Map.Entry<String, ColumnHandle> present : columns.entrySet()) {
            if (present.getValue().equals(column)) {
                return present.getKey();
            }
        }
        String name = column.functions().getLast().toString();
        while (columns.putIfAbsent(name, column) != null) {
            name += "_";
        }
        return name;
    }

    /** Every other query keeps the plan that it has without Winnow. */
    private boolean isIndexed(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column) {
        try {
            return PruningProperties.isEnabled(session)
                    && dialect.isStored(column)
                    && dialect.access(transaction, session, table)
                            .filter(access -> OpenIndexes.hasIndexOnAny(
                                    indexes.of(access),
                                    dialect.scan(session, table),
                                    List.of(column),
                                    IndexDefinition::looksInside))
                            .isPresent();
        } catch (RuntimeException e) {
            LOG.warn(e, "Planning %s without its index", table);
            return false;
        }
    }

    @Override
    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(
            ConnectorSession session, ConnectorTableHandle table, Constraint constraint) {
        if (constraint.getAssignments().values().stream().allMatch(OwnColumns::isOwn)
                && computedDomains(constraint).isAll()) {
            return connector.applyFilter(session, table, constraint);
        }
        // The engine applies whatever the connector has not been shown.
        return connector
                .applyFilter(session, table, OwnColumns.of(constraint))
                .map(result -> new ConstraintApplicationResult<>(
                        result.getHandle(),
                        result.getRemainingFilter().intersect(computedDomains(constraint)),
                        constraint.getExpression(),
                        result.isPrecalculateStatistics()));
    }

    private static TupleDomain<ColumnHandle> computedDomains(Constraint constraint) {
        return constraint.getSummary().filter((column, _) -> !OwnColumns.isOwn(column));
    }

    @Override
    public Optional<ConnectorTableHandle> applyPartitioning(
            ConnectorSession session,
            ConnectorTableHandle table,
            Optional<ConnectorPartitioningHandle> partitioning,
            List<ColumnHandle> columns) {
        return columns.stream().allMatch(OwnColumns::isOwn)
                ? connector.applyPartitioning(session, table, partitioning, columns)
                : Optional.empty();
    }

    @Override
    public ColumnMetadata getColumnMetadata(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column) {
        return connector.getColumnMetadata(session, table, ComputedColumn.baseOf(column));
    }
}
