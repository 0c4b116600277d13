package dev.winnow.trino.scan;

import static io.trino.spi.StandardErrorCode.GENERIC_INTERNAL_ERROR;

import dev.winnow.spi.data.RowRanges;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.EmptyPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.metrics.Metrics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads runs of row groups in turn. Trino's readers take no row ranges, but they decode a page only when its blocks are
 * asked for. So in a run whose rows are counted, the pages without a planned row are passed over at little cost.
 */
final class NarrowedPageSource implements ConnectorPageSource {
    private final Iterator<Run> runs;
    private final Predicate<Run> isCounted;
    private final BiFunction<Run, Boolean, ConnectorPageSource> open;

    private ConnectorPageSource current = new EmptyPageSource();

    /** The planned rows of the current run that are still to come; null if its rows are not counted. */
    private @Nullable RowRanges wanted;

    private long nextRow;
    private boolean finished;
    private long earlierBytes;
    private long earlierNanos;
    private Metrics earlierMetrics = Metrics.EMPTY;

    /** A counted run must be opened so that all its rows come, in order. */
    NarrowedPageSource(List<Run> runs, Predicate<Run> isCounted, BiFunction<Run, Boolean, ConnectorPageSource> open) {
        this.runs = runs.iterator();
        this.isCounted = isCounted;
        this.open = open;
    }

    @Override
    public @Nullable SourcePage getNextSourcePage() {
        while (!finished) {
            if (wanted == null ? current.isFinished() : wanted.isEmpty()) {
                nextRun();
                continue;
            }
            SourcePage page = current.getNextSourcePage();
            if (wanted == null) {
                return page;
            }
            if (page == null) {
                if (current.isFinished()) {
                    throw new TrinoException(
                            GENERIC_INTERNAL_ERROR, "A file changed while it was read. Run the query again.");
                }
                return null;
            }
            nextRow += page.getPositionCount();
            if (wanted.start(0) < nextRow) {
                wanted = wanted.slice(nextRow, Long.MAX_VALUE);
                return page;
            }
        }
        return null;
    }

    private void nextRun() {
        earlierBytes = getCompletedBytes();
        earlierNanos = getReadTimeNanos();
        earlierMetrics = getMetrics();
        try (ConnectorPageSource _ = current) {
            current = new EmptyPageSource();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        finished = !runs.hasNext();
        if (!finished) {
            Run run = runs.next();
            wanted = isCounted.test(run) ? run.rows() : null;
            nextRow = run.firstRow();
            current = open.apply(run, wanted != null);
        }
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    public CompletableFuture<?> isBlocked() {
        return current.isBlocked();
    }

    @Override
    public long getCompletedBytes() {
        return earlierBytes + current.getCompletedBytes();
    }

    @Override
    public long getReadTimeNanos() {
        return earlierNanos + current.getReadTimeNanos();
    }

    @Override
    public Metrics getMetrics() {
        return earlierMetrics.mergeWith(current.getMetrics());
    }

    @Override
    public void close() throws IOException {
        finished = true;
        current.close();
    }
}
