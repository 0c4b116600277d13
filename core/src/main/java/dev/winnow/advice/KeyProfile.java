package dev.winnow.advice;

import dev.winnow.build.Job;
import dev.winnow.build.KeyReader;
import dev.winnow.data.Bounds;
import dev.winnow.index.KeySpec;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.work.Workers;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/**
 * How a key's values lie in a sample of zones.
 *
 * @param keysPerZone the distinct keys in a zone
 * @param spread the share of the other zones that hold the key of a random row
 * @param overlap the share of pairs of row groups that the bounds of the key's first column cannot tell apart
 */
record KeyProfile(double keysPerZone, double spread, double overlap) {
    private static final int TYPICAL_KEYS_PER_ZONE = 16;

    private record Zone(long[] distinct, long[] typical, Bounds bounds) {}

    static KeyProfile of(KeySpec keys, List<TableFile.Slice> sample, Manifest manifest, Job job) {
        List<Zone> zones = Workers.mapUnchecked(sample, zone -> {
            job.checkCancelled();
            return read(keys, zone, manifest);
        });
        long asked = 0;
        long found = 0;
        for (int home = 0; home < zones.size(); home++) {
            for (long key : zones.get(home).typical) {
                for (int other = 0; other < zones.size(); other++) {
                    asked += other == home ? 0 : 1;
                    found += other != home && Arrays.binarySearch(zones.get(other).distinct, key) >= 0 ? 1 : 0;
                }
            }
        }
        // A search has several terms, so how common its matches are is known only from the queries.
        double spread = keys.scheme().hasManyKeysPerValue() ? 0 : (double) found / (double) Math.max(1, asked);
        // A column's bounds say nothing of the insides of its values.
        double overlap = keys.scheme().calls().isEmpty()
                ? Sample.overlap(sample, zones.stream().map(Zone::bounds).toList())
                : 1;
        return new KeyProfile(
                zones.stream().mapToInt(zone -> zone.distinct.length).average().orElse(0), spread, overlap);
    }

    private static Zone read(KeySpec keys, TableFile.Slice zone, Manifest manifest) {
        return manifest.data().read(zone.file(), (source, footer) -> {
            LongStream.Builder read = LongStream.builder();
            try (KeyReader reader = new KeyReader(keys, zone, source, footer)) {
                reader.read(
                        zone.rows().rowCount(),
                        (batch, count) -> Arrays.stream(batch, 0, count).forEach(read));
            }
            long[] all = read.build().toArray();
            long[] typical = all.length == 0
                    ? all
                    : new Random(0)
                            .ints(TYPICAL_KEYS_PER_ZONE, 0, all.length)
                            .mapToLong(row -> all[row])
                            .toArray();
            return new Zone(Sample.distinct(all), typical, Sample.bounds(keys, zone, footer, manifest));
        });
    }

    /** The rows of a zone, as an index on this key would cut them. */
    static long zoneRows(KeySpec keys, List<TableFile.Slice> slices, Manifest manifest) {
        long rows = 0;
        long zones = 0;
        for (TableFile.Slice slice : slices) {
            List<RowRanges> cut = manifest.data().read(slice.file(), (source, footer) -> {
                try (KeyReader reader = new KeyReader(keys, slice, source, footer)) {
                    return reader.zones();
                }
            });
            rows += slice.rows().rowCount();
            zones += cut.size();
        }
        return Math.max(1, (rows + zones - 1) / Math.max(1, zones));
    }
}
