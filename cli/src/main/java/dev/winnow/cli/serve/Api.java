package dev.winnow.cli.serve;

import dev.winnow.UsageException;
import dev.winnow.cli.command.Console;
import dev.winnow.cli.command.TableArguments;
import dev.winnow.cli.output.JsonObject;
import dev.winnow.spi.text.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The endpoints of {@code winnow serve}. A request picks a table by its name, and can never give a path. */
final class Api {
    private final Map<String, ServedTable> tables = new LinkedHashMap<>();

    Api(List<TableArguments> served, Console console) {
        for (TableArguments table : served) {
            String path = table.location.replaceFirst("/+$", "");
            String base = path.isEmpty() ? "/" : path.substring(path.lastIndexOf('/') + 1);
            String name = base;
            for (int number = 2; tables.containsKey(name); number++) {
                name = base + "-" + number;
            }
            tables.put(name, new ServedTable(table, console));
        }
    }

    List<String> names() {
        return List.copyOf(tables.keySet());
    }

    Map<String, Endpoint> endpoints() {
        List<String> query = List.of("table", "predicate", "keys", "column", "time_zone");
        return Map.of(
                "tables", new Endpoint(List.of(), request -> new JsonObject().with("tables", names())),
                "find",
                        new Endpoint(
                                plus(query, "columns", "limit", "count", "text", "log"),
                                request -> table(request).find(request)),
                "explain",
                        new Endpoint(
                                plus(query, "tiles"), request -> table(request).explain(request)),
                "check",
                        new Endpoint(
                                List.of("table", "column", "keys", "time_zone"),
                                request -> table(request).check(request)),
                "status",
                        new Endpoint(List.of("table"), request -> table(request).status()),
                "advice",
                        new Endpoint(
                                List.of("table", "budget"),
                                request -> table(request).advice(request)),
                "simulate", new Endpoint(Simulator.FIELDS, Simulator::run));
    }

    private static List<String> plus(List<String> fields, String... more) {
        List<String> all = new ArrayList<>(fields);
        all.addAll(List.of(more));
        return all;
    }

    private ServedTable table(Request request) {
        if (tables.isEmpty()) {
            throw new Refusal(404, "No table is served. Name one after winnow serve.");
        }
        if (tables.size() > 1 && !request.has("table")) {
            throw new UsageException(
                    "Several tables are served. Give table: one of " + String.join(", ", names()) + ".");
        }
        String name = request.text("table", names().get(0));
        ServedTable table = tables.get(name);
        if (table == null) {
            throw new Refusal(404, Names.unknown("table", name, names()));
        }
        return table;
    }
}
