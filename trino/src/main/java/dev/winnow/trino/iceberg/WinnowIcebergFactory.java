package dev.winnow.trino.iceberg;

import static com.google.inject.Scopes.SINGLETON;

import com.google.common.util.concurrent.ListeningExecutorService;
import com.google.inject.Binder;
import com.google.inject.Key;
import dev.winnow.trino.connector.Overlay;
import dev.winnow.trino.connector.PrunedConnector;
import dev.winnow.trino.connector.WinnowModule;
import dev.winnow.trino.scan.Dialect;
import dev.winnow.trino.scan.ForPruning;
import dev.winnow.trino.upkeep.CatalogTable;
import dev.winnow.trino.upkeep.IndexesTable;
import io.trino.plugin.base.Versions;
import io.trino.plugin.iceberg.ForIcebergSplitSource;
import io.trino.plugin.iceberg.IcebergConnector;
import io.trino.plugin.iceberg.IcebergConnectorFactory;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import io.trino.spi.connector.ConnectorMetadata;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;

/** Makes an Iceberg connector that prunes. */
public final class WinnowIcebergFactory implements ConnectorFactory {
    @Override
    public String getName() {
        return "winnow_iceberg";
    }

    @Override
    public Connector create(String catalogName, Map<String, String> config, ConnectorContext context) {
        Versions.checkStrictSpiVersionMatch(context, this);
        IcebergConnector iceberg = (IcebergConnector) IcebergConnectorFactory.createConnector(
                catalogName, config, context, WinnowIcebergFactory::bind, Optional.empty());
        IndexesTable indexes = iceberg.getInjector().getInstance(IndexesTable.class);
        return PrunedConnector.of(
                iceberg,
                iceberg.getInjector(),
                own -> Overlay.of(ConnectorMetadata.class, new IcebergIndexesTable(own, indexes), own));
    }

    private static void bind(Binder binder) {
        binder.install(new WinnowModule());
        binder.bind(Dialect.class).to(IcebergDialect.class).in(SINGLETON);
        binder.bind(CatalogTable.Finder.class).to(IcebergTables.class).in(SINGLETON);
        binder.bind(ExecutorService.class)
                .annotatedWith(ForPruning.class)
                .to(Key.get(ListeningExecutorService.class, ForIcebergSplitSource.class));
    }
}
