package dev.winnow.spark.sql;

import dev.winnow.spark.spi.Word;
import dev.winnow.spi.IndexDefinition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** ALTER INDEX ... SET IDXPROPERTIES. A new fpp holds for the segments that are built from now on. */
public final class AlterIndex extends IndexStatement {
    private final Word name;
    private final IndexProperties properties;

    public AlterIndex(Word name, TableName table, IndexProperties properties) {
        super(table, List.of());
        this.name = name;
        this.properties = properties;
    }

    @Override
    public List<Object> arguments() {
        return List.of(name, table, properties);
    }

    @Override
    List<Row> execute(SparkSession session, Target target) throws AnalysisException, IOException {
        IndexProperties.Given prefix = properties.find(IndexProperties.PREFIX);
        if (prefix != null) {
            throw prefix.key().error("An index's prefix cannot change. Create another index.");
        }
        List<IndexDefinition> altered = new ArrayList<>();
        for (IndexDefinition index : target.require(name)) {
            altered.add(properties.applyTo(index));
        }
        target.indexes.define(altered);
        return List.of();
    }
}
