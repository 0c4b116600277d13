package dev.winnow.table;

import dev.winnow.Column;
import dev.winnow.Explanation;
import dev.winnow.Gate;
import dev.winnow.Plan;
import dev.winnow.Predicate;
import dev.winnow.Rows;
import dev.winnow.Snapshot;
import dev.winnow.TableOptions;
import dev.winnow.log.QueryLog;
import dev.winnow.log.Recorder;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.Manifest;
import dev.winnow.plan.Explainer;
import dev.winnow.plan.IndexGate;
import dev.winnow.plan.ReadPlan;
import dev.winnow.predicate.Binder;
import dev.winnow.scan.Projection;
import dev.winnow.scan.Scan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A manifest and the index files that were there just before it. */
public final class TableSnapshot implements Snapshot {
    private final Manifest manifest;
    private final IndexFiles index;
    private final TableOptions options;
    private final Projection allColumns;
    private final Recorder recorder;

    public TableSnapshot(Manifest manifest, IndexFiles index, TableOptions options, @Nullable QueryLog log) {
        recorder = new Recorder(log, manifest, index);
        this.manifest = manifest;
        this.index = index;
        this.options = options;
        allColumns = Projection.all(manifest.schema(), options.timeZone());
    }

    public Manifest manifest() {
        return manifest;
    }

    public Recorder recorder() {
        return recorder;
    }

    public IndexFiles index() {
        return index;
    }

    @Override
    public List<Column> columns() {
        return allColumns.columns();
    }

    @Override
    public Gate gate(String columns) {
        IndexGate gate = new IndexGate(columns, manifest, index, binder(), options.warnings());
        recorder.check(gate.definition());
        return gate;
    }

    @Override
    public Plan plan(Predicate predicate) {
        ReadPlan plan = ReadPlan.of(manifest, index, binder().bind(predicate));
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
                return Explainer.explain(plan, options.usesIndex());
            }
        };
    }

    private Binder binder() {
        return new Binder(manifest.requireSchema(), options.timeZone());
    }
}
