package dev.winnow.spark.sql;

import dev.winnow.spark.spi.Word;
import dev.winnow.spi.IndexDefinition;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** DROP INDEX. */
public final class DropIndex extends IndexStatement {
    private final Word name;
    private final boolean ifExists;

    public DropIndex(Word name, TableName table, boolean ifExists) {
        super(table, List.of());
        this.name = name;
        this.ifExists = ifExists;
    }

    @Override
    public List<Object> arguments() {
        return List.of(name, table, ifExists);
    }

    @Override
    List<Row> execute(SparkSession session, Target target) throws AnalysisException, IOException {
        List<IndexDefinition> dropped = ifExists ? target.find(name) : target.require(name);
        if (!dropped.isEmpty()) {
            target.indexes.drop(dropped);
        }
        return List.of();
    }
}
