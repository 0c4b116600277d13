package dev.winnow.spark.scan;

import dev.winnow.Predicate;
import dev.winnow.spark.predicate.Columns;
import dev.winnow.spark.predicate.Filters;
import dev.winnow.spark.read.DataBytes;
import dev.winnow.spark.read.RemoteTable;
import dev.winnow.spark.storage.SparkCluster;
import dev.winnow.spark.table.CommittedFiles;
import dev.winnow.spark.table.IndexedTable;
import dev.winnow.spark.table.Settings;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.ScanPlan;
import dev.winnow.spi.ScanPlan.Totals;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.source.Trust;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One scan's plan, made on the driver when the scan starts. If anything goes wrong, the scan reads what it would without the index. */
abstract class Pruning {
    private static final Logger LOG = LoggerFactory.getLogger(Pruning.class);

    /** Longer lists would cost each task more to receive than its exact rows save. */
    private static final long MAX_LITERALS_IN_TASKS = 100_000;

    /** The names of the columns that the filters test. */
    final Set<String> tested = new HashSet<>();

    final Set<String> notes = new LinkedHashSet<>();
    final DataBytes bytes;
    final SparkSession session;
    final SQLConf conf;

    /** The work that is left in each partition, in bytes; null if that is not known. */
    @Nullable
    List<Double> costs;

    /** How many files the scan has without the index. */
    long files;

    private final Supplier<Configuration> hadoop;
    private final List<Expression> filters;
    private Duration time = Duration.ZERO;
    private @Nullable ScanPlan plan;
    private long literals;

    @FunctionalInterface
    interface Step {
        void run() throws ExecutionException, ReflectiveOperationException;
    }

    Pruning(
            SparkSession session,
            Supplier<Configuration> hadoop,
            List<Expression> filters,
            List<Expression> joinKeys,
            DataBytes bytes) {
        this.session = session;
        this.hadoop = hadoop;
        this.bytes = bytes;
        this.filters = new ArrayList<>(filters);
        conf = session.sessionState().conf();
        joinKeys.stream().filter(keys -> keys.references().nonEmpty()).forEach(this.filters::add);
        this.filters.forEach(
                filter -> Scala.list(filter.references().toSeq()).forEach(column -> tested.add(column.name())));
    }

    /** Runs and times the pruning, whose failure must not fail the query. */
    final void attempt(String table, Step pruning) {
        long start = System.nanoTime();
        try {
            pruning.run();
        } catch (Exception | LinkageError e) { // Spark's own are checked, and not declared.
            // A cancelled job must end the query. Spark 3.5 says so only in its message.
            if (e instanceof InterruptedException
                    || (e instanceof SparkException
                            && e.getCause() == null
                            && String.valueOf(e.getMessage()).contains("cancelled"))) {
                Platform.throwException(e);
            }
            plan = null;
            notes.add("The index was not used, because planning failed: " + e);
            LOG.warn("Cannot plan with the index of {}, so the table is read without it: {}", table, e.toString());
        }
        time = Duration.ofNanos(System.nanoTime() - start);
    }

    /**
     * Asks the index which rows may pass the filters.
     *
     * @param columns is called for each schema of the files, in the order of the plan's predicates
     */
    final ScanPlan makePlan(IndexedTable table, TableSource source, Trust trust, Function<Field, Columns> columns) {
        ScanPlan planned = table.index()
                .plan(
                        source,
                        schema -> translate(columns.apply(schema)),
                        trust,
                        new SparkCluster(session, table.root(), hadoop, Settings.maxDriverProbes(conf)));
        if (source instanceof CommittedFiles committed) {
            committed.forgetThoseNotIn(planned);
        }
        plan = planned;
        return planned;
    }

    private Predicate translate(Columns columns) {
        Filters translation = new Filters(columns, Settings.maxJoinKeys(conf), notes::add);
        Predicate predicate = translation.allOf(filters);
        literals += translation.literals();
        return predicate;
    }

    /** Whether tasks should find the rows that match before they read the others. */
    final boolean findsExactRows(ScanPlan planned) {
        return Settings.lateMaterialization(conf) && planned.isSelective() && literals <= MAX_LITERALS_IN_TASKS;
    }

    final RemoteTable forTasks(IndexedTable table, List<Predicate> predicates) {
        return new RemoteTable(table, session, hadoop, predicates);
    }

    /** Null if planning failed. */
    final @Nullable ScanPlan plan() {
        return plan;
    }

    final Duration time() {
        return time;
    }

    final ScanReport report(SparkPlan scan) {
        Totals before = plan == null ? Totals.NONE : plan.before();
        Totals after = plan == null ? Totals.NONE : plan.after();
        long notCovered = files - before.files();
        List<String> all = new ArrayList<>(notes);
        if (plan != null) {
            all.addAll(plan.notes());
            if (notCovered > 0) {
                all.add(notCovered + " of " + files + " files are new or changed, and are read whole."
                        + " Run ALTER TABLE ... REBUILD BLOOMFILTER INDEX, or winnow refresh.");
            }
        }
        return new ScanReport(
                ScanReport.name(scan),
                before.plus(notCovered, 0, 0),
                after.plus(notCovered, 0, 0),
                notCovered,
                plan == null ? 0 : plan.indexBytesRead(),
                ScanReport.rowsDecoded(scan),
                all);
    }
}
