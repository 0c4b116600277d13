package dev.winnow.plan;

import dev.winnow.data.TableSchema;
import dev.winnow.index.Definition;
import dev.winnow.manifest.IndexView;
import dev.winnow.manifest.Manifest;
import dev.winnow.predicate.BoundPredicate;
import dev.winnow.predicate.Condition;
import dev.winnow.predicate.Reference;
import dev.winnow.work.Network;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The answers of the merged Bloom indexes for each part of a condition. Immutable once made. */
final class Probes {
    /**
     * An index that is on a tested column.
     *
     * @param hits null if it could not be used, and then the keys say why
     */
    record Attempt(
            Definition index,
            Reference column,
            ProbeKeys keys,
            @Nullable Hits hits) {}

    private record Request(Condition condition, Definition index, Reference column, ProbeKeys keys) {}

    private final Manifest manifest;
    private final IndexView view;
    private final List<Request> requests = new ArrayList<>();
    private final IdentityHashMap<Condition, List<Hits>> hits = new IdentityHashMap<>();
    private final List<Attempt> attempts = new ArrayList<>();

    Probes(Condition condition, Manifest manifest, IndexView view, Prober prober, LongAdder meter, boolean sideBySide) {
        this.manifest = manifest;
        this.view = view;
        visit(condition, List.of());
        List<Attempt> made =
                sideBySide ? Network.mapUnchecked(requests, request -> attempt(request, prober, meter)) : null;
        for (int i = 0; i < requests.size(); i++) {
            Attempt attempt = made == null ? attempt(requests.get(i), prober, meter) : made.get(i);
            attempts.add(attempt);
            if (attempt.hits != null) {
                hits.computeIfAbsent(requests.get(i).condition, unused -> new ArrayList<>())
                        .add(attempt.hits);
            }
        }
    }

    /** The predicates that are ANDed around a part hold wherever it matters, so they may complete a composite key. */
    private void visit(Condition condition, List<BoundPredicate> around) {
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
                probeComposite(condition, index, own, known);
            } else {
                for (BoundPredicate predicate : own) {
                    if (isOn(predicate, index.keys().columns().get(0))) {
                        requests.add(new Request(predicate, index, predicate.reference(), keys(predicate, index, 0)));
                    }
                }
            }
        }
        for (Condition part : condition.parts()) {
            if (!(part instanceof BoundPredicate && condition instanceof Condition.All)) {
                visit(part, known);
            }
        }
    }

    private void probeComposite(
            Condition condition, Definition index, List<BoundPredicate> own, List<BoundPredicate> known) {
        List<List<String>> columns = index.keys().columns();
        BoundPredicate first = own.stream()
                .filter(predicate -> columns.stream().anyMatch(column -> isOn(predicate, column)))
                .findFirst()
                .orElse(null);
        if (first == null) {
            return;
        }
        ProbeKeys keys = null;
        for (int part = 0; part < columns.size(); part++) {
            ProbeKeys partKeys = ProbeKeys.none("it needs = or IN on each of its columns, joined by AND");
            for (BoundPredicate predicate : known) {
                if (!partKeys.usable() && isOn(predicate, columns.get(part))) {
                    partKeys = keys(predicate, index, part);
                }
            }
            keys = keys == null ? partKeys : keys.and(partKeys);
        }
        requests.add(new Request(condition, index, first.reference(), Objects.requireNonNull(keys)));
    }

    private Attempt attempt(Request request, Prober prober, LongAdder meter) {
        ProbeKeys keys = request.keys;
        Hits found =
                keys.usable() ? new Hits(view.coverage(request.index, manifest), keys.keys(), prober, meter) : null;
        return new Attempt(request.index, request.column, keys, found);
    }

    private ProbeKeys keys(BoundPredicate predicate, Definition index, int part) {
        return ProbeKeys.of(
                predicate, index.keys().columns().get(part), index.keys().prefix(), manifest.schema());
    }

    private boolean isOn(BoundPredicate predicate, List<String> column) {
        return isOn(predicate, column, manifest.schema());
    }

    /** A folder's value overrides what a file stores, so an index says nothing of a partition column. */
    static boolean isOn(BoundPredicate predicate, List<String> column, TableSchema table) {
        if (predicate.isOnPartition() || !predicate.reference().column().name().equalsIgnoreCase(column.get(0))) {
            return false;
        }
        Reference indexed = Reference.find(table.root(), column);
        return indexed != null && indexed.fields().equals(predicate.reference().fields());
    }

    List<Hits> of(Condition condition) {
        return hits.getOrDefault(condition, List.of());
    }

    List<Attempt> attempts() {
        return attempts;
    }

    /** The numbers of the files that the indexes leave for a condition, or null if they leave all. */
    @Nullable
    BitSet files(Condition condition) {
        if (condition instanceof Condition.Any) {
            BitSet union = new BitSet();
            for (Condition arm : condition.parts()) {
                BitSet files = files(arm);
                if (files == null) {
                    return null;
                }
                union.or(files);
            }
            return union;
        }
        BitSet left = null;
        for (Hits found : of(condition)) {
            left = intersect(left, found.files());
        }
        for (Condition part : condition.parts()) {
            left = intersect(left, files(part));
        }
        return left;
    }

    private static @Nullable BitSet intersect(@Nullable BitSet a, @Nullable BitSet b) {
        if (a == null || b == null) {
            return a == null ? b : a;
        }
        a.and(b);
        return a;
    }
}
