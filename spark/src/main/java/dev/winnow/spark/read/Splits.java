package dev.winnow.spark.read;

import dev.winnow.spark.storage.SparkStorages;
import dev.winnow.spark.table.IndexedTable;
import dev.winnow.spi.FilePlan;
import dev.winnow.spi.ScanPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.jspecify.annotations.Nullable;

/**
 * The splits that Spark has made of a scan's files. None is ever cut anew, since a reader may not allow it and a query
 * can see a split's bounds. Each also stays in its task, and in its place there, which a sample or rand(seed) sees.
 */
public final class Splits {
    private final List<Split> splits = new ArrayList<>();
    private final Map<String, Long> sizes = new HashMap<>();
    private final int taskCount;
    private long files;

    /** The path is the one under the table, or null for a file elsewhere. */
    private record Split(
            int task, PartitionedFile file, @Nullable String path) {}

    /**
     * What is left of Spark's tasks.
     *
     * @param costs the work of each in bytes, which is 0 only if it has no file left
     */
    public record Tasks(List<FilePartition> partitions, List<Double> costs) {}

    public Splits(List<FilePartition> tasks, IndexedTable table) {
        taskCount = tasks.size();
        String prefix = SparkStorages.withSlash(table.root().toUri().toString());
        for (int task = 0; task < taskCount; task++) {
            for (PartitionedFile file : tasks.get(task).files()) {
                String encoded = file.urlEncodedPath();
                // Parsing a URI for each file would cost as much as the plan.
                String path = encoded.startsWith(prefix) && encoded.indexOf('%', prefix.length()) < 0
                        ? encoded.substring(prefix.length())
                        : table.pathOf(file);
                splits.add(new Split(task, file, path));
                files += file.start() == 0 ? 1 : 0;
                if (path != null) {
                    sizes.put(path, file.fileSize());
                }
            }
        }
    }

    public long files() {
        return files;
    }

    public Map<String, Long> sizes() {
        return sizes;
    }

    /**
     * The tasks that read what a plan leaves.
     *
     * @param narrow whether a task reads less than the whole of a file that is left
     */
    public Tasks tasks(ScanPlan plan, Predicate<FilePlan> narrow, FileSourceScanExec scan) {
        long openCost = scan.relation().sparkSession().sessionState().conf().filesOpenCostInBytes();
        boolean single = scan.outputPartitioning() instanceof SinglePartition$;
        int count = single ? 1 : taskCount;
        List<FilePartition> tasks = new ArrayList<>(count);
        List<Double> costs = new ArrayList<>(count);
        for (int task = 0, next = 0; task < count; task++) {
            List<PartitionedFile> kept = new ArrayList<>();
            double cost = 0;
            for (; next < splits.size() && (single || splits.get(next).task == task); next++) {
                Split split = splits.get(next);
                FilePlan planned = split.path == null ? null : plan.file(split.path);
                if (planned == null || !planned.rows().isEmpty()) {
                    double share = 1;
                    if (planned != null && narrow.test(planned)) {
                        share = (double) planned.rows().rowCount() / planned.rowCount();
                        kept.add(PrunedReader.attach(split.file, planned));
                    } else {
                        kept.add(split.file);
                    }
                    cost += 1 + openCost + share * split.file.length();
                }
            }
            tasks.add(new FilePartition(task, kept.toArray(new PartitionedFile[0])));
            costs.add(cost);
        }
        return new Tasks(tasks, costs);
    }
}
