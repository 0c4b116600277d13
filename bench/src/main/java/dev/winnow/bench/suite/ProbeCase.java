package dev.winnow.bench.suite;

import static dev.winnow.bench.data.Workload.EVENTS;

import dev.winnow.bench.data.Events;
import dev.winnow.bench.engine.Winnow;
import dev.winnow.bench.measure.Answer;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Query;
import dev.winnow.bench.measure.Question;
import dev.winnow.bench.measure.Result;
import dev.winnow.bench.measure.Timings;
import dev.winnow.index.IndexFile;
import dev.winnow.index.IndexStore;
import dev.winnow.index.KeySegment;
import dev.winnow.index.Zones;
import dev.winnow.key.Keys;
import dev.winnow.spi.data.Type;
import dev.winnow.storage.LocalStorage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;

/**
 * Which zones may hold one {@code event_id}: Winnow's segments against one split-block filter for each page of 20,000 rows.
 * Both sides hash the key, and must report the zone that holds it.
 */
final class ProbeCase {
    private static final double FILTER_BITS_PER_KEY = 10.5;
    private static final int FILTER_BLOCK_BYTES = 32;

    /** One probe is too short for the clock, so a query is this many, one after another. */
    private static final int PROBES = 1000;

    /** Far fewer than a block holds, so that probing one in this many keys meets every block. */
    private static final int PRELOAD_STEP = 16;

    private final Keys keys = new Keys(Type.integer(Long.SIZE), 0);
    private final List<OpenSegment> segments = new ArrayList<>();
    private final List<Zone> zones = new ArrayList<>();

    private record Zone(long firstSeq, long endSeq) {}

    private record OpenSegment(KeySegment segment, IndexFile.Reader reader, int firstZone) {}

    private interface Prober {
        void probe(long eventId, Hits hits);
    }

    private ProbeCase() {}

    static List<Result> run(Setup setup) throws Exception {
        ProbeCase probes = new ProbeCase();
        try {
            Winnow events = setup.unindexed(setup.workloads().directory(EVENTS));
            events.open().createIndex("event_id");
            probes.load(events, setup.workloads().files(EVENTS));
            Question question = random -> new Query(
                    PROBES + " probes",
                    random.longs(PROBES, 0, EVENTS.rows()).boxed().toList(),
                    Optional.of(Answer.text(List.of(List.of(PROBES)))));
            List<Zone> pages = pages();
            Contender winnow = probes.contender("Winnow", question, probes::probeSegments);
            Contender peer = probes.contender(pages.size() + " split-block filters", question, filters(pages));
            Timings timings = setup.race().queries(winnow, List.of(peer));
            return List.of(Result.faster(
                    "One probe, index in memory",
                    timings.of(winnow).per(PROBES),
                    timings.of(peer).per(PROBES),
                    50));
        } finally {
            probes.segments.forEach(open -> open.reader().close());
        }
    }

    private void load(Winnow events, List<Path> files) throws Exception {
        LongAdder meter = new LongAdder();
        for (IndexStore.Stored stored : new IndexStore(new LocalStorage(events.index())).list()) {
            if (stored.isKeySegment()) {
                KeySegment segment = stored.keySegment(meter);
                segments.add(new OpenSegment(segment, segment.file().reader(meter), zones.size()));
                Zones own = segment.zones();
                for (int zone = 0; zone < own.count(); zone++) {
                    Path file = events.table()
                            .resolve(segment.files()
                                    .identities()
                                    .get(own.file(zone))
                                    .path());
                    long firstSeq = files.indexOf(file) * EVENTS.rowsPerFile();
                    zones.add(new Zone(firstSeq + own.start(zone), firstSeq + own.end(zone)));
                }
            }
        }
        Hits ignored = new Hits();
        for (long seq = 0; seq < EVENTS.rows(); seq += PRELOAD_STEP) {
            probeSegments(Events.eventId(seq), ignored);
        }
    }

    private void probeSegments(long eventId, Hits hits) {
        long key = keys.ofLong(eventId);
        for (OpenSegment open : segments) {
            hits.firstZone = open.firstZone();
            open.segment().cursor(open.reader()).probe(key, hits);
        }
    }

    /** A filter for each of Winnow's small zones would only make the peer slower. */
    private static List<Zone> pages() {
        List<Zone> pages = new ArrayList<>();
        for (long file = 0; file < EVENTS.rows(); file += EVENTS.rowsPerFile()) {
            long end = file + EVENTS.rowsPerFile();
            for (long seq = file; seq < end; seq += Zones.USUAL_ROWS) {
                pages.add(new Zone(seq, Math.min(end, seq + Zones.USUAL_ROWS)));
            }
        }
        return pages;
    }

    private static Prober filters(List<Zone> pages) {
        BlockSplitBloomFilter[] filters =
                pages.parallelStream().map(ProbeCase::filter).toArray(BlockSplitBloomFilter[]::new);
        return (eventId, hits) -> {
            long hash = filters[0].hash(eventId);
            for (int zone = 0; zone < filters.length; zone++) {
                if (filters[zone].findHash(hash)) {
                    hits.report(pages.get(zone));
                }
            }
        };
    }

    private static BlockSplitBloomFilter filter(Zone zone) {
        double bytes = (zone.endSeq() - zone.firstSeq()) * FILTER_BITS_PER_KEY / Byte.SIZE;
        // The constructor that takes a size would round it up to a power of two.
        BlockSplitBloomFilter filter =
                new BlockSplitBloomFilter(new byte[(int) Math.ceil(bytes / FILTER_BLOCK_BYTES) * FILTER_BLOCK_BYTES]);
        for (long seq = zone.firstSeq(); seq < zone.endSeq(); seq++) {
            filter.insertHash(filter.hash(Events.eventId(seq)));
        }
        return filter;
    }

    private Contender contender(String name, Question question, Prober prober) {
        return new Contender(name, question, Contender.JVM_WARM_UP, query -> {
            long[] seqs = query.seqs().stream().mapToLong(Long::longValue).toArray();
            long[] eventIds = query.seqs().stream().mapToLong(Events::eventId).toArray();
            Hits hits = new Hits();
            return Answer.time(() -> {
                for (int i = 0; i < seqs.length; i++) {
                    hits.seq = seqs[i];
                    prober.probe(eventIds[i], hits);
                }
                return List.of(List.of(hits.trueHits));
            });
        });
    }

    /** Counts the reported zones that do hold the row that is looked for. */
    private final class Hits implements IntConsumer {
        private long seq;
        private int firstZone;
        private int trueHits;

        @Override
        public void accept(int number) {
            report(zones.get(firstZone + number));
        }

        void report(Zone zone) {
            trueHits += zone.firstSeq() <= seq && seq < zone.endSeq() ? 1 : 0;
        }
    }
}
