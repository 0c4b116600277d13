package dev.winnow.spark.read;

import dev.winnow.spi.FilePlan;
import dev.winnow.spi.data.RowRanges;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;

/**
 * The part of one of Iceberg's tasks that holds some neighbouring row groups.
 *
 * @param rows all the rows of those groups
 */
public record RowGroupTask(FileScanTask whole, long start, long length, FilePlan plan, RowRanges rows)
        implements FileScanTask {

    /** The parts of a task that hold planned rows, in their order. */
    public static List<FileScanTask> leftOf(FileScanTask task, FilePlan plan) {
        if (plan.rows().isEmpty()) {
            return List.of();
        }
        long[] firstRows = plan.groupStarts();
        List<Long> edges =
                new ArrayList<>(Objects.requireNonNullElse(task.file().splitOffsets(), List.of()));
        edges.add(task.file().fileSizeInBytes());
        int first = task.start() == 0 ? 0 : edges.indexOf(task.start());
        int end = edges.indexOf(task.start() + task.length());
        // Iceberg itself splits a file at these offsets. If it has not, nobody knows which row groups the task has.
        if (edges.size() != firstRows.length || first < 0 || end < 0) {
            boolean all = task.start() == 0 && task.length() == task.file().fileSizeInBytes();
            return List.of(
                    all ? new RowGroupTask(task, 0, task.length(), plan, RowRanges.of(0, plan.rowCount())) : task);
        }
        List<FileScanTask> parts = new ArrayList<>();
        for (int group = first, from = first; group <= end; group++) {
            if (group == end
                    || plan.rows().slice(firstRows[group], firstRows[group + 1]).isEmpty()) {
                if (from < group) {
                    long start = from == first ? task.start() : edges.get(from);
                    parts.add(new RowGroupTask(
                            task,
                            start,
                            edges.get(group) - start,
                            plan,
                            RowRanges.of(firstRows[from], firstRows[group])));
                }
                from = group + 1;
            }
        }
        return parts;
    }

    @Override
    public DataFile file() {
        return whole.file();
    }

    @Override
    public List<DeleteFile> deletes() {
        return whole.deletes();
    }

    @Override
    public Schema schema() {
        return whole.schema();
    }

    @Override
    public PartitionSpec spec() {
        return whole.spec();
    }

    @Override
    public Expression residual() {
        return whole.residual();
    }

    @Override
    public Iterable<FileScanTask> split(long size) {
        return List.of(this);
    }
}
