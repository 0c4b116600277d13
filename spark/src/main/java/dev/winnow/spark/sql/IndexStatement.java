package dev.winnow.spark.sql;

import dev.winnow.WinnowException;
import dev.winnow.spark.tree.LeafCommand;
import dev.winnow.spark.write.Background;
import dev.winnow.spi.storage.IoFailures;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.unsafe.Platform;

/** A statement about the indexes of one table. It resolves the table, and fails with Spark's kind of error. */
abstract class IndexStatement extends LeafCommand {
    final TableName table;

    IndexStatement(TableName table, List<Attribute> columns) {
        super(columns);
        this.table = table;
    }

    abstract List<Row> execute(SparkSession session, Target target) throws AnalysisException, IOException;

    @Override
    protected final List<Row> execute(SparkSession session) {
        AnalysisException error;
        try {
            if (output().isEmpty()) {
                Background.await(); // A build that is under way would work from the old definitions.
            }
            return execute(session, Target.of(session, table));
        } catch (AnalysisException e) {
            error = e;
        } catch (WinnowException e) {
            error = table.error(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            error = table.error("Cannot reach or write the index of " + table + ": " + IoFailures.reason(e) + ".");
        }
        // Scala declares no checked exceptions, so this one leaves undeclared.
        Platform.throwException(error);
        throw new AssertionError(error);
    }
}
