package dev.winnow.advice;

import dev.winnow.Advice;
import dev.winnow.AdviceOptions;
import dev.winnow.IndexStatus;
import dev.winnow.Predicate;
import dev.winnow.advice.CostModel.Cost;
import dev.winnow.advice.CostModel.Held;
import dev.winnow.build.Job;
import dev.winnow.build.Statuses;
import dev.winnow.index.Definition;
import dev.winnow.index.FileNames;
import dev.winnow.log.Entry;
import dev.winnow.log.QueryLog.History;
import dev.winnow.log.Shape;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.Manifest;
import dev.winnow.predicate.Binder;
import dev.winnow.spi.storage.Storage;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Decides which indexes a table should have for its queries. Writes nothing. */
public final class Advisor {
    /** An index is worth building if some kind of query then reads at most this share of what it did. */
    static final double WORTH_BUILDING = 0.5;

    private static final double WORTH_KEEPING = 0.6;
    private static final int MAX_NEW_CANDIDATES = 12;

    /** A query or two among very many in a log are no reason for an index, which takes a scan to build. */
    private static final double RARE_QUERIES = 2.5;

    private static final double RARE_SHARE = 0.02;

    /** Sizes are estimates, and the budget is a bound. */
    private static final double BUDGET_SHARE = 0.995;

    /** A log says that an index is not needed only if it has this many queries, and has forgotten none of this span. */
    private static final int QUERIES_FOR_A_DROP = 10;

    private static final Duration SPAN_FOR_A_DROP = Duration.ofDays(7);

    private final Manifest manifest;
    private final IndexFiles indexFiles;
    private final IndexFiles zoneMaps;
    private final Binder binder;
    private final Job job;
    private final Map<Definition, IndexStatus> indexes;

    public Advisor(Manifest manifest, IndexFiles index, ZoneId zone, Job job) {
        this.manifest = manifest;
        this.job = job;
        indexFiles = index;
        binder = new Binder(manifest.requireSchema(), zone);
        zoneMaps = new IndexFiles(index.store(), name -> FileNames.indexOf(name).isEmpty(), reportedAlready -> {});
        indexes = index.use(view -> {
            List<IndexStatus> statuses = Statuses.ofTable(manifest, view).indexes();
            Map<Definition, IndexStatus> byDefinition = new LinkedHashMap<>();
            for (int i = 0; i < statuses.size(); i++) {
                byDefinition.put(view.definitions().get(i), statuses.get(i));
            }
            return byDefinition;
        });
    }

    public Advice advise(History history, AdviceOptions options) {
        List<Entry.Query> logged = history.of(Entry.Query.class);
        List<Predicate> workload = options.workload().orElse(null);
        int count = workload == null ? logged.size() : workload.size();
        if (count == 0) {
            return Steps.ofUpkeep(List.copyOf(indexes.values()), seekPointBytes(false));
        }
        Study study = workload == null ? studyLog(logged) : studyWorkload(workload);
        Set<String> pinned = pinned(history, workload != null);
        List<Candidate> useful =
                useful(study, pinned, workload == null ? Math.min(RARE_SHARE, RARE_QUERIES / count) : 0);
        long points = seekPointBytes(useful.stream().anyMatch(candidate -> candidate.existing() == null));
        long budget = options.budget() == Long.MAX_VALUE ? Long.MAX_VALUE : Math.max(0, options.budget() - points);
        List<Held> chosen = choose(study, useful, pinned, budget);
        return new Steps(study, useful, chosen, count, points).advice();
    }

    /** Those that the table has, and those that a refresh or a new index will add. */
    private long seekPointBytes(boolean mayCreate) {
        Storage data = manifest.data().storage();

        boolean wanted =
                (mayCreate && data.readsAreCheap()) || indexes.keySet().stream().anyMatch(each -> each.seeksIn(data));
        return indexFiles.use(view -> Statuses.ofTable(manifest, view)).seekPointBytes()
                + (wanted ? SeekPointEstimate.of(manifest, indexFiles, job).bytes() : 0);
    }

    private Study studyLog(List<Entry.Query> logged) {
        return new Study(
                manifest,
                indexes,
                (zoneRows, size) -> Observation.ofLog(logged, size),
                logged.stream().map(Entry.Query::shape),
                job);
    }

    private Study studyWorkload(List<Predicate> workload) {
        Rehearsal rehearsal = new Rehearsal(manifest, zoneMaps, binder, job);
        Stream<Shape> shapes = workload.stream().map(each -> Shape.of(binder.bind(each)));
        return new Study(
                manifest,
                indexes,
                (zoneRows, size) -> rehearsal.observe(workload, Study.MAX_SHAPES, zoneRows),
                shapes,
                job);
    }

    /** The names of the indexes that stay whatever they save: a gate cannot do without, or too little is known. */
    private Set<String> pinned(History history, boolean hasWorkload) {
        List<Entry.Query> logged = history.of(Entry.Query.class);
        boolean enough = hasWorkload
                || (logged.size() >= QUERIES_FOR_A_DROP
                        && (!history.overflowed()
                                || logged.get(logged.size() - 1).time()
                                                - logged.get(0).time()
                                        >= SPAN_FOR_A_DROP.toMillis()));
        Set<String> gates = new HashSet<>();
        history.of(Entry.Check.class).forEach(check -> gates.add(check.index()));
        Set<String> names = new HashSet<>();
        for (Definition index : indexes.keySet()) {
            if (!enough || gates.contains(index.keys().id())) {
                names.add(index.name());
            }
        }
        return names;
    }

    private static boolean isPinned(Candidate index, Set<String> pinned) {
        IndexStatus existing = index.existing();
        return existing != null && pinned.contains(existing.name());
    }

    /** The candidates that make a real difference to some kind of query. Only these have their sizes measured. */
    private List<Candidate> useful(Study study, Set<String> pinned, double leastShare) {
        List<Candidate> helpful = study.candidates().stream()
                .filter(index -> isPinned(index, pinned)
                        || study.queries().stream().anyMatch(query -> helps(study, index, query)))
                .toList();
        return Stream.concat(
                        helpful.stream().filter(index -> index.existing() != null),
                        helpful.stream()
                                .filter(index -> index.existing() == null && study.shareUsing(index) >= leastShare)
                                .sorted(Comparator.comparingDouble(study::shareUsing)
                                        .reversed())
                                .limit(MAX_NEW_CANDIDATES))
                .toList();
    }

    /** Alone, or with indexes on the query's other columns, as each side of an OR needs. */
    private static boolean helps(Study study, Candidate index, Observation query) {
        if (!study.model().uses(query.shape(), index)) {
            return false;
        }
        double enough = index.existing() == null ? WORTH_BUILDING : WORTH_KEEPING;
        List<Held> others = study.candidates().stream()
                .filter(other -> !other.isComposite()
                        && !other.keys().columns().equals(index.keys().columns()))
                .map(Held::widest)
                .toList();
        return Stream.of(List.<Held>of(), others).anyMatch(given -> {
            Cost before = study.model().of(query, given);
            Cost after = study.model()
                    .of(
                            query,
                            Stream.concat(given.stream(), Stream.of(Held.widest(index)))
                                    .toList());
            return after.rows() < enough * before.rows() || after.bytes() < enough * before.bytes();
        });
    }

    /** Measuring a size reads the column, so the other candidates are measured only if the best ones do not fit. */
    private List<Held> choose(Study study, List<Candidate> useful, Set<String> pinned, long budget) {
        boolean bounded = budget < Long.MAX_VALUE;
        List<Held> best = new Selection(study, useful, Long.MAX_VALUE)
                .best(index -> index.existing() != null, job).stream()
                        .map(held -> held.index().existing() == null
                                ? Held.widest(study.measured(held.index(), bounded))
                                : held)
                        .toList();
        long existing = sizeOf(useful.stream()
                .filter(index -> index.existing() != null)
                .map(Held::narrowest)
                .toList());
        long room = existing <= budget ? existing + (long) ((double) (budget - existing) * BUDGET_SHARE) : budget;
        if (!bounded || sizeOf(best) <= room) {
            return best;
        }
        List<Candidate> measured =
                useful.stream().map(index -> study.measured(index, true)).toList();
        return new Selection(study, measured, room).best(index -> isPinned(index, pinned), job);
    }

    static long sizeOf(List<Held> indexes) {
        return indexes.stream().mapToLong(held -> held.form().bytes()).sum();
    }
}
