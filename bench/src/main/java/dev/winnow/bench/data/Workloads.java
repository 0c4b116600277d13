package dev.winnow.bench.data;

import dev.winnow.bench.engine.DuckDb;
import dev.winnow.bench.measure.Processes;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The data directory. Generates a workload when it is first asked for; it appears whole or not at all. */
public final class Workloads {
    public static final String PYTHON = System.getenv().getOrDefault("PYTHON", "python3");
    private static final String PYARROW_COPY =
            "import sys, pyarrow.parquet as pq; pq.write_table(pq.read_table(sys.argv[1]), sys.argv[2])";

    private final Path root;
    private final Path data;
    private final Path scratch;
    private final Set<Path> inUse = new LinkedHashSet<>();

    /** Creates and fills a directory. */
    @FunctionalInterface
    public interface Maker {
        void make(Path directory) throws Exception;
    }

    /** @param root the project's directory */
    public Workloads(Path root, Path data) throws IOException {
        this.root = root;
        this.data = Files.createDirectories(data);
        Path temporary = Files.createTempDirectory(data, "scratch-");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtils.deleteQuietly(temporary.toFile())));
        scratch = temporary;
    }

    /** A directory of this run's own, which is deleted when the run ends. */
    public Path scratch() {
        return scratch;
    }

    public Path directory(Workload workload) throws Exception {
        return inUse(kept(workload.directoryName(), partial -> generate(workload, partial)));
    }

    /** The first files of the log lines. */
    public Path logs(int files) throws Exception {
        String name = files == Logs.FILES ? "logs" : "logs-" + files;
        return inUse(kept(name, table -> Logs.SHAPE.append(table, 0, files, Logs.ROWS_PER_FILE)));
    }

    /** A directory that is made in the first run that needs it. */
    public Path kept(String name, Maker maker) throws Exception {
        Path directory = data.resolve(name);
        if (!Files.isDirectory(directory)) {
            System.err.println("  Generating " + directory);
            Path partial = scratch.resolve(name + ".partial");
            maker.make(partial);
            Files.move(partial, directory, StandardCopyOption.ATOMIC_MOVE);
        }
        return directory;
    }

    /** The same for one whose files name each other by their whole paths, so that it cannot be moved. */
    public Path keptInPlace(String name, Maker maker) throws Exception {
        Path directory = data.resolve(name);
        Path whole = directory.resolve("_SUCCESS");
        if (!Files.exists(whole)) {
            System.err.println("  Generating " + directory);
            FileUtils.deleteDirectory(directory.toFile());
            maker.make(directory);
            Files.createFile(whole);
        }
        return directory;
    }

    /** Has {@link #loadIntoPageCache} read this directory too, and returns it. */
    public Path inUse(Path directory) {
        inUse.add(directory);
        return directory;
    }

    /** Forgets the workloads that were asked for so far. */
    public void startCase() {
        inUse.clear();
    }

    /**
     * Reads the files of this case's workloads. Some machines drop idle pages from the cache within a minute, and a
     * contender that reads few pages would never bring them back.
     */
    public void loadIntoPageCache() throws IOException {
        ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 18);
        for (Path directory : inUse) {
            for (File file : FileUtils.listFiles(directory.toFile(), null, true)) {
                try (FileChannel channel = FileChannel.open(file.toPath())) {
                    while (channel.read(buffer) >= 0) {
                        buffer.clear();
                    }
                }
            }
        }
    }

    /** The data files, in the order of their rows. */
    public List<Path> files(Workload workload) throws Exception {
        try (Stream<Path> entries = Files.list(directory(workload))) {
            return entries.filter(entry -> entry.getFileName().toString().startsWith("part-"))
                    .sorted()
                    .toList();
        }
    }

    /** False only if the workload is missing and needs a pyarrow that is not there. */
    public boolean isAvailable(Workload workload) throws InterruptedException {
        return workload != Workload.EVENTS_PYARROW
                || Files.isDirectory(data.resolve(workload.directoryName()))
                || hasPyarrow();
    }

    public static boolean hasPyarrow() throws InterruptedException {
        try {
            String found = "import importlib.util; print(importlib.util.find_spec('pyarrow') is not None)";
            return Boolean.parseBoolean(
                    Processes.run(List.of(PYTHON, "-c", found)).strip());
        } catch (IOException noPython) {
            return false;
        }
    }

    private void generate(Workload workload, Path directory) throws Exception {
        if (workload != Workload.EVENTS_DUCKDB && workload != Workload.EVENTS_PYARROW) {
            Processes.run(Processes.spark(root, "SparkWriter", List.of(workload.name(), directory.toString())));
            return;
        }
        Files.createDirectories(directory);
        for (Path source : files(Workload.EVENTS_LARGE)) {
            Path copy = directory.resolve(source.getFileName());
            if (workload == Workload.EVENTS_PYARROW) {
                Processes.run(List.of(PYTHON, "-c", PYARROW_COPY, source.toString(), copy.toString()));
            } else {
                try (DuckDb duckDb = new DuckDb("DuckDB", List.of(source))) {
                    duckDb.copyTo(copy);
                }
            }
        }
    }
}
