package dev.winnow.bench.suite;

import static dev.winnow.bench.data.Workload.EVENTS;

import dev.winnow.bench.data.Events;
import dev.winnow.bench.data.Workloads;
import dev.winnow.bench.engine.DuckDb;
import dev.winnow.bench.engine.Winnow;
import dev.winnow.bench.measure.Answer;
import dev.winnow.bench.measure.Case;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Processes;
import dev.winnow.bench.measure.Query;
import dev.winnow.bench.measure.Question;
import dev.winnow.bench.measure.Result;
import dev.winnow.bench.measure.Timing;
import dev.winnow.bench.measure.Timings;
import dev.winnow.bench.measure.Worker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/** The Python package, and exports. */
public final class PythonSuite {
    private static final long EXPORTED_ROWS = 5_000_000;

    private final Setup setup;

    private interface Measurement {
        List<Result> run(Winnow table, Worker python) throws Exception;
    }

    public PythonSuite(Setup setup) {
        this.setup = setup;
    }

    public List<Case> cases() {
        return List.of(
                new Case("one-key", () -> withPython(this::oneKey, "event_id")),
                new Case("export/arrow", () -> withPython(this::arrow, "event_id")),
                new Case("export/parquet", this::parquet),
                new Case("newest/indexed", () -> withPython(this::newest, "ts")),
                new Case("newest/no-bounds", () -> withPython(this::newestWithoutBounds, "event_id")));
    }

    private List<Result> withPython(Measurement measurement, String indexed) throws Exception {
        if (!Workloads.hasPyarrow()) {
            return List.of(Result.skipped("Needs a Python with pyarrow. Set PYTHON."));
        }
        Winnow table = setup.unindexed(setup.workloads().directory(EVENTS));
        table.open().createIndex(indexed);
        try (Worker python = new Worker(setup.python(
                setup.root().resolve("bench/python/worker.py").toString(),
                table.table().toString(),
                table.index().toString()))) {
            return measurement.run(table, python);
        }
    }

    private List<Result> oneKey(Winnow table, Worker python) throws Exception {
        Question question = Key.EVENT_ID.among(EVENTS.rows());
        Contender winnow = new Contender(
                "Winnow in Python",
                question,
                Contender.JVM_WARM_UP.multipliedBy(3),
                query -> python.ask("key " + key(query)));
        Contender pyarrow = new Contender(
                "pyarrow", question, Contender.CACHE_WARM_UP, query -> python.ask("pyarrow " + key(query)));
        Contender java = table.rows("Java API", question);
        Timings timings = setup.race().queries(winnow, List.of(java, pyarrow));
        String measure = "One key to a pyarrow table";
        return List.of(
                Result.faster(measure, timings.of(winnow), timings.of(pyarrow), 100),
                Result.atMostSlower(measure, timings.of(winnow), timings.of(java), 1));
    }

    private static long key(Query query) {
        return Events.eventId(query.seqs().get(0));
    }

    /** Spark stores times as INT96, which has no statistics. An index on the column measures its bounds. */
    private List<Result> newest(Winnow table, Worker python) throws Exception {
        List<Timing> both = newest(python);
        return List.of(
                Result.faster("The newest 20 rows of a country, with an index on `ts`", both.get(0), both.get(1), 10));
    }

    private List<Result> newestWithoutBounds(Winnow table, Worker python) throws Exception {
        List<Timing> both = newest(python);
        return List.of(Result.untargeted("The same with no bounds on `ts`", both.get(0), both.get(1)));
    }

    private List<Timing> newest(Worker python) throws Exception {
        Question question = random -> {
            Object country = Events.row(random.nextLong(EVENTS.rows())).get(6);
            List<List<Object>> rows = LongStream.iterate(EVENTS.rows() - 1, seq -> seq - 1)
                    .mapToObj(Events::row)
                    .filter(row -> row.get(6).equals(country))
                    .limit(20)
                    .toList();
            return new Query("country = '" + country + "'", List.of(), Optional.of(Answer.text(rows)));
        };
        Contender winnow = new Contender(
                "Winnow in Python", question, Contender.JVM_WARM_UP, query -> python.ask("newest " + query.where()));
        try (DuckDb duckDb = setup.duckDb(EVENTS)) {
            Contender peer = duckDb.select("*", " ORDER BY ts DESC LIMIT 20", question);
            Timings timings = setup.race().queries(winnow, List.of(peer));
            return List.of(timings.of(winnow), timings.of(peer));
        }
    }

    /** The answer is the number of rows, the sum of their users, and the length of their addresses. */
    private static Question export() {
        long users = 0;
        long characters = 0;
        for (long seq = 0; seq < EXPORTED_ROWS; seq++) {
            List<Object> row = Events.row(seq);
            users += (Long) row.get(3);
            characters += row.get(7).toString().length();
        }
        Query query = new Query(
                "seq < " + EXPORTED_ROWS,
                List.of(),
                Optional.of(Answer.text(List.of(List.of(EXPORTED_ROWS, users, characters)))));
        return random -> query;
    }

    private List<Result> arrow(Winnow table, Worker python) throws Exception {
        Question question = export();
        Contender winnow = new Contender(
                "Winnow in Python", question, Contender.JVM_WARM_UP, query -> python.ask("export " + query.where()));
        try (DuckDb duckDb = setup.duckDb(EVENTS)) {
            Contender peer = duckDb.toArrow(question);
            Timings timings = setup.race().jobs(winnow, peer);
            return List.of(Result.within("5 M rows as Arrow", timings.of(winnow), timings.of(peer), 1.5));
        }
    }

    private List<Result> parquet() throws Exception {
        Question question = export();
        Winnow table = setup.indexed(EVENTS, "event_id");
        Path file = setup.workloads().scratch().resolve("export.parquet");
        Contender winnow = new Contender(
                "winnow find",
                question,
                Contender.CACHE_WARM_UP,
                query -> written(
                        file,
                        () -> Processes.run(List.of(
                                setup.launcher().toString(),
                                "find",
                                table.table().toString(),
                                query.where(),
                                "--index-dir",
                                table.index().toString(),
                                "--output",
                                file.toString()))));

        try (DuckDb duckDb = setup.duckDb(EVENTS)) {
            Contender peer = new Contender(
                    "DuckDB",
                    question,
                    Contender.CACHE_WARM_UP,
                    query -> written(file, () -> duckDb.copyTo(query.where(), file)));
            Timings timings = setup.race().jobs(winnow, peer);
            return List.of(
                    Result.within("5 M rows as Parquet, by a new process", timings.of(winnow), timings.of(peer), 1.5));
        }
    }

    private static Answer written(Path file, Answer.Work writing) throws Exception {
        long nanos = Answer.timeOnly(writing).nanos();
        try (DuckDb reader = new DuckDb("DuckDB", List.of(file))) {
            return new Answer(
                    nanos,
                    reader.time("SELECT count(*), sum(user_id), sum(length(url)) FROM t")
                            .rows());
        } finally {
            Files.delete(file);
        }
    }
}
