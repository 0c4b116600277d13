package dev.winnow.scan;

import dev.winnow.index.Zones;
import dev.winnow.manifest.TableFile;
import dev.winnow.plan.ReadPlan;
import dev.winnow.work.Pipeline;
import dev.winnow.work.Workers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads slices on all cores, and gives what a function makes of each batch, in order. For one consuming thread. */
final class BatchStream<T> implements Feed<T> {
    /** A slice of a few small zones is read in well under a millisecond. */
    private static final long LOOKUP_ROWS = 4 * Zones.SMALL_ROWS;

    private final Function<OpenSlice.Piece, T> convert;
    private final Pipeline<Step<T>> pipeline;
    private final boolean onAllCores;

    /** The slices that have more rows to give, and so hold a file open. */
    private final Set<OpenSlice> unfinished = ConcurrentHashMap.newKeySet();

    private record Step<T>(@Nullable T result, OpenSlice slice) {}

    BatchStream(
            ReadPlan plan,
            List<TableFile.Slice> slices,
            Projection projection,
            Tally tally,
            Function<OpenSlice.Piece, T> convert) {
        this.convert = convert;
        Iterator<Callable<Step<T>>> jobs = slices.stream()
                .<Callable<Step<T>>>map(
                        slice -> () -> start(new OpenSlice(plan, slice, projection, tally, this::isClosed)))
                .iterator();
        int width = plan.manifest().data().storage().width();
        boolean lookups = slices.stream().allMatch(slice -> slice.rows().rowCount() <= LOOKUP_ROWS);
        pipeline = lookups ? Pipeline.ofShortJobs(jobs, width) : new Pipeline<>(jobs, width);
        // Enough lookups keep the cores busy by themselves, and sharing their columns out would only add waits.
        onAllCores = !lookups || slices.size() < Workers.count();
    }

    private boolean isClosed() {
        return pipeline.isClosed();
    }

    private Step<T> start(OpenSlice slice) {
        unfinished.add(slice);
        return proceed(slice);
    }

    private Step<T> proceed(OpenSlice slice) {
        Optional<OpenSlice.Piece> piece = slice.next(onAllCores);
        if (!slice.hasNext()) {
            unfinished.remove(slice);
            slice.close();
        }
        return new Step<>(piece.map(convert).orElse(null), slice);
    }

    @Override
    public @Nullable T next() {
        try {
            for (Step<T> step = pipeline.next(); step != null; step = pipeline.next()) {
                OpenSlice rest = step.slice;
                if (rest.hasNext()) {
                    pipeline.resume(() -> proceed(rest));
                }
                if (step.result != null) {
                    return step.result;
                }
            }
            return null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        pipeline.close();
        unfinished.forEach(OpenSlice::close);
        unfinished.clear();
    }
}
