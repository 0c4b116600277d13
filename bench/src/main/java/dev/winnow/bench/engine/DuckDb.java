package dev.winnow.bench.engine;

import dev.winnow.bench.measure.Answer;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Query;
import dev.winnow.bench.measure.Question;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;

/** DuckDB in this process, on all cores, with some Parquet files as the view {@code t}. */
public final class DuckDb implements AutoCloseable {
    private final String name;
    private final Connection connection;

    public DuckDb(String name, List<Path> files) throws SQLException {
        this.name = name;
        connection = connect();
        execute("SET GLOBAL parquet_metadata_cache = true");
        // Reading ahead hides the latency of slow storage. On files in the page cache it only costs time.
        execute("SET GLOBAL async_threads = 0");
        execute("SET GLOBAL read_ahead_depth = 0");
        execute("SET GLOBAL disable_parquet_prefetching = true");
        // Naming the files spares DuckDB the listing.
        String paths = files.stream().map(DuckDb::literal).collect(Collectors.joining(", "));
        execute("CREATE VIEW t AS FROM read_parquet([" + paths + "], hive_partitioning = false)");
    }

    /** Writes a query's rows to one file, with DuckDB's default settings. */
    public static void write(String query, Path file) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute("COPY (" + query + ") TO " + literal(file) + " (FORMAT parquet)");
        }
    }

    private static Connection connect() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        return DriverManager.getConnection("jdbc:duckdb:", settings);
    }

    public Contender select(String columns, Question question) {
        return select(columns, "", question);
    }

    /** The clauses follow the condition. */
    public Contender select(String columns, String clauses, Question question) {
        return new Contender(
                name,
                question,
                Contender.CACHE_WARM_UP,
                query -> time("SELECT " + columns + " FROM t WHERE " + query.where() + clauses));
    }

    /** Joins with a table of the query's keys, which is filled before the clock starts. */
    public Contender join(String column, LongUnaryOperator keyAt, Question question) {
        return new Contender(name + ", join", question, Contender.CACHE_WARM_UP, query -> {
            List<Long> keys = query.seqs().stream().map(keyAt::applyAsLong).toList();
            execute("CREATE OR REPLACE TABLE wanted AS SELECT unnest('" + keys + "'::BIGINT[]) AS " + column);
            return time("SELECT t.* FROM t JOIN wanted USING (" + column + ")");
        });
    }

    /** Writes the rows to one file, in order and with DuckDB's default settings. */
    public void copyTo(Path file) throws SQLException {
        execute("COPY t TO " + literal(file) + " (FORMAT parquet)");
    }

    public void copyTo(String condition, Path file) throws SQLException {
        execute("COPY (FROM t WHERE " + condition + ") TO " + literal(file) + " (FORMAT parquet)");
    }

    /** Events as Arrow batches, which are all held until the clock stops. They are summed up after that. */
    public Contender toArrow(Question question) {
        return new Contender(name, question, Contender.CACHE_WARM_UP, query -> {
            try (BufferAllocator memory = new RootAllocator();
                    Statement statement = connection.createStatement()) {
                long start = System.nanoTime();
                DuckDBResultSet result = (DuckDBResultSet) statement.executeQuery("FROM t WHERE " + query.where());
                try (ArrowReader reader = (ArrowReader) result.arrowExportStream(memory, 1 << 16)) {
                    VectorSchemaRoot root = reader.getVectorSchemaRoot();
                    List<ArrowRecordBatch> batches = new ArrayList<>();
                    while (reader.loadNextBatch()) {
                        batches.add(new VectorUnloader(root).getRecordBatch());
                    }
                    return new Answer(System.nanoTime() - start, Optional.of(totals(batches, root)));
                }
            }
        });
    }

    private static List<String> totals(List<ArrowRecordBatch> batches, VectorSchemaRoot root) {
        long rows = 0;
        long users = 0;
        long characters = 0;
        for (ArrowRecordBatch batch : batches) {
            try (batch) {
                new VectorLoader(root).load(batch);
            }
            BigIntVector userIds = (BigIntVector) root.getVector("user_id");
            VarCharVector urls = (VarCharVector) root.getVector("url");
            for (int row = 0; row < root.getRowCount(); row++, rows++) {
                users += userIds.get(row);
                characters += urls.getValueLength(row);
            }
        }
        return Answer.text(List.of(List.of(rows, users, characters)));
    }

    /** A whole row on a connection of its own, so that several threads can ask at once. */
    public Answer lookUpAlone(Query query) throws Exception {
        try (Connection own = connection.unwrap(DuckDBConnection.class).duplicate()) {
            return time(own, "SELECT * FROM t WHERE " + query.where());
        }
    }

    public Answer time(String sql) throws Exception {
        return time(connection, sql);
    }

    private static Answer time(Connection connection, String sql) throws Exception {
        return Answer.time(() -> {
            try (Statement statement = connection.createStatement();
                    ResultSet result = statement.executeQuery(sql)) {
                int columns = result.getMetaData().getColumnCount();
                List<List<@Nullable Object>> rows = new ArrayList<>();
                while (result.next()) {
                    List<@Nullable Object> row = new ArrayList<>(columns);
                    for (int column = 1; column <= columns; column++) {
                        row.add(result.getObject(column));
                    }
                    rows.add(row);
                }
                return rows;
            }
        });
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static String literal(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
