package dev.winnow.spark.lake;

import dev.winnow.spark.storage.SparkStorages;
import dev.winnow.spark.tree.RowSchemas;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.command.ExecutedCommandExec;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import org.apache.spark.sql.execution.datasources.v2.AtomicReplaceTableAsSelectExec;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** What Winnow needs of Delta's Spark library, by reflection, since that is built anew for each line of Spark. */
public final class DeltaTables {
    static final String PACKAGE = "org.apache.spark.sql.delta.";

    /** By the class of a command that adds files, the methods that lead from it to its table's log. */
    private static final Map<String, List<String>> WAYS_TO_THE_LOG = Map.of(
            "DeleteCommand",
            List.of("deltaLog"),
            "UpdateCommand",
            List.of("tahoeFileIndex", "deltaLog"),
            "MergeIntoCommand",
            List.of("targetFileIndex", "deltaLog"),
            "OptimizeTableCommand",
            List.of("child", "table", "deltaLog"),
            "DeltaReorgTableCommand",
            List.of("target", "table", "deltaLog"),
            "DeltaDynamicPartitionOverwriteCommand",
            List.of("deltaTable", "deltaLog"),
            "AppendDataExecV1",
            List.of("table", "deltaLog"),
            "OverwriteByExpressionExecV1",
            List.of("table", "deltaLog"));

    private DeltaTables() {}

    public static boolean isFormat(FileFormat format) {
        return format.getClass().getName().equals(PACKAGE + "DeltaParquetFileFormat");
    }

    /** Whether Delta takes the numbers of deleted rows from the Parquet reader. Otherwise it counts the rows, and none may be skipped. */
    public static boolean toleratesSkipping(FileFormat format) {
        return isFormat(format) && (Boolean) follow(format, List.of("optimizationsEnabled"));
    }

    /** Whether these are files that one of Delta's commands has chosen for a query of its own. */
    public static boolean isChosenByCommand(FileIndex files) {
        return files.getClass().getName().equals(PACKAGE + "files.TahoeBatchFileIndex");
    }

    /** Whether this gives the value of its child, and adds to one of a command's metrics. */
    public static boolean isCounter(Expression expression) {
        return expression.getClass().getName().equals(PACKAGE + "metric.IncrementMetric");
    }

    /** The commit of the Delta table whose files these are, if they are. A table that is made again repeats the versions. */
    public static Optional<String> commitOf(FileIndex files) {
        return isDeltas(files) && MethodUtils.getAccessibleMethod(files.getClass(), "version") != null
                ? Optional.of(follow(files, List.of("metadata", "id")) + " " + follow(files, List.of("version")))
                : Optional.empty();
    }

    /** The table's columns as its files hold them; null unless it is a Delta table with column mapping. */
    public static @Nullable Field mappedColumns(FileFormat format) {
        String mode = isFormat(format) ? (String) follow(format, List.of("columnMappingMode", "name")) : "none";
        if (mode.equals("none")) {
            return null;
        }
        StructType schema = (StructType) follow(format, List.of("referenceSchema"));
        return Field.of("", Type.STRUCT, children(RowSchemas.root(schema), schema, mode.equals("id")));
    }

    private static List<Field> children(Field parent, DataType type, boolean byId) {
        List<Field> children = new ArrayList<>();
        for (Field child : parent.children()) {
            int position = children.size();
            String stored = child.name();
            int id = Field.NO_ID;
            DataType childType;
            if (type instanceof StructType struct) {
                StructField field = struct.fields()[position];
                stored = field.metadata().getString("delta.columnMapping.physicalName");
                id = byId ? (int) field.metadata().getLong("delta.columnMapping.id") : id;
                childType = field.dataType();
            } else if (type instanceof MapType map) {
                childType = position == 0 ? map.keyType() : map.valueType();
            } else {
                childType = ((ArrayType) type).elementType();
            }
            children.add(
                    Field.declared(child.name(), child.type(), id, List.of(stored), children(child, childType, byId)));
        }
        return children;
    }

    /** The folder of the Delta table to which a plan adds files, if it does. */
    public static @Nullable Path writtenBy(SparkPlan plan) throws AnalysisException {
        if (plan instanceof AtomicReplaceTableAsSelectExec replace && isDeltas(replace.catalog())) {
            Object table = replace.catalog().loadTable(replace.ident());
            return isDeltas(table) ? (Path) follow(table, List.of("deltaLog", "dataPath")) : null;
        }
        Object command = plan instanceof ExecutedCommandExec executed ? executed.cmd() : plan;
        if (command instanceof SaveIntoDataSourceCommand save && isDeltas(save.dataSource())) {
            Option<String> path = save.options().get("path");
            return path.isDefined() ? new Path(path.get()) : null;
        }
        List<String> way = WAYS_TO_THE_LOG.get(command.getClass().getSimpleName());
        return way != null
                        && (isDeltas(command)
                                || (command instanceof SparkPlan && hasLog(follow(command, List.of("table")))))
                ? (Path) follow(follow(command, way), List.of("dataPath"))
                : null;
    }

    /** A staged table is one that is being created, and has no index, or being replaced by a plan above this one. */
    private static boolean hasLog(Object table) {
        return isDeltas(table) && !(table instanceof StagedTable);
    }

    private static boolean isDeltas(Object object) {
        return object.getClass().getName().startsWith(PACKAGE);
    }

    static Object follow(Object start, List<String> methods) {
        try {
            Object reached = start;
            for (String method : methods) {
                reached = reached.getClass().getMethod(method).invoke(reached);
            }
            return reached;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Winnow does not support this version of Delta: " + e.getMessage(), e);
        }
    }

    /** The table as it is now. */
    public static LoggedFiles.Listed list(SparkSession session, Path root) {
        LogicalPlan table = session.read()
                .format("delta")
                .load(root.toString())
                .queryExecution()
                .analyzed();
        HadoopFsRelation relation =
                (HadoopFsRelation) ((LogicalRelation) table.collectLeaves().head()).relation();
        return new LoggedFiles.Listed(
                SparkStorages.filesOf(relation, relation.location().rootPaths().head(), List.of()),
                mappedColumns(relation.fileFormat()));
    }
}
