package dev.winnow.spark.lake;

import static dev.winnow.spark.lake.DeltaTables.PACKAGE;
import static dev.winnow.spark.lake.DeltaTables.follow;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.winnow.spark.tree.Scala;
import java.lang.reflect.Constructor;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionSet;
import org.apache.spark.sql.catalyst.expressions.ExpressionSet$;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** The snapshot of a Delta table that a query is about to read. What Delta's jobs have said of it is kept for later queries. */
public final class DeltaSnapshot {
    /** A larger table is left to Delta, since all the files of a snapshot are kept on the driver. */
    private static final long MAX_FILES = 100_000;

    private static final Cache<List<Object>, Object> ANSWERS = CacheBuilder.newBuilder()
            .maximumSize(32)
            .softValues()
            .expireAfterAccess(10, TimeUnit.MINUTES)
            .build();

    private final FileIndex index;
    private final Object snapshot;

    /** The least and the greatest value of a column in a file, in Catalyst's forms. */
    public record Bounds(Object min, Object max) {}

    private DeltaSnapshot(FileIndex index) {
        this.index = index;
        snapshot = follow(index, List.of("getSnapshot"));
    }

    /** Whether these are the files of a Delta table, among which Delta has yet to choose. */
    public static boolean isUnprepared(FileIndex files) {
        return files.getClass().getName().equals(PACKAGE + "files.TahoeLogFileIndex");
    }

    /** Null where Delta does more than choose by the query's filters: a transaction records what it reads, and a generated column adds filters. */
    public static @Nullable DeltaSnapshot of(FileIndex unprepared) throws ReflectiveOperationException {
        Option<?> transaction = (Option<?>)
                MethodUtils.invokeStaticMethod(deltaClass(unprepared, "OptimisticTransaction"), "getActive");
        if (transaction.isDefined()
                || ((scala.collection.Iterable<?>) follow(unprepared, List.of("partitionFilters"))).nonEmpty()) {
            return null;
        }
        DeltaSnapshot pinned = new DeltaSnapshot(unprepared);
        boolean generated = Stream.of(((StructType) follow(pinned.snapshot, List.of("schema"))).fields())
                .anyMatch(column -> column.metadata().contains("delta.generationExpression"));
        return generated || (Long) follow(pinned.snapshot, List.of("numOfFiles")) > MAX_FILES ? null : pinned;
    }

    /** By their paths in the log, the files that have bounds of this column. */
    @SuppressWarnings("unchecked")
    public Map<String, Bounds> bounds(String column, DataType type) throws ExecutionException {
        return (Map<String, Bounds>) remembered(column, () -> {
            Option<Column> min = (Option<Column>)
                    MethodUtils.invokeMethod(snapshot, "getStatsColumnOpt", "minValues", Scala.seq(List.of(column)));
            Option<Column> max = (Option<Column>)
                    MethodUtils.invokeMethod(snapshot, "getStatsColumnOpt", "maxValues", Scala.seq(List.of(column)));
            Map<String, Bounds> bounds = new HashMap<>();
            if (min.isDefined() && max.isDefined()) {
                Dataset<Row> files = ((Dataset<Row>) follow(snapshot, List.of("withStats")))
                        .select(
                                functions.col("path"),
                                min.get().cast(type),
                                max.get().cast(type));
                for (InternalRow file : files.queryExecution().executedPlan().executeCollect()) {
                    if (!file.anyNull()) {
                        bounds.put(file.getString(0), new Bounds(file.get(1, type), file.get(2, type)));
                    }
                }
            }
            return bounds;
        });
    }

    /**
     * Delta's own choice of files for some filters.
     *
     * @param question equal for two calls only if Delta would give them the same answer
     */
    public Object scan(List<Expression> filters, Object question) throws ExecutionException {
        return remembered(
                question, () -> MethodUtils.invokeMethod(snapshot, "filesForScan", Scala.seq(filters), false));
    }

    private Object remembered(Object question, Callable<Object> job) throws ExecutionException {
        return ANSWERS.get(List.of(snapshot, question), job);
    }

    /**
     * Some files of a {@link #scan}, as Delta would hand them to Spark. If Spark then asks with other filters than these, Delta chooses again.
     *
     * @param kept is given each file's path in the log
     */
    public FileIndex prepare(Object scan, Predicate<String> kept, List<Expression> filters)
            throws ReflectiveOperationException {
        List<Object> files = new ArrayList<>();
        long bytes = 0;
        for (Object file : Scala.list((scala.collection.Iterable<?>) follow(scan, List.of("files")))) {
            if (kept.test((String) file.getClass().getMethod("path").invoke(file))) {
                files.add(file);
                bytes += (Long) file.getClass().getMethod("size").invoke(file);
            }
        }
        Object size = follow(scan, List.of("scanned"));
        Object fewer = construct(
                scan.getClass(),
                scan,
                Map.of(
                        "files", Scala.seq(files),
                        "scanned",
                                construct(
                                        size.getClass(),
                                        size,
                                        Map.of("bytesCompressed", Option.apply(bytes), "files", Option.apply((long)
                                                files.size()))),
                        "partitionFilters", setOf(List.of()),
                        // With this filter Delta asks whether any file has a deletion vector. Those that no row is read
                        // from do not matter.
                        "dataFilters", setOf(List.of(Literal.TrueLiteral())),
                        "unusedFilters", setOf(filters)));
        expect(fewer, filters);
        return (FileIndex) construct(
                deltaClass(index, "stats.PreparedDeltaFileIndex"),
                index,
                Map.of("preparedScan", fewer, "versionScanned", follow(index, List.of("versionToUse"))));
    }

    /** Keeps the files that were {@linkplain #prepare prepared} although Delta has added its filter of deleted rows, which rules out no file. */
    public static void keepPrepared(FileSourceScanExec scan) {
        FileIndex files = scan.relation().location();
        if (!files.getClass().getName().equals(PACKAGE + "stats.PreparedDeltaFileIndex")) {
            return;
        }
        try {
            Object prepared = follow(files, List.of("preparedScan"));
            if (((ExpressionSet) follow(prepared, List.of("dataFilters"))).contains(Literal.TrueLiteral())) {
                List<Expression> filters = Scala.list((ExpressionSet) follow(prepared, List.of("unusedFilters")));
                Scala.list(scan.dataFilters()).stream()
                        .filter(filter -> filter.references().size() == 1
                                && filter.references()
                                        .iterator()
                                        .next()
                                        .name()
                                        .equals("__delta_internal_is_row_deleted"))
                        .forEach(filters::add);
                expect(prepared, filters);
            }
        } catch (IllegalAccessException | RuntimeException e) {
            // Delta then chooses the files again.
        }
    }

    private static void expect(Object scan, List<Expression> filters) throws IllegalAccessException {
        follow(scan, List.of("allFilters")); // It is lazy, and would otherwise be overwritten.
        FieldUtils.writeField(scan, "allFilters", setOf(filters), true);
    }

    private static ExpressionSet setOf(List<Expression> filters) {
        return ExpressionSet$.MODULE$.apply(Scala.seq(filters));
    }

    /** Delta's versions differ in their constructors' parameters. Each that is not given is the model's of the same name. */
    private static Object construct(Class<?> type, Object model, Map<String, Object> given)
            throws ReflectiveOperationException {
        Constructor<?> constructor = type.getConstructors()[0];
        List<Object> arguments = new ArrayList<>();
        for (Parameter parameter : constructor.getParameters()) {
            Object value = given.get(parameter.getName());
            arguments.add(
                    value == null
                            ? model.getClass().getMethod(parameter.getName()).invoke(model)
                            : value);
        }
        return constructor.newInstance(arguments.toArray());
    }

    private static Class<?> deltaClass(Object neighbour, String name) throws ClassNotFoundException {
        return Class.forName(PACKAGE + name, true, neighbour.getClass().getClassLoader());
    }
}
