package dev.winnow.plan;

import dev.winnow.format.DataFile;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.BoundPredicate;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Rules out a row group, or pages of it, by the file's own statistics. For one thread.
 *
 * @param pagesKept for each predicate, what its page statistics have left, so that asking again reads nothing
 */
record FileEvidence(Source source, DataFile footer, int group, Probes probes, Map<BoundPredicate, RowRanges> pagesKept)
        implements Evidence {
    FileEvidence(Source source, DataFile footer, int group, Probes probes) {
        this(source, footer, group, probes, new HashMap<>());
    }

    @Override
    public RowRanges narrow(TableFile file, BoundPredicate predicate, Field leaf, RowRanges rows) throws IOException {
        BoundPredicate.Binding binding = predicate.in(file.schema());
        if (!binding.mayMatch(footer.bounds(group, leaf))) {
            return RowRanges.NONE;
        }
        // An index's zones already follow the pages, so their statistics would not be worth a read.
        if (isIndexed(file, predicate)) {
            return rows;
        }
        RowRanges kept = pagesKept.get(predicate);
        if (kept == null) {
            List<DataFile.Page> pages = footer.pagesWithBounds(source, group, leaf);
            kept = pages.isEmpty() ? file.allRows() : binding.mayMatch(pages);
            pagesKept.put(predicate, kept);
        }
        return rows.intersect(kept);
    }

    /** Whether an index has answered this predicate for the whole file. A lossy one leaves work for the file. */
    boolean isIndexed(TableFile file, BoundPredicate predicate) {
        for (Hits hits : probes.of(predicate)) {
            if (hits.isExactFor(file)) {
                return true;
            }
        }
        return false;
    }
}
