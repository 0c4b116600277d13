package dev.winnow.trino.scan;

import com.google.common.cache.Cache;
import com.google.inject.Inject;
import dev.winnow.TableOptions;
import dev.winnow.spi.IndexDefinition;
import dev.winnow.spi.TableIndex;
import dev.winnow.trino.filter.ColumnMatching;
import dev.winnow.trino.storage.TableAccess;
import dev.winnow.trino.storage.TrinoStorages;
import io.airlift.log.Logger;
import io.trino.cache.CacheUtils;
import io.trino.cache.EvictableCacheBuilder;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.security.ConnectorIdentity;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/** The indexes that a catalog's queries have used lately. */
public final class OpenIndexes {
    private static final Logger LOG = Logger.get(OpenIndexes.class);

    private final TrinoStorages storages;

    /** By table and user, so that nobody is served what another's rights have read. They expire, as rights do. */
    private final Cache<List<Object>, TableIndex> tables = EvictableCacheBuilder.newBuilder()
            .maximumSize(200)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();

    @Inject
    OpenIndexes(TrinoStorages storages) {
        this.storages = storages;
    }

    public TableIndex of(TableAccess table) {
        ConnectorIdentity user = table.user();
        List<Object> key = List.of(
                table.location(),
                user.getUser(),
                user.getGroups(),
                user.getPrincipal(),
                user.getEnabledSystemRoles(),
                user.getConnectorRole(),
                user.getExtraCredentials());
        return CacheUtils.uncheckedCacheGet(
                tables,
                key,
                () -> new TableIndex(
                        storages.index(table),
                        TableOptions.defaults().withWarnings(warning -> LOG.warn("%s", warning))));
    }

    /** Whether an index that passes a test has one of some columns, as a scan finds them. */
    public static boolean hasIndexOnAny(
            TableIndex index,
            ConnectorScan scan,
            Collection<ColumnHandle> columns,
            java.util.function.Predicate<IndexDefinition> test) {
        List<ColumnMatching> matchings = scan.matchings();
        return !columns.isEmpty()
                && index.hasIndex((definition, schema) -> test.test(definition)
                        && columns.stream()
                                .flatMap(column -> matchings.stream()
                                        .flatMap(matching -> matching.find(schema, column).stream()
                                                .limit(1)))
                                .anyMatch(stored -> definition.isOn(stored.name(), schema)));
    }
}
