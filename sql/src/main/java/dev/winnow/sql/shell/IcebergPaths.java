package dev.winnow.sql.shell;

import java.io.File;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.AbstractPartialFunction;

/** Reads {@code iceberg.`/a/path`}, as Spark does for files and Delta for its tables. Iceberg offers that only to programs. */
final class IcebergPaths extends Rule<LogicalPlan> {
    private final SparkSession session;

    IcebergPaths(SparkSession session) {
        this.session = session;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolveOperatorsUp(new AbstractPartialFunction<>() {
            @Override
            public boolean isDefinedAt(LogicalPlan node) {
                return path(node) != null;
            }

            @Override
            public LogicalPlan apply(LogicalPlan node) {
                DataFrameReader reader = session.read().format("iceberg");
                LogicalPlan named = node;
                if (node instanceof RelationTimeTravel travel) {
                    reader.option("versionAsOf", travel.version().get());
                    named = travel.relation();
                }
                reader.options(((UnresolvedRelation) named).options().asCaseSensitiveMap());
                String path = Objects.requireNonNull(path(node));
                return reader.load(path.contains("://") ? path : new File(path).getAbsolutePath())
                        .queryExecution()
                        .analyzed();
            }
        });
    }

    /** No table of a database has a slash in its name. */
    private static @Nullable String path(LogicalPlan node) {
        if (node instanceof RelationTimeTravel travel && travel.version().isDefined()) {
            return path(travel.relation());
        }
        List<String> name = node instanceof UnresolvedRelation table
                ? CollectionConverters.asJava(table.multipartIdentifier())
                : List.of();
        return name.size() == 2
                        && name.get(0).equalsIgnoreCase("iceberg")
                        && name.get(1).contains("/")
                ? name.get(1)
                : null;
    }
}
