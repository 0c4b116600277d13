package dev.winnow.spark.sql;

import dev.winnow.IndexSpec;
import dev.winnow.spark.lake.IcebergObjects;
import dev.winnow.spark.lake.IcebergTable;
import dev.winnow.spark.spi.Word;
import dev.winnow.spark.write.SessionIndexes;
import dev.winnow.spi.IndexDefinition;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.text.Names;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.sources.DataSourceRegister;

/** The table that a statement is about, resolved as a query would resolve it. */
abstract class Target {
    final TableName name;
    final SessionIndexes indexes;
    private final Field columns;

    Target(TableName name, SessionIndexes indexes, Field columns) {
        this.name = name;
        this.indexes = indexes;
        this.columns = columns;
    }

    static Target of(SparkSession session, TableName name) throws AnalysisException, IOException {
        LogicalPlan resolved = execution(session, name.unresolved()).analyzed();
        // A projection pads CHAR columns.
        while (resolved instanceof SubqueryAlias || resolved instanceof Project) {
            resolved = resolved.children().head();
        }
        if (resolved instanceof DataSourceV2Relation v2
                && IcebergObjects.isTable(v2.table())
                && IcebergTable.of(v2.table()).holdsData()) {
            return new IcebergTarget(session, name, IcebergTable.of(v2.table()));
        }
        if (resolved instanceof LogicalRelation plan
                && plan.relation() instanceof HadoopFsRelation files
                && files.fileFormat() instanceof DataSourceRegister format
                && Set.of("parquet", "orc").contains(format.shortName())) {
            return FilesTarget.of(session, name, plan, files);
        }
        throw name.error(name + " is not a table of Parquet or ORC files, and only those have an index. Name such"
                + " a table, or a directory as in parquet.`/data/events`.");
    }

    static QueryExecution execution(SparkSession session, LogicalPlan plan) {
        return session.sessionState().executePlan(plan, CommandExecutionMode.ALL());
    }

    /** Refuses a table for which no index could serve. One that is there can still be shown and dropped. */
    void requireIndexable() {}

    /** The indexes that a specification makes. They go by Spark's schema, so the table need not have any files. */
    List<IndexDefinition> define(IndexSpec spec, List<IndexDefinition> existing) {
        return IndexDefinition.of(spec, columns, partitionColumns(), existing);
    }

    /** The sizes of the files in the partitions that match, by their relative paths. */
    abstract Map<String, Long> files(List<Expression> partitionFilters);

    /** Those that Spark prunes by. */
    abstract List<String> partitionColumns();

    /** The definitions that one statement made under this name; none if there is no such index. */
    List<IndexDefinition> find(Word index) {
        return indexes.definitions().stream()
                .filter(definition -> IndexProperties.nameOf(definition).equalsIgnoreCase(index.text()))
                .toList();
    }

    List<IndexDefinition> require(Word index) throws AnalysisException {
        List<IndexDefinition> found = find(index);
        if (found.isEmpty()) {
            List<String> known = indexes.definitions().stream()
                    .map(IndexProperties::nameOf)
                    .distinct()
                    .toList();
            throw index.error(known.isEmpty() ? hasNoIndex() : Names.unknown("index", index.text(), known));
        }
        return found;
    }

    String hasNoIndex() {
        return name + " has no index. Make one with CREATE BLOOMFILTER INDEX.";
    }
}
