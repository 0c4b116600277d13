package dev.winnow.scan;

import dev.winnow.Column;
import dev.winnow.Plan;
import dev.winnow.Predicate;
import dev.winnow.Row;
import dev.winnow.Rows;
import dev.winnow.WinnowException;
import dev.winnow.data.TableSchema;
import dev.winnow.format.DataFile;
import dev.winnow.index.Zones;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.TableFile;
import dev.winnow.plan.ReadPlan;
import dev.winnow.predicate.Binder;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.text.NamedList;
import dev.winnow.work.Pipeline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The matches of a plan, as column batches or, boxed, as rows. Either can be read once. */
public final class Scan implements Rows {
    private final ReadPlan plan;
    private final Projection projection;
    private final Tally tally;
    private final List<TableFile.Slice> slices;
    private List<SortKey> order = List.of();
    private long limit = Long.MAX_VALUE;
    private long given;
    private @Nullable Feed<?> feed;
    private boolean closed;

    public Scan(ReadPlan plan, Projection projection, Tally tally) {
        this.plan = plan;
        this.projection = projection;
        this.tally = tally;
        slices = slices(plan);
    }

    /** Some columns of a plan's matches, or all if none is named. */
    public static Scan of(Plan plan, List<String> columns) {
        return (Scan) (columns.isEmpty() ? plan.rows() : plan.rows(columns));
    }

    /** Gives the rows in this order, and not in file order. */
    public Scan orderBy(List<SortKey> keys) {
        SortedBatches.withKeys(projection, keys);
        order = keys;
        return this;
    }

    /** Gives at most so many rows. */
    public Scan limit(long rows) {
        limit = rows;
        return this;
    }

    /** Whether an index has left so few rows that reading them takes little memory. */
    public boolean isLookup() {
        return slices.isEmpty() || (plan.wasProbed() && TableFile.Slice.rowCount(slices) <= 2L * Zones.MAX_ROWS);
    }

    /** The columns with their types. */
    public List<Field> fields() {
        return projection.fields();
    }

    /** The names that lead to a column in the table's schema. */
    public List<String> path(int column) {
        return projection.reference(column).names();
    }

    /** What the footers of the planned files say. Each is read when reached. */
    public <T> Stream<T> footers(Function<DataFile, T> ask) {
        return plan.files().stream().map(planned -> footer(planned, ask));
    }

    /** What the table's first footer says. Of a table with a log, it is the first that is indexed or opened. */
    public <T> Optional<T> firstFooter(Function<DataFile, T> ask) {
        try {
            return plan.manifest().files().stream()
                    .findFirst()
                    .map(file -> footer(new ReadPlan.FileRows(file, file.allRows()), ask));
        } catch (WinnowException e) {
            return footers(ask).findFirst(); // The query may not need that file.
        }
    }

    private <T> T footer(ReadPlan.FileRows planned, Function<DataFile, T> ask) {
        try (DataFiles.Open file = plan.open(planned.file(), planned.rows(), tally.meter)) {
            return file.read((source, footer) -> ask.apply(footer));
        }
    }

    /**
     * The positions of the keys that one of the matches has. It reads the keys' column by itself, and heeds no limit.
     *
     * @param oneOf makes the predicate that a row has one of some keys
     */
    public BitSet keysFound(Function<List<?>, Predicate> oneOf, List<?> keys) {
        TableSchema table = plan.manifest().schema();
        ZoneId zone = projection.objects().zone();
        KeysFound found = new KeysFound(new Binder(table, zone), oneOf, keys);
        Projection column = Projection.of(found.reference(), table, zone);
        // The query that these rows belong to is logged by whoever reads them.
        try (Feed<OpenSlice.Piece> pieces = new BatchStream<>(plan, slices, column, new Tally(), piece -> piece)) {
            for (OpenSlice.Piece piece = pieces.next(); piece != null; piece = pieces.next()) {
                found.add(piece.file(), piece.batch().columns().get(0));
            }
        }
        return found.positions();
    }

    public static long count(ReadPlan plan, Tally tally) {
        Projection nothing = Projection.of(List.of(), plan.manifest().schema(), ZoneOffset.UTC);
        AtomicBoolean over = new AtomicBoolean();
        Iterator<Callable<Long>> counts = slices(plan).stream()
                .<Callable<Long>>map(slice -> () -> {
                    try (OpenSlice open = new OpenSlice(plan, slice, nothing, tally, over::get)) {
                        return open.count();
                    }
                })
                .iterator();
        Pipeline<Long> pipeline =
                new Pipeline<>(counts, plan.manifest().data().storage().width());
        try {
            long total = 0;
            for (Long count = pipeline.next(); count != null; count = pipeline.next()) {
                total += count;
            }
            tally.end();
            return total;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            over.set(true);
            pipeline.close();
        }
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

    /** What a function makes of each batch. It runs on all cores, unless there is an order or a limit. No batch is empty. */
    public <T> Iterator<T> batches(Function<Batch, T> convert) {
        if (feed != null) {
            throw new IllegalStateException("Rows can be iterated once. Ask the plan for them again.");
        }
        Supplier<@Nullable T> started = start(convert);
        return new Iterator<>() {
            private @Nullable T ready;

            @Override
            public boolean hasNext() {
                if (ready == null && !closed) {
                    try {
                        ready = started.get();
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

    private <T> Supplier<@Nullable T> start(Function<Batch, T> convert) {
        if (order.isEmpty() && limit == Long.MAX_VALUE) {
            Feed<T> converted =
                    new BatchStream<>(plan, slices, projection, tally, piece -> convert.apply(piece.batch()));
            feed = converted;
            return converted::next;
        }
        Feed<Batch> batches = order.isEmpty()
                ? new BatchStream<>(plan, slices, projection, tally, OpenSlice.Piece::batch)
                : new SortedBatches(plan, slices, projection, tally, order, limit);
        feed = batches;
        return () -> {
            Batch batch = given < limit ? batches.next() : null;
            if (batch == null) {
                return null;
            }
            int size = (int) Math.min(batch.size(), limit - given);
            given += size;
            return convert.apply(batch.head(size));
        };
    }

    @Override
    public Iterator<Row> iterator() {
        List<Column> columns = NamedList.of(columns(), Column::name);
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
        if (feed != null) {
            feed.close();
        }
        tally.end();
    }
}
