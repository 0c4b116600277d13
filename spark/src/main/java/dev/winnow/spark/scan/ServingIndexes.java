package dev.winnow.spark.scan;

import dev.winnow.spark.lake.DeltaTables;
import dev.winnow.spark.predicate.Columns;
import dev.winnow.spark.predicate.Filters;
import dev.winnow.spark.table.IndexedTable;
import dev.winnow.spark.table.ReaderOptions;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.data.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a reader of the plan which indexes a scan will probe. It reads no data file, and runs no subquery. */
final class ServingIndexes {
    private static final Logger LOG = LoggerFactory.getLogger(ServingIndexes.class);

    private ServingIndexes() {}

    /** Empty while the query runs: Spark prints every plan for its web UI, which is not worth a request to the store. */
    static Optional<String> describe(FileSourceScanExec scan, String location, List<Expression> joinKeys) {
        try {
            return isRunning(scan) ? Optional.empty() : Optional.of("Indexes: " + names(scan, location, joinKeys));
        } catch (ExecutionException | RuntimeException | LinkageError e) {
            LOG.debug("Cannot tell which indexes of {} serve a scan: {}", location, e.toString());
            return Optional.empty();
        }
    }

    private static boolean isRunning(FileSourceScanExec scan) {
        String id = scan.relation().sparkSession().sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
        QueryExecution running = id == null ? null : SQLExecution.getQueryExecution(Long.parseLong(id));
        return running != null && !(running.logical() instanceof ExplainCommand);
    }

    private static Set<String> names(FileSourceScanExec scan, String location, List<Expression> joinKeys)
            throws ExecutionException {
        IndexedTable table = IndexedTable.at(new Path(location), scan.relation());
        List<Expression> known = new ArrayList<>();
        List<Expression> pending = new ArrayList<>(joinKeys);
        Filters.of(scan)
                .forEach(filter ->
                        (filter.containsPattern(TreePattern.PLAN_EXPRESSION()) ? pending : known).add(filter));

        ReaderOptions reader = ReaderOptions.of(scan.relation());
        Set<String> names = new TreeSet<>(table.index()
                .indexesFor(schema -> new Filters(new Columns(scan, reader, schema), 0, note -> {}).allOf(known)));
        // These tests have no values yet, so only their columns can be judged.
        Field declared = DeltaTables.mappedColumns(scan.relation().fileFormat());
        for (Expression test : pending) {
            Scala.list(test.references().toSeq())
                    .forEach(column -> names.addAll(table.indexesOn(column.name(), declared)));
        }
        return names;
    }
}
