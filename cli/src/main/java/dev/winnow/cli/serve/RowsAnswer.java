package dev.winnow.cli.serve;

import dev.winnow.Column;
import dev.winnow.Row;
import dev.winnow.cli.output.Json;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.cli.output.Values;
import dev.winnow.scan.Scan;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The rows of a query as one answer of bounded size. */
final class RowsAnswer {
    static final int MAX_BYTES = 8_000_000;

    private static final int SMALL_BYTES = 256_000;

    private RowsAnswer() {}

    /** As text, values are spelled as in a table, for readers that would round a large number. */
    static JsonObject of(Scan rows, int limit, ZoneId zone, boolean asText, Runnable beforeLargeAnswer) {
        Values spelling = new Values(zone);
        return of(
                rows,
                limit,
                zone,
                asText ? (value, column) -> spelling.text(value) : Json::embedded,
                beforeLargeAnswer);
    }

    /** The function gives what stands for a value that is not null. */
    static JsonObject of(
            Scan rows,
            int limit,
            ZoneId zone,
            BiFunction<Object, Column, @Nullable Object> cell,
            Runnable beforeLargeAnswer) {
        Json json = new Json(zone);
        List<Json.Spelled> spelled = new ArrayList<>();
        List<String> names =
                Json.distinct(rows.columns().stream().map(Column::name).toList());
        if (!rows.isLookup()) {
            beforeLargeAnswer.run();
        }
        long bytes = 0;
        Iterator<Row> remaining = rows.iterator();
        while (bytes <= MAX_BYTES && spelled.size() < limit && remaining.hasNext()) {
            Row row = remaining.next();
            JsonObject object = new JsonObject();
            for (int i = 0; i < row.columns().size(); i++) {
                Object value = row.get(i);
                object.with(
                        names.get(i),
                        value == null ? null : cell.apply(value, row.columns().get(i)));
            }
            String text = json.text(object);
            bytes += text.getBytes(StandardCharsets.UTF_8).length + 1;
            if (bytes > SMALL_BYTES) {
                beforeLargeAnswer.run();
            }
            if (bytes <= MAX_BYTES) {
                spelled.add(new Json.Spelled(text));
            }
        }
        return new JsonObject()
                .with("columns", json(rows.columns()))
                .with("rows", spelled)
                .with("truncated", bytes > MAX_BYTES || remaining.hasNext())
                .with("bytes_read", rows.bytesRead());
    }

    static List<JsonObject> json(List<Column> columns) {
        return columns.stream()
                .map(column -> new JsonObject().with("name", column.name()).with("type", column.type()))
                .toList();
    }
}
