package dev.winnow.spark.rule;

import dev.winnow.spark.lake.DeltaSnapshot;
import dev.winnow.spark.lake.DeltaTables;
import dev.winnow.spark.predicate.CatalystExpressions;
import dev.winnow.spark.predicate.Searches;
import dev.winnow.spark.table.IndexedTable;
import dev.winnow.spark.table.Settings;
import dev.winnow.spark.tree.Scala;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Function1;
import scala.math.Ordering;

/**
 * Chooses the files of a lookup in an indexed Delta table. Delta would run a job for that, which takes several times as long as the
 * rest of the lookup. Here it is asked without the keys, so that its answer serves later lookups too, and the keys are
 * compared with the log's bounds as Delta compares them. The query thus has the same files, in the same order.
 */
final class DeltaLookups extends Rule<LogicalPlan> {
    private static final Logger LOG = LoggerFactory.getLogger(DeltaLookups.class);

    /** Delta takes the bounds of these as they are. */
    private static final List<DataType> KEY_TYPES =
            List.of(DataTypes.IntegerType, DataTypes.LongType, DataTypes.StringType);

    /** A column that must have one of some values. */
    private record Lookup(Attribute column, List<Object> keys) {}

    /** Puts the rule before Delta's, whichever extension was named first. */
    static void register(SparkSessionExtensions extensions) {
        try {
            Function1<SparkSession, Rule<LogicalPlan>> rule = session -> new DeltaLookups();
            // Java links Scala 2.12's "+=:" to a method that does not exist.
            MethodUtils.invokeMethod(FieldUtils.readField(extensions, "preCBORules", true), "$plus$eq$colon", rule);
        } catch (ReflectiveOperationException | RuntimeException e) {
            LOG.debug("Delta will choose the files of each lookup with a job: {}", e.toString());
        }
    }

    /** Delta leaves a subquery until it sees the whole query, and a write until it has a transaction. */
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (plan instanceof Subquery
                || plan instanceof Command
                || !plan.containsPattern(TreePattern.FILTER())
                || !Settings.enabled(conf())) {
            return plan;
        }
        List<Path> tables = new ArrayList<>();
        collectTables(plan, tables);
        return tables.isEmpty()
                        || !Boolean.parseBoolean(conf().getConfString("spark.databricks.delta.stats.skipping", "true"))
                ? plan
                : visit(plan, tables);
    }

    private static void collectTables(LogicalPlan node, List<Path> tables) {
        if (isDelta(node)) {
            tables.add(rootOf((LogicalRelation) node));
        }
        Scala.list(node.children()).forEach(child -> collectTables(child, tables));
        Scala.list(node.subqueries()).forEach(subquery -> collectTables(subquery, tables));
    }

    private static boolean isDelta(LogicalPlan node) {
        return node instanceof LogicalRelation table
                && table.relation() instanceof HadoopFsRelation files
                && DeltaSnapshot.isUnprepared(files.location());
    }

    private static Path rootOf(LogicalRelation table) {
        return ((HadoopFsRelation) table.relation()).location().rootPaths().head();
    }

    private LogicalPlan visit(LogicalPlan node, List<Path> tables) {
        if (!(node instanceof Filter filter && isDelta(filter.child()))) {
            return node.mapChildren(child -> visit(child, tables));
        }
        LogicalRelation table = (LogicalRelation) filter.child();
        // Delta sees to it that all the scans of one table in a query read one snapshot.
        if (Collections.frequency(tables, rootOf(table)) > 1
                || !filter.condition().deterministic()
                || filter.condition().containsPattern(TreePattern.PLAN_EXPRESSION())) {
            return node;
        }
        try {
            FileIndex files = choose(table, CatalystExpressions.conjuncts(filter.condition()));
            return files == null ? node : filter.mapChildren(child -> withFiles(table, files));
        } catch (ExecutionException | ReflectiveOperationException | RuntimeException | LinkageError e) {
            // If it is the table that cannot be read, Delta says so next.
            LOG.debug("Delta will choose the files with a job: {}", e.toString());
            return node;
        }
    }

    /** Null if that is left to Delta. */
    private @Nullable FileIndex choose(LogicalRelation table, List<Expression> filters)
            throws ExecutionException, ReflectiveOperationException {
        HadoopFsRelation relation = (HadoopFsRelation) table.relation();
        IndexedTable indexed = IndexedTable.of(relation, table.catalogTable());
        if (indexed == null) {
            return null;
        }
        List<String> partitions = List.of(relation.partitionSchema().fieldNames());
        List<Lookup> lookups = new ArrayList<>();
        List<Expression> others = new ArrayList<>();
        boolean onData = false;
        for (Expression filter : filters) {
            // Delta alone judges partitions, and Spark does not check its choice. A name keeps the query's letter case.
            boolean stored = Scala.list(filter.references().toSeq()).stream()
                            .noneMatch(column -> partitions.stream().anyMatch(column.name()::equalsIgnoreCase))
                    && filter.references().nonEmpty();
            Lookup lookup = stored ? lookupIn(filter) : null;
            onData |= stored;
            if (lookup != null
                    && indexed.hasIndexOn(lookup.column.name(), DeltaTables.mappedColumns(relation.fileFormat()))) {
                lookups.add(lookup);
            } else if (!stored || !isSearch(filter)) {
                others.add(filter);
            }
        }
        // A join adds only IS NOT NULL. Any other filter by itself is unlikely to come again.
        boolean repeats =
                others.size() < filters.size() || (onData && others.stream().allMatch(IsNotNull.class::isInstance));
        DeltaSnapshot snapshot = repeats ? DeltaSnapshot.of(relation.location()) : null;
        if (snapshot == null) {
            return null;
        }
        Predicate<String> kept = path -> true;
        for (Lookup lookup : lookups) {
            kept = kept.and(mayHold(lookup, snapshot));
        }
        List<Expression> question = others.stream().map(DeltaLookups::byName).toList();
        return snapshot.prepare(snapshot.scan(others, List.of(question, conf().getAllConfs())), kept, filters);
    }

    private static @Nullable Lookup lookupIn(Expression filter) {
        List<Expression> operands = Scala.list(filter.children());
        if (filter instanceof EqualTo && operands.get(0) instanceof Literal) {
            Collections.reverse(operands);
        }
        if (!(filter instanceof EqualTo || filter instanceof In || filter instanceof InSet)
                || !(operands.get(0) instanceof Attribute column && KEY_TYPES.contains(column.dataType()))) {
            return null;
        }
        List<Object> keys = filter instanceof InSet set ? Scala.list(set.hset()) : new ArrayList<>();
        for (Expression operand : operands.subList(1, operands.size())) {
            if (!(operand instanceof Literal literal)) {
                return null;
            }
            keys.add(literal.value());
        }
        keys.removeIf(Objects::isNull);
        return keys.isEmpty() ? null : new Lookup(column, keys);
    }

    /** Bounds say nothing of these, so Delta need not hear of them. */
    private static boolean isSearch(Expression filter) {
        return Searches.isPattern(filter)
                || ((filter instanceof EqualTo || filter instanceof In || filter instanceof InSet)
                        && Searches.isFunction(filter.children().head()));
    }

    /** A file whose bounds lie below the least key or above the greatest has none of them. One without bounds may have any. */
    private static Predicate<String> mayHold(Lookup lookup, DeltaSnapshot snapshot) throws ExecutionException {
        Ordering<Object> order = TypeUtils.getInterpretedOrdering(lookup.column.dataType());
        Object least = Collections.min(lookup.keys, order);
        Object greatest = Collections.max(lookup.keys, order);
        Map<String, DeltaSnapshot.Bounds> files = snapshot.bounds(lookup.column.name(), lookup.column.dataType());
        return path -> {
            DeltaSnapshot.Bounds bounds = files.get(path);
            return bounds == null
                    || (order.compare(bounds.min(), greatest) <= 0 && order.compare(bounds.max(), least) >= 0);
        };
    }

    /** Each query has other ids for the same columns. */
    private static Expression byName(Expression filter) {
        return filter instanceof AttributeReference column
                ? column.withExprId(ExprId.apply(0)).withQualifier(Scala.seq(List.of()))
                : filter.mapChildren(DeltaLookups::byName);
    }

    private static LogicalPlan withFiles(LogicalRelation table, FileIndex files) {
        HadoopFsRelation old = (HadoopFsRelation) table.relation();
        // The lines of Spark differ in the arguments that follow the relation.
        Object[] arguments = IntStream.range(0, table.productArity())
                .mapToObj(table::productElement)
                .toArray();
        arguments[0] = new HadoopFsRelation(
                files,
                old.partitionSchema(),
                old.dataSchema(),
                old.bucketSpec(),
                old.fileFormat(),
                old.options(),
                old.sparkSession());
        return table.makeCopy(arguments);
    }
}
