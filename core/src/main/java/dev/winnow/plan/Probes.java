package dev.winnow.plan;

import dev.winnow.data.TableSchema;
import dev.winnow.index.Definition;
import dev.winnow.index.KeySpec;
import dev.winnow.key.Probe;
import dev.winnow.manifest.IndexView;
import dev.winnow.manifest.Manifest;
import dev.winnow.predicate.BoundPredicate;
import dev.winnow.predicate.Condition;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.storage.Paced;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The answers of the merged Bloom indexes for each part of a condition. Immutable once made. */
final class Probes {
    /**
     * An index that is on a tested column.
     *
     * @param hits null if it could not be used, and then the probe says why
     */
    record Attempt(
            Definition index,
            BoundPredicate predicate,
            Probe probe,
            @Nullable Hits hits) {}

    private record Request(Condition condition, Definition index, BoundPredicate predicate, Probe probe) {}

    private final Manifest manifest;
    private final IndexView view;

    private final IdentityHashMap<Condition, List<Hits>> hits = new IdentityHashMap<>();
    private final List<Attempt> attempts = new ArrayList<>();

    Probes(Condition condition, Manifest manifest, IndexView view, Prober prober, LongAdder meter, Paced store) {
        this.manifest = manifest;
        this.view = view;
        List<Request> requests = requests(condition, view);
        attempts.addAll(prober.runAll(requests, store, request -> attempt(request, prober, meter)));
        for (int i = 0; i < requests.size(); i++) {
            Attempt attempt = attempts.get(i);
            if (attempt.hits != null) {
                hits.computeIfAbsent(requests.get(i).condition, unused -> new ArrayList<>())
                        .add(attempt.hits);
            }
        }
    }

    /** The names of the indexes that would be probed for a condition. Only their definitions are read. */
    static List<String> indexesFor(Condition condition, IndexView view) {
        return requests(condition, view).stream()
                .filter(request -> request.probe.isUsable())
                .map(request -> request.index.name())
                .toList();
    }

    private static List<Request> requests(Condition condition, IndexView view) {
        List<Request> requests = new ArrayList<>();
        visit(condition, List.of(), view, requests);
        return requests;
    }

    /** The predicates that are ANDed around a part hold wherever it matters, so they may complete a composite key. */
    private static void visit(
            Condition condition, List<BoundPredicate> around, IndexView view, List<Request> requests) {
        List<BoundPredicate> own = new ArrayList<>();
        if (condition instanceof BoundPredicate predicate) {
            own.add(predicate);
        } else if (condition instanceof Condition.All) {
            condition.parts().forEach(part -> {
                if (part instanceof BoundPredicate predicate) {
                    own.add(predicate);
                }
            });
        }
        List<BoundPredicate> known = new ArrayList<>(own);
        known.addAll(around);
        for (Definition index : view.definitions()) {
            if (index.keys().columns().size() > 1) {
                probeComposite(condition, index, own, known, requests);
            } else {
                for (BoundPredicate predicate : own) {
                    if (isOn(predicate, index, 0)) {
                        requests.add(new Request(
                                predicate, index, predicate, probe(predicate, index.keys(), 0, predicate.table())));
                    }
                }
            }
        }
        for (Condition part : condition.parts()) {
            if (!(part instanceof BoundPredicate && condition instanceof Condition.All)) {
                visit(part, known, view, requests);
            }
        }
    }

    private static void probeComposite(
            Condition condition,
            Definition index,
            List<BoundPredicate> own,
            List<BoundPredicate> known,
            List<Request> requests) {
        int size = index.keys().columns().size();
        BoundPredicate first = own.stream()
                .filter(predicate -> IntStream.range(0, size).anyMatch(part -> isOn(predicate, index, part)))
                .findFirst()
                .orElse(null);
        if (first == null) {
            return;
        }
        List<Probe> parts = new ArrayList<>();
        for (int part = 0; part < size; part++) {
            Probe probe = new Probe.Unusable("it needs = or IN on each of its columns, joined by AND");
            for (BoundPredicate predicate : known) {
                if (!probe.isUsable() && isOn(predicate, index, part)) {
                    probe = probe(predicate, index.keys(), part, predicate.table());
                }
            }
            parts.add(probe);
        }
        requests.add(new Request(condition, index, first, index.keys().scheme().join(parts)));
    }

    private Attempt attempt(Request request, Prober prober, LongAdder meter) {
        Probe probe = request.probe;
        Hits found = probe.isUsable() ? new Hits(view.coverage(request.index, manifest), probe, prober, meter) : null;
        return new Attempt(request.index, request.predicate, probe, found);
    }

    /** The probe for a predicate on one part of a key, in each type that the table's files store that part in. */
    static Probe probe(BoundPredicate predicate, KeySpec keys, int part, TableSchema table) {
        if (predicate.matchesNull()) {
            return new Probe.Unusable("the test also matches nulls, which an index does not hold");
        }
        if (predicate.isNegated()) {
            return new Probe.Unusable("an index finds the rows that have a value, and this test excludes values");
        }
        List<Probe> probes = new ArrayList<>();
        Set<Type> done = new HashSet<>();
        for (Field schema : table.fileSchemas()) {
            Field tested = predicate.in(schema).access().target();
            // Where the file lacks the column, no row passes and no key is needed.
            if (tested == null) {
                continue;
            }
            Reference indexed = keys.find(schema, part);
            if (indexed == null
                    || !indexed.target().equals(tested)
                    || tested.type().isNested()) {
                return new Probe.Unusable("some files store a different column under that name");
            }
            if (done.add(tested.type())) {
                probes.add(keys.scheme().probe(predicate.in(schema).values()));
            }
        }
        return Probe.or(probes);
    }

    private static boolean isOn(BoundPredicate predicate, Definition index, int part) {
        return isOn(predicate, index.keys(), part, predicate.table());
    }

    /** A folder's value overrides what a file stores, so an index says nothing of a partition column. */
    static boolean isOn(BoundPredicate predicate, KeySpec keys, int part, TableSchema table) {
        Reference indexed = predicate.isOnPartition() ? null : keys.find(table.root(), part);
        return indexed != null && indexed.fields().equals(predicate.reference().fields());
    }

    List<Hits> of(Condition condition) {
        return hits.getOrDefault(condition, List.of());
    }

    List<Attempt> attempts() {
        return attempts;
    }

    /** Whether the indexes rule rows out for a condition. An OR needs that for each of its sides. */
    boolean narrows(Condition condition) {
        return condition instanceof Condition.Any
                ? condition.parts().stream().allMatch(this::narrows)
                : !of(condition).isEmpty() || condition.parts().stream().anyMatch(this::narrows);
    }

    /** The numbers of the files that the indexes leave for a condition. */
    BitSet files(Condition condition) {
        BitSet left = new BitSet();
        if (condition instanceof Condition.Any) {
            condition.parts().forEach(arm -> left.or(files(arm)));
        } else {
            left.set(0, manifest.files().size());
            of(condition).forEach(found -> left.and(found.files()));
            condition.parts().forEach(part -> left.and(files(part)));
        }
        return left;
    }
}
