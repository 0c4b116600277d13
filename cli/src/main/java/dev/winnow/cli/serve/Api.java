package dev.winnow.cli.serve;

import dev.winnow.cli.export.ArrowExport;
import dev.winnow.cli.output.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The endpoints that only read. {@code winnow serve} and the Python package's process both have them. */
final class Api {
    private Api() {}

    /**
     * @param naming the fields by which a request picks its table
     */
    static Map<String, Endpoint> endpoints(
            List<String> naming, Function<Request, ServedTable> tables, KeptSnapshots kept) {
        List<String> viewing = plus(naming, "time_zone", "snapshot", "log");
        List<String> query = plus(viewing, "predicate", "parameters", "keys", "column");
        List<String> rows = plus(query, "columns", "limit", "order_by");
        Map<String, Endpoint> all = new TreeMap<>();
        all.put(
                "find",
                new Endpoint.Whole(
                        plus(rows, "count", "text"),
                        request -> tables.apply(request).find(request)));
        all.put(
                "arrow",
                new Endpoint.Streamed(
                        plus(rows, "microseconds"),
                        ArrowExport.MEDIA_TYPE,
                        (request, out) -> tables.apply(request).arrow(request, out)));
        all.put(
                "explain",
                new Endpoint.Whole(
                        plus(query, "tiles"), request -> tables.apply(request).explain(request)));
        all.put(
                "files",
                new Endpoint.Whole(query, request -> tables.apply(request).files(request)));
        all.put(
                "check",
                new Endpoint.Whole(
                        plus(viewing, "column", "keys"),
                        request -> tables.apply(request).check(request)));
        all.put(
                "status",
                new Endpoint.Whole(naming, request -> tables.apply(request).status()));
        all.put(
                "advice",
                new Endpoint.Whole(
                        plus(naming, "budget"), request -> tables.apply(request).advice(request)));
        all.put(
                "snapshot",
                new Endpoint.Whole(
                        plus(naming, "time_zone", "log"),
                        request -> tables.apply(request).keep(request)));
        all.put(
                "release",
                new Endpoint.Whole(
                        plus(naming, "snapshot"),
                        request -> new JsonObject().with("released", kept.release(request.text("snapshot")))));
        return all;
    }

    static List<String> plus(List<String> fields, String... more) {
        List<String> all = new ArrayList<>(fields);
        all.addAll(List.of(more));
        return all;
    }
}
