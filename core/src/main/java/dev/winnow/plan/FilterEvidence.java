package dev.winnow.plan;

import dev.winnow.format.NativeFilters;
import dev.winnow.format.ProbeValues;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.BoundPredicate;
import dev.winnow.predicate.ValueSet;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Type;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/**
 * Rules out rows by the file's own Bloom filters and dictionaries, after its statistics have had their turn.
 *
 * @param probeValues the plan's values to look for, so that they are hashed once for all files
 */
record FilterEvidence(FileEvidence statistics, Map<ValueSet, Optional<ProbeValues>> probeValues) implements Evidence {
    @Override
    public RowRanges narrow(TableFile file, BoundPredicate predicate, Field leaf, RowRanges within) throws IOException {
        RowRanges rows = statistics.narrow(file, predicate, leaf, within);
        // Neither filters nor dictionaries record nulls, or the JSON of a VARIANT.
        if (rows.isEmpty()
                || predicate.matchesNull()
                || leaf.type().equals(Type.VARIANT)
                || statistics.isIndexed(file, predicate)) {
            return rows;
        }
        ProbeValues values = probeValues
                .computeIfAbsent(predicate.in(file.schema()).values(), set -> Optional.ofNullable(set.probeValues()))
                .orElse(null);
        if (values == null) {
            return rows;
        }
        NativeFilters filters = statistics.footer().filters();
        try {
            RowRanges kept = filters.byBloomFilter(statistics.source(), statistics.group(), leaf, values, rows);
            rows = kept == null ? rows : kept;
            kept = rows.isEmpty()
                    ? null
                    : filters.byDictionary(statistics.source(), statistics.group(), leaf, values, rows);
            return kept == null ? rows : kept;
        } catch (IOException | RuntimeException damaged) {
            // The rows are read, and that reports any damage that matters.
            return rows;
        }
    }
}
