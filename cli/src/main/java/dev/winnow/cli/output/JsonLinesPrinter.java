package dev.winnow.cli.output;

import dev.winnow.Column;
import dev.winnow.Rows;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One JSON object for each row. */
public final class JsonLinesPrinter implements RowPrinter {
    private final Output out;
    private final List<String> names;
    private final Json json;
    private final JsonObject object = new JsonObject();

    /** Empty for rows that come without types. */
    private List<Column> columns = List.of();

    public JsonLinesPrinter(Output out, List<String> names, ZoneId zone) {
        this.out = out;
        this.names = Json.distinct(names);
        this.json = new Json(zone);
    }

    @Override
    public void row(List<? extends @Nullable Object> values) {
        for (int i = 0; i < names.size(); i++) {
            object.with(names.get(i), columns.isEmpty() ? values.get(i) : Json.embedded(values.get(i), columns.get(i)));
        }
        out.line(json.text(object));
    }

    @Override
    public long print(Rows rows, long limit) {
        columns = rows.columns();
        return RowPrinter.super.print(rows, limit);
    }
}
