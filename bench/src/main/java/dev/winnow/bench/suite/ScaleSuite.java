package dev.winnow.bench.suite;

import static dev.winnow.bench.data.Workload.EVENTS;

import dev.winnow.Table;
import dev.winnow.bench.data.Events;
import dev.winnow.bench.data.Shape;
import dev.winnow.bench.data.TinyFiles;
import dev.winnow.bench.engine.Builder;
import dev.winnow.bench.engine.Winnow;
import dev.winnow.bench.measure.Case;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Processes;
import dev.winnow.bench.measure.Result;
import dev.winnow.bench.measure.Timing;
import dev.winnow.bench.measure.Timings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.FileUtils;

/** Tables that are very large, or that grow. Each is made for its case and deleted after it. */
public final class ScaleSuite {
    private static final String HEAP = "2g";
    private static final String COLUMN = "event_id";
    private static final long SMALL_APPEND_ROWS = 1000;

    /** Allows for one more level of merging, and is far below the 10 of quadratic growth. */
    private static final double LINEAR = 1.5;

    private final Setup setup;
    private final int shrink;
    private final Path work;
    private final Path table;

    /** @param shrink divides every number of files */
    public ScaleSuite(Setup setup, int shrink) {
        this.setup = setup;
        this.shrink = shrink;
        work = setup.workloads().scratch().resolve("scale");
        table = work.resolve("table");
    }

    public List<Case> cases() {
        return List.of(
                onDisk("billion-keys", 20, () -> large(Shape.NARROW, 1000 / shrink, 1_000_000)),
                onDisk("many-files", 3, () -> large(Shape.EVENTS, 100_000 / shrink, 100)),
                onDisk("million-files", 6, this::millionFiles),
                onDisk("refresh", 5, this::refresh),
                onDisk("appends", 5, this::appends));
    }

    private Case onDisk(String name, int gigabytes, Callable<List<Result>> measurement) {
        return new Case(name, () -> {
            Files.createDirectories(table);
            try {
                long needed = gigabytes * 1_000_000_000L / shrink;
                if (Files.getFileStore(table).getUsableSpace() < needed) {
                    throw new IOException("This row needs " + FileUtils.byteCountToDisplaySize(needed) + " in " + work
                            + ". Free some space, or set WINNOW_BENCH_DATA.");
                }
                return measurement.call();
            } finally {
                FileUtils.deleteDirectory(work.toFile());
            }
        });
    }

    private List<Result> large(Shape shape, int files, long rowsPerFile) throws Exception {
        Winnow whole = new Winnow(table, work.resolve("index"));
        Winnow tenth = new Winnow(work.resolve("tenth"), work.resolve("tenth-index"));
        System.err.println("  Generating " + files + " files of " + rowsPerFile + " rows, and a tenth as many");
        long rows = shape.append(whole.table(), 0, files, rowsPerFile);
        long tenthRows = shape.append(tenth.table(), 0, files / 10, rowsPerFile);
        Timing wholeTime;
        Timing tenthTime;
        // The builds of the tenth warm the JVM for the whole.
        try (Builder builder = new Builder(COLUMN, HEAP)) {
            Contender build = builder.building("a tenth of the table", tenth, Questions.rowCount(tenthRows));
            Contender small = new Contender(build.name(), build.question(), build.warmUp(), query -> {
                // As new files, or a repeat would find their footers cached, which the one build of the whole cannot.
                for (File file : FileUtils.listFiles(tenth.table().toFile(), null, false)) {
                    FileUtils.touch(file);
                }
                return build.engine().answer(query);
            });
            tenthTime = setup.race().jobs(small).of(small);
            wholeTime = setup.race().once(builder.building("Winnow", whole, Questions.rowCount(rows)));
        }
        Contender lookup = whole.rows("Winnow", Key.EVENT_ID.among(0, rows, shape.rowAt()));
        Contender events = setup.indexed(EVENTS, COLUMN).rows("events", Key.EVENT_ID.among(EVENTS.rows()));
        Timings timings = setup.race().queries(lookup, List.of(events));
        String build = "Build per key with `-Xmx" + HEAP + "` (" + rows + " keys in " + files + " files: "
                + wholeTime.text() + ")";
        return List.of(
                Result.within(build, wholeTime.per(rows), tenthTime.per(tenthRows), LINEAR),
                Result.within("One key, open snapshot", timings.of(lookup), timings.of(events), 2));
    }

    private List<Result> millionFiles() throws Exception {
        int files = 1_000_000 / shrink;
        long rows = (long) files * TinyFiles.ROWS;
        System.err.println("  Generating " + files + " files");
        new TinyFiles(work).write(table, files);
        Winnow winnow = new Winnow(table, work.resolve("index"));
        Timing build;
        try (Builder builder = new Builder(COLUMN, HEAP)) {
            build = setup.race()
                    .once(builder.building(
                            "Indexing " + files + " files with `-Xmx" + HEAP + "`", winnow, Questions.rowCount(rows)));
        }
        Contender find = Winnow.findNarrow(
                "`winnow find` among them with `-Xmx512m`",
                Key.EVENT_ID.among(0, rows, Shape.NARROW.rowAt()),
                Map.of("JAVA_OPTS", "-Xmx512m"),
                setup.launcher(),
                table.toString(),
                "--index-dir",
                winnow.index().toString());
        // The launcher may have to build first.
        Processes.run(List.of(setup.launcher().toString(), "--version"));
        return List.of(
                Result.alone(build),
                Result.alone(setup.race().once(find)),
                Result.share(
                        "The index's size",
                        FileUtils.sizeOfDirectory(winnow.index().toFile()),
                        "the data",
                        (long) files * Files.size(table.resolve(TinyFiles.path(0))),
                        Double.NaN));
    }

    private List<Result> refresh() throws Exception {
        long rows = copyEvents();
        int newFiles = Math.max(1, EVENTS.files() / shrink / 100);
        Winnow growing = new Winnow(table, work.resolve("index"));
        try (Builder builder = new Builder(COLUMN, HEAP)) {
            Contender build = builder.building("full build", growing, Questions.rowCount(rows));
            Timing buildTime = setup.race().jobs(build).of(build);
            AtomicLong end = new AtomicLong(rows);
            Contender refresh = new Contender(
                    "Winnow", Questions.rowCount(newFiles * EVENTS.rowsPerFile()), Duration.ZERO, query -> {
                        end.set(Shape.EVENTS.append(table, end.get(), newFiles, EVENTS.rowsPerFile()));
                        return builder.refresh(growing);
                    });
            Timing refreshTime = setup.race().jobs(refresh).of(refresh);
            checkRows(growing, rows, end.get());
            return List.of(Result.within("Refresh after 1% more files", refreshTime, buildTime, 0.05));
        }
    }

    private List<Result> appends() throws Exception {
        long rows = copyEvents();
        Winnow unchanged = new Winnow(table, work.resolve("index-before"));
        unchanged.open().createIndex(COLUMN);
        // Its snapshot is taken now, and its index is never refreshed, so both states can be timed in turns.
        Contender before = unchanged.rows("before", Key.EVENT_ID.among(rows));

        Winnow growing = new Winnow(table, work.resolve("index"));
        Table refreshed = growing.open();
        refreshed.createIndex(COLUMN);
        int appends = 1000 / shrink;
        long end = rows;
        for (int i = 0; i < appends; i++) {
            end = Shape.EVENTS.append(table, end, 1, SMALL_APPEND_ROWS);
            refreshed.refresh();
        }
        checkRows(growing, rows, end);
        // Only the first rows are timed: those in the small files are cheaper to read.
        Contender after = growing.rows("Winnow", Key.EVENT_ID.among(rows));
        Timings timings = setup.race().queries(after, List.of(before));
        return List.of(Result.within(
                "One key after " + appends + " appends, each refreshed", timings.of(after), timings.of(before), 2));
    }

    private void checkRows(Winnow winnow, long firstSeq, long endSeq) throws Exception {
        setup.race().check(winnow.rows("Winnow", Key.EVENT_ID.among(firstSeq, endSeq, Events::row)));
    }

    /** Returns the number of rows. A hard link would change the original's change time, and so its identity. */
    private long copyEvents() throws Exception {
        List<Path> files = setup.workloads().files(EVENTS).subList(0, EVENTS.files() / shrink);
        for (Path file : files) {
            Files.copy(file, table.resolve(file.getFileName()));
        }
        return files.size() * EVENTS.rowsPerFile();
    }
}
