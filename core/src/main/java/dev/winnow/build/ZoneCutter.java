package dev.winnow.build;

import dev.winnow.format.DataFile.Page;
import dev.winnow.index.Zones;
import dev.winnow.spi.data.RowRanges;
import java.util.ArrayList;
import java.util.List;

/** Cuts rows into zones along the pages of the indexed column, so that a hit decodes no page in vain. */
final class ZoneCutter {
    /** Small pages are joined until a zone has this many rows or bytes: each zone adds to the index's size. */
    private static final long ENOUGH_ROWS = 8_000;

    private static final long ENOUGH_BYTES = 512 * 1024;

    private ZoneCutter() {}

    /** Each zone is one range. */
    static List<RowRanges> cut(RowRanges rows, List<Page> pages) {
        List<RowRanges> zones = new ArrayList<>();
        int page = 0;
        for (int range = 0; range < rows.size(); range++) {
            long start = rows.start(range);
            long bytes = 0;
            for (; page < pages.size() && pages.get(page).end() < rows.end(range); page++) {
                long end = pages.get(page).end();
                bytes = end <= start ? 0 : bytes + pages.get(page).bytes();
                boolean nextOverflows =
                        page + 1 < pages.size() && pages.get(page + 1).end() - start > Zones.MAX_ROWS;
                if (end > start && (end - start >= ENOUGH_ROWS || bytes >= ENOUGH_BYTES || nextOverflows)) {
                    zones.addAll(Zones.split(start, end));
                    start = end;
                    bytes = 0;
                }
            }
            zones.addAll(Zones.split(start, rows.end(range)));
        }
        return zones;
    }

    /** Cuts each zone into smaller ones of at most this many rows, and of one length but for the last. */
    static List<RowRanges> refine(List<RowRanges> zones, long mostRows) {
        List<RowRanges> smaller = new ArrayList<>();
        for (RowRanges zone : zones) {
            long parts = (zone.rowCount() + mostRows - 1) / mostRows;
            long rows = (zone.rowCount() + parts - 1) / parts;
            for (long start = zone.start(0); start < zone.end(0); start += rows) {
                smaller.add(RowRanges.of(start, Math.min(start + rows, zone.end(0))));
            }
        }
        return smaller;
    }
}
