package dev.winnow.build;

import dev.winnow.WinnowException;
import dev.winnow.format.DataFile;
import dev.winnow.index.Definition;
import dev.winnow.index.Postings;
import dev.winnow.index.Zones;
import dev.winnow.key.Keys;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.spi.data.RowRanges;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;

/**
 * Chooses how many rows an index's new zones have. With seek points a lookup decodes no more than its zone, so a small
 * one pays. But a key is stored once for each zone that holds it, so an index in which many keys repeat keeps large zones.
 */
record ZoneSizing(Definition index, Manifest manifest) {
    private static final int SAMPLED_SLICES = 3;
    private static final int SAMPLED_KEYS = 200_000;

    /** The share of the keys that may lie in several small zones, such as the common tags beside a list's ids. */
    private static final double TOLERATED_REPEATS = 0.1;

    /** The most that those keys may multiply the stored keys by. */
    private static final int TOLERATED_GROWTH = 2;

    /** Zones of long keys get fewer rows, so that they store about this much. */
    private static final long STORED_BYTES = 64 * 1024;

    private static final long FEWEST_ROWS = 32;

    /**
     * One large zone, cut into small ones.
     *
     * @param keys its distinct keys
     * @param repeated those that lie in several small zones
     * @param postings the distinct keys of each small zone, summed
     * @param rowBytes the stored bytes of a row
     */
    private record Trial(long keys, long repeated, long postings, double rowBytes) {}

    /** The most rows of a zone in these slices, for fingerprints of this width. */
    long rowsFor(List<TableFile.Slice> slices, int bits) {
        if (!index.seeksIn(manifest.data().storage()) || index.keys().scheme().hasManyKeysPerValue()) {
            return Zones.MAX_ROWS;
        }
        List<Trial> trials = slices.stream()
                .sorted(Comparator.comparingLong(slice -> -slice.rows().rowCount()))
                .limit(SAMPLED_SLICES)
                .map(this::trial)
                .toList();
        long keys = trials.stream().mapToLong(Trial::keys).sum();
        if (trials.stream().mapToLong(Trial::repeated).sum() > TOLERATED_REPEATS * keys
                || trials.stream().mapToLong(Trial::postings).sum() > TOLERATED_GROWTH * keys) {
            return Zones.MAX_ROWS;
        }
        double rowBytes = trials.stream().mapToDouble(Trial::rowBytes).average().orElse(0);
        long rows = Math.max(FEWEST_ROWS, Math.min(Zones.SMALL_ROWS, (long) (STORED_BYTES / rowBytes)));
        // Wide fingerprints leave few bits to number the zones with, and the table should still fit one segment.
        return Math.min(Zones.MAX_ROWS, Math.max(rows, 2 * manifest.rowCount() / Postings.maxZones(bits)));
    }

    private Trial trial(TableFile.Slice slice) {
        try {
            return manifest.data().read(slice.file(), (source, footer) -> {
                RowRanges large;
                List<DataFile.Page> pages;
                try (KeyReader whole = new KeyReader(index.keys(), slice, source, footer)) {
                    large = whole.zones().get(0);
                    pages = whole.pages();
                }
                TableFile.Slice first = new TableFile.Slice(slice.file(), slice.group(), large);
                try (KeyReader reader = new KeyReader(index.keys(), first, source, footer)) {
                    return count(reader, large, pages);
                }
            });
        } catch (WinnowException e) {
            // The build meets this file again, and reports it.
            return new Trial(0, 0, 0, 0);
        }
    }

    private static Trial count(KeyReader reader, RowRanges large, List<DataFile.Page> pages) throws IOException {
        Postings postings = new Postings(Keys.BITS - Byte.SIZE, (int) large.rowCount());
        List<RowRanges> zones = ZoneCutter.refine(List.of(large), Zones.SMALL_ROWS);
        for (int i = 0; i < zones.size() && postings.size() < SAMPLED_KEYS; i++) {
            int zone = i;
            reader.read(
                    zones.get(i).rowCount(),
                    (keys, count) -> postings.addKeys(keys, count, zone),
                    () -> postings.size() >= SAMPLED_KEYS);
        }
        postings.sort();
        long distinct = 0;
        long repeated = 0;
        for (int i = 0, run = 0; i < postings.size(); i++) {
            run = i > 0 && postings.fingerprint(i) == postings.fingerprint(i - 1) ? run + 1 : 1;
            distinct += run == 1 ? 1 : 0;
            repeated += run == 2 ? 1 : 0;
        }
        double bytes = (double) pages.stream().mapToLong(DataFile.Page::bytes).sum();
        long rows = pages.stream().mapToLong(page -> page.end() - page.start()).sum();
        return new Trial(distinct, repeated, postings.size(), bytes / Math.max(1, rows));
    }
}
