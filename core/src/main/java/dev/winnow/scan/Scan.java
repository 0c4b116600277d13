package dev.winnow.scan;

import dev.winnow.Column;
import dev.winnow.Row;
import dev.winnow.Rows;
import dev.winnow.manifest.TableFile;
import dev.winnow.plan.ReadPlan;
import dev.winnow.work.Pipeline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Reads a plan's slices on all cores, and gives their rows in order. */
public final class Scan implements Rows {
    private final ReadPlan plan;
    private final Projection projection;
    private final Tally tally;
    private final Pipeline<Batch> pipeline;

    /** The slices that have more rows to give, and so hold a file open. */
    private final Set<SliceScan> unfinished = ConcurrentHashMap.newKeySet();

    private boolean iterated;

    private record Batch(List<Row> rows, SliceScan scan) {}

    public Scan(ReadPlan plan, Projection projection, Tally tally) {
        this.tally = tally;
        this.plan = plan;
        this.projection = projection;
        pipeline = new Pipeline<>(
                slices(plan).stream()
                        .<Callable<Batch>>map(slice -> () -> start(slice))
                        .iterator(),
                plan.manifest().data().storage().isRemote());
    }

    public static long count(ReadPlan plan, Tally tally) {
        LongAdder total = new LongAdder();
        try {
            plan.manifest().data().storage().map(slices(plan), slice -> {
                try (SliceScan scan = new SliceScan(plan, slice, tally, () -> false)) {
                    total.add(scan.count());
                    return true;
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        tally.end();
        return total.sum();
    }

    /** A file that cannot be read fails the query before any row is given. */
    private static List<TableFile.Slice> slices(ReadPlan plan) {
        List<TableFile.Slice> slices = new ArrayList<>();
        for (ReadPlan.FileRows planned : plan.files()) {
            if (planned.file().failure() != null) {
                throw planned.file().failure();
            }
            slices.addAll(planned.file().slices(planned.rows()));
        }
        return slices;
    }

    private Batch start(TableFile.Slice slice) throws IOException {
        SliceScan scan = new SliceScan(plan, slice, tally, pipeline::isClosed);
        unfinished.add(scan);
        return proceed(scan);
    }

    private Batch proceed(SliceScan scan) throws IOException {
        List<Row> rows = scan.nextBatch(projection);
        if (!scan.hasMore()) {
            unfinished.remove(scan);
            scan.close();
        }
        return new Batch(rows, scan);
    }

    @Override
    public List<Column> columns() {
        return projection.columns();
    }

    @Override
    public long bytesRead() {
        return tally.bytesRead();
    }

    @Override
    public Iterator<Row> iterator() {
        if (iterated) {
            throw new IllegalStateException("Rows can be iterated once. Ask the plan for them again.");
        }
        iterated = true;
        return new Iterator<>() {
            private Iterator<Row> batch = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                while (!batch.hasNext() && !pipeline.isClosed()) {
                    batch = nextBatch().iterator();
                }
                return batch.hasNext();
            }

            @Override
            public Row next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return batch.next();
            }
        };
    }

    private List<Row> nextBatch() {
        Batch batch = null;
        try {
            batch = pipeline.next();
            if (batch != null && batch.scan.hasMore()) {
                SliceScan rest = batch.scan;
                pipeline.resume(() -> proceed(rest));
            }
            return batch == null ? List.of() : batch.rows;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            if (batch == null) {
                close();
            }
        }
    }

    @Override
    public void close() {
        pipeline.close();
        for (SliceScan scan : unfinished) {
            try {
                scan.close();
            } catch (IOException e) {
                // Nothing was written, and the other files must still be closed.
            }
        }
        unfinished.clear();
        tally.end();
    }
}
