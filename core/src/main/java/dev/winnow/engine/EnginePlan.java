package dev.winnow.engine;

import static java.util.Objects.requireNonNull;

import dev.winnow.Predicate;
import dev.winnow.data.Field;
import dev.winnow.data.RowRanges;
import dev.winnow.data.TableSchema;
import dev.winnow.engine.EngineTable.Member;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.plan.Explainer;
import dev.winnow.plan.Prober;
import dev.winnow.plan.ReadPlan;
import dev.winnow.plan.Trust;
import dev.winnow.predicate.Binder;
import dev.winnow.predicate.Condition;
import dev.winnow.storage.FileIdentity;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows that may match in each of an engine's files. Immutable. */
public final class EnginePlan {
    /** Zone maps alone make a plan selective if they leave less than one row in so many. */
    private static final int SELECTIVE = 4;

    private final Map<String, FilePlan> files;
    private final List<Predicate> predicates = new ArrayList<>();
    private final List<ReadPlan> plans = new ArrayList<>();
    private final long indexBytesRead;
    private Totals before = Totals.NONE;
    private Totals after = Totals.NONE;

    /** How much there is of some files. */
    public record Totals(long files, long rowGroups, long rows) {
        public static final Totals NONE = new Totals(0, 0, 0);

        public Totals plus(long moreFiles, long moreRowGroups, long moreRows) {
            return new Totals(files + moreFiles, rowGroups + moreRowGroups, rows + moreRows);
        }
    }

    EnginePlan(
            IndexFiles index,
            long bytesBefore,
            List<Member> members,
            Function<Field, Predicate> filter,
            Prober prober,
            Trust trust) {
        files = new HashMap<>(2 * members.size());
        Map<Manifest, BitSet> families = new LinkedHashMap<>();
        for (Member member : members) {
            TableFile file = member.file();
            families.computeIfAbsent(member.family(), unused -> new BitSet()).set(file.number());
            before = before.plus(1, file.groupStarts().length - 1, file.rowCount());
            // Until its family's plan says otherwise, below.
            files.put(file.identity().path(), new FilePlan(member.listed(), file.groupStarts(), RowRanges.NONE, 0));
        }
        LongAdder meter = new LongAdder();
        families.forEach((family, numbers) -> {
            Predicate predicate = filter.apply(family.schema().fileSchemas().get(0));
            ReadPlan.Scope scope = new ReadPlan.Scope(numbers, prober, trust, meter);
            add(predicate, ReadPlan.of(family, index, bind(predicate, family.schema()), scope));
        });
        indexBytesRead = meter.sum() + index.bytesRead() - bytesBefore;
    }

    static Condition bind(Predicate predicate, TableSchema schema) {
        return new Binder(schema, ZoneOffset.UTC, true).bind(predicate);
    }

    private void add(Predicate predicate, ReadPlan plan) {
        for (ReadPlan.FileRows planned : plan.files()) {
            TableFile file = planned.file();
            FileIdentity listed =
                    requireNonNull(files.get(file.identity().path())).identity();
            FilePlan kept = new FilePlan(listed, file.groupStarts(), planned.rows(), predicates.size());
            files.put(file.identity().path(), kept);
            after = after.plus(1, kept.rowGroups(), planned.rows().rowCount());
        }
        predicates.add(predicate);
        plans.add(plan);
    }

    /** Null if the index does not know this version of the file, which must then be read whole. */
    public @Nullable FilePlan file(String path) {
        return files.get(path);
    }

    /** The files that the index knows. */
    public Totals before() {
        return before;
    }

    /** What is left of them. */
    public Totals after() {
        return after;
    }

    /** Whether so few rows may match that a {@link RowFinder} is likely to save more than it costs. */
    public boolean isSelective() {
        return after.rows < before.rows / SELECTIVE || plans.stream().anyMatch(ReadPlan::wasProbed);
    }

    /** What a {@link RowFinder} needs to find the exact rows. */
    public List<Predicate> predicates() {
        return List.copyOf(predicates);
    }

    /** One for each schema, for the query log. */
    public List<ReadPlan> plans() {
        return List.copyOf(plans);
    }

    public long indexBytesRead() {
        return indexBytesRead;
    }

    /** Sentences on which indexes were used, and why others were not. */
    public List<String> notes() {
        return plans.stream()
                .flatMap(plan -> Explainer.notes(plan).stream())
                .distinct()
                .toList();
    }
}
