package dev.winnow.spark.scan;

import dev.winnow.index.IndexStore;
import dev.winnow.index.KeySegment;
import dev.winnow.plan.Prober;
import dev.winnow.spark.tree.Serialized;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Probes on the driver, or as a job when the keys and segments are too many for that to be quick. */
final class JobProber extends Prober {
    private static final Logger LOG = LoggerFactory.getLogger(JobProber.class);

    private final SparkSession session;
    private final RemoteTable table;

    private record Found(List<BitSet> zones, long bytesRead) implements Serializable {}

    JobProber(SparkSession session, RemoteTable table) {
        this.session = session;
        this.table = table;
    }

    @Override
    public List<BitSet> zones(List<KeySegment> segments, long[] keys, LongAdder meter) {
        if ((long) keys.length * segments.size()
                > Math.max(0, Settings.maxDriverProbes(session.sessionState().conf()))) {
            List<Found> found = runJob(
                    segments.stream().map(segment -> segment.file().name()).toList(), keys);
            if (found.stream().allMatch(part -> part.zones.size() == segments.size())) {
                List<BitSet> zones =
                        Stream.generate(BitSet::new).limit(segments.size()).toList();
                for (Found part : found) {
                    meter.add(part.bytesRead);
                    IntStream.range(0, zones.size()).forEach(i -> zones.get(i).or(part.zones.get(i)));
                }
                return zones;
            }
        }
        // Also after a task has failed: the driver can tell a lost or damaged segment, and plan without it.
        return super.zones(segments, keys, meter);
    }

    /** Each task takes a run of the sorted keys, and so reads its own blocks of every segment. */
    private List<Found> runJob(List<String> segments, long[] keys) {
        int tasks = Math.min(keys.length, session.sparkContext().defaultParallelism());
        List<long[]> runs = new ArrayList<>();
        for (long task = 0; task < tasks; task++) {
            runs.add(Arrays.copyOfRange(
                    keys, (int) (task * keys.length / tasks), (int) ((task + 1) * keys.length / tasks)));
        }
        RemoteTable shipped = table.shippedWithIndex();
        return new JavaSparkContext(session.sparkContext())
                .parallelize(runs, tasks).map(run -> Serialized.pack(probe(shipped, segments, run))).collect().stream()
                        .map(found -> Serialized.unpack(found, Found.class))
                        .toList();
    }

    /** A segment never changes under its name. Gives no zones at all if one cannot be read. */
    private static Found probe(RemoteTable table, List<String> segments, long[] keys) {
        LongAdder meter = new LongAdder();
        try {
            Map<String, IndexStore.Stored> stored = new HashMap<>();
            table.index().list().forEach(file -> stored.put(file.name(), file));
            List<BitSet> zones = new ArrayList<>();
            for (String name : segments) {
                zones.add(probe(Objects.requireNonNull(stored.get(name), name).keySegment(meter), keys, meter));
            }
            return new Found(zones, meter.sum());
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot probe the index in a task, so the driver does: {}", e.toString());
            return new Found(List.of(), 0);
        }
    }
}
