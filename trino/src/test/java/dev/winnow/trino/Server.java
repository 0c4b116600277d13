package dev.winnow.trino;

import static io.trino.testing.TestingSession.testSessionBuilder;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.inject.Key;
import io.airlift.log.Level;
import io.airlift.log.Logging;
import io.trino.Session;
import io.trino.plugin.tpch.TpchPlugin;
import io.trino.server.PluginInstaller;
import io.trino.spi.type.TimeZoneKey;
import io.trino.testing.MaterializedRow;
import io.trino.testing.StandaloneQueryRunner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The one Trino server of all tests, on loopback. It loads the plugin as an installation does: through its plugin class
 * loader, from a directory with the Hive connector's jars and the unpacked archive. The catalogs {@code hive} and {@code
 * winnow} share one metastore.
 */
final class Server {
    /** The directory that {@code local:///} names. */
    static final Path ROOT;

    /** The query log of all catalogs. */
    static final Path LOG;

    static final StandaloneQueryRunner RUNNER;

    static {
        try {
            Path home = Files.createTempDirectory("winnow-trino").toRealPath();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(home)));
            ROOT = Files.createDirectory(home.resolve("data"));
            LOG = home.resolve("log");
            Installation.addHive(home.resolve("plugin"));
            Installation.addIceberg(home.resolve("plugin"));
            Logging.initialize().setRootLevel(Level.WARN);
            // The test server takes its data directory as the plugins'.
            RUNNER = new StandaloneQueryRunner(
                    session("winnow"), server -> server.setBaseDataDir(Optional.of(home.resolve("plugin"))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        RUNNER.getCoordinator().getInstance(Key.get(PluginInstaller.class)).loadPlugins();
        RUNNER.installPlugin(new TpchPlugin());
        RUNNER.createCatalog("tpch", "tpch", Map.of());
        addCatalog("hive", "hive", Map.of());
        addCatalog("winnow", "winnow", Map.of());
        RUNNER.execute("CREATE SCHEMA winnow.test");
    }

    private Server() {}

    private static void delete(Path home) {
        try {
            MoreFiles.deleteRecursively(home, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Another catalog on the same metastore. An empty value unsets a property. */
    static void addCatalog(String name, String connector, Map<String, String> more) {
        Map<String, String> properties = new HashMap<>(Map.of(
                "hive.metastore", "file",
                "hive.metastore.catalog.dir", "local:///warehouse",
                "hive.non-managed-table-writes-enabled", "true",
                "hive.parquet.time-zone", "UTC",
                "hive.orc.bloom-filters.enabled", "true",
                "hive.collect-column-statistics-on-write", "false",
                "fs.local.enabled", "true",
                "local.location", ROOT.toString()));
        if (connector.equals("winnow")) {
            properties.put("winnow.log", LOG.toString());
        }
        properties.putAll(more);
        properties.values().removeIf(String::isEmpty);
        RUNNER.createCatalog(name, connector, properties);
    }

    /** A session in a catalog, with some of its session properties as names and values in turn. */
    static Session session(String catalog, String... properties) {
        Session.SessionBuilder session =
                testSessionBuilder().setCatalog(catalog).setSchema("test").setTimeZoneKey(TimeZoneKey.UTC_KEY);
        for (int i = 0; i < properties.length; i += 2) {
            session.setCatalogSessionProperty(catalog, properties[i], properties[i + 1]);
        }
        return session.build();
    }

    static List<List<Object>> run(String sql) {
        return run(RUNNER.getDefaultSession(), sql);
    }

    static List<List<Object>> run(Session session, String sql) {
        return RUNNER.execute(session, sql).getMaterializedRows().stream()
                .map(MaterializedRow::getFields)
                .toList();
    }

    /** Where the metastore keeps a managed table. */
    static Path directory(String table) {
        return ROOT.resolve("warehouse/test").resolve(table);
    }

    static List<Path> dataFiles(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(Files::isRegularFile)
                    .filter(file -> !("/" + directory.relativize(file)).matches(".*/[._].*"))
                    .sorted()
                    .toList();
        }
    }

    static void index(String table, String... columns) {
        for (String column : columns) {
            run("CALL system.create_index('test', '%s', '%s')".formatted(table, column));
        }
    }
}
