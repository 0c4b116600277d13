package dev.winnow.spi;

import dev.winnow.Predicate;
import dev.winnow.data.TableSchema;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.plan.Explainer;
import dev.winnow.plan.ProbeMetrics;
import dev.winnow.plan.Prober;
import dev.winnow.plan.ReadPlan;
import dev.winnow.predicate.Binder;
import dev.winnow.predicate.Condition;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.source.Trust;
import dev.winnow.table.TableSnapshot;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows that may match in each of an engine's files. Immutable. */
public final class ScanPlan {
    /** Zone maps alone make a plan selective if they leave less than one row in so many. */
    private static final int SELECTIVE = 4;

    private final ReadPlan plan;
    private final List<Predicate> predicates = new ArrayList<>();
    private final Map<Integer, RowRanges> kept = new HashMap<>();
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

    ScanPlan(TableSnapshot snapshot, Function<Field, Predicate> filter, Prober prober, Trust trust) {
        Manifest manifest = snapshot.manifest();
        List<Condition> bySchema = new ArrayList<>();
        for (Field schema : manifest.schema().fileSchemas()) {
            Predicate predicate = filter.apply(schema);
            predicates.add(predicate);
            bySchema.add(new Condition.InFiles(schema, bind(predicate, schema)));
        }
        Condition condition = bySchema.size() == 1 ? bySchema.get(0).parts().get(0) : new Condition.Any(bySchema);
        plan = ReadPlan.of(manifest, snapshot.index(), condition, prober, trust);
        for (TableFile file : manifest.files()) {
            before = before.plus(1, file.groupStarts().length - 1, file.rowCount());
        }
        for (ReadPlan.FileRows planned : plan.files()) {
            kept.put(planned.file().number(), planned.rows());
            FilePlan left =
                    new FilePlan(planned.file().identity(), planned.file().groupStarts(), planned.rows(), 0);
            after = after.plus(1, left.rowGroups(), planned.rows().rowCount());
        }
        indexBytesRead =
                new ProbeMetrics(plan).ownIndexBytes() + snapshot.recorder().chargeSharedBytes();
    }

    static Condition bind(Predicate predicate, Field fileSchema) {
        return new Binder(TableSchema.of(List.of(fileSchema), List.of()), ZoneOffset.UTC, true).bind(predicate);
    }

    /** Null if the index does not know this version of the file, which must then be read whole. */
    public @Nullable FilePlan file(String path) {
        TableFile file = plan.manifest().file(path);
        if (file == null) {
            return null;
        }
        RowRanges rows = kept.get(file.number());
        if (rows == null) {
            return new FilePlan(file.identity(), file.groupStarts(), RowRanges.NONE, 0);
        }
        int predicate = plan.manifest().schema().fileSchemas().indexOf(file.schema());
        return new FilePlan(file.identity(), file.groupStarts(), rows, predicate, plan.layout(file, rows));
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
        return after.rows < before.rows / SELECTIVE || plan.wasProbed();
    }

    /** What a {@link RowFinder} needs to find the exact rows: the filter's predicate for each of the files' schemas. */
    public List<Predicate> predicates() {
        return List.copyOf(predicates);
    }

    public long indexBytesRead() {
        return indexBytesRead;
    }

    /** Sentences on which indexes were used, and why others were not. */
    public List<String> notes() {
        return Explainer.notes(plan);
    }

    ReadPlan plan() {
        return plan;
    }
}
