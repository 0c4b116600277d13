package dev.winnow.trino.connector;

import com.google.inject.Injector;
import dev.winnow.trino.scan.Dialect;
import dev.winnow.trino.scan.NarrowingPageSourceProvider;
import dev.winnow.trino.scan.OpenIndexes;
import dev.winnow.trino.scan.PruningSplitManager;
import dev.winnow.trino.scan.RowGroups;
import dev.winnow.trino.scan.UnwrappingPartitioningProvider;
import dev.winnow.trino.storage.TrinoStorages;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorPageSourceProvider;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorSplitManager;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;
import io.trino.spi.connector.ConnectorPageSourceProviderFactory;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorTransactionHandle;
import java.util.function.UnaryOperator;

/** The parts of a connector that handle splits and columns. */
public final class PrunedConnector implements Connector {
    private static final ClassLoader LOADER = PrunedConnector.class.getClassLoader();

    private final Connector connector;
    private final Injector injector;
    private final Dialect dialect;
    private final OpenIndexes indexes;
    private final UnaryOperator<ConnectorMetadata> more;

    private PrunedConnector(Connector connector, Injector injector, UnaryOperator<ConnectorMetadata> more) {
        this.connector = connector;
        this.injector = injector;
        this.more = more;
        dialect = injector.getInstance(Dialect.class);
        indexes = injector.getInstance(OpenIndexes.class);
    }

    /**
     * A connector that was made with the {@link WinnowModule}, with these parts in place of its own.
     *
     * @param more adds to its metadata
     */
    public static Connector of(Connector connector, Injector injector, UnaryOperator<ConnectorMetadata> more) {
        return Overlay.of(Connector.class, new PrunedConnector(connector, injector, more), connector);
    }

    @Override
    public ConnectorMetadata getMetadata(ConnectorSession session, ConnectorTransactionHandle transaction) {
        ConnectorMetadata own = more.apply(connector.getMetadata(session, transaction));
        return Overlay.of(ConnectorMetadata.class, new ComputingMetadata(own, transaction, dialect, indexes), own);
    }

    @Override
    public ConnectorSplitManager getSplitManager() {
        return new ClassLoaderSafeConnectorSplitManager(injector.getInstance(PruningSplitManager.class), LOADER);
    }

    @Override
    public ConnectorPageSourceProviderFactory getPageSourceProviderFactory() {
        ConnectorPageSourceProviderFactory own = connector.getPageSourceProviderFactory();
        TrinoStorages storages = injector.getInstance(TrinoStorages.class);
        RowGroups rowGroups = injector.getInstance(RowGroups.class);
        return () -> new ClassLoaderSafeConnectorPageSourceProvider(
                new NarrowingPageSourceProvider(own.createPageSourceProvider(), dialect, storages, rowGroups), LOADER);
    }

    @Override
    public ConnectorNodePartitioningProvider getNodePartitioningProvider() {
        return new UnwrappingPartitioningProvider(connector.getNodePartitioningProvider());
    }

    @Override
    public void shutdown() {
        connector.shutdown();
    }
}
