package dev.winnow.spark.rule;

import dev.winnow.spark.lake.DeltaTables;
import dev.winnow.spark.lake.IcebergObjects;
import dev.winnow.spark.lake.IcebergTable;
import dev.winnow.spark.predicate.CatalystExpressions;
import dev.winnow.spark.predicate.HasTokenFunction;
import dev.winnow.spark.predicate.ScanColumn;
import dev.winnow.spark.predicate.Searches;
import dev.winnow.spark.table.IndexedTable;
import dev.winnow.spark.table.Settings;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.DynamicPruning;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningSubquery;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NonSQLExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.BROADCAST$;
import org.apache.spark.sql.catalyst.plans.logical.DeserializeToObject;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MapInPandas;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Option;

/**
 * Marks an indexed table under a join with the keys of the join's small side, as Spark does for partition columns.
 * {@link WrapScans} later moves the mark into the scan. IN (subquery) and EXISTS are joins by now.
 */
final class JoinPruning extends Rule<LogicalPlan> {
    private static final Logger LOG = LoggerFactory.getLogger(JoinPruning.class);

    /** A side up to this size is cheap enough to run once more for its keys, where no broadcast has them. */
    private static final long SMALL_BYTES = 10 << 20;

    /** The optimizer runs this rule until nothing changes, and a second pass must not mark the other side too. */
    private static final TreeNodeTag<Boolean> SEEN = new TreeNodeTag<>("winnow.joinKeys");

    /**
     * The side of a join that gives keys.
     *
     * @param runAgain whether it may be run apart from the join
     * @param shuffled whether its size is known only once it has run; see {@code ShuffledKeys}
     * @param join as it was before any mark
     */
    private record Source(
            LogicalPlan plan,
            List<Expression> keys,
            boolean hinted,
            boolean runAgain,
            boolean shuffled,
            Join join,
            Query query) {}

    /** The whole query, as it was before any mark. */
    private record Query(Repeats repeats, boolean seesPartitions) {}

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        // Only with that setting does Spark plan the marks. A subquery is marked as a part of its query.
        if (!Settings.joins(conf())
                || !conf().dynamicPartitionPruningEnabled()
                || plan.isStreaming()
                || plan instanceof Subquery
                || !hasJoin(plan)
                || anywhere(plan, node -> node.getTagValue(SEEN).isDefined())) {
            return plan;
        }
        try {
            return visit(plan, new Query(new Repeats(plan), anywhere(plan, JoinPruning::seesPartitions)));
        } catch (RuntimeException | LinkageError e) {
            LOG.warn("Cannot prune by join keys: {}", e.toString());
            return plan;
        }
    }

    private static boolean hasJoin(LogicalPlan plan) {
        return plan.containsPattern(TreePattern.JOIN()) || plan.containsPattern(TreePattern.PLAN_EXPRESSION());
    }

    private static boolean anywhere(LogicalPlan plan, Predicate<LogicalPlan> test) {
        return plan.exists(node ->
                test.test(node) || Scala.list(node.subqueries()).stream().anyMatch(inner -> anywhere(inner, test)));
    }

    /** Whether a node's result may depend on which partition a row is in. */
    private static boolean seesPartitions(LogicalPlan node) {
        return node instanceof Sample
                || node instanceof DeserializeToObject
                || node instanceof MapInPandas
                || node.nodeName().endsWith("MapInArrow")
                || !RowChanges.ignoresMissingRows(node);
    }

    private LogicalPlan visit(LogicalPlan node, Query query) {
        if (!hasJoin(node)) {
            return node;
        }
        LogicalPlan visited =
                node.mapChildren(child -> visit(child, query)).mapExpressions(each -> visitSubqueries(each, query));
        if (!(visited instanceof Join join) || ExtractEquiJoinKeys.unapply(join).isEmpty()) {
            return visited;
        }
        LogicalPlan pruned = prune(join, (Join) node, query);
        if (!pruned.fastEquals(join)) {
            pruned.setTagValue(SEEN, true);
        }
        return pruned;
    }

    private Expression visitSubqueries(Expression expression, Query query) {
        if (!expression.containsPattern(TreePattern.PLAN_EXPRESSION())
                || expression instanceof DynamicPruningSubquery) {
            return expression;
        }
        return expression instanceof SubqueryExpression subquery
                ? subquery.withNewPlan(visit(subquery.plan(), query))
                : expression.mapChildren(child -> visitSubqueries(child, query));
    }

    /** A side may lose the rows without a partner only if the join drops them. */
    private LogicalPlan prune(Join join, Join unmarked, Query query) {
        List<Expression> leftKeys =
                Scala.list(ExtractEquiJoinKeys.unapply(join).get()._2());
        List<Expression> rightKeys =
                Scala.list(ExtractEquiJoinKeys.unapply(join).get()._3());
        JoinType type = join.joinType();
        boolean inner = type instanceof InnerLike;
        LogicalPlan left = join.left();
        LogicalPlan right = join.right();
        if (inner || type instanceof LeftSemi$ || type instanceof RightOuter$) {
            Source source = source(
                    RowChanges.withoutCounters(right), rightKeys, join.hint().rightHint(), unmarked, query);
            left = mark(left, leftKeys, source, streams(join, true));
        }
        // Only one side is marked, since the other must stay as it was copied for its broadcast to be reused.
        if (left.fastEquals(join.left())
                && (inner || type instanceof LeftSemi$ || type instanceof LeftOuter$ || type instanceof LeftAnti$)) {
            Source source = source(
                    RowChanges.withoutCounters(left), leftKeys, join.hint().leftHint(), unmarked, query);
            right = mark(right, rightKeys, source, streams(join, false));
        }
        return join.withNewChildren(Scala.seq(List.of(left, right)));
    }

    /** Whether a join keeps each row of one side apart from the others of that side. */
    private static boolean canStream(Join join, boolean left) {
        JoinType type = join.joinType();
        return type instanceof InnerLike
                || (left
                        ? type instanceof LeftOuter$ || type instanceof LeftSemi$ || type instanceof LeftAnti$
                        : type instanceof RightOuter$);
    }

    /** Whether Spark is sure to broadcast the other side, so that this one passes through no exchange. */
    private boolean streams(Join join, boolean left) {
        Option<HintInfo> own = left ? join.hint().leftHint() : join.hint().rightHint();
        Option<HintInfo> other = left ? join.hint().rightHint() : join.hint().leftHint();
        if (!canStream(join, left) || own.exists(info -> info.strategy().isDefined())) {
            return false;
        }
        if (other.exists(info -> info.strategy().isDefined())) {
            return isBroadcast(other);
        }
        double built = size(left ? join.right() : join.left());
        return built <= conf().autoBroadcastJoinThreshold()
                && (!(join.joinType() instanceof InnerLike) || built < size(left ? join.left() : join.right()));
    }

    private static boolean isBroadcast(Option<HintInfo> hint) {
        return hint.exists(info -> info.strategy().exists(BROADCAST$.class::isInstance));
    }

    private @Nullable Source source(
            LogicalPlan side, List<Expression> keys, Option<HintInfo> hint, Join join, Query query) {
        boolean hinted = isBroadcast(hint);
        boolean small = size(side) <= SMALL_BYTES;
        boolean runAgain = small && !side.exists(node -> !isRepeatable(node));
        boolean broadcast = hinted || size(side) <= conf().autoBroadcastJoinThreshold();
        boolean userKeys = keys.stream().anyMatch(JoinPruning::callsUserCode);
        boolean shuffled =
                !runAgain && !broadcast && !userKeys && conf().adaptiveExecutionEnabled() && mayBeSmall(side);
        boolean usable = (runAgain || broadcast || shuffled)
                && side.deterministic()
                && keys.stream().allMatch(Expression::deterministic);
        return usable ? new Source(side, keys, hinted, runAgain && !userKeys, shuffled, join, query) : null;
    }

    /** Spark's estimate takes no account of a filter, and it has none for the rows of an RDD. */
    private boolean mayBeSmall(LogicalPlan side) {
        return !side.containsPattern(TreePattern.JOIN())
                && (isFiltered(side)
                        || side.exists(node -> node.children().isEmpty() && size(node) >= conf().defaultSizeInBytes()));
    }

    private static boolean isFiltered(LogicalPlan side) {
        return side.exists(node -> node instanceof Filter filter
                && !CatalystExpressions.conjuncts(filter.condition()).stream()
                        .allMatch(test -> test instanceof IsNotNull || test instanceof DynamicPruning));
    }

    /** Whether a second run is sure to give the same rows. A LIMIT, a database or a user's function may not. */
    private static boolean isRepeatable(LogicalPlan node) {
        boolean known = node instanceof Project
                || node instanceof Filter
                || node instanceof Union
                || node instanceof Generate
                || node instanceof LocalRelation
                || node instanceof OneRowRelation
                || node instanceof Range
                || (node instanceof LogicalRDD rows && rows.rdd().isCheckpointed())
                || (node instanceof DataSourceV2ScanRelation v2 && IcebergObjects.isQuery(v2.scan()))
                || (node instanceof LogicalRelation table && table.relation() instanceof HadoopFsRelation);
        return known
                && !node.containsPattern(TreePattern.PLAN_EXPRESSION())
                && Scala.list(node.expressions()).stream().noneMatch(JoinPruning::callsUserCode);
    }

    private static boolean callsUserCode(Expression expression) {
        return expression.exists(part -> (part instanceof UserDefinedExpression || part instanceof NonSQLExpression)
                && !HasTokenFunction.isCall(part));
    }

    private static double size(LogicalPlan plan) {
        return plan.stats().sizeInBytes().doubleValue();
    }

    private LogicalPlan mark(LogicalPlan side, List<Expression> keys, @Nullable Source source, boolean streamed) {
        LogicalPlan marked = side;
        for (int i = 0; source != null && i < keys.size(); i++) {
            marked = mark(marked, keys.get(i), source, i, streamed);
        }
        return marked;
    }

    /**
     * Follows a key down to its table, through the nodes in which a row that is left out changes no other.
     *
     * @param streamed whether no exchange lies between the node and the join
     */
    private LogicalPlan mark(LogicalPlan node, Expression key, Source source, int position, boolean streamed) {
        if (key.references().size() != 1
                || !key.references().subsetOf(node.outputSet())
                || !RowChanges.ignoresMissingRows(node)) {
            return node;
        }
        LogicalPlan below = node instanceof Filter filter ? filter.child() : node;
        // Only a scan of files can take keys that come after a shuffle.
        if (below instanceof LogicalRelation || (below instanceof DataSourceV2ScanRelation && !source.shuffled)) {
            return isLarger(node, below, source) && isWorthMarking(below, key) && isHarmless(node, source, streamed)
                    ? withKeys(node, key, source, position)
                    : node;
        }
        if (node instanceof Project project) {
            Expression inner = substitute(key, project);
            return node.mapChildren(child -> mark(child, inner, source, position, streamed));
        }
        if (node instanceof Join join) {
            boolean onLeft = key.references().subsetOf(join.left().outputSet());
            return canStream(join, onLeft)
                    ? node.mapChildren(child -> mark(child, key, source, position, streamed && streams(join, onLeft)))
                    : node;
        }
        return node instanceof Filter ? node.mapChildren(child -> mark(child, key, source, position, streamed)) : node;
    }

    /** Whether the query keeps its rows, its reuse and Spark's own pruning if this table is marked. */
    private static boolean isHarmless(LogicalPlan table, Source source, boolean streamed) {
        Repeats repeats = source.query.repeats;
        // All copies of a join are marked alike, and so stay equal.
        int copies = repeats.count(source.join);
        // The keys must come from this join's own broadcast, and Spark would take any of an equal plan. It may also
        // plan a bucketed table differently for the keys, and then runs it twice.
        boolean sameKeys = source.runAgain
                || (repeats.count(source.plan) <= copies && !source.plan.exists(JoinPruning::isBucketed));
        // An exchange of marked rows is of no use to another join, and adaptive execution cuts it up by its size.
        int uses = repeats.count(table);
        if (table instanceof LogicalRelation && isFiltered(source.plan)) {
            // A table that is searched for its own keys is filtered there, so the two share no exchange.
            uses -= copies * new Repeats(source.plan).count(table);
        }
        boolean sameExchanges = streamed || (uses <= copies && !source.query.seesPartitions);
        return sameKeys && sameExchanges && !repeats.prunesPartitions(table);
    }

    private static boolean isBucketed(LogicalPlan node) {
        return node instanceof LogicalRelation table
                && table.relation() instanceof HadoopFsRelation files
                && files.bucketSpec().isDefined();
    }

    private static Expression substitute(Expression key, Project project) {
        if (key instanceof Attribute attribute) {
            for (NamedExpression column : Scala.list(project.projectList())) {
                if (column instanceof Alias alias && alias.exprId().equals(attribute.exprId())) {
                    return alias.child();
                }
            }
        }
        return key.mapChildren(child -> substitute(child, project));
    }

    /** Whether a table, read by this node, is likely to be the larger side. */
    private boolean isLarger(LogicalPlan node, LogicalPlan table, Source source) {
        if (!source.shuffled) {
            return source.hinted || size(table) > size(source.plan);
        }
        // Of two sides that both have a filter, the smaller gives the keys.
        return size(table) > conf().autoBroadcastJoinThreshold()
                && (!isFiltered(node) || !isFiltered(source.plan) || size(table) > size(source.plan));
    }

    /** Spark shows Iceberg's UUID as a string. Iceberg would parse a join's keys for it, and fail on any other text. */
    private static boolean isConverted(Field field) {
        return field.type().kind() == Type.Kind.NULL
                || field.children().stream().anyMatch(JoinPruning::isConverted);
    }

    private static boolean isWorthMarking(LogicalPlan table, Expression key) {
        Expression column = key;
        while (column instanceof Cast || column instanceof GetStructField || Searches.isFunction(column)) {
            column = column.children().head();
        }
        if (!(column instanceof Attribute attribute) || !ScanColumn.isPlain(key.dataType())) {
            return false;
        }
        if (table instanceof DataSourceV2ScanRelation v2) {
            IndexedTable indexed = IndexedTable.of(v2.scan(), SparkSession.active());
            if (indexed == null) {
                return false;
            }
            Field columns = IcebergTable.of(v2.scan()).columns();
            Field declared = columns.child(attribute.name());
            return declared != null && !isConverted(declared) && indexed.hasIndexOn(attribute.name(), columns);
        }
        if (!(table instanceof LogicalRelation logical && logical.relation() instanceof HadoopFsRelation files)
                || Arrays.asList(files.partitionSchema().fieldNames()).contains(attribute.name())) {
            return false;
        }
        IndexedTable indexed = IndexedTable.of(files, logical.catalogTable());
        return indexed != null && indexed.hasIndexOn(attribute.name(), DeltaTables.mappedColumns(files.fileFormat()));
    }

    /** The mark goes into the filter that is next to the table, since Spark plans only that one with the scan. */
    private static LogicalPlan withKeys(LogicalPlan node, Expression key, Source source, int position) {
        Expression keys = source.shuffled
                ? JoinKeysShim.subquery(key, source.plan, List.of(source.keys.get(position)), 0, true)
                : JoinKeysShim.subquery(key, source.plan, source.keys, position, !source.runAgain);
        if (!(node instanceof Filter filter)) {
            return new Filter(keys, node);
        }
        boolean marked = CatalystExpressions.conjuncts(filter.condition()).stream()
                .anyMatch(test -> test instanceof DynamicPruningSubquery earlier
                        && earlier.pruningKey().semanticEquals(key));
        return marked ? node : new Filter(new And(filter.condition(), keys), filter.child());
    }
}
