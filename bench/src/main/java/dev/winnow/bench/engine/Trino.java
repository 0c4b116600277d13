package dev.winnow.bench.engine;

import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Processes;
import dev.winnow.bench.measure.Query;
import dev.winnow.bench.measure.Question;
import dev.winnow.bench.measure.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** One Trino server in a JVM of its own, with the catalog {@code winnow} and that of its peer. It ends with this JVM. */
public final class Trino {
    /** Trino's planner is much code, and takes long to be compiled. */
    private static final Duration WARM_UP = Duration.ofSeconds(10);

    private final Worker worker;
    private final Set<String> tables = new HashSet<>();

    /** The peer is {@code hive} or {@code iceberg}. The index root is {@code indexes} in the scratch directory. */
    public Trino(Path root, Path scratch, String peer) throws IOException, InterruptedException {
        String jdk =
                Processes.run(List.of(root.resolve("trino/jdk").toString())).strip();
        Path module = root.resolve("bench/trino/target");
        worker = new Worker(List.of(
                Path.of(jdk, "bin", "java").toString(),
                "@" + root.resolve("trino/jvm.options"),
                "-cp",
                module.resolve("classes") + ":" + Files.readString(module.resolve("bench.classpath")),
                "dev.winnow.bench.trino.TrinoPeer",
                scratch.toString(),
                peer));
        worker.ask("CREATE SCHEMA " + peer + ".bench");
    }

    public static boolean isBuilt(Path root) {
        return Files.exists(root.resolve("bench/trino/target/bench.classpath"));
    }

    /** Adds the Iceberg table in a folder to the schema {@code bench} of both catalogs, and returns its name there. */
    public String register(Path table) throws IOException {
        worker.ask("CALL iceberg.system.register_table('bench', '%s', 'file://%s')"
                .formatted(table.getFileName(), table.toString().replace("'", "''")));
        return "bench." + table.getFileName();
    }

    /** Declares a table in the schema {@code bench} of both catalogs, unless that is done, and indexes it. */
    public void declare(String table, String columns, String format, Path directory, String... indexed)
            throws IOException {
        if (tables.add(table)) {
            worker.ask("CREATE TABLE hive.bench.%s (%s) WITH (format = '%s', external_location = 'local://%s')"
                    .formatted(table, columns, format, directory.toString().replace("'", "''")));
        }
        for (String column : indexed) {
            worker.ask("CALL winnow.system.create_index('bench', '%s', '%s')".formatted(table, column));
        }
    }

    public Contender answering(String name, Question question, Function<Query, String> sql) {
        return new Contender(name, question, WARM_UP, query -> worker.ask(sql.apply(query)));
    }
}
