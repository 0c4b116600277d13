package dev.winnow.cli.inspect;

import dev.winnow.Column;
import dev.winnow.Inspection;
import dev.winnow.cli.output.JsonObject;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** An inspection for programs. */
final class InspectionJson {
    private InspectionJson() {}

    static JsonObject of(Inspection file, List<String> probes) {
        return new JsonObject()
                .with("format", file.format())
                .with("writer", file.writer())
                .with("bytes", file.bytes())
                .with("rows", file.rows())
                .with("columns", file.columns().stream().map(InspectionJson::of).toList())
                .with("groups", file.groups().stream().map(InspectionJson::of).toList())
                .with(
                        "probes",
                        IntStream.range(0, probes.size())
                                .mapToObj(i -> of(probes.get(i), file.probes().get(i)))
                                .toList());
    }

    private static JsonObject of(Column column) {
        return new JsonObject().with("name", column.name()).with("type", column.type());
    }

    private static JsonObject of(Inspection.Group group) {
        return new JsonObject()
                .with("first_row", group.firstRow())
                .with("rows", group.rows())
                .with("columns", group.chunks().stream().map(InspectionJson::of).toList());
    }

    private static JsonObject of(Inspection.Chunk chunk) {
        Inspection.Statistics statistics = chunk.statistics();
        Inspection.Filter filter = chunk.filter();
        return of(chunk.column())
                .with("bytes", chunk.bytes())
                .with("statistics", statistics.trust().name().toLowerCase(Locale.ROOT))
                .with("min", statistics.min())
                .with("max", statistics.max())
                .with("nulls", statistics.nulls())
                .with("indexed_pages", chunk.indexedPages())
                .with("page_bounds", chunk.pageBounds())
                .with("dictionary", chunk.dictionary())
                .with("bloom_filter", filter == null ? null : of(filter));
    }

    private static JsonObject of(Inspection.Filter filter) {
        return new JsonObject()
                .with("count", filter.count())
                .with("bytes", filter.bytes())
                .with("fill", filter.fill())
                .with("fpp", filter.fpp())
                .with("trusted", filter.obstacle() == null)
                .with("obstacle", filter.obstacle());
    }

    private static JsonObject of(String text, Inspection.Probe probe) {
        return new JsonObject()
                .with("probe", text)
                .with("groups", probe.groups().stream().map(InspectionJson::of).toList());
    }

    private static JsonObject of(Inspection.Kept kept) {
        return new JsonObject()
                .with("statistics", kept.statistics())
                .with("page_index", kept.pageIndex())
                .with("dictionary", kept.dictionary())
                .with("bloom_filter", kept.bloomFilter())
                .with("rows_kept", kept.all());
    }
}
