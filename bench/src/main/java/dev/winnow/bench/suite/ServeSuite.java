package dev.winnow.bench.suite;

import static dev.winnow.bench.data.Workload.EVENTS;

import dev.winnow.bench.data.Events;
import dev.winnow.bench.data.Workload;
import dev.winnow.bench.engine.DuckDb;
import dev.winnow.bench.engine.WinnowServer;
import dev.winnow.bench.measure.Answer;
import dev.winnow.bench.measure.Case;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Query;
import dev.winnow.bench.measure.Question;
import dev.winnow.bench.measure.Result;
import dev.winnow.bench.measure.Timing;
import dev.winnow.bench.measure.Timings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Lookups over HTTP. */
public final class ServeSuite {
    private static final int CLIENTS = 64;
    private static final int KEYS_PER_WARM_UP = 40_000;
    private static final int WARM_UPS = 4;

    /** What a collection leaves differs a little from one time to the next. */
    private static final double TOLERATED_GROWTH = 1.02;

    private final Setup setup;
    private final boolean quick;

    private record Load(List<Long> nanos, long errors, long elapsed) {
        Timing perLookup(String name) {
            return new Timing(name, elapsed).per(nanos.size());
        }
    }

    public ServeSuite(Setup setup, boolean quick) {
        this.setup = setup;
        this.quick = quick;
    }

    public List<Case> cases() {
        return List.of(
                new Case("one-key/event_id", () -> oneKey(Key.EVENT_ID)),
                new Case("one-key/trace_id", () -> oneKey(Key.TRACE_ID)),
                new Case("clients", this::clients));
    }

    private List<Result> oneKey(Key key) throws Exception {
        Question question = key.among(EVENTS.rows());
        try (WinnowServer server = serve(key);
                DuckDb withFilters = setup.duckDb(Workload.EVENTS_BLOOM);
                DuckDb withWideFilters = setup.duckDb(Workload.EVENTS_BLOOM_WIDE)) {
            Contender kept = server.rowsOfKeptSnapshot(question);
            Contender listing = server.rows(question);
            List<Contender> peers = List.of(withFilters.select("*", question), withWideFilters.select("*", question));
            Timings timings = setup.race().queries(kept, List.of(listing), peers);
            return List.of(
                    Result.faster(
                            "One key over HTTP, with a new listing", timings.of(listing), timings.fastest(peers), 20),
                    Result.faster(
                            "One key over HTTP, on a kept snapshot", timings.of(kept), timings.fastest(peers), 60));
        }
    }

    /** The time for each lookup of DuckDB at its best: alone or with a client for each core, with either filters. */
    private Timing duckDbUnderLoad(Duration duration) throws Exception {
        List<Timing> timings = new ArrayList<>();
        for (Workload workload : List.of(Workload.EVENTS_BLOOM, Workload.EVENTS_BLOOM_WIDE)) {
            for (int clients : List.of(1, Runtime.getRuntime().availableProcessors())) {
                try (DuckDb duckDb = setup.duckDb(workload)) {
                    Contender peer = duckDb.select("*", Key.EVENT_ID.among(EVENTS.rows()));
                    setup.workloads().loadIntoPageCache();
                    setup.race().check(peer);
                    timings.add(load(duckDb::lookUpAlone, clients, duration).perLookup(peer.name()));
                }
            }
        }
        return Collections.min(timings, Comparator.comparingDouble(Timing::nanos));
    }

    private List<Result> clients() throws Exception {
        Duration duration = Duration.ofSeconds(quick ? 2 : 60);
        Timing duckDb = duckDbUnderLoad(duration.dividedBy(20));
        try (WinnowServer server = serve(Key.EVENT_ID)) {
            setup.workloads().loadIntoPageCache();
            fillCaches(server);
            long warmUpErrors = load(server, duration.dividedBy(6)).errors;
            long heapBefore = server.liveHeapBytes();
            long residentBefore = server.residentBytes();
            Load load = load(server, duration);
            long heapAfter = server.liveHeapBytes();
            List<Long> nanos = load.nanos.stream().sorted().toList();
            return List.of(
                    Result.atMost(
                            "Failed or wrong answers to " + CLIENTS + " clients in " + duration.toSeconds() + " s",
                            (double) (warmUpErrors + load.errors),
                            0),
                    Result.atMost(
                            "Live heap after over before, " + megabytes(heapBefore),
                            (double) heapAfter / (double) heapBefore,
                            TOLERATED_GROWTH),
                    Result.figure(
                            "Resident memory before and after",
                            megabytes(residentBefore) + ", " + megabytes(server.residentBytes())),
                    Result.faster("Time for each lookup under load", load.perLookup("winnow serve"), duckDb, 60),
                    Result.figure("Lookups a second", Long.toString(nanos.size() / duration.toSeconds())),
                    Result.figure(
                            "Median and 99th percentile",
                            nanos.get(nanos.size() / 2) / 1_000_000 + " ms, "
                                    + nanos.get(nanos.size() * 99 / 100) / 1_000_000 + " ms"));
        }
    }

    /** The caches are bounded, but random keys would take minutes to fill them, and that is not the growth in question. */
    private static void fillCaches(WinnowServer server) throws IOException, InterruptedException {
        for (int round = 0; round < WARM_UPS; round++) {
            long first = EVENTS.rows() + (long) round * KEYS_PER_WARM_UP;
            server.find(among(LongStream.range(first, first + KEYS_PER_WARM_UP)));
        }
        long files = EVENTS.rows() / EVENTS.rowsPerFile();
        server.find(among(LongStream.range(0, files).map(file -> file * EVENTS.rowsPerFile())));
    }

    private static String among(LongStream seqs) {
        return seqs.mapToObj(seq -> Long.toString(Events.eventId(seq)))
                .collect(Collectors.joining(",", "event_id IN (", ")"));
    }

    /** Each client asks for a new key as soon as it has checked the last answer. */
    private static Load load(WinnowServer server, Duration duration) throws Exception {
        return load(query -> Answer.time(() -> server.find(query.where())), CLIENTS, duration);
    }

    private static Load load(Contender.Engine engine, int count, Duration duration) throws Exception {
        Question question = Key.EVENT_ID.among(EVENTS.rows());
        LongAdder errors = new LongAdder();
        long start = System.nanoTime();
        long end = start + duration.toNanos();
        Callable<List<Long>> client = () -> {
            List<Long> nanos = new ArrayList<>();
            while (System.nanoTime() < end) {
                Query query = question.draw(ThreadLocalRandom.current());
                try {
                    Answer answer = engine.answer(query);
                    nanos.add(answer.nanos());
                    errors.add(answer.rows().equals(query.expected()) ? 0 : 1);
                } catch (IOException e) {
                    System.err.println(e);
                    errors.increment();
                }
            }
            return nanos;
        };
        ExecutorService clients = Executors.newFixedThreadPool(count);
        try {
            List<Long> nanos = new ArrayList<>();
            for (Future<List<Long>> ofClient : clients.invokeAll(Collections.nCopies(count, client))) {
                nanos.addAll(ofClient.get());
            }
            return new Load(nanos, errors.sum(), System.nanoTime() - start);
        } finally {
            clients.shutdownNow();
        }
    }

    private WinnowServer serve(Key key) throws Exception {
        return new WinnowServer(setup.launcher(), setup.indexed(EVENTS, key.columns()));
    }

    private static String megabytes(long bytes) {
        return String.format(Locale.ROOT, "%.0f MB", (double) bytes / 1e6);
    }
}
