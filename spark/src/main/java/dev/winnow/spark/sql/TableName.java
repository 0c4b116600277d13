package dev.winnow.spark.sql;

import dev.winnow.spark.lake.IcebergObjects;
import dev.winnow.spark.spi.Word;
import dev.winnow.spark.tree.Scala;
import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A table as a statement names it: in a catalog, or as a format and a path. */
public record TableName(List<Word> parts) {
    private static final String SESSION_CATALOG = "spark_catalog";

    /** Such a table's indexes are its own catalog's business. Iceberg has none of its own. */
    boolean isInOtherCatalog(SparkSession session) {
        CatalogManager catalogs = session.sessionState().catalogManager();
        String first = parts.get(0).text();
        if (parts.size() > 1 && catalogs.isCatalogRegistered(first)) {
            return isOther(first, catalogs.catalog(first));
        }
        boolean path = parts.size() == 2 && parts.get(1).text().contains("/");
        return !path && isOther(catalogs.currentCatalog().name(), catalogs.currentCatalog());
    }

    private static boolean isOther(String name, CatalogPlugin catalog) {
        return !name.equalsIgnoreCase(SESSION_CATALOG) && !IcebergObjects.isCatalog(catalog);
    }

    /** With the name's position, for Spark's own error if there is no such table. */
    LogicalPlan unresolved() {
        Origin outer = CurrentOrigin.get();
        CurrentOrigin.setPosition(parts.get(0).line(), parts.get(0).position());
        try {
            return new UnresolvedRelation(Scala.seq(names()), CaseInsensitiveStringMap.empty(), false);
        } finally {
            CurrentOrigin.set(outer);
        }
    }

    AnalysisException error(String message) {
        return parts.get(0).error(message);
    }

    private List<String> names() {
        return parts.stream().map(Word::text).toList();
    }

    @Override
    public String toString() {
        return String.join(
                ".",
                names().stream()
                        .map(name -> name.matches("\\w+") ? name : "`" + name + "`")
                        .toList());
    }
}
