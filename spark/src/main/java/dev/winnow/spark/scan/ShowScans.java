package dev.winnow.spark.scan;

import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import dev.winnow.WinnowException;
import dev.winnow.spark.tree.LeafCommand;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.CommandResult;
import org.apache.spark.sql.execution.QueryExecution;

/**
 * {@code SHOW SCANS}: what the index did for each scan of the session's last action. Most actions run a copy of their
 * DataFrame, so the DataFrame itself cannot tell.
 */
public final class ShowScans extends LeafCommand {
    /** Reports and not plans, which would keep Spark from freeing their broadcasts and shuffles. */
    private static final Map<SparkSession, List<ScanReport>> LAST = Collections.synchronizedMap(new WeakHashMap<>());

    public ShowScans() {
        super(List.of(
                column("table", StringType),
                column("files", LongType),
                column("files_left", LongType),
                column("row_groups", LongType),
                column("row_groups_left", LongType),
                column("rows", LongType),
                column("rows_left", LongType),
                column("rows_decoded", LongType),
                column("index_bytes", LongType),
                column("notes", StringType)));
    }

    static void remember(QueryExecution query) {
        List<ScanReport> scans = ScanReport.withoutRequests(query.executedPlan());
        // A statement that reads no table, such as this one, leaves the reports as they are. So does showing its
        // result.
        if (!scans.isEmpty()
                || !query.analyzed().exists(node -> node instanceof Command || node instanceof CommandResult)) {
            LAST.put(query.sparkSession(), scans);
        }
    }

    static void forget(QueryExecution failed) {
        LAST.remove(failed.sparkSession());
    }

    @Override
    public List<Object> arguments() {
        return List.of();
    }

    @Override
    protected List<Row> execute(SparkSession session) {
        try {
            // Spark tells of a query's end on another thread.
            session.sparkContext().listenerBus().waitUntilEmpty();
        } catch (TimeoutException e) {
            throw new WinnowException("Spark's listeners have not caught up with the last query. Try again.", e);
        }
        return LAST.getOrDefault(session, List.of()).stream()
                .map(ShowScans::row)
                .toList();
    }

    private static Row row(ScanReport scan) {
        // Only the index counts row groups and rows.
        boolean counted = scan.filesNotCovered() < scan.before().files();
        return RowFactory.create(
                scan.table(),
                scan.before().files(),
                scan.after().files(),
                counted ? scan.before().rowGroups() : null,
                counted ? scan.after().rowGroups() : null,
                counted ? scan.before().rows() : null,
                counted ? scan.after().rows() : null,
                scan.rowsDecoded(),
                scan.indexBytes(),
                String.join(" ", scan.notes()));
    }
}
