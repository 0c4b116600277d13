package dev.winnow.trino.upkeep;

import dev.winnow.IndexSpec;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.Storage;
import dev.winnow.trino.storage.TableAccess;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;

/** A table whose indexes are to be shown or changed. */
public interface CatalogTable {
    /** An obstacle for {@link #refusal}. */
    String NO_SCHEME = "has a location without a scheme such as s3:// or hdfs://";

    /** Finds tables by their names. */
    interface Finder {
        /** Throws a {@link TrinoException} if there is no such table, or it can have no index. */
        CatalogTable find(ConnectorSession session, SchemaTableName name);
    }

    SchemaTableName name();

    TableAccess access();

    TableSource source(Storage data);

    /** The indexes that serve a key, which is named by the table's columns. */
    List<IndexSpec> indexesOn(String key, Optional<String> name, OptionalInt prefix, Supplier<List<Field>> fileSchemas);

    /** The obstacle is the end of a sentence that starts with the table's name. */
    static TrinoException refusal(SchemaTableName name, String obstacle) {
        return new TrinoException(
                StandardErrorCode.NOT_SUPPORTED, name + " " + obstacle + ", so it cannot have an index.");
    }
}
