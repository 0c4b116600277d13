package dev.winnow.bench.suite;

import static dev.winnow.bench.data.Workload.EVENTS;

import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.bench.data.Shape;
import dev.winnow.bench.data.TinyFiles;
import dev.winnow.bench.data.Workload;
import dev.winnow.bench.engine.BucketStorage;
import dev.winnow.bench.engine.Spark;
import dev.winnow.bench.engine.Winnow;
import dev.winnow.bench.measure.Answer;
import dev.winnow.bench.measure.Case;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Processes;
import dev.winnow.bench.measure.Question;
import dev.winnow.bench.measure.Result;
import dev.winnow.bench.measure.Timings;
import dev.winnow.s3server.LocalRedis;
import dev.winnow.s3server.Relay;
import dev.winnow.s3server.Request;
import dev.winnow.s3server.S3Server;
import dev.winnow.s3server.SortedBucket;
import dev.winnow.spi.Storages;
import dev.winnow.spi.source.DirectorySource;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Lookups on events in an S3 server on loopback, with a delay added to each request. */
public final class RemoteSuite {
    private static final Duration DELAY = Duration.ofMillis(20);

    /** Long enough that no request of one round is still being made when the first is answered. */
    private static final Duration COUNTING_DELAY = Duration.ofMillis(200);

    private static final String TABLE = "s3://" + EVENTS.directoryName();

    private static final int OBJECTS = 100_000;

    private final Setup setup;
    private @Nullable String index;

    /** What one query asked of the store. */
    private record Traffic(List<Request> requests, long bytes, int roundTrips) {
        long mostForOneIndexFile() {
            return requests.stream()
                    .filter(request -> request.reads(".keys") || request.reads(".zones"))
                    .collect(Collectors.groupingBy(Request::target, Collectors.counting()))
                    .values()
                    .stream()
                    .reduce(0L, Math::max);
        }
    }

    public RemoteSuite(Setup setup) {
        this.setup = setup;
    }

    public List<Case> cases() {
        return List.of(
                new Case("one-key", this::oneKey),
                new Case("spark", this::spark),
                new Case("round-trips", this::roundTrips),
                new Case("many-objects", this::manyObjects),
                new Case("redis", this::redis));
    }

    /** No library is a peer here, so the time has no target. */
    private List<Result> oneKey() throws Exception {
        List<Traffic> own = new ArrayList<>();
        try (S3Server server = start()) {
            Snapshot snapshot = Table.open(TABLE, options(server)).snapshot();
            Contender winnow = counted(
                    Winnow.rows("Open snapshot", Key.EVENT_ID.among(EVENTS.rows()), () -> snapshot),
                    server.relay(),
                    own);
            return List.of(
                    Result.alone(setup.race().queries(winnow).of(winnow)),
                    medians("Requests", own, List.of(), traffic -> traffic.requests.size(), "%.0f"),
                    medians("Bytes", own, List.of(), traffic -> traffic.bytes / 1e6, "%.1f MB"),
                    Result.atMost("Most requests for one segment", most(own, Traffic::mostForOneIndexFile), 2));
        }
    }

    private List<Result> spark() throws Exception {
        Question question = Key.EVENT_ID.among(EVENTS.rows());
        List<Traffic> own = new ArrayList<>();
        List<Traffic> narrow = new ArrayList<>();
        List<Traffic> wide = new ArrayList<>();
        try (S3Server server = start();
                Spark extended = Spark.onS3WithWinnow(
                        setup.root(),
                        "s3a://" + EVENTS.directoryName() + "/",
                        "s3a://" + indexRoot(),
                        server.settings());
                Spark withFilters = sparkOn(Workload.EVENTS_BLOOM, server);
                Spark withWideFilters = sparkOn(Workload.EVENTS_BLOOM_WIDE, server)) {
            extended.requireIndex();
            // Spark's start, with its listing, must be over before any request is counted.
            for (Spark spark : List.of(extended, withFilters, withWideFilters)) {
                setup.race().once(spark.rows(question));
            }
            Contender winnow = counted(extended.rows(question), server.relay(), own);
            List<Contender> peers = List.of(
                    counted(withFilters.rows(question), server.relay(), narrow),
                    counted(withWideFilters.rows(question), server.relay(), wide));
            Timings timings = setup.race().queries(winnow, peers);
            List<Traffic> faster = timings.fastest(peers).equals(timings.of(peers.get(0))) ? narrow : wide;
            return List.of(
                    Result.faster("One key in Spark", timings.of(winnow), timings.fastest(peers), 20),
                    medians("Requests", own, faster, traffic -> traffic.requests.size(), "%.0f"),
                    medians("Bytes", own, faster, traffic -> traffic.bytes / 1e6, "%.1f MB"));
        }
    }

    private Spark sparkOn(Workload workload, S3Server server) throws Exception {
        S3Server.tag(setup.workloads().directory(workload));
        return Spark.onS3(
                "Spark" + workload.filters(),
                setup.root(),
                "s3a://" + workload.directoryName() + "/",
                server.settings());
    }

    /** The worst case: the first lookup on a snapshot, when no directory page, block or footer is cached. */
    private List<Result> roundTrips() throws Exception {
        try (S3Server server = start()) {
            List<Result> results = new ArrayList<>();
            for (int keys : new int[] {1, 10}) {
                List<Traffic> traffic = new ArrayList<>();
                Question question = Questions.eventIds(keys, EVENTS.rows());
                for (int run = 0; run < 4; run++) {
                    server.relay().delayBy(DELAY);
                    Snapshot snapshot = Table.open(TABLE, options(server)).snapshot();
                    server.relay().delayBy(COUNTING_DELAY);
                    setup.race()
                            .once(counted(Winnow.rows("Winnow", question, () -> snapshot), server.relay(), traffic));
                }
                // The first run also loads classes, between requests that are otherwise made together.
                results.add(Result.atMost(
                        "Round trips of a first lookup of " + keys + (keys == 1 ? " key" : " keys"),
                        most(traffic.subList(1, traffic.size()), Traffic::roundTrips),
                        4));
            }
            return results;
        }
    }

    /** New processes, each of which lists the whole table. */
    private List<Result> manyObjects() throws Exception {
        try (SortedBucket bucket = new SortedBucket()) {
            fill(bucket);
            bucket.relay().delayBy(DELAY);
            Key inOneDay = new Key(
                    "event_id",
                    seq -> "day = " + TinyFiles.day(seq) + " AND "
                            + Key.EVENT_ID.condition().apply(seq));
            List<Result> results = new ArrayList<>();
            for (Key key : List.of(Key.EVENT_ID, inOneDay)) {
                List<Traffic> own = new ArrayList<>();
                String name =
                        "`winnow find` on " + OBJECTS + " objects" + (key.equals(inOneDay) ? ", in one partition" : "");
                Question question = key.among(0, (long) OBJECTS * TinyFiles.ROWS, Shape.NARROW.rowAt());
                Contender find = counted(
                        Winnow.findNarrow(
                                name,
                                question,
                                S3Server.environment(bucket.endpoint()),
                                setup.launcher(),
                                "s3://lake/t"),
                        bucket.relay(),
                        own);
                results.add(Result.alone(setup.race().jobs(find).of(find)));
                results.add(medians("Requests", own, List.of(), traffic -> traffic.requests.size(), "%.0f"));
                results.add(medians(
                        "Of them, listings",
                        own,
                        List.of(),
                        traffic -> (double) traffic.requests.stream()
                                .filter(Request::isListing)
                                .count(),
                        "%.0f"));
            }
            return results;
        }
    }

    private void fill(SortedBucket bucket) throws IOException {
        TinyFiles files = new TinyFiles(setup.workloads().scratch());
        for (int file = 0; file < OBJECTS; file++) {
            bucket.objects().put("t/" + TinyFiles.path(file), files.contents(file));
        }
        Path built = Files.createTempDirectory(setup.workloads().scratch(), "index-");
        Table.open(new DirectorySource(new BucketStorage(bucket, "t/")), Storages.local(built), TableOptions.defaults())
                .createIndex("event_id");
        for (File file : FileUtils.listFiles(built.toFile(), null, false)) {
            bucket.objects()
                    .put("t/" + Storages.INDEX_FOLDER + "/" + file.getName(), Files.readAllBytes(file.toPath()));
        }
    }

    private List<Result> redis() throws Exception {
        if (!LocalRedis.isInstalled()) {
            return List.of(Result.skipped("redis-server is not installed"));
        }
        try (S3Server server = start();
                LocalRedis redis = new LocalRedis(setup.workloads().scratch())) {

            String where = Questions.eventIds(10, EVENTS.rows())
                    .draw(new SplittableRandom())
                    .where();
            List<String> command = Processes.withEnvironment(
                    server.environment(),
                    List.of(
                            setup.launcher().toString(),
                            "find",
                            TABLE,
                            where,
                            "--count",
                            "--index-dir",
                            "s3://" + index(),
                            "--cache",
                            redis.uri()));
            long first = blockRequests(command, server.relay());
            return List.of(
                    Result.figure("Fingerprint blocks that a first process fetches", Long.toString(first)),
                    Result.atMost(
                            "Fingerprint blocks that a second process fetches",
                            (double) blockRequests(command, server.relay()),
                            0));
        }
    }

    /** The requests that start before a key segment's footer. */
    private long blockRequests(List<String> find, Relay relay) throws Exception {
        relay.resetCounts();
        String count = Processes.run(find).strip();
        if (!count.equals("10")) {
            throw new IllegalStateException("winnow find counted " + count + " rows for 10 keys.");
        }
        long blocks = 0;
        for (Request request : relay.requests()) {
            if (request.reads(".keys")) {
                try (RandomAccessFile segment = new RandomAccessFile(data() + request.target(), "r")) {
                    long trailer = segment.length() - 4 * Integer.BYTES;
                    segment.seek(trailer);
                    blocks += request.firstByte() < trailer - segment.readInt() ? 1 : 0;
                }
            }
        }
        return blocks;
    }

    /** Each workload is a bucket. The index is built through the server, once in each run. */
    private S3Server start() throws Exception {
        S3Server server = S3Server.over(data());
        server.relay().delayBy(DELAY);
        if (index == null) {
            index = indexRoot() + "/" + EVENTS.directoryName();
            S3Server.tag(setup.workloads().directory(EVENTS));
            long start = System.nanoTime();
            Table.open(TABLE, options(server)).createIndex("event_id");
            System.err.printf(
                    Locale.ROOT,
                    "  Indexed event_id in %.1f s, with %d requests for %.0f MB%n",
                    (System.nanoTime() - start) / 1e9,
                    server.relay().requests().size(),
                    server.relay().bytes() / 1e6);
        }
        return server;
    }

    private Path data() throws Exception {
        return setup.workloads().directory(EVENTS).resolveSibling("");
    }

    private String indexRoot() {
        return setup.workloads().scratch().getFileName() + "/remote-indexes";
    }

    private String index() {
        return Objects.requireNonNull(index);
    }

    private TableOptions options(S3Server server) {
        TableOptions options = TableOptions.defaults().withIndexDirectory("s3://" + index());
        for (Map.Entry<String, String> setting : server.settings().entrySet()) {
            options = options.withSetting(setting.getKey(), setting.getValue());
        }
        return options;
    }

    private static Contender counted(Contender contender, Relay relay, List<Traffic> into) {
        return new Contender(contender.name(), contender.question(), contender.warmUp(), query -> {
            relay.resetCounts();
            Answer answer = contender.engine().answer(query);
            into.add(new Traffic(relay.requests(), relay.bytes(), relay.roundTrips()));
            return answer;
        });
    }

    private static double most(List<Traffic> traffic, ToDoubleFunction<Traffic> figure) {
        return traffic.stream().mapToDouble(figure).max().orElseThrow();
    }

    private static Result medians(
            String measure, List<Traffic> own, List<Traffic> peers, ToDoubleFunction<Traffic> figure, String format) {
        Function<List<Traffic>, String> median = traffic -> String.format(
                Locale.ROOT,
                format,
                traffic.stream().mapToDouble(figure).sorted().toArray()[traffic.size() / 2]);
        return new Result(
                measure,
                median.apply(own),
                peers.isEmpty() ? "" : median.apply(peers),
                "",
                "",
                Result.Verdict.NO_TARGET);
    }
}
