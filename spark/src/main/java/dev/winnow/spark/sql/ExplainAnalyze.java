package dev.winnow.spark.sql;

import dev.winnow.spark.scan.ScanReport;
import dev.winnow.spark.task.BusyTasksExec;
import dev.winnow.spark.tree.LeafCommand;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/** {@code EXPLAIN ANALYZE query}: runs the query, discards its rows, and says what the index did for each scan. */
public final class ExplainAnalyze extends LeafCommand {
    private final LogicalPlan query;

    /** The query may be as the parser gives it. */
    public ExplainAnalyze(LogicalPlan query) {
        super(List.of(column("plan", DataTypes.StringType)));
        this.query = query;
    }

    @Override
    public List<Object> arguments() {
        return List.of(query);
    }

    @Override
    protected List<Row> execute(SparkSession session) {
        long start = System.nanoTime();
        QueryExecution execution = session.sessionState().executePlan(query, CommandExecutionMode.ALL());
        execution.assertAnalyzed();
        long rows = SQLExecution.withNewExecutionId(
                execution,
                Option.apply("explain analyze"),
                () -> BusyTasksExec.rowsInOrder(execution).count());
        long millis = Duration.ofNanos(System.nanoTime() - start).toMillis();
        StringBuilder text = new StringBuilder(
                String.format(Locale.ROOT, "%,d %s in %,d ms\n", rows, rows == 1 ? "row" : "rows", millis));
        ScanReport.of(execution.executedPlan())
                .forEach(report -> text.append('\n').append(report.text()));
        return List.of(RowFactory.create(text.toString()));
    }
}
