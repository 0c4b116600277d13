package dev.winnow.plan;

import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.BoundPredicate;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import java.io.IOException;

/** A source of bounds. */
@FunctionalInterface
interface Evidence {

    /** Leaves out those of the rows, of which there are some, that the leaf's bounds prove to fail the predicate. */
    RowRanges narrow(TableFile file, BoundPredicate predicate, Field leaf, RowRanges rows) throws IOException;
}
