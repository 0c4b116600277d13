package dev.winnow.scan;

import dev.winnow.Column;
import dev.winnow.Row;
import dev.winnow.Rows;
import dev.winnow.manifest.TableFile;
import dev.winnow.plan.ReadPlan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The matches of a plan in file order, as column batches or, boxed, as rows. Either can be read once. */
public final class Scan implements Rows {
    private final ReadPlan plan;
    private final Projection projection;
    private final Tally tally;
    private final List<TableFile.Slice> slices;
    private @Nullable BatchStream<?> stream;
    private boolean closed;

    public Scan(ReadPlan plan, Projection projection, Tally tally) {
        this.plan = plan;
        this.projection = projection;
        this.tally = tally;
        slices = slices(plan);
    }

    public static long count(ReadPlan plan, Tally tally) {
        Projection nothing = Projection.of(List.of(), plan.manifest().schema(), ZoneOffset.UTC);
        LongAdder total = new LongAdder();
        try {
            plan.manifest().data().storage().map(slices(plan), slice -> {
                try (OpenSlice open = new OpenSlice(plan, slice, nothing, tally, () -> false)) {
                    total.add(open.count());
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

    @Override
    public List<Column> columns() {
        return projection.columns();
    }

    @Override
    public long bytesRead() {
        return tally.bytesRead();
    }

    /** What a function makes of each batch. The function runs on all cores, and no batch is empty. */
    public <T> Iterator<T> batches(Function<Batch, T> convert) {
        if (stream != null) {
            throw new IllegalStateException("Rows can be iterated once. Ask the plan for them again.");
        }
        BatchStream<T> started = new BatchStream<>(plan, slices, projection, tally, convert);
        stream = started;
        return new Iterator<>() {
            private @Nullable T ready;

            @Override
            public boolean hasNext() {
                if (ready == null && !closed) {
                    try {
                        ready = started.next();
                    } finally {
                        if (ready == null) {
                            close();
                        }
                    }
                }
                return ready != null;
            }

            @Override
            public T next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                T next = Objects.requireNonNull(ready);
                ready = null;
                return next;
            }
        };
    }

    @Override
    public Iterator<Row> iterator() {
        List<Column> columns = columns();
        Iterator<List<Row>> batches = batches(batch -> batch.rows(columns));
        return new Iterator<>() {
            private Iterator<Row> batch = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                return batch.hasNext() || batches.hasNext();
            }

            @Override
            public Row next() {
                if (!batch.hasNext()) {
                    batch = batches.next().iterator();
                }
                return batch.next();
            }
        };
    }

    @Override
    public void close() {
        closed = true;
        if (stream != null) {
            stream.close();
        }
        tally.end();
    }
}
