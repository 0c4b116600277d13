package dev.winnow.bench.engine;

import dev.winnow.bench.data.LakeFormat;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Processes;
import dev.winnow.bench.measure.Query;
import dev.winnow.bench.measure.Question;
import dev.winnow.bench.measure.Worker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Spark on one table, in a JVM of its own. */
public final class Spark implements AutoCloseable {
    private static final String EXTENSION = "dev.winnow.spark.WinnowExtension";

    private static final String JAR = "spark/target/winnow-spark-4.1_2.13.jar";

    /** Covers Spark's start and several scans. */
    private static final Duration WARM_UP = Duration.ofSeconds(15);

    private final String name;
    private final Worker worker;

    public Spark(Path root, String format, Path table) throws IOException {
        this("Spark", root, format, table);
    }

    public Spark(String name, Path root, String format, Path table) throws IOException {
        this(name, Processes.spark(root, "SparkPeer", List.of(format, table.toString())));
    }

    private Spark(String name, List<String> command) throws IOException {
        this.name = name;
        worker = new Worker(command);
    }

    /** The same Spark with the extension's shaded jar, on a Parquet table whose index lies under a directory. */
    public static Spark withWinnow(Path root, Path table, Path indexRoot) throws IOException {
        return new Spark(
                "Spark + Winnow",
                Processes.spark(
                        root,
                        List.of("-Dspark.sql.extensions=" + EXTENSION, "-Dspark.winnow.indexRoot=" + indexRoot),
                        List.of(root.resolve(JAR)),
                        "SparkPeer",
                        List.of("parquet", table.toString())));
    }

    /** Spark on a Parquet table in S3. Its tasks mostly wait, so it gets as many threads as Winnow has jobs. */
    public static Spark onS3(String name, Path root, String location, Map<String, String> settings) throws IOException {
        return new Spark(
                name, Processes.spark(root, s3Options(settings), List.of(), "SparkPeer", List.of("parquet", location)));
    }

    /** The same with the extension. */
    public static Spark onS3WithWinnow(Path root, String location, String indexRoot, Map<String, String> settings)
            throws IOException {
        List<String> options = s3Options(settings);
        options.addAll(List.of("-Dspark.sql.extensions=" + EXTENSION, "-Dspark.winnow.indexRoot=" + indexRoot));
        return new Spark(
                "Spark + Winnow",
                Processes.spark(root, options, List.of(root.resolve(JAR)), "SparkPeer", List.of("parquet", location)));
    }

    private static List<String> s3Options(Map<String, String> settings) {
        List<String> options = new ArrayList<>(List.of(
                "-Dspark.master=local[32]",
                "-Daws.disableEc2Metadata=true",
                "-Dspark.hadoop.fs.s3a.input.stream.type=classic",
                "-Dspark.hadoop.fs.s3a.experimental.input.fadvise=random"));
        settings.forEach((key, value) -> options.add("-Dspark.hadoop." + key + "=" + value));
        return options;
    }

    /** Spark on the tables of one format in a directory. */
    public static Spark onLake(Path root, LakeFormat format, Path warehouse) throws IOException {
        return new Spark(
                format.title(),
                Processes.spark(
                        root,
                        List.of("-Dspark.sql.extensions=" + format.extension()),
                        List.of(),
                        "SparkLake",
                        List.of(format.name(), warehouse.toString())));
    }

    /** The same with the extension. */
    public static Spark onLakeWithWinnow(Path root, LakeFormat format, Path warehouse, Path indexRoot)
            throws IOException {
        return new Spark(
                "Spark + Winnow",
                Processes.spark(
                        root,
                        List.of(
                                "-Dspark.sql.extensions=" + format.extension() + "," + EXTENSION,
                                "-Dspark.winnow.indexRoot=" + indexRoot),
                        List.of(root.resolve(JAR)),
                        "SparkLake",
                        List.of(format.name(), warehouse.toString())));
    }

    /** Fails unless the extension is there and finds the index, which a query that it cannot help does not show. */
    public void requireIndex() throws IOException {
        worker.ask("SELECT * FROM t WHERE event_id = 0");
        List<String> scans = worker.ask("SHOW SCANS").rows().orElseThrow();
        if (scans.stream().noneMatch(scan -> scan.contains("was probed"))) {
            throw new IOException("The extension does not use the index: " + scans);
        }
    }

    public void run(String statement) throws IOException {
        worker.ask(statement);
    }

    public Contender rows(Question question) {
        return answering(question, query -> "SELECT * FROM t WHERE " + query.where());
    }

    public Contender answering(Question question, Function<Query, String> sql) {
        return new Contender(name, question, WARM_UP, query -> worker.ask(sql.apply(query)));
    }

    @Override
    public void close() throws IOException {
        worker.close();
    }
}
