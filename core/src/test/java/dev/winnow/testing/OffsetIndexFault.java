package dev.winnow.testing;

import java.util.List;
import java.util.Random;
import org.apache.parquet.format.PageLocation;

/** Ways in which an offset index can disagree with its pages. */
public enum OffsetIndexFault {
    /** A run of pages starts one row early, so those inside it still have the right number of rows. */
    SHIFTED_ROWS,
    /** As when values are counted in place of rows. */
    STRETCHED_ROWS,
    /** As when the header is left out. */
    SHORT_SIZES,
    OFFSETS_OF_BODIES,
    /** Each entry from some page on describes the page after it. */
    OFFSETS_OF_NEXT_PAGES,
    MISSING_PAGE,
    REPEATED_PAGE,
    NO_PAGES;

    public void apply(List<PageLocation> pages, Random random) {
        int some = random.nextInt(pages.size());
        List<PageLocation> later = pages.subList(Math.min(pages.size(), 1 + some / 2), pages.size());
        switch (this) {
            case SHIFTED_ROWS -> later.forEach(page -> page.first_row_index--);
            case STRETCHED_ROWS -> later.forEach(page -> page.first_row_index += page.first_row_index / 50 + 1);
            case SHORT_SIZES -> pages.forEach(page -> page.compressed_page_size -= 10);
            case OFFSETS_OF_BODIES -> pages.forEach(page -> page.offset += 10);
            case OFFSETS_OF_NEXT_PAGES -> {
                for (int i = some / 2; i + 1 < pages.size(); i++) {
                    pages.get(i).offset = pages.get(i + 1).offset;
                    pages.get(i).compressed_page_size = pages.get(i + 1).compressed_page_size;
                }
                pages.remove(pages.size() - 1);
            }
            case MISSING_PAGE -> pages.remove(some);
            case REPEATED_PAGE -> pages.add(some, pages.get(some).deepCopy());
            case NO_PAGES -> pages.clear();
        }
    }
}
