package dev.winnow.table;

import dev.winnow.Column;
import dev.winnow.Explanation;
import dev.winnow.Gate;
import dev.winnow.Plan;
import dev.winnow.Predicate;
import dev.winnow.Rows;
import dev.winnow.Snapshot;
import dev.winnow.TableOptions;
import dev.winnow.TableVersion;
import dev.winnow.log.QueryLog;
import dev.winnow.log.Recorder;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.Manifest;
import dev.winnow.plan.Explainer;
import dev.winnow.plan.IndexGate;
import dev.winnow.plan.ReadPlan;
import dev.winnow.predicate.Binder;
import dev.winnow.predicate.Condition;
import dev.winnow.scan.Projection;
import dev.winnow.scan.Scan;
import dev.winnow.spi.storage.FileIdentity;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A manifest and the index files that were there just before it. */
public final class TableSnapshot implements Snapshot {
    private final Manifest manifest;
    private final IndexFiles index;
    private final TableOptions options;
    private final Projection allColumns;
    private final Recorder recorder;

    private volatile @Nullable TableLocation location;
    private volatile @Nullable Diagnosis diagnosis;

    /** Null if the manifest has every file. */
    private final @Nullable UnopenedFiles unopened;

    private record Diagnosis(Optional<String> whyUnindexed) {}

    TableSnapshot(
            Manifest manifest,
            IndexFiles index,
            TableOptions options,
            @Nullable QueryLog log,
            @Nullable UnopenedFiles unopened) {
        this.unopened = manifest.files().size() < manifest.listing().size() ? unopened : null;
        recorder = new Recorder(log, manifest, index);
        this.manifest = manifest;
        this.index = index;
        this.options = options;
        allColumns = Projection.all(manifest.schema(), options.timeZone());
    }

    /** Describes every file, which may take opening some. */
    public Manifest manifest() {
        return unopened == null ? manifest : unopened.withAll().manifest;
    }

    /** Describes the files that have been opened or are in the index. */
    Manifest described() {
        return manifest;
    }

    boolean describes(List<FileIdentity> files) {
        return files.stream().allMatch(file -> manifest.file(file) != null);
    }

    public Recorder recorder() {
        return unopened == null ? recorder : unopened.withAll().recorder;
    }

    public IndexFiles index() {
        return index;
    }

    @Override
    public List<Column> columns() {
        return allColumns.columns();
    }

    @Override
    public Optional<TableVersion> version() {
        return manifest.snapshot().version();
    }

    @Override
    public Gate gate(String columns) {
        if (unopened != null) {
            return unopened.withAll().gate(columns);
        }
        IndexGate gate = new IndexGate(columns, manifest, index, binder(), options.warnings());
        recorder.check(gate.definition());
        return gate;
    }

    @Override
    public Plan plan(Predicate predicate) {
        Condition condition = binder().bind(predicate);
        if (unopened != null) {
            List<FileIdentity> needed = unopened.neededFor(condition);
            if (!describes(needed)) {
                return unopened.with(needed).plan(predicate);
            }
        }
        ReadPlan plan = ReadPlan.of(manifest, index, condition);
        return new Plan() {
            @Override
            public Rows rows() {
                return new Scan(plan, allColumns, recorder.tally(plan));
            }

            @Override
            public Rows rows(List<String> columns) {
                return new Scan(
                        plan, Projection.of(columns, manifest.schema(), options.timeZone()), recorder.tally(plan));
            }

            @Override
            public long count() {
                return Scan.count(plan, recorder.tally(plan));
            }

            @Override
            public List<String> files() {
                return recorder.handOver(plan).stream()
                        .map(planned -> manifest.locate(planned.file()))
                        .toList();
            }

            @Override
            public Explanation explain() {
                // Its totals count the row groups of all files.
                return unopened == null
                        ? Explainer.explain(
                                plan,
                                options.usesIndex()
                                        ? whyUnindexed()
                                        : Optional.of("The index is turned off for this query."))
                        : unopened.withAll().plan(predicate).explain();
            }
        };
    }

    @Override
    public List<String> unfinishedFiles() {
        return manifest.data().leftOut();
    }

    /** Only a table that was named by its location can have been named wrongly. */
    public TableSnapshot foundAt(TableLocation place) {
        location = place;
        return this;
    }

    @Override
    public Optional<String> whyUnindexed() {
        TableLocation place = location;
        Diagnosis made = diagnosis;
        if (made == null) {
            made = new Diagnosis(
                    place == null || !options.usesIndex() ? Optional.empty() : place.whyUnindexed(manifest, index));
            diagnosis = made;
        }
        return made.whyUnindexed;
    }

    private Binder binder() {
        return new Binder(manifest.requireSchema(), options.timeZone());
    }
}
