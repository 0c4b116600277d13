package dev.winnow.sql.shell;

import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Spark lowers the case of a table's option names for an INSERT, and Parquet has column names in its own. Without this
 * rule, a column such as {@code userId} would silently lose its Bloom filter.
 */
final class FilterOptions extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (!(plan instanceof InsertIntoHadoopFsRelationCommand insert)
                || insert.catalogTable().isEmpty()) {
            return plan;
        }
        Map<String, String> options = new HashMap<>();
        CollectionConverters.asJava(insert.options().toSeq()).forEach(option -> options.put(option._1(), option._2()));
        int given = options.size();
        for (Tuple2<String, String> option : CollectionConverters.asJava(
                insert.catalogTable().get().storage().properties().toSeq())) {
            if (option._1().startsWith("parquet.bloom.filter.")) {
                options.putIfAbsent(option._1(), option._2());
            }
        }
        return options.size() == given
                ? plan
                : insert.copy(
                        insert.outputPath(),
                        insert.staticPartitions(),
                        insert.ifPartitionNotExists(),
                        insert.partitionColumns(),
                        insert.bucketSpec(),
                        insert.fileFormat(),
                        scala.collection.immutable.Map.from(CollectionConverters.asScala(options)),
                        insert.query(),
                        insert.mode(),
                        insert.catalogTable(),
                        insert.fileIndex(),
                        insert.outputColumnNames());
    }
}
