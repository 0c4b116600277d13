package dev.winnow.plan;

import dev.winnow.index.ClusterTask;
import dev.winnow.index.IndexStore;
import dev.winnow.index.KeySegment;
import dev.winnow.spi.work.Cluster;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Probes here, or on a cluster when the keys and segments are too many for that to be quick. */
public final class ClusterProber extends Prober {
    private final Cluster cluster;
    private final Consumer<String> warnings;

    private record Found(
            List<BitSet> zones, long bytesRead, @Nullable String failure) implements Serializable {}

    public ClusterProber(Cluster cluster, Consumer<String> warnings) {
        this.cluster = cluster;
        this.warnings = warnings;
    }

    @Override
    public List<BitSet> zones(List<KeySegment> segments, long[] keys, LongAdder meter) {
        if ((long) keys.length * segments.size() <= Math.max(0, cluster.maxLocalProbes())) {
            return super.zones(segments, keys, meter);
        }
        List<BitSet> zones = Stream.generate(BitSet::new).limit(segments.size()).toList();
        for (Found part :
                runJob(segments.stream().map(segment -> segment.file().name()).toList(), keys)) {
            if (part.failure != null) {
                // Only this process can tell a lost or damaged segment, and plan without it.
                warnings.accept("A task on the cluster could not read the index, so the planner reads it itself: "
                        + part.failure);
                return super.zones(segments, keys, meter);
            }
            meter.add(part.bytesRead);
            for (int i = 0; i < zones.size(); i++) {
                zones.get(i).or(part.zones.get(i));
            }
        }
        return zones;
    }

    /** Each task takes a run of the sorted keys, and so reads its own blocks of every segment. */
    private List<Found> runJob(List<String> segments, long[] keys) {
        int count = Math.min(keys.length, cluster.slots());
        List<ClusterTask<Found>> tasks = new ArrayList<>();
        for (long task = 0; task < count; task++) {
            long[] run = Arrays.copyOfRange(
                    keys, (int) (task * keys.length / count), (int) ((task + 1) * keys.length / count));
            tasks.add((data, index, slots, cancelled) -> probeStored(index, segments, run));
        }
        try {
            return ClusterTask.runAll(cluster, "Probing the index", tasks, Found.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A segment never changes under its name. */
    private static Found probeStored(IndexStore index, List<String> segments, long[] keys) {
        LongAdder meter = new LongAdder();
        try {
            Map<String, IndexStore.Stored> stored = index.byName();
            List<BitSet> zones = new ArrayList<>();
            for (String name : segments) {
                zones.add(probe(Objects.requireNonNull(stored.get(name), name).keySegment(meter), keys, meter));
            }
            return new Found(zones, meter.sum(), null);
        } catch (IOException | RuntimeException e) {
            return new Found(List.of(), 0, e.toString());
        }
    }
}
