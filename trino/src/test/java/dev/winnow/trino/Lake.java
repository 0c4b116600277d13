package dev.winnow.trino;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.Session;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The catalogs {@code iceberg}, which is Trino's own, and {@code lake}, which has Winnow. They share one metastore. */
final class Lake {
    static final Session PLAIN = Server.session("iceberg");

    /** Joins keep their order, since Trino would take a table as small as these for the side that has the keys. */
    static final Session WINNOW = Session.builder(Server.session("lake"))
            .setSystemProperty("join_reordering_strategy", "NONE")
            .setSystemProperty("join_distribution_type", "BROADCAST")
            .build();

    /** Locations are the disk's own paths, so that other programs can follow them. */
    private static final Path WAREHOUSE = Server.ROOT.resolve("lake");

    static {
        addCatalog("iceberg", "iceberg", Map.of());
        addCatalog("lake", "winnow_iceberg", Map.of("winnow.log", Server.LOG.toString(), "winnow.join-wait", "1m"));
        Server.run("CREATE SCHEMA iceberg.test");
    }

    private Lake() {}

    static void addCatalog(String name, String connector, Map<String, String> more) {
        Map<String, String> properties = new HashMap<>(Map.of(
                "iceberg.catalog.type",
                "TESTING_FILE_METASTORE",
                "hive.metastore.catalog.dir",
                "local://" + WAREHOUSE,
                "iceberg.unique-table-location",
                "false",
                "iceberg.register-table-procedure.enabled",
                "true",
                "iceberg.add-files-procedure.enabled",
                "true",
                "iceberg.expire-snapshots.min-retention",
                "0s",
                // Trino's own statistics fail for a column of an old snapshot that has been renamed since.
                "iceberg.table-statistics-enabled",
                "false",
                "fs.local.enabled",
                "true",
                "local.location",
                "/"));
        properties.putAll(more);
        Server.RUNNER.createCatalog(name, connector, properties);
    }

    static Path directory(String table) {
        return WAREHOUSE.resolve("test").resolve(table);
    }

    /** Runs statements with Winnow. */
    static void execute(String... statements) {
        for (String sql : statements) {
            Server.run(WINNOW, sql);
        }
    }

    static void index(String table, String... columns) {
        for (String column : columns) {
            execute("CALL system.create_index('test', '%s', '%s')".formatted(table, column));
        }
    }

    /** Checks that both catalogs give the same rows, and returns them. */
    static List<List<Object>> same(String sql) {
        List<List<Object>> rows = Server.run(WINNOW, sql);
        assertThat(rows).as(sql).containsExactlyInAnyOrderElementsOf(Server.run(PLAIN, sql));
        return rows;
    }

    /** A key that no file's bounds rule out, as SQL. */
    static String key(Object number) {
        return "to_hex(md5(to_utf8(CAST(" + number + " AS VARCHAR))))";
    }
}
