package dev.winnow.plan;

import dev.winnow.Explanation;
import dev.winnow.Explanation.Stage;
import dev.winnow.Remedy;
import dev.winnow.index.KeySpec;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.index.Zones;
import dev.winnow.key.KeyScheme;
import dev.winnow.key.Probe;
import dev.winnow.manifest.IndexView;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.plan.ReadPlan.FileRows;
import dev.winnow.predicate.BoundPredicate;
import dev.winnow.predicate.Condition;
import dev.winnow.predicate.Reference;
import dev.winnow.predicate.ValueSet;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.text.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;

/** Puts a plan into figures and words. Each stage is worked out anew with the ones before it. */
public final class Explainer {
    private static final int MAX_NOTES = 30;
    private static final int MAX_NAMED_FILES = 1_000;
    private static final int LONGEST_SUGGESTED_PREFIX = 64;
    private static final List<String> STAGES =
            List.of("table", "partitions", "zone maps", "Bloom index", "file statistics", "native filters");

    private Explainer() {}

    /** If there is a reason why no index is at work at all, it takes the place of the notes on indexes. */
    public static Explanation explain(ReadPlan plan, Optional<String> whyUnindexed) {
        Manifest manifest = plan.manifest();
        List<FileRows> table = FileRows.allOf(manifest);
        LongAdder filterBytes = new LongAdder();
        List<FileRows> last = plan.byFiles(true, filterBytes);
        // Taken now, since a query does not fetch the blocks that showing the stages apart needs.
        long indexBytes = plan.indexBytesRead();
        List<List<FileRows>> kept = List.of(
                table,
                ReadPlan.byPartitions(manifest, plan.condition()),
                plan.byZoneMaps(),
                plan.files(),
                plan.byFiles(false, new LongAdder()),
                last);
        List<Stage> stages = new ArrayList<>();
        for (String name : STAGES) {
            stages.add(stage(name, kept.get(stages.size())));
        }
        List<String> notes = new ArrayList<>(whyUnindexed.map(List::of).orElseGet(() -> notes(plan)));
        FetchEstimate fetch = new FetchEstimate(plan, last);
        fetch.note().ifPresent(notes::add);
        List<String> paths = last.stream()
                .limit(MAX_NAMED_FILES)
                .map(planned -> planned.file().identity().path())
                .toList();
        return new Explanation(
                stages,
                notes,
                indexBytes,
                fetch.bytes() + filterBytes.sum(),
                filterBytes.sum(),
                Tiles.of(manifest.files(), kept),
                paths);
    }

    private static Stage stage(String name, List<FileRows> files) {
        long groups = 0;
        long zones = 0;
        long rows = 0;
        long bytes = 0;
        for (FileRows planned : files) {
            TableFile file = planned.file();
            for (int group = 0; group < file.groupCount(); group++) {
                RowRanges inGroup = planned.rows().slice(file.groupStarts()[group], file.groupStarts()[group + 1]);
                groups += inGroup.isEmpty() ? 0 : 1;
                for (int range = 0; range < inGroup.size(); range++) {
                    zones += (inGroup.end(range) - inGroup.start(range) + Zones.USUAL_ROWS - 1) / Zones.USUAL_ROWS;
                }
            }
            rows += planned.rows().rowCount();
            bytes += planned.bytes();
        }
        return new Stage(name, files.size(), groups, zones, rows, bytes);
    }

    /** Sentences on which indexes were used, and why others were not. */
    public static List<String> notes(ReadPlan plan) {
        Manifest manifest = plan.manifest();
        Set<String> notes = new LinkedHashSet<>(plan.index().problems());
        Map<FileIdentity, ZoneMapSegment.Entry> zoneMaps = plan.index().use(view -> view.zoneMaps(manifest));
        long mapped = manifest.files().stream()
                .filter(file -> zoneMaps.containsKey(file.identity()))
                .count();
        // Zone maps do nothing for a search inside strings.
        boolean inVain = !plan.condition().predicates().isEmpty()
                && plan.condition().predicates().stream()
                        .allMatch(test -> test.isPattern() && !test.isOnPartition() && !couldBeProbed(test));
        if (mapped < manifest.files().size() && !inVain) {
            notes.add(
                    mapped == 0 && plan.index().files().isEmpty()
                            ? "The table has no index, so every file's footer is read. " + Remedy.CREATE_INDEX
                            : "The zone maps cover " + mapped + " of "
                                    + manifest.files().size()
                                    + " files; the others are new or changed. " + Remedy.REFRESH);
        }
        if (zoneMaps.values().stream().anyMatch(entry -> !entry.segment().isCurrent())) {
            notes.add(
                    "Another version of Winnow wrote some zone maps, so their bounds are not used. " + Remedy.REFRESH);
        }
        Set<String> used = new HashSet<>();
        Set<List<String>> indexed = new HashSet<>();
        for (Probes.Attempt attempt : plan.probes().attempts()) {
            KeySpec keys = attempt.index().keys();
            for (int part = 0; part < keys.columns().size(); part++) {
                Reference reference = keys.find(manifest.schema().root(), part);
                indexed.add(reference == null ? keys.columns().get(part) : reference.names());
            }
            if (attempt.hits() != null) {
                used.add(attempt.index().name());
            }
        }
        for (Probes.Attempt attempt : plan.probes().attempts()) {
            boolean composite = attempt.index().keys().columns().size() > 1;
            // If one index on a column serves the test, the others on that column need no note.
            boolean served = composite
                    ? used.contains(attempt.index().name())
                    : !plan.probes().of(attempt.predicate()).isEmpty();
            if (attempt.hits() != null || !served) {
                notes.add(describe(attempt, manifest));
            }
        }
        for (BoundPredicate predicate : plan.condition().predicates()) {
            if (!predicate.isOnPartition()
                    && !indexed.contains(predicate.reference().names())) {
                notes.add(
                        couldBeProbed(predicate)
                                ? predicate.reference()
                                        + " has no index, so only the files' own statistics and filters can rule rows out."
                                : "No Bloom index can serve this test of " + predicate.reference()
                                        + ", so only zone maps and the files' own statistics can rule rows out.");
            }
            int prefix = plan.probes().of(predicate).isEmpty() ? fixedPrefix(predicate) : 0;
            if (prefix > 0) {
                notes.add("A prefix index on " + predicate.reference() + " of at most " + prefix
                        + " bytes can look up the start that this test fixes. " + Remedy.CREATE_PREFIX_INDEX);
            }
            if (plan.probes().of(predicate).isEmpty() && !predicate.isOnPartition()) {
                notes.addAll(SearchNotes.unserved(predicate));
            }
        }
        if (!used.isEmpty() && !plan.probes().narrows(plan.condition()) && hasOr(plan.condition())) {
            notes.add("An OR reads what any of its sides needs, and one side here cannot use an index.");
        }
        List<String> list = new ArrayList<>(notes);
        return list.subList(0, Math.min(list.size(), MAX_NOTES));
    }

    /** Whether some kind of index on the predicate's column could answer it. */
    private static boolean couldBeProbed(BoundPredicate predicate) {
        ValueSet values = predicate.typicalValues();
        return !predicate.matchesNull()
                && (values == null
                        || values.keyedCodes() != null
                        || values.commonPrefixLength(1) > 0
                        || !KeyScheme.searching(values, predicate.isTokenTest()).isEmpty());
    }

    /** The leading bytes that a pattern or a range of strings fixes in every file; 0 if an index could not use any. */
    private static int fixedPrefix(BoundPredicate predicate) {
        if (predicate.isOnPartition()) {
            return 0;
        }
        return predicate.table().fileSchemas().stream()
                .map(predicate::in)
                .filter(binding -> binding.access().target() != null)
                .mapToInt(binding -> binding.values().commonPrefixLength(LONGEST_SUGGESTED_PREFIX))
                .min()
                .orElse(0);
    }

    private static String describe(Probes.Attempt attempt, Manifest manifest) {
        String index = "The index " + Names.excerpt(attempt.index().name());
        if (attempt.probe() instanceof Probe.Unusable unusable) {
            return index + " was not used for " + attempt.predicate().reference() + ": " + unusable.reason() + ".";
        }
        Hits hits = Objects.requireNonNull(attempt.hits());
        int missing = hits.coverage().incompleteFiles().cardinality();
        return index + " was probed for " + SearchNotes.probed(attempt, hits, manifest)
                + (missing == 0
                        ? ""
                        : " It does not cover " + missing + " of "
                                + manifest.files().size() + " files, which are read without it. " + Remedy.REFRESH);
    }

    private static boolean hasOr(Condition condition) {
        return (condition instanceof Condition.Any && condition.parts().size() > 1)
                || condition.parts().stream().anyMatch(Explainer::hasOr);
    }

    /** The names of the indexes that a plan for this condition would probe. */
    public static List<String> indexesFor(Condition condition, IndexView view) {
        return Probes.indexesFor(condition, view);
    }
}
