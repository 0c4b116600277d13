package dev.winnow.spark.scan;

import dev.winnow.spark.lake.IcebergTable;
import dev.winnow.spark.storage.SparkCluster;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.FilePlan;
import dev.winnow.spi.ScanPlan;
import dev.winnow.spi.ScanPlan.Totals;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.source.FileListSource;
import dev.winnow.spi.source.Trust;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ScanTaskGroup;
import org.apache.iceberg.Schema;
import org.apache.spark.Partition;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One Iceberg scan's plan. Iceberg has no hook for it, so the tasks are replaced inside the partitions, which are made anew for
 * each node of a plan. Every partition stays, however empty. If anything goes wrong, the scan keeps its tasks.
 */
final class IcebergPruning implements Pruning {
    private static final Logger LOG = LoggerFactory.getLogger(IcebergPruning.class);
    private static final String TASKS = "taskGroup";

    private final BatchScanExec scan;
    private final List<Expression> filters;
    private final Set<String> notes = new LinkedHashSet<>();
    private final Duration time;
    private @Nullable ScanPlan plan;
    private @Nullable List<Double> costs;
    private long files;

    /** One of Iceberg's input partitions, in one of Spark's. */
    private record Input(int task, Object partition, ScanTaskGroup<FileScanTask> group) {}

    IcebergPruning(BatchScanExec scan, List<Expression> filters) {
        this.scan = scan;
        this.filters = new ArrayList<>(filters);
        Scala.list(scan.runtimeFilters()).stream()
                .filter(keys -> keys.references().nonEmpty())
                .forEach(this.filters::add);
        Partition[] partitions = scan.inputRDD().partitions();
        long start = System.nanoTime();
        try {
            IndexedTable table = IndexedTable.of(scan.scan(), scan.session());
            if (table != null) {
                prune(inputs(partitions), partitions.length, table);
            }
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            plan = null;
            notes.add("The index was not used, because planning failed: " + e);
            LOG.warn(
                    "Cannot plan with the index of {}, so the table is read without it: {}",
                    scan.table().name(),
                    e.toString());
        }
        time = Duration.ofNanos(System.nanoTime() - start);
    }

    @SuppressWarnings("unchecked") // A query of a table's data has only tasks of files.
    private static List<Input> inputs(Partition[] partitions) throws ReflectiveOperationException {
        List<Input> inputs = new ArrayList<>();
        for (int task = 0; task < partitions.length; task++) {
            for (Object input : Scala.list(
                    (scala.collection.Iterable<?>) MethodUtils.invokeMethod(partitions[task], "inputPartitions"))) {
                inputs.add(
                        new Input(task, input, (ScanTaskGroup<FileScanTask>) FieldUtils.readField(input, TASKS, true)));
            }
        }
        return inputs;
    }

    private void prune(List<Input> inputs, int taskCount, IndexedTable table) throws ReflectiveOperationException {
        if (inputs.isEmpty()) {
            return;
        }
        IcebergTable iceberg = IcebergTable.of(scan.scan());
        Map<String, Long> sizes = new HashMap<>();
        Set<String> locations = new HashSet<>();
        boolean orc = false;
        for (Input input : inputs) {
            for (FileScanTask task : input.group.tasks()) {
                String path = iceberg.pathOf(task.file().location());
                locations.add(task.file().location());
                orc |= task.file().format() == FileFormat.ORC;
                if (path != null) {
                    sizes.put(path, task.file().fileSizeInBytes());
                }
            }
        }
        files = locations.size();
        ScanPlan planned =
                plan(table, sizes, iceberg.storedColumns(projection()), orc ? ScanFormat.ORC : ScanFormat.PARQUET);
        List<Double> left = new ArrayList<>(Collections.nCopies(taskCount, 0.0));
        for (Input input : inputs) {
            List<FileScanTask> kept = new ArrayList<>();
            for (FileScanTask task : input.group.tasks()) {
                String path = iceberg.pathOf(task.file().location());
                FilePlan file = path == null ? null : planned.file(path);
                kept.addAll(file == null ? List.of(task) : RowGroupTask.leftOf(task, file));
            }
            FieldUtils.writeField(
                    input.partition, TASKS, new RowGroupTask.Group(input.group.groupingKey(), kept), true);
            double bytes = kept.stream()
                    .mapToDouble(task -> 1 + scan.conf().filesOpenCostInBytes() + task.length())
                    .sum();
            left.set(input.task, left.get(input.task) + bytes);
        }
        plan = planned;
        costs = left;
    }

    /** The scan's columns with their ids, as of the snapshot that it reads. */
    private Schema projection() throws IllegalAccessException {
        boolean renamed = FieldUtils.getField(scan.scan().getClass(), "projection", true) != null;
        return (Schema) FieldUtils.readField(scan.scan(), renamed ? "projection" : "expectedSchema", true);
    }

    private ScanPlan plan(IndexedTable table, Map<String, Long> sizes, Field declared, ScanFormat format) {
        SparkSession session = scan.session();
        ReaderOptions reader = new ReaderOptions(format, true, true, false, false);
        return table.index()
                .plan(
                        new FileListSource(table.data(), sizes),
                        schema -> {
                            Columns columns = new Columns(
                                    List.copyOf(Scala.list(scan.output())),
                                    scan.schema(),
                                    scan.schema(),
                                    reader,
                                    schema,
                                    declared);
                            return new Filters(columns, Settings.maxJoinKeys(scan.conf()), notes::add).allOf(filters);
                        },
                        Trust.WRITERS,
                        new SparkCluster(
                                session,
                                table.root(),
                                () -> session.sessionState().newHadoopConf(),
                                Settings.maxDriverProbes(scan.conf())));
    }

    @Override
    public @Nullable List<Double> costs() {
        return costs;
    }

    @Override
    public Duration time() {
        return time;
    }

    @Override
    public ScanReport report() {
        Totals before = plan == null ? Totals.NONE : plan.before();
        long unknown = files - before.files();
        List<String> all = new ArrayList<>(notes);
        if (plan != null) {
            all.addAll(PrunedScan.notesOf(plan, unknown, files));
        }
        return new ScanReport(
                scan.table().name(),
                before.plus(unknown, 0, 0),
                (plan == null ? Totals.NONE : plan.after()).plus(unknown, 0, 0),
                unknown,
                plan == null ? 0 : plan.indexBytesRead(),
                scan.longMetric("numOutputRows").value(),
                all);
    }
}
