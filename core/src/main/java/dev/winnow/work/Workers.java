package dev.winnow.work;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * One daemon thread for each core, shared by all tables.
 *
 * <p>Whoever waits for a task that has not started runs it. So tasks may start tasks without deadlock, and a small
 * query never queues behind a long build.
 */
public final class Workers {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final Pool OWN = new Pool(newPool(CORES, "winnow-worker"), CORES);
    private static final ThreadLocal<Pool> SUPPLIED = new ThreadLocal<>();

    private record Pool(Executor executor, int width) {}

    /** A function that may read or write. */
    @FunctionalInterface
    public interface Job<T, R> {
        R apply(T item) throws IOException;
    }

    /** Work on the positions from {@code start} up to {@code end}. */
    @FunctionalInterface
    public interface Chunk {
        void run(int start, int end);
    }

    private Workers() {}

    /** Does some work, and all that it starts, on the caller's threads in place of these. */
    public static <R> R using(Executor executor, int width, Supplier<R> work) {
        Pool outer = SUPPLIED.get();
        SUPPLIED.set(new Pool(
                task -> executor.execute(() -> using(executor, width, () -> {
                    task.run();
                    return true;
                })),
                width));
        try {
            return work.get();
        } finally {
            SUPPLIED.set(outer);
        }
    }

    /** Whether the threads, and so most of the heap, are an engine's. */
    public static boolean areSupplied() {
        return SUPPLIED.get() != null;
    }

    /** How many tasks can run at once. */
    public static int count() {
        return pool().width;
    }

    private static Pool pool() {
        return Objects.requireNonNullElse(SUPPLIED.get(), OWN);
    }

    /** Cuts the positions below {@code size} into chunks, and works on them on all cores. */
    public static void inChunks(int size, int chunkSize, Chunk work) {
        if (size <= chunkSize) {
            work.run(0, size);
            return;
        }
        mapUnchecked(IntStream.range(0, (size - 1) / chunkSize + 1).boxed().toList(), number -> {
            int start = number * chunkSize;
            work.run(start, start + Math.min(chunkSize, size - start));
            return true;
        });
    }

    /** Applies the job to each item on all cores. After a failure no new item starts, and running ones end first. */
    public static <T, R> List<R> map(List<T> items, Job<? super T, R> job) throws IOException {
        return map(items, job, pool().executor, count());
    }

    /** Like {@link #map}, for a job that does no I/O or reports its own failures. */
    public static <T, R> List<R> mapUnchecked(List<T> items, Function<? super T, R> job) {
        try {
            return map(items, job::apply);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T, R> List<R> map(List<T> items, Job<? super T, R> job, Executor pool, int width) throws IOException {
        AtomicReferenceArray<R> results = new AtomicReferenceArray<>(items.size());
        AtomicInteger next = new AtomicInteger();
        inParallel(Math.min(width, items.size()), pool, () -> {
            try {
                for (int i = next.getAndIncrement(); i < items.size(); i = next.getAndIncrement()) {
                    results.set(i, job.apply(items.get(i)));
                }
                return true;
            } finally {
                next.set(items.size());
            }
        });
        List<R> list = new ArrayList<>(items.size());
        for (int i = 0; i < items.size(); i++) {
            list.add(results.get(i));
        }
        return list;
    }

    /** Runs copies of a loop, one on this thread, and returns or throws only when all have ended. */
    public static void inParallel(int copies, Callable<Boolean> loop) throws IOException {
        inParallel(copies, pool().executor, loop);
    }

    private static void inParallel(int copies, Executor pool, Callable<Boolean> loop) throws IOException {
        List<FutureTask<Boolean>> tasks = new ArrayList<>();
        for (int i = 0; i < copies; i++) {
            tasks.add(i == 0 ? new FutureTask<>(loop) : start(loop, pool));
        }
        for (FutureTask<Boolean> task : tasks) {
            task.run();
            awaitEnd(task);
        }
        for (FutureTask<Boolean> task : tasks) {
            join(task);
        }
    }

    static <R> FutureTask<R> start(Callable<R> job) {
        return start(job, pool().executor);
    }

    static <R> FutureTask<R> start(Callable<R> job, Executor pool) {
        FutureTask<R> task = new FutureTask<>(job);
        pool.execute(task);
        return task;
    }

    /** The task's result or failure, from running it here if it has not started. */
    static <R> R join(FutureTask<R> task) throws IOException {
        task.run();
        try {
            return task.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            }
            if (e.getCause() instanceof UncheckedIOException failure) {
                throw failure.getCause();
            }
            if (e.getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            if (e.getCause() instanceof Error failure) {
                throw failure;
            }
            throw new IllegalStateException(e);
        }
    }

    /** Waits even if interrupted, since the caller is about to close or delete what the task uses. */
    static void awaitEnd(FutureTask<?> task) {
        boolean interrupted = false;
        while (!task.isDone()) {
            try {
                task.get();
            } catch (InterruptedException e) {
                interrupted = true;
            } catch (ExecutionException e) {
                break; // The failure stays in the task, for join to throw.
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    static Executor newPool(int threads, String name) {
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(threads, threads, 30, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), job -> {
                    Thread thread = new Thread(job, name);
                    thread.setDaemon(true);
                    return thread;
                });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
