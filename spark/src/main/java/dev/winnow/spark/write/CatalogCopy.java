package dev.winnow.spark.write;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.winnow.WinnowException;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.IndexDefinition;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.execution.command.AlterTableSetPropertiesCommand;
import org.apache.spark.sql.execution.command.AlterTableUnsetPropertiesCommand;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** A table's definitions in its catalog properties, where they outlive a program that empties its directory. */
record CatalogCopy(SparkSession session, TableIdentifier table) {
    private static final String PROPERTY = "winnow.indexes";
    private static final ObjectMapper JSON = new ObjectMapper();

    /** A definition as JSON. Those that version 0.1 stored have a prefix in place of a scheme. */
    record Entry(
            String name,
            List<List<String>> columns,
            int prefix,
            @Nullable List<String> scheme,
            @Nullable Double fpp,
            Map<String, String> properties) {
        Entry {
            Objects.requireNonNull(name);
            Objects.requireNonNull(properties);
            if (columns.isEmpty() || prefix < 0 || (fpp != null && !(fpp > 0 && fpp <= 1))) {
                throw new IllegalArgumentException("a field is out of range");
            }
        }

        static Entry of(IndexDefinition index) {
            Double fpp = index.fpp().isPresent() ? index.fpp().getAsDouble() : null;
            return new Entry(index.name(), index.columns(), 0, index.scheme(), fpp, index.properties());
        }

        IndexDefinition definition() {
            OptionalDouble rate = fpp == null ? OptionalDouble.empty() : OptionalDouble.of(fpp);
            return IndexDefinition.of(name, columns, scheme, prefix).with(rate, properties);
        }
    }

    List<IndexDefinition> read() {
        try {
            Option<String> text = catalog().getTableMetadata(table).properties().get(PROPERTY);
            return text.isEmpty()
                    ? List.of()
                    : Stream.of(JSON.readValue(text.get(), Entry[].class))
                            .map(Entry::definition)
                            .toList();
        } catch (AnalysisException e) {
            return List.of(); // The write that creates a table runs before the catalog knows of it.
        } catch (JsonProcessingException | IllegalArgumentException e) {
            throw new WinnowException(
                    "The property " + PROPERTY + " of " + table + " holds no index definitions. Remove it with ALTER"
                            + " TABLE ... UNSET TBLPROPERTIES.",
                    e);
        }
    }

    void write(List<IndexDefinition> definitions) {
        if (definitions.isEmpty()) {
            new AlterTableUnsetPropertiesCommand(table, Scala.seq(List.of(PROPERTY)), true, false).run(session);
        } else {
            String text = JSON.valueToTree(definitions.stream().map(Entry::of).toList())
                    .toString();
            new AlterTableSetPropertiesCommand(table, Scala.map(Map.of(PROPERTY, text)), false).run(session);
        }
        catalog().refreshTable(table);
    }

    private SessionCatalog catalog() {
        return session.sessionState().catalog();
    }
}
