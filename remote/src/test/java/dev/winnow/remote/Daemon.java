package dev.winnow.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.s3server.S3Server;
import dev.winnow.work.Network;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A command that runs until it is stopped, under a heap cap, and what it holds over time. Needs Linux. */
final class Daemon implements AutoCloseable {
    private static final String HEAP = "-Xmx128m";

    /** The caches have bounds of their own, and take long to fill. With this, two full collections empty them. */
    private static final String NO_SOFT_VALUES = "-XX:SoftRefLRUPolicyMSPerMB=0";

    /** For what is first needed late, such as Arrow's classes. */
    private static final long HEAP_SLACK = 5 << 20;

    /** Pools grow and shrink with the requests that happen to overlap. */
    private static final long POOL_SLACK = 16;

    private final String name;
    private final Process process;
    private final Path out;
    private final Path err;
    private final List<Long> threads = new ArrayList<>();
    private final List<Long> handles = new ArrayList<>();
    private final List<Long> heaps = new ArrayList<>();

    Daemon(S3Server store, Path directory, String... arguments) throws IOException {
        name = arguments[0];
        out = directory.resolve(name + ".out");
        err = directory.resolve(name + ".err");
        ProcessBuilder builder = Command.prepare(store, arguments);
        // The launcher gives a server the same access for Arrow.
        builder.command().addAll(1, List.of(HEAP, NO_SOFT_VALUES, "--add-opens=java.base/java.nio=ALL-UNNAMED"));
        builder.environment().put("WINNOW_LOG", directory.resolve("log").toString());
        process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    }

    String firstLine() throws IOException, InterruptedException {
        while (!Files.readString(out).contains("\n")) {
            assertThat(process.isAlive()).as(Files.readString(err)).isTrue();
            Thread.sleep(50);
        }
        return Files.readAllLines(out).get(0);
    }

    void countThreadsAndHandles() {
        // The pool for requests to the store starts a thread for each job until it is full, which may take minutes.
        List<File> tasks = list("task");
        long pooled = tasks.stream().filter(Daemon::isPooled).count();
        // One that is just ending may be seen beside its successor.
        assertThat(pooled).isLessThan(Network.THREADS + POOL_SLACK);
        threads.add(tasks.size() - pooled);
        handles.add((long) list("fd").size());
    }

    private List<File> list(String what) {
        return List.of(Objects.requireNonNull(
                new File("/proc/" + process.pid() + "/" + what).listFiles(), name + " has ended"));
    }

    private static boolean isPooled(File task) {
        try {
            return Files.readString(task.toPath().resolve("comm")).startsWith("winnow-network");
        } catch (IOException ended) {
            return false;
        }
    }

    void weighHeap() throws IOException {
        collect();
        heaps.add(collect());
    }

    /** The JDK's class histogram ends with the bytes of all that outlives a full collection. */
    private long collect() throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Process histogram = new ProcessBuilder(jcmd, Long.toString(process.pid()), "GC.class_histogram").start();
        String text = new String(histogram.getInputStream().readAllBytes(), UTF_8).strip();
        return Long.parseLong(text.substring(text.lastIndexOf(' ') + 1));
    }

    String figures() {
        return "%s: live heap %s bytes; threads outside the pool %d, then %d; handles %d, then %d"
                .formatted(name, heaps, median(threads, 1), median(threads, 3), median(handles, 1), median(handles, 3));
    }

    void assertSteady() throws IOException {
        String figures = figures();
        assertThat(Files.readString(err)).doesNotContain("Unexpected failure", "Out of memory", "damaged");
        assertThat(process.isAlive()).as(name).isTrue();
        assertThat(heaps.get(heaps.size() - 1)).as(figures).isLessThan(heaps.get(0) + HEAP_SLACK);
        assertThat(median(threads, 3)).as(figures).isLessThan(median(threads, 1) + POOL_SLACK);
        assertThat(median(handles, 3)).as(figures).isLessThan(median(handles, 1) + POOL_SLACK);
    }

    private static long median(List<Long> samples, int quarter) {
        List<Long> part = samples.subList(samples.size() * quarter / 4, samples.size() * (quarter + 1) / 4);
        return part.stream().sorted().toList().get(part.size() / 2);
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
