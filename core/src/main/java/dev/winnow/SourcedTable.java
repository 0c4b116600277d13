package dev.winnow;

import dev.winnow.advice.Advisor;
import dev.winnow.advice.ColumnChooser;
import dev.winnow.advice.Ledger;
import dev.winnow.advice.SeekPointEstimate;
import dev.winnow.advice.SizeEstimator;
import dev.winnow.build.Definitions;
import dev.winnow.build.Job;
import dev.winnow.index.Definition;
import dev.winnow.inspect.Inspector;
import dev.winnow.manifest.DistinctWarnings;
import dev.winnow.manifest.IndexView;
import dev.winnow.manifest.Manifest;
import dev.winnow.rewrite.Rewriter;
import dev.winnow.spi.TableIndex;
import dev.winnow.spi.source.TableSource;
import dev.winnow.table.TableLocation;
import dev.winnow.table.TableSnapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A source and its index. Each method is a thin call to the planner, the upkeep or the advisor. */
final class SourcedTable implements Table {
    private final TableLocation location;
    private final TableSource source;
    private final TableIndex index;
    private final TableOptions options;

    SourcedTable(TableLocation location, TableOptions options) {
        this.location = location;
        this.options = options;
        source = location.source();
        index = new TableIndex(location.index(), location.id(), options);
    }

    @Override
    public TableSnapshot snapshot() {
        return ((TableSnapshot) index.snapshot(source)).foundAt(location);
    }

    @Override
    public Plan plan(Predicate predicate) {
        return snapshot().plan(predicate);
    }

    @Override
    public BuildReport createIndex(List<IndexSpec> indexes, BuildOptions build) {
        location.checkOwner(true);
        return index.create(source, indexes, build);
    }

    @Override
    public List<ColumnChoice> chooseColumns(BuildOptions build) {
        return new ColumnChooser(snapshot().manifest(), job(build)).choose();
    }

    @Override
    public List<IndexEstimate> estimate(List<IndexSpec> indexes, BuildOptions build) {
        TableSnapshot snapshot = snapshot();
        Manifest manifest = snapshot.manifest();
        List<IndexEstimate> estimates = new ArrayList<>();
        boolean hasPoints = false;
        List<Definition> existing = snapshot.index().use(IndexView::definitions);
        for (Definition definition : Definitions.of(indexes, manifest.requireSchema(), existing)) {
            IndexEstimate estimate = new SizeEstimator(manifest, job(build)).estimate(definition);
            if (!hasPoints && definition.seeksIn(source.storage())) {
                hasPoints = true;
                estimate = SeekPointEstimate.of(manifest, snapshot.index(), job(build))
                        .addTo(estimate);
            }
            estimates.add(estimate);
        }
        return estimates;
    }

    @Override
    public Advice advise(AdviceOptions advice, BuildOptions build) {
        TableSnapshot snapshot = snapshot();
        return new Advisor(snapshot.manifest(), snapshot.index(), options.timeZone(), job(build))
                .advise(snapshot.recorder().history(), advice);
    }

    @Override
    public Usage usage() {
        TableSnapshot snapshot = snapshot();
        return Ledger.of(
                snapshot.recorder().history(),
                snapshot.manifest(),
                snapshot.index().use(IndexView::definitions));
    }

    @Override
    public BuildReport refresh(BuildOptions build) {
        location.checkOwner(false);
        return onIndex(() -> index.refresh(source, build, null));
    }

    @Override
    public void watch(Duration pause, BuildOptions build, Consumer<BuildReport> afterRound) {
        Consumer<String> warnings = new DistinctWarnings(options.warnings());
        try {
            afterRound.accept(refresh(build));
            while (true) {
                job(build).pause(pause);
                refreshOrWarn(build, warnings).ifPresent(afterRound);
            }
        } catch (CancellationException e) {
            // Cancelling is the one way in which watching ends well.
        }
    }

    /** Another program's overwrite may remove the whole directory for a while, which must not end a watch. */
    private Optional<BuildReport> refreshOrWarn(BuildOptions build, Consumer<String> warnings) {
        try {
            return Optional.of(refresh(build));
        } catch (WinnowException e) {
            warnings.accept(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    @Override
    public BuildReport rebuild(List<String> names, OptionalDouble fpp, BuildOptions build) {
        fpp.ifPresent(IndexSpec::checkedFpp);
        location.checkOwner(false);
        return onIndex(() -> index.rebuild(source, names, fpp, build, null));
    }

    @Override
    public List<String> drop(List<String> names) {
        location.checkOwner(false);
        return index.drop(names);
    }

    @Override
    public List<String> dropAll() {
        location.checkOwner(false);
        return index.dropAll();
    }

    @Override
    public TableStatus status() {
        return index.status(source);
    }

    @Override
    public List<String> verify(boolean deep, BuildOptions build) {
        return onIndex(() -> index.verify(source, deep, build));
    }

    @Override
    public Inspection inspect(List<Predicate> probes) {
        return Inspector.inspect(snapshot().manifest(), probes, options.timeZone());
    }

    @Override
    public BuildReport rewrite(String target, RewriteOptions rewrite, BuildOptions build) {
        TableSnapshot snapshot = snapshot();
        Rewriter.Indexer indexer =
                (table, indexes) -> Table.open(table, forNewTable()).createIndex(indexes, build);
        List<Definition> existing = snapshot.index().use(IndexView::definitions);
        return TableLocation.rewrite(
                new Rewriter(snapshot.manifest(), existing, rewrite, options.timeZone(), indexer, build),
                target,
                options);
    }

    /** A new table has its index inside it, and no query log yet. */
    private TableOptions forNewTable() {
        TableOptions inside =
                TableOptions.defaults().withTimeZone(options.timeZone()).withWarnings(options.warnings());
        for (Map.Entry<String, String> setting : options.settings().entrySet()) {
            inside = inside.withSetting(setting.getKey(), setting.getValue());
        }
        return inside;
    }

    /** "Create an index" is poor advice to a user who has one, and has only named the wrong place. */
    private <T> T onIndex(Supplier<T> work) {
        try {
            return work.get();
        } catch (WinnowException e) {
            Optional<String> hint = String.valueOf(e.getMessage()).endsWith(Remedy.CREATE_INDEX.toString())
                    ? location.whereElse().get()
                    : Optional.empty();
            throw hint.isPresent() ? new WinnowException(hint.get(), e) : e;
        }
    }

    private Job job(BuildOptions build) {
        return new Job(build, options.timeZone());
    }
}
