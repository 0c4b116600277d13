package dev.winnow.trino.scan;

import com.google.common.cache.Cache;
import dev.winnow.TableOptions;
import dev.winnow.spi.TableIndex;
import dev.winnow.trino.storage.TrinoStorages;
import io.airlift.log.Logger;
import io.trino.cache.CacheUtils;
import io.trino.cache.EvictableCacheBuilder;
import io.trino.spi.security.ConnectorIdentity;
import java.time.Duration;
import java.util.List;

/** The indexes that a catalog's queries have used lately. */
final class OpenIndexes {
    private static final Logger LOG = Logger.get(OpenIndexes.class);

    private final TrinoStorages storages;

    /** By table and user, so that nobody is served what another's rights have read. They expire, as rights do. */
    private final Cache<List<Object>, TableIndex> tables = EvictableCacheBuilder.newBuilder()
            .maximumSize(200)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();

    OpenIndexes(TrinoStorages storages) {
        this.storages = storages;
    }

    TableIndex of(ConnectorIdentity user, String location) {
        List<Object> key = List.of(
                location,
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
                        storages.index(user, location),
                        TableOptions.defaults().withWarnings(warning -> LOG.warn("%s", warning))));
    }
}
