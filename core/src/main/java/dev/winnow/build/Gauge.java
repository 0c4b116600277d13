package dev.winnow.build;

import dev.winnow.data.Bounds;
import dev.winnow.data.Extremes;
import dev.winnow.format.DataFile;
import dev.winnow.manifest.TableFile;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.util.Iterator;

/** Measures one primitive field while a slice is decoded, and holds the values against what the file claims. */
final class Gauge {
    private final Field leaf;
    private final TableFile.Slice slice;
    private final RowRanges.Cursor cursor;
    private final Bounds groupClaim;
    private final Iterator<DataFile.Page> pages;
    private Bounds ofSlice = Bounds.EMPTY;
    private Extremes ofPage;
    private long pageEnd;
    private Bounds pageClaim = Bounds.UNKNOWN;
    private boolean claimsHold = true;

    Gauge(Field leaf, TableFile.Slice slice, Source source, DataFile footer) throws IOException {
        this.leaf = leaf;
        this.slice = slice;
        cursor = slice.rows().cursor();
        groupClaim = footer.bounds(slice.group(), leaf);
        pages = footer.pagesWithBounds(source, slice.group(), leaf).iterator();

        ofPage = new Extremes(leaf.type());
    }

    /** Takes the field's values in the next rows of the slice. */
    void add(Vector rows) {
        for (int slot = 0; slot < rows.size(); ) {
            while (cursor.row() >= pageEnd) {
                nextPage();
            }
            int count = cursor.advance((int) Math.min(rows.size() - slot, pageEnd - cursor.row()));
            ofPage.add(rows, slot, slot + count);
            slot += count;
        }
    }

    private void nextPage() {
        Bounds exact = ofPage.exact();
        claimsHold &= pageClaim.allows(exact) && groupClaim.allows(exact);
        ofSlice = ofSlice.union(exact);
        ofPage = new Extremes(leaf.type());
        DataFile.Page page = pages.hasNext() ? pages.next() : null;
        pageEnd = page == null ? Long.MAX_VALUE : page.end();
        pageClaim = page == null ? Bounds.UNKNOWN : page.bounds();
    }

    /** Called once, after all the slice's rows. */
    Measurement finish() {
        nextPage();
        return new Measurement(leaf.ordinal(), slice.group(), slice.rows(), ofSlice, claimsHold);
    }
}
