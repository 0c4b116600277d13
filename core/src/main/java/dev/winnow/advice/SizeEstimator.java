package dev.winnow.advice;

import dev.winnow.IndexEstimate;
import dev.winnow.build.Job;
import dev.winnow.build.KeyReader;
import dev.winnow.build.SegmentSizing;
import dev.winnow.index.Definition;
import dev.winnow.index.KeySegmentWriter;
import dev.winnow.index.Postings;
import dev.winnow.index.Zones;
import dev.winnow.key.KeyScheme;
import dev.winnow.key.Keys;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.work.Workers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.LongStream;

/**
 * Estimates an index by building a part of it in memory.
 *
 * <p>The size depends on how many zones each key is in, which a sample of rows tells badly. So all rows are read, up to
 * a limit, and the keys are sampled instead: those in one range of fingerprints, with all their zones. The real encoder
 * then gives that range's size. Beyond the limit, the size is scaled by the rows.
 */
public record SizeEstimator(Manifest manifest, Job job) {
    private static final long MAX_ROWS_READ = 100_000_000;
    private static final long SAMPLED_POSTINGS = 1 << 20;

    /** What a segment stores for each block in its directory, for each file besides its path, and for each series of zones. */
    private static final double DIRECTORY_SHARE = 0.002;

    private static final int BYTES_PER_FILE = 22;
    private static final int BYTES_PER_SERIES = 5;
    private static final int FIXED_BYTES = 80;

    /** A build sorts and encodes each posting once for its first segment, and again in the merge. */
    private static final int ENCODINGS = 2;

    /** Measured on one core, for sorting and encoding one posting. */
    private static final double NANOS_PER_POSTING = 30;

    private record SampledZone(RowRanges rows, long[] keys) {}

    public IndexEstimate estimate(Definition index) {
        return estimate(index, List.of(index.fpp())).get(0);
    }

    /** One estimate for each fpp, the highest first, from one pass over the data. */
    List<IndexEstimate> estimate(Definition index, List<OptionalDouble> fpps) {
        Sample sample = Sample.of(manifest, job, MAX_ROWS_READ);
        List<SegmentSizing> sizings = fpps.stream()
                .map(fpp -> SegmentSizing.of(index.withFpp(fpp), manifest))
                .toList();
        long rows = TableFile.Slice.rowCount(sample.slices());
        int thinning = thinning(index, sample, sizings.get(0));
        long zoneRows = sizings.get(0).zonedFor(index, manifest, sample.all()).zoneRows();
        job.begin("Estimating " + index.name(), rows);
        long start = System.nanoTime();
        List<List<SampledZone>> read = Workers.mapUnchecked(sample.slices(), slice -> {
            job.advance(slice.rows().rowCount());
            return read(index, slice, thinning, zoneRows);
        });
        long readNanos = System.nanoTime() - start;
        return sizings.stream()
                .map(sizing -> encode(index, sizing, sample, read, thinning, readNanos))
                .toList();
    }

    private static IndexEstimate encode(
            Definition index,
            SegmentSizing sizing,
            Sample sample,
            List<List<SampledZone>> read,
            int thinning,
            long readNanos) {
        Zones zones = new Zones();
        Postings postings = new Postings(sizing.bits(), 0);
        for (int i = 0; i < read.size(); i++) {
            for (SampledZone zone : read.get(i)) {
                TableFile file = sample.slices().get(i).file();
                int number = zones.add(file.identity(), zone.rows.start(0), zone.rows.end(0));
                for (long key : zone.keys) {
                    postings.add(postings.pack(key, number % Postings.maxZones(sizing.bits())));
                }
            }
        }
        double scale = (double) TableFile.Slice.rowCount(sample.all())
                / Math.max(1, TableFile.Slice.rowCount(sample.slices()));
        double blocks =
                Math.scalb(KeySegmentWriter.Blocks.of(postings, zones).bytes() * (1 + DIRECTORY_SHARE), thinning);
        double files = sample.all().stream()
                .map(slice -> slice.file().identity().path())
                .distinct()
                .mapToInt(path -> path.length() + BYTES_PER_FILE)
                .sum();
        double bytes = (blocks + BYTES_PER_SERIES * zones.seriesCount()) * scale + files + FIXED_BYTES;
        double encoding =
                Math.scalb((double) postings.size(), thinning) * NANOS_PER_POSTING * ENCODINGS / Workers.count();
        return new IndexEstimate(
                index.name(), Math.round(bytes), Duration.ofNanos((long) ((readNanos + encoding) * scale)), 0);
    }

    /**
     * How many top bits of a key must be zero for it to be sampled. It follows the distinct keys of a few zones, so
     * that a column with few values is not thinned to nothing.
     */
    private int thinning(Definition index, Sample sample, SegmentSizing sizing) {
        long rows = 0;
        long keys = 0;
        for (int i = 0; i < sample.slices().size() && i < 8; i++) {
            TableFile.Slice slice = sample.slices().get(i);
            long first = slice.rows().start(0);
            TableFile.Slice head = new TableFile.Slice(
                    slice.file(), slice.group(), slice.rows().slice(first, first + Zones.USUAL_ROWS));
            rows += head.rows().rowCount();
            keys += read(index, head, 0, Zones.MAX_ROWS).stream()
                    .mapToLong(zone -> zone.keys.length)
                    .sum();
        }
        long expected = (long) ((double) keys / Math.max(1, rows) * TableFile.Slice.rowCount(sample.slices()));
        return Math.min(sizing.bits() / 2, Long.SIZE - Long.numberOfLeadingZeros(expected / SAMPLED_POSTINGS));
    }

    private List<SampledZone> read(Definition index, TableFile.Slice slice, int thinning, long zoneRows) {
        return manifest.data().read(slice.file(), (source, footer) -> {
            List<SampledZone> sampled = new ArrayList<>();
            try (KeyReader reader = new KeyReader(index.keys(), slice, source, footer)) {
                for (RowRanges zone : reader.zones(zoneRows)) {
                    for (long start = zone.start(0); start < zone.end(0); ) {
                        LongStream.Builder kept = LongStream.builder();
                        KeyScheme.Sink thinned = (keys, count) -> {
                            for (int i = 0; i < count; i++) {
                                if (keys[i] >>> (Keys.BITS - thinning) == 0) {
                                    kept.add(keys[i]);
                                }
                            }
                        };
                        long end = start + reader.read(zone.end(0) - start, thinned, () -> false);
                        sampled.add(new SampledZone(
                                RowRanges.of(start, end),
                                Sample.distinct(kept.build().toArray())));
                        start = end;
                    }
                }
            }
            return sampled;
        });
    }
}
