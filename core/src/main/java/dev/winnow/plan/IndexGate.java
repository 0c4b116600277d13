package dev.winnow.plan;

import dev.winnow.Gate;
import dev.winnow.Remedy;
import dev.winnow.UsageException;
import dev.winnow.index.Definition;
import dev.winnow.key.KeyScheme;
import dev.winnow.key.Probe;
import dev.winnow.manifest.Coverage;
import dev.winnow.manifest.DistinctWarnings;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.IndexView;
import dev.winnow.manifest.Manifest;
import dev.winnow.predicate.Binder;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.text.Names;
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
     * @param obstacles why it can prove no key absent, if that is so
     */
    private record Reach(IndexView view, Coverage coverage, List<String> obstacles) {}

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
                        .thenComparingInt(each -> -each.keys().scheme().fineness()))
                .orElseThrow(() -> new UsageException("There is no index on " + Names.excerpt(names)
                        + ", and only an index can say that a key is absent. " + Remedy.CREATE_INDEX)));
        order = orderOf(definition);
    }

    public Definition definition() {
        return definition;
    }

    private boolean fits(Definition candidate) {
        int[] positions = orderOf(candidate);
        return positions.length == columns.size()
                && Arrays.stream(positions).allMatch(position -> position >= 0)
                && columns.stream()
                        .allMatch(column -> column.suits(candidate.keys().scheme()));
    }

    private int[] orderOf(Definition candidate) {
        int[] positions = new int[candidate.keys().columns().size()];
        Arrays.fill(positions, -1);
        for (int part = 0; part < positions.length; part++) {
            for (int position = 0; position < columns.size(); position++) {
                if (Probes.isOn(columns.get(position).predicate(), candidate.keys(), part, manifest.schema())) {
                    positions[part] = position;
                }
            }
        }
        return positions;
    }

    @Override
    public boolean[] mightContainEach(List<? extends @Nullable Object> keys) {
        boolean[] answers = new boolean[keys.size()];
        KeyBatch batch = new KeyBatch(answers.length);
        int position = 0;
        for (Probe probe : probeEach(keys)) {
            if (probe instanceof Probe.Unusable unusable) {
                warnings.accept("The answer for some keys is \"maybe\", since " + unusable.reason() + ".");
                answers[position] = true;
            }
            for (long probeKey : probe.keys()) {
                batch.add(probeKey, position);
            }
            position++;
        }
        // If a segment turns out damaged, this runs again. Answers only ever turn to "maybe", so those can stay.
        List<String> obstacles = index.use(view -> {
            Reach current = reach(view);
            if (current.obstacles.isEmpty()) {
                batch.probe(current.coverage, answers);
            }
            return current.obstacles;
        });
        if (!obstacles.isEmpty() && !keys.isEmpty()) {
            warnings.accept("Every answer is \"maybe\", since " + obstacles.get(0));
            Arrays.fill(answers, true);
        }
        return answers;
    }

    /** Parsing and hashing take about as long as probing, so they too run on all cores. */
    private Probe[] probeEach(List<? extends @Nullable Object> keys) {
        @Nullable Object[] values = keys.toArray();
        Probe[] converted = new Probe[values.length];
        Workers.inChunks(values.length, KEYS_PER_JOB, (start, end) -> {
            for (int i = start; i < end; i++) {
                converted[i] = probe(values[i]);
            }
        });
        return converted;
    }

    private Probe probe(@Nullable Object key) {
        KeyScheme scheme = definition.keys().scheme();
        if (order.length == 1) {
            return columns.get(0).probe(key, scheme);
        }
        if (!(key instanceof List<?> parts) || parts.size() != order.length) {
            throw new UsageException("A key of the index " + definition.name() + " has " + order.length
                    + " parts. Give them as a list.");
        }
        List<Probe> probes = new ArrayList<>();
        for (int position : order) {
            probes.add(columns.get(position).probe(parts.get(position), scheme));
        }
        return scheme.join(probes);
    }

    private Reach reach(IndexView view) {
        Reach known = reach;
        if (known == null || known.view != view) {
            Coverage coverage = view.coverage(definition, manifest);
            known = new Reach(view, coverage, obstacles(coverage));
            reach = known;
        }
        return known;
    }

    private List<String> obstacles(Coverage coverage) {
        List<String> reasons = new ArrayList<>();
        for (int part = 0; part < order.length; part++) {
            Probe probe =
                    Probes.probe(columns.get(order[part]).predicate(), definition.keys(), part, manifest.schema());
            if (probe instanceof Probe.Unusable unusable) {
                reasons.add(unusable.reason() + ".");
            }
        }
        if (columns.stream().anyMatch(GateColumn::isSometimesList)) {
            reasons.add("the column is a list in only some of the files. Use a query.");
        }
        int unreadable = manifest.unreadable().nextSetBit(0);
        if (unreadable >= 0) {
            reasons.add(manifest.files().get(unreadable) + " cannot be read. Finish writing it, or remove it.");
        }
        int uncovered = coverage.unknownFiles();
        if (uncovered > 0) {
            reasons.add("the index " + definition.name() + " does not cover " + uncovered + " of "
                    + manifest.files().size() + " files. " + Remedy.REFRESH);
        }
        return reasons;
    }
}
