package dev.winnow.cli.serve;

import dev.winnow.UsageException;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.spi.text.Names;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The tables of {@code winnow serve}. A request picks one by its name, and can never give a path. */
final class NamedTables {
    private final Map<String, ServedTable> tables = new LinkedHashMap<>();
    private final KeptSnapshots kept = new KeptSnapshots(64, Duration.ofHours(1));

    NamedTables(List<TableArguments> served, Consumer<String> warnings) {
        for (TableArguments table : served) {
            String path = table.location.replaceFirst("/+$", "");
            String base = path.isEmpty() ? "/" : path.substring(path.lastIndexOf('/') + 1);
            String name = base;
            for (int number = 2; tables.containsKey(name); number++) {
                name = base + "-" + number;
            }
            tables.put(name, new ServedTable(table, kept, warnings));
        }
    }

    Map<String, ServedTable> byName() {
        return Collections.unmodifiableMap(tables);
    }

    List<String> names() {
        return List.copyOf(tables.keySet());
    }

    Map<String, Endpoint> endpoints() {
        Map<String, Endpoint> all = Api.endpoints(List.of("table"), this::table, kept);
        all.put("tables", new Endpoint.Whole(List.of(), request -> new JsonObject().with("tables", names())));
        all.putAll(new PageApi(this::table).endpoints());
        return all;
    }

    private ServedTable table(Request request) {
        if (tables.isEmpty()) {
            throw new Refusal(404, "No table is served. Start the server with one, as in winnow serve events.");
        }
        if (tables.size() > 1 && !request.has("table")) {
            throw new UsageException(
                    "Several tables are served. Set the field table to one of " + String.join(", ", names()) + ".");
        }
        String name = request.text("table", names().get(0));
        ServedTable table = tables.get(name);
        if (table == null) {
            throw new Refusal(404, Names.unknown("table", name, names()));
        }
        return table;
    }
}
