package dev.winnow.bench.suite;

import static dev.winnow.bench.data.Workload.EVENTS;

import dev.winnow.Table;
import dev.winnow.bench.data.Events;
import dev.winnow.bench.engine.Spark;
import dev.winnow.bench.engine.Winnow;
import dev.winnow.bench.measure.Answer;
import dev.winnow.bench.measure.Case;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Query;
import dev.winnow.bench.measure.Question;
import dev.winnow.bench.measure.Result;
import dev.winnow.bench.measure.Timing;
import dev.winnow.bench.measure.Timings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** The events as Iceberg tables, which Spark writes anew in each run, since such a table cannot be moved. */
public final class LakesSuite {
    private static final String COLUMN = "event_id";

    /** One row in so many is deleted, so that every file has a deletion vector. */
    private static final int DELETED = 1000;

    private final Setup setup;
    private final int files;
    private final long rows;
    private final Path warehouse;
    private final Set<String> written = new HashSet<>();

    /** Started once. It ends with this JVM, when its input does. */
    private @Nullable Spark plain;

    public LakesSuite(Setup setup, int shrink) {
        this.setup = setup;
        files = EVENTS.files() / shrink;
        rows = files * EVENTS.rowsPerFile();
        warehouse = setup.workloads().scratch().resolve("lake");
    }

    public List<Case> cases() {
        return List.of(
                new Case("one-key/plain", () -> oneKey(table("t", ""), 1.3)),
                new Case("one-key/deletes", () -> oneKey(withDeletes(), 1.5)),
                new Case("process", this::process),
                new Case("spark", this::spark),
                new Case("refresh", this::refresh));
    }

    private List<Result> oneKey(Path table, double target) throws Exception {
        Question question = keptRow();
        Contender winnow = indexed(table).listingEachTime(question);
        Contender directory = indexed(asDirectory(table)).rows("as a directory", question);
        Timings timings = setup.race().queries(winnow, List.of(directory));
        return List.of(Result.within(
                "One key, checking for a new snapshot", timings.of(winnow), timings.of(directory), target));
    }

    private List<Result> process() throws Exception {
        Path launcher = setup.root().resolve("winnow");
        Question question = keptRow();
        Contender winnow = indexed(table("t", "")).find(launcher, question);
        Contender find = indexed(asDirectory(table("t", ""))).find(launcher, question);
        Contender directory = new Contender("as a directory", question, find.warmUp(), find.engine());
        Timings timings = setup.race().queries(winnow, List.of(directory));
        return List.of(Result.within("`winnow find`", timings.of(winnow), timings.of(directory), 1.5));
    }

    private List<Result> spark() throws Exception {
        Table.open(table("t", "")).createIndex(COLUMN);
        table(
                "bloom",
                ", 'write.parquet.bloom-filter-enabled.column.event_id' = true, 'write.parquet.bloom-filter-ndv.column.event_id' = "
                        + EVENTS.rowsPerFile());
        try (Spark extended = Spark.onIceberg(setup.root(), warehouse, true)) {
            return List.of(
                    race(
                            "Spark, one key",
                            extended,
                            Key.EVENT_ID.among(rows),
                            query -> "SELECT * FROM t WHERE " + query.where(),
                            10),
                    race("Spark, join with 100 keys", extended, Questions.eventIds(100, rows), SparkSuite::join, 20));
        }
    }

    private Result race(String measure, Spark extended, Question question, Function<Query, String> sql, double target)
            throws Exception {
        Contender winnow = extended.answering(question, sql.andThen(text -> text.replace("FROM t", "FROM lake.t t")));
        Contender peer = plain().answering(question, sql.andThen(text -> text.replace("FROM t", "FROM lake.bloom t")));
        Timings timings = setup.race().queries(winnow, List.of(peer));
        return Result.faster(measure, timings.of(winnow), timings.of(peer), target);
    }

    /** Both open the table anew, in this JVM. */
    private List<Result> refresh() throws Exception {
        Winnow growing = setup.unindexed(table("growing", ""));
        Contender build = new Contender("full build", Questions.rowCount(rows), Duration.ZERO, query -> {
            FileUtils.deleteDirectory(growing.index().toFile());
            return Answer.time(
                    () -> List.of(List.of(growing.open().createIndex(COLUMN).rowsIndexed())));
        });
        Timing buildTime = setup.race().jobs(build).of(build);
        long added = Math.max(1, files / 100) * EVENTS.rowsPerFile();
        Contender refresh = new Contender("Winnow", Questions.rowCount(added), Duration.ZERO, query -> {
            plain().run("INSERT INTO lake.growing " + firstEvents(added));
            return Answer.time(() -> List.of(List.of(growing.open().refresh().rowsIndexed())));
        });
        return List.of(Result.within(
                "Refresh after a commit of 1%", setup.race().jobs(refresh).of(refresh), buildTime, 0.1));
    }

    private Question keptRow() {
        return random -> {
            long seq = random.nextLong(rows) / DELETED * DELETED + random.nextInt(DELETED - 1);
            return Key.EVENT_ID.among(seq, seq + 1, Events::row).draw(random);
        };
    }

    private Path withDeletes() throws Exception {
        Path table = table("deletes", ", 'write.delete.mode' = 'merge-on-read'");
        plain().run("DELETE FROM lake.deletes WHERE seq % " + DELETED + " = " + (DELETED - 1));
        return table;
    }

    private Path table(String name, String moreProperties) throws Exception {
        if (written.add(name)) {
            plain().run("CREATE TABLE lake." + name + " USING iceberg TBLPROPERTIES ('format-version' = 3,"
                    + " 'write.parquet.compression-codec' = 'snappy'" + moreProperties + ") AS " + firstEvents(rows));
        }
        return setup.workloads().inUse(warehouse.resolve(name));
    }

    /** A query that reads only the files that have them. */
    private String firstEvents(long count) throws Exception {
        List<Path> chosen = setup.workloads().files(EVENTS).subList(0, (int) (count / EVENTS.rowsPerFile()));
        return "SELECT * FROM parquet.`" + linksTo(chosen) + "`";
    }

    private Path asDirectory(Path table) throws IOException {
        return linksTo(FileUtils.listFiles(table.resolve("data").toFile(), new String[] {"parquet"}, true).stream()
                .map(File::toPath)
                .toList());
    }

    private Path linksTo(List<Path> targets) throws IOException {
        Path directory = Files.createTempDirectory(setup.workloads().scratch(), "links-");
        for (Path file : targets) {
            Files.createSymbolicLink(directory.resolve(file.getFileName()), file);
        }
        return directory;
    }

    private Winnow indexed(Path table) throws IOException {
        Winnow winnow = setup.unindexed(table);
        winnow.open().createIndex(COLUMN);
        return winnow;
    }

    private Spark plain() throws IOException {
        if (plain == null) {
            plain = Spark.onIceberg(setup.root(), warehouse, false);
        }
        return plain;
    }
}
