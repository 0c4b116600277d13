package dev.winnow.spark.lake;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ScanTaskGroup;
import org.apache.iceberg.StructLike;
import org.apache.spark.sql.connector.read.InputPartition;

/** One of the input partitions of an Iceberg query, which has no public way to change its tasks. */
public record IcebergPartition(InputPartition partition) {
    private static final String GROUP = "taskGroup";

    private record Group(StructLike groupingKey, Collection<FileScanTask> tasks)
            implements ScanTaskGroup<FileScanTask> {}

    public Collection<FileScanTask> tasks() {
        return group().tasks();
    }

    public void setTasks(Collection<FileScanTask> tasks) {
        try {
            FieldUtils.writeField(partition, GROUP, new Group(group().groupingKey(), tasks), true);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Makes a reader of one task. It takes its tasks when it is made. */
    public <T> T withOnly(FileScanTask task, Function<InputPartition, T> reader) {
        Collection<FileScanTask> all = tasks();
        setTasks(List.of(task));
        try {
            return reader.apply(partition);
        } finally {
            setTasks(all);
        }
    }

    @SuppressWarnings("unchecked") // A query of a table's data has only tasks of files.
    private ScanTaskGroup<FileScanTask> group() {
        try {
            return (ScanTaskGroup<FileScanTask>) FieldUtils.readField(partition, GROUP, true);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
