package dev.winnow.advice;

import com.dynatrace.hash4j.distinctcount.HyperLogLog;
import dev.winnow.ColumnChoice;
import dev.winnow.build.Job;
import dev.winnow.build.KeyReader;
import dev.winnow.data.Bounds;
import dev.winnow.index.KeySpec;
import dev.winnow.index.Zones;
import dev.winnow.key.KeyScheme;
import dev.winnow.key.Keys;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.work.Workers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Picks the columns worth an index: those that people look up by equality, whose values are in few zones, and whose
 * row groups overlap so much that zone maps cannot tell them apart.
 */
public record ColumnChooser(Manifest manifest, Job job) {
    private static final int SAMPLED_ZONES = 32;
    private static final int MAX_CHOSEN = 8;
    private static final int SKETCH_PRECISION = 12;

    /** An index is worth its size if a lookup then reads at most this share of the zones. */
    private static final double MAX_SHARE_WITH_INDEX = 0.25;

    /** Zone maps serve a column if a lookup's value lies within the bounds of at most this share of other groups. */
    private static final double MAX_OVERLAP = 0.05;

    private record Measured(HyperLogLog distinct, Bounds bounds) {}

    private record Judged(ColumnChoice choice, double distinct) {}

    public List<ColumnChoice> choose() {
        List<TableFile.Slice> zones = Sample.zones(Sample.of(manifest, job, 0).all(), Zones.USUAL_ROWS, SAMPLED_ZONES);
        List<Reference> leaves = new ArrayList<>();
        for (Field column : manifest.schema().root().children()) {
            collectLeaves(Reference.to(column), leaves);
        }
        job.begin("Sampling columns", leaves.size());
        List<Judged> judged = new ArrayList<>();
        Workers.mapUnchecked(leaves, leaf -> {
                    job.advance(1);
                    return judge(leaf, zones);
                })
                .forEach(judged::addAll);
        List<Judged> best = judged.stream()
                .filter(column -> column.choice.chosen())
                .sorted(Comparator.comparingDouble(Judged::distinct).reversed())
                .limit(MAX_CHOSEN)
                .toList();
        return judged.stream()
                .map(column -> !column.choice.chosen() || best.contains(column)
                        ? column.choice
                        : new ColumnChoice(
                                column.choice.column(),
                                false,
                                "an index would help, but " + MAX_CHOSEN + " other columns have more distinct values"))
                .toList();
    }

    private static void collectLeaves(Reference reference, List<Reference> into) {
        if (!reference.target().type().isNested()) {
            into.add(reference);
        }
        reference.target().children().forEach(child -> collectLeaves(reference.then(child, null), into));
    }

    private List<Judged> judge(Reference leaf, List<TableFile.Slice> zones) {
        KeySpec whole = KeySpec.on(List.of(leaf), KeyScheme.VALUE);
        String unfit = unfit(leaf);
        if (unfit != null) {
            return List.of(verdict(whole, false, unfit, 0));
        }
        return StringKinds.schemesFor(leaf, zones, manifest).stream()
                .map(scheme -> judge(KeySpec.on(List.of(leaf), scheme), leaf, zones))
                .toList();
    }

    private Judged judge(KeySpec keys, Reference leaf, List<TableFile.Slice> zones) {
        List<Measured> measured =
                zones.stream().map(zone -> measure(keys, zone)).toList();
        boolean terms = keys.scheme().hasManyKeysPerValue();
        HyperLogLog all = HyperLogLog.create(SKETCH_PRECISION);
        double inZones = 0;
        for (Measured zone : measured) {
            all.add(zone.distinct);
            inZones += zone.distinct.getDistinctCountEstimate();
        }
        long rows = TableFile.Slice.rowCount(zones);
        double distinct = all.getDistinctCountEstimate();
        if (distinct < 1) {
            return verdict(keys, false, "it has no values in the sample", 0);
        }
        String values = String.format(
                Locale.ROOT,
                "about %,d distinct %s in %,d sampled rows",
                Math.round(leaf.isUnderRepeated() || terms ? distinct : Math.min(distinct, (double) rows)),
                terms ? "words" : "values",
                rows);
        double zonesPerValue = inZones / distinct;
        // With a zone or two in the sample, only the repeats within a zone say how common a value is.
        boolean rare = zones.size() * MAX_SHARE_WITH_INDEX >= 2
                ? zonesPerValue <= zones.size() * MAX_SHARE_WITH_INDEX
                : distinct >= rows * MAX_SHARE_WITH_INDEX;
        if (!rare) {
            String share = Steps.percent(Math.min(1, zonesPerValue / zones.size()));
            return verdict(
                    keys, false, values + "; a value is in " + share + " of the zones, so little could be skipped", 0);
        }
        double overlap = !keys.scheme().calls().isEmpty()
                ? 1
                : Sample.overlap(zones, measured.stream().map(Measured::bounds).toList());
        if (overlap <= MAX_OVERLAP) {
            return verdict(keys, false, values + ", but they are in order, so zone maps already find them", 0);
        }
        return verdict(
                keys,
                true,
                values + ", and zone maps alone would read " + Steps.percent(overlap) + " of the table",
                distinct);
    }

    private @Nullable String unfit(Reference leaf) {
        if (manifest.schema().isPartition(leaf.column())) {
            return "it is a partition column, so its folders already skip files";
        }
        Type type = leaf.target().type();
        if (leaf.listDepth() > 1) {
            return "predicates cannot reach a list inside a list";
        }
        boolean measure = type.kind() == Type.Kind.FLOAT || (type.kind() == Type.Kind.DECIMAL && type.scale() > 0);
        return measure || type.isTimeOrTimestamp()
                ? "a " + type + " is seldom looked up by its exact value; name it if this one is"
                : null;
    }

    private Measured measure(KeySpec spec, TableFile.Slice zone) {
        return manifest.data().read(zone.file(), (source, footer) -> {
            HyperLogLog distinct = HyperLogLog.create(SKETCH_PRECISION);
            try (KeyReader reader = new KeyReader(spec, zone, source, footer)) {
                reader.read(zone.rows().rowCount(), (keys, count) -> {
                    for (int i = 0; i < count; i++) {
                        distinct.add(keys[i] << (Long.SIZE - Keys.BITS));
                    }
                });
            }
            return new Measured(distinct, Sample.bounds(spec, zone, footer, manifest));
        });
    }

    private static Judged verdict(KeySpec keys, boolean chosen, String reason, double distinct) {
        return new Judged(new ColumnChoice(keys.columnNames().get(0), chosen, reason), distinct);
    }
}
