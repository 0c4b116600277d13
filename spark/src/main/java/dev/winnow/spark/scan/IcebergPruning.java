package dev.winnow.spark.scan;

import dev.winnow.Predicate;
import dev.winnow.spark.lake.IcebergPartition;
import dev.winnow.spark.lake.IcebergTable;
import dev.winnow.spark.storage.SparkCluster;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.FilePlan;
import dev.winnow.spi.ScanPlan;
import dev.winnow.spi.ScanPlan.Totals;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.source.TableSource;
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
import org.apache.iceberg.Schema;
import org.apache.spark.Partition;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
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

    private final BatchScanExec scan;
    private final List<Expression> filters;
    private final Set<String> tested = new HashSet<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final DataBytes bytes;
    private final Duration time;
    private @Nullable ScanPlan plan;
    private @Nullable List<Double> costs;
    private long files;
    private long literals;

    /** One of Iceberg's input partitions, in one of Spark's. */
    private record Input(int task, IcebergPartition partition) {}

    IcebergPruning(BatchScanExec scan, List<Expression> filters, DataBytes bytes) {
        this.bytes = bytes;
        this.scan = scan;
        this.filters = new ArrayList<>(filters);
        Scala.list(scan.runtimeFilters()).stream()
                .filter(keys -> keys.references().nonEmpty())
                .forEach(this.filters::add);
        this.filters.forEach(
                filter -> Scala.list(filter.references().toSeq()).forEach(column -> tested.add(column.name())));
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

    private static List<Input> inputs(Partition[] partitions) throws ReflectiveOperationException {
        List<Input> inputs = new ArrayList<>();
        for (int task = 0; task < partitions.length; task++) {
            for (Object input : Scala.list(
                    (scala.collection.Iterable<?>) MethodUtils.invokeMethod(partitions[task], "inputPartitions"))) {
                inputs.add(new Input(task, new IcebergPartition((InputPartition) input)));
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
            for (FileScanTask task : input.partition.tasks()) {
                String path = iceberg.pathOf(task.file().location());
                locations.add(task.file().location());
                orc |= task.file().format() == FileFormat.ORC;
                if (path != null) {
                    sizes.put(path, task.file().fileSizeInBytes());
                }
            }
        }
        files = locations.size();
        ScanFormat format = orc ? ScanFormat.ORC : ScanFormat.PARQUET;
        IcebergRows few = new IcebergRows(projection(), scan.schema(), Settings.maxFetchedRows(scan.conf(), format));
        CommittedFiles source = new CommittedFiles(table, Long.toString(iceberg.commit()), sizes);
        ScanPlan planned = plan(table, source, iceberg, format, few);
        source.forgetThoseNotIn(planned);
        // A reader that reports an order may merge its tasks.
        if (PrunedScan.findsExactRows(planned, literals, scan.conf())
                && scan.outputOrdering().isEmpty()) {
            RemoteTable remote = new RemoteTable(
                    table, scan.session(), () -> scan.session().sessionState().newHadoopConf());
            replaceReaders(new IcebergReaders(scan.readerFactory(), remote, planned.predicates(), few, bytes));
        }
        List<Double> left = new ArrayList<>(Collections.nCopies(taskCount, 0.0));
        for (Input input : inputs) {
            List<FileScanTask> kept = new ArrayList<>();
            for (FileScanTask task : input.partition.tasks()) {
                String path = iceberg.pathOf(task.file().location());
                FilePlan file = path == null ? null : planned.file(path);
                kept.addAll(file == null ? List.of(task) : RowGroupTask.leftOf(task, file));
            }
            input.partition.setTasks(kept);
            double cost = kept.stream()
                    .mapToDouble(task -> 1 + scan.conf().filesOpenCostInBytes() + task.length())
                    .sum();
            left.set(input.task, left.get(input.task) + cost);
        }
        plan = planned;
        costs = left;
    }

    /** The field's name differs between the lines of Spark. */
    private void replaceReaders(PartitionReaderFactory readers) throws IllegalAccessException {
        for (java.lang.reflect.Field field : scan.inputRDD().getClass().getDeclaredFields()) {
            if (field.getType() == PartitionReaderFactory.class) {
                FieldUtils.writeField(field, scan.inputRDD(), readers, true);
            }
        }
    }

    /** The scan's columns with their ids, as of the snapshot that it reads. */
    private Schema projection() throws IllegalAccessException {
        boolean renamed = FieldUtils.getField(scan.scan().getClass(), "projection", true) != null;
        return (Schema) FieldUtils.readField(scan.scan(), renamed ? "projection" : "expectedSchema", true);
    }

    private ScanPlan plan(
            IndexedTable table, TableSource source, IcebergTable iceberg, ScanFormat format, IcebergRows few)
            throws IllegalAccessException {
        SparkSession session = scan.session();
        Field all = IcebergTable.columns(projection());
        Field stored = iceberg.storedColumns(projection());
        return table.index()
                .plan(
                        source,
                        schema -> {
                            few.add(schema, columns(format, schema, all), Scala.list(scan.output()), tested);
                            Filters translation = new Filters(
                                    columns(format, schema, stored), Settings.maxJoinKeys(scan.conf()), notes::add);
                            Predicate predicate = translation.allOf(filters);
                            literals += translation.literals();
                            return predicate;
                        },
                        Trust.WRITERS,
                        new SparkCluster(
                                session,
                                table.root(),
                                () -> session.sessionState().newHadoopConf(),
                                Settings.maxDriverProbes(scan.conf())));
    }

    private Columns columns(ScanFormat format, Field schema, Field declared) {
        return new Columns(
                List.copyOf(Scala.list(scan.output())),
                scan.schema(),
                scan.schema(),
                new ReaderOptions(format, true, true, false, false),
                schema,
                declared);
    }

    @Override
    public @Nullable List<Double> costs() {
        return costs;
    }

    DataBytes bytes() {
        return bytes;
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
