package dev.winnow.spark.task;

import dev.winnow.spark.tree.SerializableShim;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.spark.rdd.PartitionCoalescer;
import org.apache.spark.rdd.PartitionGroup;
import org.apache.spark.rdd.RDD;
import org.apache.spark.scheduler.TaskLocation;

/** For each task, the numbers of the partitions that it computes. Partitions that cost nothing are in none. */
final class TaskGroups implements PartitionCoalescer, SerializableShim {
    private static final long serialVersionUID = 1;

    private final List<List<Integer>> groups;

    private TaskGroups(List<List<Integer>> groups) {
        this.groups = groups;
    }

    static TaskGroups apart(List<Double> costs) {
        return new TaskGroups(busy(costs).stream().map(List::of).toList());
    }

    /** Runs of about the same cost in bytes: one for each core, or more if they would be too long. */
    static TaskGroups merged(List<Double> costs, int cores, long maxBytes) {
        double total = costs.stream().mapToDouble(Double::doubleValue).sum();
        double count = Math.max(cores, Math.ceil(total / maxBytes));
        Map<Integer, List<Integer>> runs = new TreeMap<>();
        double done = 0;
        for (int partition : busy(costs)) {
            int run = (int) ((done + costs.get(partition) / 2) / total * count);
            runs.computeIfAbsent(run, unused -> new ArrayList<>()).add(partition);
            done += costs.get(partition);
        }
        return new TaskGroups(List.copyOf(runs.values()));
    }

    private static List<Integer> busy(List<Double> costs) {
        return IntStream.range(0, costs.size())
                .filter(i -> costs.get(i) > 0)
                .boxed()
                .toList();
    }

    int size() {
        return groups.size();
    }

    @Override
    public PartitionGroup[] coalesce(int count, RDD<?> parent) {
        return groups.stream().map(numbers -> group(numbers, parent)).toArray(PartitionGroup[]::new);
    }

    private static PartitionGroup group(List<Integer> numbers, RDD<?> parent) {
        PartitionGroup group = new PartitionGroup(parent.context()
                .getPreferredLocs(parent, numbers.get(0))
                .headOption()
                .map(TaskLocation::host));
        numbers.forEach(number -> group.partitions().$plus$eq(parent.partitions()[number]));
        return group;
    }
}
