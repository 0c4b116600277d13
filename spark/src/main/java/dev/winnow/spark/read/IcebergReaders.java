package dev.winnow.spark.read;

import dev.winnow.spark.lake.IcebergPartition;
import dev.winnow.spark.lake.IcebergReader;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.iceberg.FileScanTask;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a partition task by task: through {@link IcebergRows} where that can, and otherwise with Iceberg's own reader. */
public final class IcebergReaders implements PartitionReaderFactory {
    private static final long serialVersionUID = 1;
    private static final Logger LOG = LoggerFactory.getLogger(IcebergReaders.class);

    private final PartitionReaderFactory iceberg;
    private final RemoteTable table;

    private final IcebergRows few;
    private final DataBytes bytes;

    private record Count(String name, long value) implements CustomTaskMetric {}

    public IcebergReaders(PartitionReaderFactory iceberg, RemoteTable table, IcebergRows few, DataBytes bytes) {

        this.iceberg = iceberg;
        this.table = table;

        this.few = few;
        this.bytes = bytes;
    }

    @Override
    public boolean supportColumnarReads(InputPartition partition) {
        return iceberg.supportColumnarReads(partition);
    }

    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
        return new Reader<>(new IcebergPartition(partition), iceberg::createReader, rows -> rows);
    }

    @Override
    public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
        return new Reader<>(
                new IcebergPartition(partition),
                iceberg::createColumnarReader,
                rows -> List.of(new ColumnarBatch(CatalystValues.vectors(rows, few.types()), rows.size())));
    }

    private final class Reader<T> implements PartitionReader<T> {
        private final IcebergPartition partition;
        private final Function<InputPartition, PartitionReader<T>> open;
        private final Function<List<InternalRow>, List<T>> pack;
        private final Iterator<FileScanTask> tasks;

        /** The metrics of the readers that have been closed. */
        private final Map<String, Long> counts = new HashMap<>();

        /** Iceberg's reader of the current task, if it has been needed. */
        private @Nullable PartitionReader<T> own;

        /** Null if that reader gives the current task's rows. */
        private @Nullable Iterator<T> fetched = Collections.emptyIterator();

        private @Nullable T current;

        Reader(
                IcebergPartition partition,
                Function<InputPartition, PartitionReader<T>> open,
                Function<List<InternalRow>, List<T>> pack) {
            this.partition = partition;
            this.open = open;
            this.pack = pack;
            tasks = partition.tasks().iterator();
        }

        @Override
        public boolean next() throws IOException {
            while (fetched == null ? !Objects.requireNonNull(own).next() : !fetched.hasNext()) {
                close();
                if (!tasks.hasNext()) {
                    return false;
                }
                start(tasks.next());
            }
            current = fetched == null ? Objects.requireNonNull(own).get() : fetched.next();
            return true;
        }

        private void start(FileScanTask task) {
            List<T> found = task instanceof RowGroupTask planned ? fetch(planned) : null;
            if (found == null) {
                ownReader(task);
                fetched = null;
            } else {
                InputFileBlockHolder.set(task.file().location(), task.start(), task.length());
                fetched = found.iterator();
            }
        }

        private @Nullable List<T> fetch(RowGroupTask task) {
            try {
                List<InternalRow> rows =
                        few.read(table.finder(), bytes, task, () -> new IcebergReader(ownReader(task)));
                return rows == null ? null : rows.isEmpty() ? List.of() : pack.apply(rows);
            } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError e) {
                LOG.warn(
                        "Cannot skip rows in {}, so all are read: {}",
                        task.file().location(),
                        e.toString());
                return null;
            }
        }

        private PartitionReader<T> ownReader(FileScanTask task) {
            if (own == null) {
                own = partition.withOnly(task, open);
            }
            return own;
        }

        @Override
        public T get() {
            return Objects.requireNonNull(current);
        }

        @Override
        public CustomTaskMetric[] currentMetricsValues() {
            Map<String, Long> all = new HashMap<>(counts);
            addOwnMetrics(all);
            return all.entrySet().stream()
                    .map(count -> new Count(count.getKey(), count.getValue()))
                    .toArray(CustomTaskMetric[]::new);
        }

        private void addOwnMetrics(Map<String, Long> sums) {
            if (own != null) {
                for (CustomTaskMetric metric : own.currentMetricsValues()) {
                    sums.merge(metric.name(), metric.value(), Long::sum);
                }
            }
        }

        @Override
        public void close() throws IOException {
            addOwnMetrics(counts);
            PartitionReader<T> last = own;
            own = null;
            fetched = Collections.emptyIterator();
            InputFileBlockHolder.unset();
            if (last != null) {
                last.close();
            }
        }
    }
}
