package dev.winnow.spark.write;

import dev.winnow.spark.lake.DeltaTables;
import dev.winnow.spark.lake.IcebergObjects;
import dev.winnow.spark.lake.IcebergWrite;
import dev.winnow.spark.lake.LoggedFiles;
import dev.winnow.spark.storage.SparkStorages;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.source.DirectorySource;
import java.io.IOException;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.command.DataWritingCommandExec;
import org.apache.spark.sql.execution.command.ExecutedCommandExec;
import org.apache.spark.sql.execution.command.TruncateTableCommand;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.apache.spark.sql.execution.datasources.v2.V2ExistingTableWriteExec;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wraps the writes to indexed tables in {@link IndexingExec}. Any other write keeps Spark's own plan. */
public final class WriteRule extends ColumnarRule {
    private static final Logger LOG = LoggerFactory.getLogger(WriteRule.class);

    private final SparkSession session;

    public WriteRule(SparkSession session) {
        this.session = session;
    }

    /** The one hook that sees the whole physical plan of a write, with adaptive execution and without. */
    @Override
    public Rule<SparkPlan> postColumnarTransitions() {
        return new Rule<>() {
            @Override
            public SparkPlan apply(SparkPlan plan) {
                try {
                    if (plan instanceof V2ExistingTableWriteExec exec && IcebergObjects.isWrite(exec.write())) {
                        IcebergWrite write = new IcebergWrite(exec.write());
                        return wrap(plan, indexed(write.root(), write::list), write::noteStagedFiles);
                    }
                    return wrap(plan, indexesWrittenBy(plan), () -> {});
                } catch (AnalysisException e) {
                    return plan; // There is no such table, which the command itself reports.
                } catch (IOException | RuntimeException | LinkageError e) {
                    LOG.warn("The new files will not be indexed: {}", e.getMessage());
                    return plan;
                }
            }
        };
    }

    private static SparkPlan wrap(SparkPlan write, @Nullable SessionIndexes indexes, Runnable afterWrite) {
        return indexes == null ? write : new IndexingExec(write, indexes, afterWrite);
    }

    private @Nullable SessionIndexes indexesWrittenBy(SparkPlan plan) throws IOException, AnalysisException {
        if (plan instanceof DataWritingCommandExec write
                && write.cmd() instanceof InsertIntoHadoopFsRelationCommand insert) {
            if (insert.mode() == SaveMode.Overwrite) {
                Background.await(); // Deleting a directory fails if a build writes into it meanwhile.
            }
            if (insert.catalogTable().isDefined()) {
                return indexed(
                        insert.outputPath(),
                        insert.options(),
                        insert.catalogTable().get().identifier());
            }
            // A write straight into a partition's folder adds to the table above it.
            for (Path table = insert.outputPath(); ; table = table.getParent()) {
                SessionIndexes indexes = indexed(table, insert.options(), null);
                if (indexes != null || !SparkStorages.isPartition(table)) {
                    return indexes;
                }
            }
        }
        if (plan instanceof ExecutedCommandExec command && command.cmd() instanceof TruncateTableCommand truncate) {
            Background.await();
            CatalogTable table = session.sessionState().catalog().getTableMetadata(truncate.tableName());
            return indexed(new Path(table.location()), Scala.map(Map.of()), table.identifier());
        }

        Path delta = DeltaTables.writtenBy(plan);
        return delta == null ? null : indexed(delta, () -> DeltaTables.list(session, delta));
    }

    private @Nullable SessionIndexes indexed(Path root, Supplier<LoggedFiles.Listed> log) throws IOException {
        SessionIndexes indexes = new SessionIndexes(
                session, root, session.sessionState().newHadoopConf(), null, storage -> new LoggedFiles(storage, log));
        return indexes.definitions().isEmpty() ? null : indexes;
    }

    private @Nullable SessionIndexes indexed(
            Path root, scala.collection.immutable.Map<String, String> options, @Nullable TableIdentifier table)
            throws IOException {
        SessionIndexes indexes = new SessionIndexes(
                session, root, session.sessionState().newHadoopConfWithOptions(options), table, DirectorySource::new);
        return indexes.definitions().isEmpty() ? null : indexes;
    }
}
