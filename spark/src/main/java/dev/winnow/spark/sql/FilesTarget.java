package dev.winnow.spark.sql;

import dev.winnow.spark.lake.DeltaTables;
import dev.winnow.spark.lake.LoggedFiles;
import dev.winnow.spark.storage.SparkStorages;
import dev.winnow.spark.tree.RowSchemas;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spark.write.SessionIndexes;
import dev.winnow.spi.Storages;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.source.DirectorySource;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.CatalogFileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/** A table that Spark's own readers read: a directory, or the files that a log such as Delta's names. */
final class FilesTarget extends Target {
    private final HadoopFsRelation relation;
    private final Path root;
    private final Configuration configuration;

    private FilesTarget(
            TableName name,
            SessionIndexes indexes,
            Field columns,
            HadoopFsRelation relation,
            Path root,
            Configuration configuration) {
        super(name, indexes, columns);
        this.relation = relation;
        this.root = root;
        this.configuration = configuration;
    }

    static Target of(SparkSession session, TableName name, LogicalRelation plan, HadoopFsRelation relation)
            throws AnalysisException, IOException {
        Configuration configuration = session.sessionState().newHadoopConfWithOptions(relation.options());
        List<Path> roots = plan.catalogTable().isDefined()
                ? List.of(new Path(plan.catalogTable().get().location()))
                : Scala.list(relation.location().rootPaths());
        Path root = onlyDirectory(name, roots, configuration);
        Field mapped = DeltaTables.mappedColumns(relation.fileFormat());
        SessionIndexes indexes;
        if (isPlain(relation)) {
            TableIdentifier table =
                    plan.catalogTable().isDefined() ? plan.catalogTable().get().identifier() : null;
            indexes = new SessionIndexes(session, root, configuration, table, DirectorySource::new);
        } else {
            LoggedFiles.Listed listed =
                    new LoggedFiles.Listed(SparkStorages.filesOf(relation, root, List.of()), mapped);
            indexes = new SessionIndexes(
                    session, root, configuration, null, storage -> new LoggedFiles(storage, () -> listed));
        }
        return new FilesTarget(
                name,
                indexes,
                mapped == null ? RowSchemas.root(relation.schema()) : mapped,
                relation,
                root,
                configuration);
    }

    /** Elsewhere, as in Delta, a log says which files count, and the table's properties are the log's too. */
    private static boolean isPlain(HadoopFsRelation relation) {
        return relation.location() instanceof CatalogFileIndex || relation.location() instanceof InMemoryFileIndex;
    }

    private static Path onlyDirectory(TableName name, List<Path> roots, Configuration configuration)
            throws AnalysisException, IOException {
        if (roots.size() == 1) {
            FileSystem files = roots.get(0).getFileSystem(configuration);
            Path only = files.makeQualified(roots.get(0));
            if (!files.exists(only) || files.getFileStatus(only).isDirectory()) {
                return only;
            }
        }
        throw name.error(name + " is not one directory. Name the directory that holds its files.");
    }

    @Override
    void requireIndexable() {
        if (isPlain(relation)) {
            URI uri = root.toUri();
            Storages.refusePartOfTable(
                    uri.getScheme() + "://" + Objects.requireNonNullElse(uri.getAuthority(), "") + uri.getPath(),
                    configuration.getPropsWithPrefix(""));
        }
    }

    @Override
    Map<String, Long> files(List<Expression> partitionFilters) {
        return SparkStorages.filesOf(relation, root, partitionFilters);
    }

    @Override
    List<String> partitionColumns() {
        return List.of(relation.partitionSchema().fieldNames());
    }
}
