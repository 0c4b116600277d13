package dev.winnow.sql.shell;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Points the metastore of a copied or moved warehouse at its own files. Hive stores absolute locations, and its API
 * cannot change a database's, so this changes them in Derby, in one transaction, before Hive starts.
 */
final class Relocation {
    /** What Derby throws when it has shut a database down as asked. */
    private static final String SHUT_DOWN = "08006";

    private static final List<Locations> LOCATIONS = List.of(
            new Locations("DBS", "DB_LOCATION_URI", "TRUE"),
            new Locations("SDS", "LOCATION", "TRUE"),
            new Locations("SERDE_PARAMS", "PARAM_VALUE", "LOWER(PARAM_KEY) = 'path'"),
            new Locations("SKEWED_COL_VALUE_LOC_MAP", "LOCATION", "TRUE"),
            new Locations("FUNC_RU", "RESOURCE_URI", "TRUE"));

    private record Locations(String table, String column, String condition) {}

    private final Connection metastore;
    private final Path warehouse;

    private Relocation(Connection metastore, Path warehouse) {
        this.metastore = metastore;
        this.warehouse = warehouse;
    }

    static void apply(Path metastore, Path warehouse) throws IOException {
        String url = "jdbc:derby:;databaseName=" + metastore;
        try {
            try (Connection connection = DriverManager.getConnection(url)) {
                connection.setAutoCommit(false);
                try {
                    new Relocation(connection, warehouse).moveAll();
                    connection.commit();
                } finally {
                    connection.rollback();
                }
            }
            DriverManager.getConnection(url + ";shutdown=true").close();
        } catch (SQLException e) {
            if (!SHUT_DOWN.equals(e.getSQLState())) {
                throw new IOException("its catalog cannot be updated (" + e.getMessage() + ")", e);
            }
        }
    }

    private void moveAll() throws SQLException, IOException {
        Map<Path, Path> moves = moves();
        for (Locations locations : LOCATIONS) {
            if (!moves.isEmpty() && exists(locations.table)) {
                move(locations, moves);
            }
        }
    }

    /** The directories that the metastore names, and their present places. */
    private Map<Path, Path> moves() throws SQLException, IOException {
        Map<Path, Path> moves = new LinkedHashMap<>();
        if (!exists("DBS")) {
            return moves;
        }
        try (PreparedStatement query = metastore.prepareStatement("SELECT NAME, DB_LOCATION_URI FROM DBS");
                ResultSet databases = query.executeQuery()) {
            while (databases.next()) {
                String name = databases.getString(1);
                Path stored = local(databases.getString(2));
                if (stored == null) {
                    continue;
                }
                if (name.equals("default")) {
                    // The default database lies at the top of the warehouse, and no statement can move it.
                    if (!keepsTablesElsewhere(stored)) {
                        moves.put(stored, warehouse);
                        moves.put(stored.toFile().getCanonicalFile().toPath(), warehouse);
                    }
                } else if (stored.endsWith(name + ".db") && Files.isDirectory(warehouse.resolve(name + ".db"))) {
                    // It may have been made after an earlier move, which left the default database behind.
                    moves.put(stored, warehouse.resolve(name + ".db"));
                }
            }
        }
        return moves;
    }

    /** With spark.sql.warehouse.dir, the tables were never beside the catalog, and so have not come along. */
    private boolean keepsTablesElsewhere(Path tables) throws IOException {
        try (Stream<Path> entries = Files.list(warehouse)) {
            return Files.isDirectory(tables)
                    && !Files.exists(tables.resolve(Warehouse.CATALOG))
                    && entries.allMatch(entry -> entry.endsWith(Warehouse.CATALOG));
        }
    }

    private void move(Locations locations, Map<Path, Path> moves) throws SQLException {
        String sql = "SELECT %2$s FROM %1$s WHERE %3$s FOR UPDATE OF %2$s"
                .formatted(locations.table, locations.column, locations.condition);
        try (PreparedStatement query =
                        metastore.prepareStatement(sql, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE);
                ResultSet rows = query.executeQuery()) {
            while (rows.next()) {
                Path stored = local(rows.getString(1));
                Path moved = stored == null ? null : moved(stored, moves);
                if (moved != null) {
                    rows.updateString(1, "file:" + moved);
                    rows.updateRow();
                }
            }
        }
    }

    private static @Nullable Path moved(Path stored, Map<Path, Path> moves) {
        for (Path above = stored; above != null; above = above.getParent()) {
            Path present = moves.get(above);
            if (present != null) {
                return present.resolve(above.relativize(stored));
            }
        }
        return null;
    }

    /** Hive writes a location as Hadoop does, with a scheme and without escapes. Null for one in another store. */
    private static @Nullable Path local(@Nullable String location) {
        String path = location == null ? "" : location.replaceFirst("^file:", "");
        return path.startsWith("/") ? Path.of(path).normalize() : null;
    }

    /** Hive makes each of its tables when it first needs it. */
    private boolean exists(String table) throws SQLException {
        try (ResultSet tables = metastore.getMetaData().getTables(null, null, table, null)) {
            return tables.next();
        }
    }
}
