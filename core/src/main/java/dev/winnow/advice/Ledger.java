package dev.winnow.advice;

import dev.winnow.Usage;
import dev.winnow.index.Definition;
import dev.winnow.log.ColumnWidths;
import dev.winnow.log.Entry;
import dev.winnow.log.QueryLog.History;
import dev.winnow.log.Shape;
import dev.winnow.manifest.Manifest;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Adds up a table's log. */
public final class Ledger {
    private Ledger() {}

    public static Usage of(History history, Manifest manifest, List<Definition> indexes) {
        List<Entry.Query> queries = history.of(Entry.Query.class);
        List<Entry.Build> builds = history.of(Entry.Build.class);
        ColumnWidths widths = new ColumnWidths(manifest);
        Map<String, Usage.OfIndex> byName = new LinkedHashMap<>();
        indexes.forEach(
                index -> byName.put(index.name(), ofIndex(history, index.keys().id())));
        return new Usage(
                queries.size(),
                queries.stream().findFirst().map(query -> Instant.ofEpochMilli(query.time())),
                builds.size(),
                sum(builds, Entry.Build::bytesRead),
                sum(builds, Entry.Build::bytesWritten),
                sum(queries, Entry.Query::indexBytes),
                sum(queries, query -> query.outcome().bytesRead()),
                sum(queries, query -> saved(query, widths)),
                sum(queries, query -> query.outcome().zonesInVain()),
                byName);
    }

    /** Without the index the other columns are still read only for matches, so only the tested ones count. */
    private static long saved(Entry.Query query, ColumnWidths widths) {
        long rows = query.unaided().rows() - query.planned().rows();
        return rows <= 0
                ? 0
                : Math.round(rows
                        * widths.of(query.shape().predicates().stream()
                                .map(Shape::column)
                                .toList()));
    }

    private static Usage.OfIndex ofIndex(History history, String id) {
        long uses = 0;
        long keys = 0;
        long falseZones = 0;
        for (Entry entry : history.entries()) {
            if (entry instanceof Entry.Build build && build.index().equals(id)) {
                // The rate that is expected is that of the index as it is now.
                keys = 0;
                falseZones = 0;
            } else if (entry instanceof Entry.Check check && check.index().equals(id)) {
                uses++;
            } else if (entry instanceof Entry.Query query) {
                Entry.Probe probe = query.probes().stream()
                        .filter(each -> each.index().equals(id))
                        .findFirst()
                        .orElse(null);
                uses += probe == null ? 0 : 1;
                if (probe != null && probe.falseZones() != Entry.UNKNOWN) {
                    keys += probe.keys();
                    falseZones += probe.falseZones();
                }
            }
        }
        return new Usage.OfIndex(uses, keys, falseZones);
    }

    private static <T> long sum(List<T> entries, ToLongFunction<T> count) {
        return entries.stream()
                .mapToLong(count)
                .filter(known -> known != Entry.UNKNOWN)
                .sum();
    }
}
