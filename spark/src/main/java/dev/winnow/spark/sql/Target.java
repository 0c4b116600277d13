package dev.winnow.spark.sql;

import static java.util.Objects.requireNonNull;

import dev.winnow.IndexSpec;
import dev.winnow.Table;
import dev.winnow.spark.lake.DeltaTables;
import dev.winnow.spark.lake.IcebergObjects;
import dev.winnow.spark.lake.IcebergTable;
import dev.winnow.spark.lake.LoggedFiles;
import dev.winnow.spark.storage.SparkStorages;
import dev.winnow.spark.tree.RowSchemas;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spark.write.SessionIndexes;
import dev.winnow.spi.IndexDefinition;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.source.DirectorySource;
import dev.winnow.spi.text.Names;
import java.io.IOException;
import java.nio.file.Paths;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.datasources.CatalogFileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.jspecify.annotations.Nullable;

/** The table that a statement is about, resolved as a query would resolve it. */
final class Target {
    /** The folders in which tables keep their logs, and the names of the files that show one. */
    private static final Map<String, String> LOGS = Map.of(
            "_delta_log",
            ".*",
            ".hoodie",
            ".*",
            "_spark_metadata",
            ".*",
            "metadata",
            ".*\\.metadata\\.json.*",
            "snapshot",
            "snapshot-\\d+");

    final TableName name;

    final SessionIndexes indexes;

    /** A table has one of these two. */
    private final @Nullable HadoopFsRelation relation;

    private final @Nullable IcebergTable iceberg;
    private final Field columns;
    private final Path root;
    private final Configuration configuration;
    private final boolean plain;

    Target(SparkSession session, TableName name) throws AnalysisException, IOException {
        this.name = name;
        LogicalPlan resolved = execution(session, name.unresolved()).analyzed();
        // A projection pads CHAR columns.
        while (resolved instanceof SubqueryAlias || resolved instanceof Project) {
            resolved = resolved.children().head();
        }
        iceberg = resolved instanceof DataSourceV2Relation v2 && IcebergObjects.isTable(v2.table())
                ? IcebergTable.of(v2.table())
                : null;
        if (iceberg != null && iceberg.holdsData()) {
            relation = null;
            plain = false;
            columns = iceberg.columns();
            configuration = session.sessionState().newHadoopConf();
            root = iceberg.root();
            indexes = new SessionIndexes(
                    session, root, configuration, null, storage -> new LoggedFiles(storage, iceberg::list));
            return;
        }
        if (!(resolved instanceof LogicalRelation plan
                && plan.relation() instanceof HadoopFsRelation files
                && files.fileFormat() instanceof DataSourceRegister format
                && Set.of("parquet", "orc").contains(format.shortName()))) {
            throw name.error(name + " is not a table of Parquet or ORC files, and only those have an index. Name such"
                    + " a table, or a directory as in parquet.`/data/events`.");
        }

        relation = files;
        configuration = session.sessionState().newHadoopConfWithOptions(relation.options());
        root = root(plan, files);
        Field mapped = DeltaTables.mappedColumns(files.fileFormat());
        columns = mapped == null ? RowSchemas.root(files.schema()) : mapped;
        // Elsewhere, as in Delta, a log says which files count, and the table's properties are the log's too.
        plain = relation.location() instanceof CatalogFileIndex || relation.location() instanceof InMemoryFileIndex;
        TableIdentifier table = plain && plan.catalogTable().isDefined()
                ? plan.catalogTable().get().identifier()
                : null;
        Map<String, Long> supplied = plain ? null : files(List.of());
        indexes = new SessionIndexes(
                session,
                root,
                configuration,
                table,
                storage -> supplied == null
                        ? new DirectorySource(storage)
                        : new LoggedFiles(storage, () -> new LoggedFiles.Listed(supplied, mapped)));
    }

    static QueryExecution execution(SparkSession session, LogicalPlan plan) {
        return session.sessionState().executePlan(plan, CommandExecutionMode.ALL());
    }

    private Path root(LogicalRelation plan, HadoopFsRelation files) throws AnalysisException, IOException {
        List<Path> roots = plan.catalogTable().isDefined()
                ? List.of(new Path(plan.catalogTable().get().location()))
                : Scala.list(files.location().rootPaths());
        if (roots.size() == 1) {
            Path only = roots.get(0).getFileSystem(configuration).makeQualified(roots.get(0));
            if (!only.getFileSystem(configuration).exists(only)
                    || only.getFileSystem(configuration).getFileStatus(only).isDirectory()) {
                return only;
            }
        }
        throw name.error(name + " is not one directory. Name the directory that holds its files.");
    }

    /** Refuses a table for which no index could serve. One that is there can still be shown and dropped. */
    void requireIndexable() throws AnalysisException, IOException {

        if (plain && root.toUri().getScheme().equals("file")) {
            Table.open(Paths.get(root.toUri().getPath())); // Refuses what the command line refuses.
        } else if (plain) {
            refuseIfPartOfTableWithLog();
        }
    }

    /** The core cannot open a table on Hadoop's file systems by its name. */
    private void refuseIfPartOfTableWithLog() throws AnalysisException, IOException {
        FileSystem files = root.getFileSystem(configuration);
        for (Path folder = root; folder.getName().matches(".+=.*|data|bucket-\\d+"); folder = folder.getParent()) {
            for (Map.Entry<String, String> sign : LOGS.entrySet()) {
                Path log = new Path(folder.getParent(), sign.getKey());
                if (files.exists(log)
                        && files.listStatus(log, file -> file.getName().matches(sign.getValue())).length > 0) {
                    throw name.error(
                            name + " is a part of a table with a log (it has " + log + "). Read as plain files"
                                    + " it would return deleted or uncommitted rows. Export it to plain Parquet or ORC, and use that.");
                }
            }
        }
    }

    /** The indexes that a specification makes. They go by Spark's schema, so the table need not have any files. */
    List<IndexDefinition> define(IndexSpec spec, List<IndexDefinition> existing) {
        return IndexDefinition.of(spec, columns, partitionColumns(), existing);
    }

    /** The sizes of the files in the partitions that match, by their relative paths. */
    Map<String, Long> files(List<Expression> partitionFilters) {
        return relation == null
                ? requireNonNull(iceberg).list().sizes()
                : SparkStorages.filesOf(relation, root, partitionFilters);
    }

    /** Those that Spark prunes by. Iceberg hides its own. */
    List<String> partitionColumns() {
        return relation == null ? List.of() : List.of(relation.partitionSchema().fieldNames());
    }

    /** The definitions that one statement made under this name; none if there is no such index. */
    List<IndexDefinition> find(Word index) {
        return indexes.definitions().stream()
                .filter(definition -> IndexProperties.nameOf(definition).equalsIgnoreCase(index.text()))
                .toList();
    }

    List<IndexDefinition> require(Word index) throws AnalysisException {
        List<IndexDefinition> found = find(index);
        if (found.isEmpty()) {
            List<String> known = indexes.definitions().stream()
                    .map(IndexProperties::nameOf)
                    .distinct()
                    .toList();
            throw index.error(known.isEmpty() ? hasNoIndex() : Names.unknown("index", index.text(), known));
        }
        return found;
    }

    String hasNoIndex() {
        return name + " has no index. Make one with CREATE BLOOMFILTER INDEX.";
    }
}
