package dev.winnow.plan;

import dev.winnow.Gate;
import dev.winnow.UsageException;
import dev.winnow.index.Definition;
import dev.winnow.manifest.Coverage;
import dev.winnow.manifest.DistinctWarnings;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.IndexView;
import dev.winnow.manifest.Manifest;
import dev.winnow.predicate.Binder;
import dev.winnow.predicate.Reference;
import dev.winnow.text.Names;
import dev.winnow.work.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A gate on one index of a manifest. */
public final class IndexGate implements Gate {
    private static final int KEYS_PER_JOB = 8192;

    private final Manifest manifest;
    private final IndexFiles index;
    private final Consumer<String> warnings;
    private final List<GateColumn> columns;
    private final Definition definition;

    /** For each of the index's columns, its position among the parts of a key. */
    private final int[] order;

    private volatile @Nullable Reach reach;

    /**
     * What the index covers in one view of its files.
     *
     * @param obstacle why it can prove no key absent; empty if it can
     */
    private record Reach(IndexView view, Coverage coverage, String obstacle) {}

    public IndexGate(String names, Manifest manifest, IndexFiles index, Binder binder, Consumer<String> warnings) {
        this.manifest = manifest;
        this.index = index;
        this.warnings = new DistinctWarnings(warnings);
        columns = Reference.pathsOf(binder.table().root(), names).stream()
                .map(path -> GateColumn.of(path, binder))
                .toList();
        definition = index.use(view -> view.definitions().stream()
                .filter(this::fits)
                .min(Comparator.comparingInt((Definition each) ->
                                view.coverage(each, manifest).unknownFiles())
                        .thenComparingInt(IndexGate::coarseness))
                .orElseThrow(() -> new UsageException("There is no index on " + Names.excerpt(names)
                        + ", and only an index can say that a key is absent. Create one with winnow index.")));
        order = orderOf(definition);
    }

    public Definition definition() {
        return definition;
    }

    private boolean fits(Definition candidate) {
        int[] positions = orderOf(candidate);
        return positions.length == columns.size() && Arrays.stream(positions).allMatch(position -> position >= 0);
    }

    private int[] orderOf(Definition candidate) {
        List<List<String>> indexed = candidate.keys().columns();
        int[] positions = new int[indexed.size()];
        Arrays.fill(positions, -1);
        for (int part = 0; part < positions.length; part++) {
            for (int position = 0; position < columns.size(); position++) {
                if (Probes.isOn(columns.get(position).predicate(), indexed.get(part), manifest.schema())) {
                    positions[part] = position;
                }
            }
        }
        return positions;
    }

    /** Whole values tell most keys apart, and then the longest prefix. */
    private static int coarseness(Definition candidate) {
        return candidate.keys().prefix() == 0
                ? Integer.MIN_VALUE
                : -candidate.keys().prefix();
    }

    @Override
    public boolean[] mightContainEach(List<? extends @Nullable Object> keys) {
        boolean[] answers = new boolean[keys.size()];
        KeyBatch batch = new KeyBatch(answers.length);
        int position = 0;
        for (ProbeKeys probeKeys : keysOfEach(keys)) {
            if (!probeKeys.usable()) {
                warnings.accept("The answer for some keys is \"maybe\", since " + probeKeys.obstacle() + ".");
                answers[position] = true;
            }
            for (long probeKey : probeKeys.keys()) {
                batch.add(probeKey, position);
            }
            position++;
        }
        // If a segment turns out damaged, this runs again. Answers only ever turn to "maybe", so those can stay.
        String obstacle = index.use(view -> {
            Reach current = reach(view);
            if (current.obstacle.isEmpty()) {
                batch.probe(current.coverage, answers);
            }
            return current.obstacle;
        });
        if (!obstacle.isEmpty() && !keys.isEmpty()) {
            warnings.accept(obstacle);
            Arrays.fill(answers, true);
        }
        return answers;
    }

    /** Parsing and hashing take about as long as probing, so they too run on all cores. */
    private ProbeKeys[] keysOfEach(List<? extends @Nullable Object> keys) {
        @Nullable Object[] values = keys.toArray();
        ProbeKeys[] converted = new ProbeKeys[values.length];
        Workers.inChunks(values.length, KEYS_PER_JOB, (start, end) -> {
            for (int i = start; i < end; i++) {
                converted[i] = keysOf(values[i]);
            }
        });
        return converted;
    }

    private ProbeKeys keysOf(@Nullable Object key) {
        if (order.length == 1) {
            return columns.get(0).keysOf(key, definition.keys().prefix());
        }
        if (!(key instanceof List<?> parts) || parts.size() != order.length) {
            throw new UsageException("A key of the index " + definition.name() + " has " + order.length
                    + " parts. Give them as a list.");
        }
        ProbeKeys keys = columns.get(order[0]).keysOf(parts.get(order[0]), 0);
        for (int part = 1; part < order.length; part++) {
            keys = keys.and(columns.get(order[part]).keysOf(parts.get(order[part]), 0));
        }
        return keys;
    }

    private Reach reach(IndexView view) {
        Reach known = reach;
        if (known == null || known.view != view) {
            Coverage coverage = view.coverage(definition, manifest);
            List<String> reasons = obstacles(coverage);
            known = new Reach(
                    view, coverage, reasons.isEmpty() ? "" : "Every answer is \"maybe\", since " + reasons.get(0));
            reach = known;
        }
        return known;
    }

    private List<String> obstacles(Coverage coverage) {
        List<String> reasons = new ArrayList<>();
        for (int part = 0; part < order.length; part++) {
            List<String> indexed = definition.keys().columns().get(part);
            ProbeKeys keys = ProbeKeys.of(columns.get(order[part]).predicate(), indexed, 0, manifest.schema());
            if (!keys.usable()) {
                reasons.add(keys.obstacle() + ".");
            }
        }
        int unreadable = manifest.unreadable().nextSetBit(0);
        if (unreadable >= 0) {
            reasons.add(manifest.files().get(unreadable) + " cannot be read. Finish writing it, or remove it.");
        }
        int uncovered = coverage.unknownFiles();
        if (uncovered > 0) {
            reasons.add("the index " + definition.name() + " does not cover " + uncovered + " of "
                    + manifest.files().size() + " files. Run winnow refresh.");
        }
        return reasons;
    }
}
