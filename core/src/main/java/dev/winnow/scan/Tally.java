package dev.winnow.scan;

import dev.winnow.manifest.TableFile;
import dev.winnow.spi.data.RowRanges;
import java.util.concurrent.atomic.LongAdder;

/** Counts the bytes that one scan fetches. A subclass hears of its rows too, on any thread. */
public class Tally {
    final LongAdder meter;

    public Tally() {
        this(new LongAdder());
    }

    private Tally(LongAdder meter) {
        this.meter = meter;
    }

    /** For a second pass over rows that have been counted. */
    Tally bytesOnly() {
        return new Tally(meter);
    }

    protected final long bytesRead() {
        return meter.sum();
    }

    /** The predicate was evaluated on these rows of a slice; the file's own statistics ruled the others out. */
    protected void filtered(TableFile.Slice slice, RowRanges read, RowRanges matches) {}

    /** A file's own filters, dictionaries or page statistics ruled a whole slice out, for reading so many bytes. */
    protected void ruledOut(long bytes) {}

    /** The scan has finished, failed or been closed. This may be said more than once. */
    protected void end() {}
}
