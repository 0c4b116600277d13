package dev.winnow.spark.sql;

import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import dev.winnow.IndexStatus;
import dev.winnow.TableStatus;
import dev.winnow.spi.IndexDefinition;
import dev.winnow.spi.text.Names;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;

/** SHOW INDEXES: one row for each key of each index. */
public final class ShowIndexes extends IndexStatement {
    public ShowIndexes(TableName table) {
        super(
                table,
                List.of(
                        column("name", StringType),
                        column("id", StringType),
                        column("type", StringType),
                        column("columns", StringType),
                        column("properties", DataTypes.createMapType(StringType, StringType)),
                        column("bytes", LongType),
                        column("files_covered", LongType),
                        column("files", LongType),
                        column("status", StringType)));
    }

    @Override
    public List<Object> arguments() {
        return List.of(table);
    }

    @Override
    List<Row> execute(SparkSession session, Target target) {
        List<IndexDefinition> indexes = target.indexes.definitions();
        if (indexes.isEmpty()) {
            return List.of();
        }
        TableStatus status = target.indexes.status();
        return indexes.stream().map(index -> row(index, status)).toList();
    }

    private static Row row(IndexDefinition index, TableStatus table) {
        // An index that only the catalog remembers has no files yet.
        Optional<IndexStatus> built = table.indexes().stream()
                .filter(each -> each.name().equals(index.name()))
                .findFirst();
        long covered = built.map(IndexStatus::filesCovered).orElse(0L);
        boolean outgrown = built.isPresent() && built.get().upkeep() == IndexStatus.Upkeep.REBUILD;
        return RowFactory.create(
                IndexProperties.nameOf(index),
                index.id(),
                "BLOOMFILTER",
                built.map(status -> String.join(", ", status.columns())).orElseGet(() -> asCreated(index)),
                IndexProperties.shown(index),
                built.map(IndexStatus::bytes).orElse(0L),
                covered,
                table.files(),
                outgrown || covered < table.files() ? "needs REBUILD" : "ready");
    }

    /** A table format may have renamed the columns since. */
    private static String asCreated(IndexDefinition index) {
        return index.columns().size() == 1
                ? index.spec().columns()
                : index.columns().stream().map(Names::quote).collect(Collectors.joining(", "));
    }
}
