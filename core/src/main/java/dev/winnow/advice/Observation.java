package dev.winnow.advice;

import dev.winnow.log.Entry;
import dev.winnow.log.Shape;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * What is known of one query, or the weighted mean of several with one shape. Shares are of the whole table.
 *
 * @param rows the share of the rows that are read without Bloom indexes
 * @param files the share of the files that are opened without them
 * @param matches the share of the rows that match; NaN if unknown
 * @param fewest the zones that hold a match are at least this share of the rows, so no index can leave less
 * @param most and they are at most this share
 * @param filterBytes what is read of the files' own filters and dictionaries to rule the other rows out
 */
record Observation(
        Shape shape,
        double weight,
        double rows,
        double files,
        double matches,
        double fewest,
        double most,
        double filterBytes) {
    private static final double HALF_LIFE_MILLIS = (double) Duration.ofDays(7).toMillis();
    private static final double HALF_LIFE_QUERIES = 2_000;

    /** A query counts half as much for each week, and for each so many queries, between it and the latest. */
    static List<Observation> ofLog(List<Entry.Query> queries, CostModel.Size table) {
        List<Observation> observations = new ArrayList<>();
        long latest = queries.stream().mapToLong(Entry::time).max().orElse(0);
        for (int i = 0; i < queries.size(); i++) {
            Entry.Query query = queries.get(i);
            double age =
                    (double) (latest - query.time()) / HALF_LIFE_MILLIS + (queries.size() - 1 - i) / HALF_LIFE_QUERIES;
            observations.add(of(query, Math.max(Double.MIN_NORMAL, Math.pow(0.5, age)), table));
        }
        return observations;
    }

    private static Observation of(Entry.Query query, double weight, CostModel.Size now) {
        // An engine may not know how large the whole table is.
        boolean sized = query.table().rows() > 0 && query.table().files() > 0;
        double all = sized ? (double) query.table().rows() : now.rows();
        double allFiles = sized ? (double) query.table().files() : now.files();
        double zones = now.zones();
        double rows = Math.min(1, (double) query.unaided().rows() / all);
        double files = Math.min(1, (double) query.unaided().files() / allFiles);
        double filterBytes = (double) Math.max(0, query.outcome().filterBytes());
        double matched = (double) query.outcome().rowsMatched();
        if (query.outcome().rowsMatched() == Entry.UNKNOWN) {
            return new Observation(query.shape(), weight, rows, files, Double.NaN, 0, rows, filterBytes);
        }
        // The matches lie side by side at best, and are scattered over the zones that were read at worst.
        double fewest = matched / all;
        double most = Math.max(fewest, rows * -Math.expm1(-matched / Math.max(1, zones * rows)));
        if (!query.probes().isEmpty() && query.probes().get(0).falseZones() != Entry.UNKNOWN) {
            Entry.Probe exact = query.probes().get(0);
            fewest = Math.max(fewest, (double) exact.rows() / all - (double) exact.falseZones() / zones);
            most = fewest;
        }
        return new Observation(query.shape(), weight, rows, files, matched / all, fewest, most, filterBytes);
    }

    Observation with(Shape otherShape, double otherWeight) {
        return new Observation(otherShape, otherWeight, rows, files, matches, fewest, most, filterBytes);
    }

    /** The lists of the two may differ a little in length; the heavier one's are kept. */
    Observation plus(Observation other) {
        double part = other.weight / (weight + other.weight);
        double meanMatches = Double.isNaN(matches)
                ? other.matches
                : Double.isNaN(other.matches) ? matches : matches + part * (other.matches - matches);
        return new Observation(
                part > 0.5 ? other.shape : shape,
                weight + other.weight,
                rows + part * (other.rows - rows),
                files + part * (other.files - files),
                meanMatches,
                fewest + part * (other.fewest - fewest),
                most + part * (other.most - most),
                filterBytes + part * (other.filterBytes - filterBytes));
    }

    /** Equal for shapes that differ only by less than a factor of two in the lengths of their lists. */
    static List<Object> family(Shape shape) {
        return List.of(
                shape.operator(),
                shape.column(),
                Integer.highestOneBit(shape.values()),
                shape.prefix(),
                shape.searches(),
                shape.parts().stream().map(Observation::family).toList());
    }
}
