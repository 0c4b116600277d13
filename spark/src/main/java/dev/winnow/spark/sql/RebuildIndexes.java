package dev.winnow.spark.sql;

import dev.winnow.spark.spi.Word;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spark.write.SessionIndexes;
import dev.winnow.spi.IndexDefinition;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;

/** ALTER TABLE ... REBUILD BLOOMFILTER INDEX. */
public final class RebuildIndexes extends IndexStatement {
    private final Partitions partitions;

    /** The PARTITION clause. In a record, so that the analyzer does not try to resolve it against this command. */
    public record Partitions(Word keyword, Expression condition) {
        static final Partitions ALL = new Partitions(new Word("PARTITION", 1, 0), Literal.TrueLiteral());

        @Override
        public String toString() {
            return condition.sql();
        }
    }

    public RebuildIndexes(TableName table, Partitions partitions) {
        super(table, List.of());
        this.partitions = partitions;
    }

    @Override
    public List<Object> arguments() {
        return List.of(table, partitions);
    }

    @Override
    List<Row> execute(SparkSession session, Target target) throws AnalysisException, IOException {
        List<IndexDefinition> indexes = target.indexes.definitions();
        if (indexes.isEmpty()) {
            throw table.error(target.hasNoIndex());
        }
        target.requireIndexable();
        if (!partitions.equals(Partitions.ALL)) {
            target.indexes.rebuild(indexes, paths(session, target)::contains);
            return List.of();
        }
        target.indexes.rebuild(indexes, path -> true);
        target.indexes.define(indexes.stream()
                .filter(index -> index.properties().containsKey(SessionIndexes.DEFERRED))
                .map(index -> IndexProperties.with(index, SessionIndexes.DEFERRED, null))
                .toList());
        return List.of();
    }

    /** Spark picks the partitions, so that the condition means what it does in a WHERE clause. */
    private Set<String> paths(SparkSession session, Target target) throws AnalysisException {
        QueryExecution query = Target.execution(session, new Filter(partitions.condition, table.unresolved()));
        LogicalPlan filter = query.analyzed();
        List<String> partitionColumns = target.partitionColumns();
        boolean exact = session.sessionState().conf().caseSensitiveAnalysis();
        for (Attribute column : Scala.list(filter.references().toSeq())) {
            if (partitionColumns.stream()
                    .noneMatch(name -> exact ? name.equals(column.name()) : name.equalsIgnoreCase(column.name()))) {
                throw partitions.keyword.error(column.name() + " is not a partition column of " + table
                        + ", and only partitions can limit a rebuild. Leave it out.");
            }
        }
        // Planned without the cache, where a cached table would have no scan.
        LogicalPlan optimized = session.sessionState().optimizer().execute(filter);
        for (SparkPlan leaf : Scala.list(
                session.sessionState().planner().plan(optimized).next().collectLeaves())) {
            if (leaf instanceof FileSourceScanExec scan) {
                return target.files(Scala.list(scan.partitionFilters())).keySet();
            }
        }
        return Set.of(); // The optimizer has found that nothing matches.
    }
}
