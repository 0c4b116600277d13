package dev.winnow.spark.sql;

import dev.winnow.spark.lake.IcebergTable;
import dev.winnow.spark.lake.LoggedFiles;
import dev.winnow.spark.write.SessionIndexes;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** An Iceberg table. It hides its partitions from Spark. */
final class IcebergTarget extends Target {
    private final IcebergTable table;

    IcebergTarget(SparkSession session, TableName name, IcebergTable table) throws IOException {
        super(
                name,
                new SessionIndexes(
                        session,
                        table.root(),
                        session.sessionState().newHadoopConf(),
                        null,
                        storage -> new LoggedFiles(storage, table::list)),
                table.columns());
        this.table = table;
    }

    @Override
    Map<String, Long> files(List<Expression> partitionFilters) {
        return table.list().sizes();
    }

    @Override
    List<String> partitionColumns() {
        return List.of();
    }
}
