package dev.winnow.cli.serve;

import dev.winnow.BuildReport;
import dev.winnow.IndexStatus;
import dev.winnow.TableStatus;
import dev.winnow.WinnowException;
import dev.winnow.cli.upkeep.Watch;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the server and its tables are doing, for Prometheus. Thread-safe. */
final class Metrics implements Watch.Listener {
    static final String MEDIA_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    private final Map<String, ServedTable> tables;
    private final Counter requests = counter("requests_total", "Requests that have ended.", "endpoint", "status");
    private final Counter refreshes = counter("refreshes_total", "Rounds of --refresh.", "table", "outcome");
    private final Histogram durations = Histogram.builder()
            .name("winnow_request_duration_seconds")
            .help("From a request's arrival to the end of its answer.")
            .labelNames("endpoint")
            .classicOnly()
            .classicUpperBounds(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)
            .withoutExemplars()
            .build();

    Metrics(Map<String, ServedTable> tables) {
        this.tables = tables;
    }

    private static Counter counter(String name, String help, String... labels) {
        return Counter.builder()
                .name("winnow_" + name)
                .help(help)
                .labelNames(labels)
                .withoutExemplars()
                .build();
    }

    void answered(String endpoint, int status, long nanos) {
        requests.labelValues(endpoint, Integer.toString(status)).inc();
        durations.labelValues(endpoint).observe(nanos / 1e9);
    }

    @Override
    public void refreshed(String table, BuildReport report, boolean hasNews) {
        refreshes.labelValues(table, "ok").inc();
    }

    @Override
    public void failed(String table) {
        refreshes.labelValues(table, "failed").inc();
    }

    /** Lists each table. Gauges are made anew, so that none outlives its index. */
    byte[] scrape(int requestsUnderWay) {
        Scrape scrape = new Scrape();
        List.of(requests, refreshes, durations).forEach(scrape.registry::register);
        Runtime java = Runtime.getRuntime();
        scrape.set("requests_in_progress", "Requests that are worked on or wait.", requestsUnderWay);
        scrape.set("heap_used_bytes", "The heap in use, garbage included.", (double)
                (java.totalMemory() - java.freeMemory()));
        scrape.set("heap_max_bytes", "The most that the heap may take.", (double) java.maxMemory());
        scrape.set(
                "threads", "Live threads.", ManagementFactory.getThreadMXBean().getThreadCount());
        tables.forEach(scrape::describe);
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, scrape.registry.scrape());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toByteArray();
    }

    private static final class Scrape {
        private static final List<String> LABELS = List.of("table", "index");

        final PrometheusRegistry registry = new PrometheusRegistry();
        private final Map<String, Gauge> gauges = new HashMap<>();

        void describe(String table, ServedTable served) {
            int up = 1;
            try {
                describe(table, served.table(ZoneOffset.UTC, true).status());
            } catch (WinnowException e) {
                up = 0;
            }
            set("table_up", "1 if the table can be listed.", up, table);
        }

        private void describe(String table, TableStatus status) {
            set("table_files", "Data files.", (double) status.files(), table);
            set("table_rows", "Rows.", (double) status.rows(), table);
            set("table_indexes", "Indexes.", status.indexes().size(), table);
            set(
                    "table_lag_seconds",
                    "The age of the oldest file that an index lacks, or 0.",
                    status.behindSince()
                            .map(since -> Math.max(0, seconds(Instant.now()) - seconds(since)))
                            .orElse(0.0),
                    table);
            status.lastRefresh()
                    .ifPresent(time -> set(
                            "table_last_refresh_timestamp_seconds",
                            "When the index was last written to.",
                            seconds(time),
                            table));
            for (IndexStatus index : status.indexes()) {
                set("index_bytes", "The size of the index.", (double) index.bytes(), table, index.name());
                set(
                        "index_uncovered_files",
                        "Files that are read without the index.",
                        (double) (status.files() - index.filesCovered()),
                        table,
                        index.name());
                set(
                        "index_needs_rebuild",
                        "1 if the table has outgrown the index.",
                        index.upkeep() == IndexStatus.Upkeep.REBUILD ? 1 : 0,
                        table,
                        index.name());
            }
        }

        void set(String name, String help, double value, String... labels) {
            gauges.computeIfAbsent(
                            name,
                            unused -> Gauge.builder()
                                    .name("winnow_" + name)
                                    .help(help)
                                    .labelNames(LABELS.subList(0, labels.length).toArray(String[]::new))
                                    .withoutExemplars()
                                    .register(registry))
                    .labelValues(labels)
                    .set(value);
        }

        private static double seconds(Instant time) {
            return time.toEpochMilli() / 1e3;
        }
    }
}
