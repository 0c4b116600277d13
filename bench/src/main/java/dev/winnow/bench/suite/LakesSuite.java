package dev.winnow.bench.suite;

import dev.winnow.bench.data.Events;
import dev.winnow.bench.data.Lake;
import dev.winnow.bench.data.LakeFormat;
import dev.winnow.bench.data.Workload;
import dev.winnow.bench.engine.Spark;
import dev.winnow.bench.engine.Trino;
import dev.winnow.bench.engine.Winnow;
import dev.winnow.bench.measure.Answer;
import dev.winnow.bench.measure.Case;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Query;
import dev.winnow.bench.measure.Question;
import dev.winnow.bench.measure.Result;
import dev.winnow.bench.measure.Timing;
import dev.winnow.bench.measure.Timings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** Iceberg and Delta tables, against the same files as a directory, and against the formats with Parquet's filters. */
public final class LakesSuite {
    private static final String COLUMN = "event_id";

    private final Setup setup;
    private final int files;
    private final Map<Path, Winnow> indexed = new HashMap<>();

    public LakesSuite(Setup setup, int shrink) {
        this.setup = setup;
        files = Workload.EVENTS.files() / shrink;
    }

    /** One format after the other, so that the page cache has to hold only one's files. */
    public List<Case> cases() {
        List<Case> cases = new ArrayList<>();
        for (LakeFormat format : LakeFormat.values()) {
            String name = format.word();
            cases.add(new Case(name + "/one-key/plain", () -> oneKey(lake(format), false, 1.3)));
            cases.add(new Case(name + "/one-key/deletes", () -> oneKey(lake(format), true, 1.5)));
            cases.add(new Case(name + "/process/plain", () -> process(lake(format), false)));
            cases.add(new Case(name + "/process/deletes", () -> process(lake(format), true)));
            cases.add(new Case(name + "/refresh", () -> refresh(lake(format))));
            cases.add(new Case(name + "/spark/plain", () -> spark(lake(format), false)));
            cases.add(new Case(name + "/spark/deletes", () -> spark(lake(format), true)));
        }
        cases.add(new Case("iceberg/trino", () -> trino(lake(LakeFormat.ICEBERG))));
        return cases;
    }

    private List<Result> oneKey(Lake lake, boolean deletes, double target) throws Exception {
        Question question = oneRow(lake);
        Contender winnow = indexed(lake.own(deletes)).listingEachTime(question);
        Contender directory = indexed(lake.directory()).rows("as a directory", question);
        Timings timings = setup.race().queries(winnow, List.of(directory));
        return List.of(Result.within(
                "One key, checking for a new snapshot", timings.of(winnow), timings.of(directory), target));
    }

    private List<Result> process(Lake lake, boolean deletes) throws Exception {
        Path launcher = setup.launcher();
        Question question = oneRow(lake);
        Contender winnow = indexed(lake.own(deletes)).find(launcher, question);
        Contender find = indexed(lake.directory()).find(launcher, question);
        Contender directory = new Contender("as a directory", question, find.warmUp(), find.engine());
        Timings timings = setup.race().queries(winnow, List.of(directory));
        return List.of(Result.within("`winnow find`", timings.of(winnow), timings.of(directory), 1.5));
    }

    /** The two take turns, so each refresh follows a build. Both open the table anew, in this JVM. */
    private List<Result> refresh(Lake lake) throws Exception {
        Winnow growing = setup.unindexed(setup.workloads().inUse(lake.growing()));
        Contender build = new Contender("full build", Questions.rowCount(lake.rows()), Duration.ZERO, query -> {
            lake.takeCommitBack();
            FileUtils.deleteDirectory(growing.index().toFile());
            return Answer.time(
                    () -> List.of(List.of(growing.open().createIndex(COLUMN).rowsIndexed())));
        });
        Contender refresh = new Contender("Winnow", Questions.rowCount(lake.addedRows()), Duration.ZERO, query -> {
            lake.commit();
            return Answer.time(() -> List.of(List.of(growing.open().refresh().rowsIndexed())));
        });
        Timings timings = setup.race().jobs(build, refresh);
        return List.of(Result.within("Refresh after a commit of 1%", timings.of(refresh), timings.of(build), 0.1));
    }

    private List<Result> spark(Lake lake, boolean deletes) throws Exception {
        Path own = indexed(lake.own(deletes)).table();
        try (Spark extended = Spark.onLakeWithWinnow(setup.root(), lake.format(), lake.warehouse(), setup.indexRoot());
                Spark plain = Spark.onLake(setup.root(), lake.format(), lake.warehouse())) {
            Question key = oneRow(lake);
            Contender winnow = extended.answering(key, query -> select(lake, own, query));
            List<Contender> peers = new ArrayList<>();
            for (Workload workload : Lake.FILTERED) {
                Path table = setup.workloads().inUse(lake.filtered(workload, deletes));
                Contender peer = plain.answering(key, query -> select(lake, table, query));
                // The two share a JVM, and so its warm-up.
                peers.add(new Contender(
                        peer.name() + workload.filters(), key, peer.warmUp().dividedBy(2), peer.engine()));
            }
            Timings lookups = setup.race().queries(winnow, peers);

            // A join's keys never reach Parquet's filters, so the peer reads the whole table, whichever it has.
            Question keys = Questions.eventIds(100, lake.rows(), Lake::undeleted);
            Path filtered = lake.filtered(Workload.EVENTS_BLOOM, deletes);
            Contender scan = plain.answering(keys, query -> join(lake, filtered, query));
            setup.race().check(scan);
            Timing scanTime = setup.race().once(scan);
            setup.workloads().startCase();
            setup.workloads().inUse(own);
            Contender join = extended.answering(keys, query -> join(lake, own, query));
            return List.of(
                    Result.faster("Spark, one key", lookups.of(winnow), lookups.fastest(peers), 10),
                    Result.faster(
                            "Spark, join with 100 keys",
                            setup.race().queries(join, List.of()).of(join),
                            scanTime,
                            20));
        }
    }

    private static String select(Lake lake, Path table, Query query) {
        return TrinoSuite.select(lake.format().sqlName(table), query);
    }

    private static String join(Lake lake, Path table, Query query) {
        return SparkSuite.join(query).replace("FROM t", "FROM " + lake.format().sqlName(table) + " t");
    }

    /** Comes last, since Trino stays until this JVM ends. */
    private List<Result> trino(Lake lake) throws Exception {
        if (!Trino.isBuilt(setup.root())) {
            return List.of(Result.skipped("Trino needs a JDK 25"));
        }
        Trino trino = new Trino(setup.root(), setup.workloads().scratch(), "iceberg");
        Question key = oneRow(lake);
        String own = trino.register(indexed(lake.own(false)).table());
        Contender winnow = trino.answering("Trino + Winnow", key, query -> TrinoSuite.select("winnow." + own, query));
        List<Contender> peers = new ArrayList<>();
        for (Workload workload : Lake.FILTERED) {
            String table = trino.register(setup.workloads().inUse(lake.filtered(workload, false)));
            peers.add(trino.answering(
                    "Trino" + workload.filters(), key, query -> TrinoSuite.select("iceberg." + table, query)));
        }
        Timings timings = setup.race().queries(winnow, peers);
        return List.of(Result.faster("Trino, one key", timings.of(winnow), timings.fastest(peers), 5));
    }

    private static Question oneRow(Lake lake) {
        return random -> {
            long seq = Lake.undeleted(random.nextLong(lake.rows()));
            return Key.EVENT_ID.among(seq, seq + 1, Events::row).draw(random);
        };
    }

    private Lake lake(LakeFormat format) throws Exception {
        return Lake.of(format, files, setup.root(), setup.workloads());
    }

    /** Built once in each run, where Spark and Trino look for it too. */
    private Winnow indexed(Path table) {
        return indexed.computeIfAbsent(setup.workloads().inUse(table), unused -> {
            Winnow winnow = setup.underIndexRoot(table);
            winnow.open().createIndex(COLUMN);
            return winnow;
        });
    }
}
