package dev.winnow.build;

import dev.winnow.BuildOptions;
import dev.winnow.UsageException;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.plan.ReadPlan;
import dev.winnow.predicate.Binder;
import dev.winnow.predicate.BoundPredicate;
import dev.winnow.predicate.Condition;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;

/** A long job's scope, progress and cancellation. Made on the thread that runs the job; any thread may report. */
public final class Job {
    private static final long POLL_NANOS = 20_000_000;

    private final BuildOptions options;
    private final ZoneId zone;
    private final Thread owner = Thread.currentThread();
    private String step = "";
    private long done;
    private long total;

    public Job(BuildOptions options, ZoneId zone) {
        this.options = options;
        this.zone = zone;
    }

    /** The files that the job is limited to. */
    public List<TableFile> scope(Manifest manifest) {
        return inPartitions(manifest).stream()
                .filter(file -> options.files().test(file.identity().path()))
                .toList();
    }

    private List<TableFile> inPartitions(Manifest manifest) {
        if (options.partitions().isEmpty() || manifest.files().isEmpty()) {
            return manifest.files();
        }
        Condition condition =
                new Binder(manifest.schema(), zone).bind(options.partitions().get());
        for (BoundPredicate predicate : condition.predicates()) {
            // A table format may partition by a function of any column, and its log bounds each.
            if (!predicate.isOnPartition() && !predicate.reference().column().isDeclared()) {
                throw new UsageException(predicate.reference()
                        + " is not a partition column, and only partitions can limit" + " a build. Leave it out.");
            }
        }
        return ReadPlan.byPartitions(manifest, condition).stream()
                .map(ReadPlan.FileRows::file)
                .toList();
    }

    public synchronized void begin(String name, long amount) {
        step = name;
        done = 0;
        total = amount;
        advance(0);
    }

    public synchronized void advance(long amount) {
        checkCancelled();
        done += amount;
        options.progress().update(step, done, total);
    }

    public void checkCancelled() {
        if (options.isCancelled() || owner.isInterrupted()) {
            throw new CancellationException("cancelled");
        }
    }

    public void pause(Duration duration) {
        long end = System.nanoTime() + duration.toNanos();
        for (long left = duration.toNanos(); left > 0; left = end - System.nanoTime()) {
            checkCancelled();
            LockSupport.parkNanos(Math.min(left, POLL_NANOS));
        }
        checkCancelled();
    }
}
