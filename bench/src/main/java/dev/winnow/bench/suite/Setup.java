package dev.winnow.bench.suite;

import dev.winnow.bench.data.Workload;
import dev.winnow.bench.data.Workloads;
import dev.winnow.bench.engine.DuckDb;
import dev.winnow.bench.engine.Winnow;
import dev.winnow.bench.measure.Processes;
import dev.winnow.bench.measure.Race;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What every suite works with.
 *
 * @param root the project's directory
 */
public record Setup(Path root, Workloads workloads, Race race) {
    /** A workload with these indexes. They are built once in each run, so they never stem from older code. */
    Winnow indexed(Workload workload, String... columns) throws Exception {
        Winnow winnow = new Winnow(
                workloads.directory(workload), workloads.scratch().resolve(workload.directoryName() + ".index"));
        winnow.open().createIndex(columns);
        return winnow;
    }

    /** A table with an empty index directory of its own. */
    Winnow unindexed(Path table) throws IOException {
        return new Winnow(table, Files.createTempDirectory(workloads.scratch(), "index-"));
    }

    /** The directory in which Spark and Trino look for indexes. */
    Path indexRoot() {
        return workloads.scratch().resolve("indexes");
    }

    /** A table whose index belongs under the {@link #indexRoot}. */
    Winnow underIndexRoot(Path table) {
        return new Winnow(table, Path.of(indexRoot().toString(), table.toString()));
    }

    Path launcher() {
        return root.resolve("winnow");
    }

    /** The command for a Python that finds the package and the launcher in this project. */
    List<String> python(String... arguments) {
        List<String> command = new ArrayList<>(List.of(Workloads.PYTHON));
        command.addAll(List.of(arguments));
        return Processes.withEnvironment(
                Map.of("PYTHONPATH", root.resolve("python/src").toString(), "PATH", root + ":" + System.getenv("PATH")),
                command);
    }

    DuckDb duckDb(Workload workload) throws Exception {
        return new DuckDb("DuckDB" + workload.filters(), workloads.files(workload));
    }
}
