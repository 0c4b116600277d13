package dev.winnow.bench.trino;

import dev.winnow.bench.measure.Answer;
import dev.winnow.bench.measure.Worker;
import dev.winnow.trino.hive.WinnowHiveFactory;
import dev.winnow.trino.iceberg.WinnowIcebergFactory;
import io.airlift.log.Level;
import io.airlift.log.Logging;
import io.trino.plugin.hive.HivePlugin;
import io.trino.plugin.iceberg.IcebergPlugin;
import io.trino.spi.Plugin;
import io.trino.spi.connector.ConnectorFactory;
import io.trino.spi.type.SqlDecimal;
import io.trino.spi.type.SqlTimestamp;
import io.trino.spi.type.SqlTimestampWithTimeZone;
import io.trino.testing.StandaloneQueryRunner;
import io.trino.testing.TestingSession;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A worker that answers SQL on one Trino server, whose catalog {@code winnow} shares a metastore with {@code hive} or
 * {@code iceberg}. Arguments: an absolute directory for that metastore and the indexes, and the name of that catalog.
 */
public final class TrinoPeer {
    private TrinoPeer() {}

    public static void main(String[] arguments) throws Exception {
        // Trino's logging takes over standard output, on which the answers go.
        PrintStream answers = System.out;
        Logging.initialize().setRootLevel(Level.WARN);
        boolean iceberg = arguments[1].equals("iceberg");
        Map<String, String> properties = new HashMap<>(Map.of(
                "hive.metastore.catalog.dir", "local://" + arguments[0] + "/metastore",
                "fs.local.enabled", "true",
                "local.location", "/"));
        properties.putAll(
                iceberg
                        ? Map.of(
                                "iceberg.catalog.type",
                                "TESTING_FILE_METASTORE",
                                "iceberg.register-table-procedure.enabled",
                                "true")
                        : Map.of(
                                "hive.metastore",
                                "file",
                                "hive.file-status-cache-tables",
                                "*",
                                "hive.dynamic-filtering.wait-timeout",
                                "1s",
                                "hive.orc.bloom-filters.enabled",
                                "true"));
        try (StandaloneQueryRunner trino =
                new StandaloneQueryRunner(TestingSession.testSessionBuilder().build())) {
            trino.installPlugin(iceberg ? new IcebergPlugin() : new HivePlugin());
            // The plugin would choose by the class path, which here has both connectors.
            trino.installPlugin(new Plugin() {
                @Override
                public Iterable<ConnectorFactory> getConnectorFactories() {
                    return List.of(new WinnowHiveFactory(), new WinnowIcebergFactory());
                }
            });
            trino.createCatalog(arguments[1], arguments[1], properties);
            properties.put("winnow.index-root", "local://" + arguments[0] + "/indexes");
            trino.createCatalog("winnow", iceberg ? "winnow_iceberg" : "winnow", properties);
            System.setOut(answers);
            Worker.serve(sql -> Answer.time(() -> trino.execute(sql).getMaterializedRows().stream()
                    .map(row -> row.getFields().stream().map(TrinoPeer::plain).toList())
                    .toList()));
        }
    }

    private static Object plain(Object value) {
        return switch (value) {
            case SqlTimestamp time -> time.toLocalDateTime();
            case SqlTimestampWithTimeZone time -> time.toZonedDateTime().toInstant();
            case SqlDecimal decimal -> decimal.toBigDecimal();
            default -> value;
        };
    }
}
