package dev.winnow.advice;

import dev.winnow.build.Job;
import dev.winnow.data.Bounds;
import dev.winnow.format.DataFile;
import dev.winnow.index.KeySpec;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.RowRanges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Slices drawn from all over a job's files.
 *
 * @param all the slices that they were drawn from
 */
record Sample(List<TableFile.Slice> slices, List<TableFile.Slice> all) {
    /** Draws slices until they have enough rows. The same table always gives the same sample. */
    static Sample of(Manifest manifest, Job job, long rows) {
        manifest.requireSchema();
        List<TableFile.Slice> all = new ArrayList<>();
        for (TableFile file : job.scope(manifest)) {
            if (file.failure() != null) {
                throw file.failure();
            }
            all.addAll(file.slices(file.allRows()));
        }
        Collections.shuffle(all, new Random(0));
        int count = 0;
        for (long drawn = 0; count < all.size() && drawn < rows; count++) {
            drawn += all.get(count).rows().rowCount();
        }
        return new Sample(all.subList(0, count), all);
    }

    /** Takes the first zone of many slices before the second of any, so that the sample spans the table. */
    static List<TableFile.Slice> zones(List<TableFile.Slice> slices, long zoneRows, int limit) {
        List<TableFile.Slice> zones = new ArrayList<>();
        boolean more = true;
        for (long offset = 0; more && zones.size() < limit; offset += zoneRows) {
            more = false;
            for (int i = 0; i < slices.size() && zones.size() < limit; i++) {
                TableFile.Slice slice = slices.get(i);
                long start = slice.rows().start(0) + offset;
                RowRanges rows = slice.rows().slice(start, start + zoneRows);
                more |= start < slice.rows().end(slice.rows().size() - 1);
                if (!rows.isEmpty()) {
                    zones.add(new TableFile.Slice(slice.file(), slice.group(), rows));
                }
            }
        }
        return zones;
    }

    /** The bounds of a key's first column in a zone's row group, if they can be compared with those in other files. */
    static Bounds bounds(KeySpec keys, TableFile.Slice zone, DataFile footer, Manifest manifest) {
        Reference stored = keys.find(zone.file().schema(), 0);
        Reference usual = keys.find(manifest.schema().root(), 0);
        return stored != null
                        && usual != null
                        && !stored.target().type().isNested()
                        && stored.target().type().equals(usual.target().type())
                ? footer.bounds(zone.group(), stored.target())
                : Bounds.UNKNOWN;
    }

    /** The share of pairs of different row groups whose bounds meet; all, if the sample has one group. */
    static double overlap(List<TableFile.Slice> zones, List<Bounds> bounds) {
        int pairs = 0;
        int meeting = 0;
        for (int i = 0; i < zones.size(); i++) {
            for (int j = 0; j < i; j++) {
                if (zones.get(i).file().number() != zones.get(j).file().number()
                        || zones.get(i).group() != zones.get(j).group()) {
                    Bounds a = bounds.get(i);
                    Bounds b = bounds.get(j);
                    pairs++;
                    meeting += startsBeforeEndOf(a, b) && startsBeforeEndOf(b, a) ? 1 : 0;
                }
            }
        }
        return pairs == 0 ? 1 : (double) meeting / pairs;
    }

    private static boolean startsBeforeEndOf(Bounds a, Bounds b) {
        return a.mayHaveValues()
                && (a.min() == null || b.max() == null || Arrays.compareUnsigned(a.min(), b.max()) < 0);
    }

    /** Sorts the array. */
    static long[] distinct(long[] keys) {
        Arrays.sort(keys);
        int count = 0;
        for (long key : keys) {
            if (count == 0 || key != keys[count - 1]) {
                keys[count++] = key;
            }
        }
        return Arrays.copyOf(keys, count);
    }
}
