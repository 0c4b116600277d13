package dev.winnow.spark.scan;

import dev.winnow.spark.lake.IcebergPartition;
import dev.winnow.spark.lake.IcebergTable;
import dev.winnow.spark.predicate.Columns;
import dev.winnow.spark.read.DataBytes;
import dev.winnow.spark.read.IcebergReaders;
import dev.winnow.spark.read.IcebergRows;
import dev.winnow.spark.read.RowGroupTask;
import dev.winnow.spark.table.CommittedFiles;
import dev.winnow.spark.table.IndexedTable;
import dev.winnow.spark.table.ReaderOptions;
import dev.winnow.spark.table.ScanFormat;
import dev.winnow.spark.table.Settings;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.FilePlan;
import dev.winnow.spi.ScanPlan;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.source.Trust;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.spark.Partition;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;

/**
 * One Iceberg scan's plan. Iceberg has no hook for it, so the tasks are replaced inside the partitions, which are made anew for
 * each node of a plan. Every partition stays, however empty.
 */
final class IcebergPruning extends Pruning {
    private final BatchScanExec scan;

    /** One of Iceberg's input partitions, in one of Spark's. */
    private record Input(int task, IcebergPartition partition) {}

    IcebergPruning(BatchScanExec scan, List<Expression> filters, DataBytes bytes) {
        super(
                scan.session(),
                () -> scan.session().sessionState().newHadoopConf(),
                filters,
                Scala.list(scan.runtimeFilters()),
                bytes);
        this.scan = scan;
        Partition[] partitions = scan.inputRDD().partitions();
        attempt(scan.table().name(), () -> {
            IndexedTable table = IndexedTable.of(scan.scan(), session);
            if (table != null) {
                prune(inputs(partitions), partitions.length, table);
            }
        });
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
        Schema projection = projection();
        IcebergRows few = new IcebergRows(projection, scan.schema(), Settings.maxFetchedRows(conf, format));
        Field all = IcebergTable.columns(projection);
        Field stored = iceberg.storedColumns(projection);
        CommittedFiles source = new CommittedFiles(table, Long.toString(iceberg.commit()), sizes);
        ScanPlan planned = makePlan(table, source, Trust.WRITERS, schema -> {
            few.add(schema, columns(format, schema, all), Scala.list(scan.output()), tested);
            return columns(format, schema, stored);
        });
        // A reader that reports an order may merge its tasks.
        if (findsExactRows(planned) && scan.outputOrdering().isEmpty()) {
            replaceReaders(new IcebergReaders(scan.readerFactory(), forTasks(table, planned.predicates()), few, bytes));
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
                    .mapToDouble(task -> 1 + conf.filesOpenCostInBytes() + task.length())
                    .sum();
            left.set(input.task, left.get(input.task) + cost);
        }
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

    private Columns columns(ScanFormat format, Field schema, Field declared) {
        return new Columns(
                List.copyOf(Scala.list(scan.output())),
                scan.schema(),
                scan.schema(),
                new ReaderOptions(format, true, true, false, false),
                schema,
                declared);
    }
}
