package dev.winnow.trino;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

import com.google.common.reflect.Reflection;
import com.google.inject.Binder;
import dev.winnow.trino.scan.IcebergSplits;
import dev.winnow.trino.scan.PruningConfig;
import dev.winnow.trino.scan.PruningProperties;
import dev.winnow.trino.storage.StorageConfig;
import dev.winnow.trino.storage.TrinoStorages;
import io.trino.plugin.base.Versions;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorSplitManager;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.plugin.iceberg.IcebergConnector;
import io.trino.plugin.iceberg.IcebergConnectorFactory;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import io.trino.spi.connector.ConnectorSplitManager;
import java.lang.reflect.InvocationTargetException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Makes an Iceberg connector, and replaces its split manager. */
final class WinnowIcebergFactory implements ConnectorFactory {
    @Override
    public String getName() {
        return "winnow_iceberg";
    }

    @Override
    public Connector create(String catalogName, Map<String, String> config, ConnectorContext context) {
        Versions.checkStrictSpiVersionMatch(context, this);
        IcebergConnector iceberg = (IcebergConnector) IcebergConnectorFactory.createConnector(
                catalogName, config, context, WinnowIcebergFactory::bind, Optional.empty());
        ConnectorSplitManager splits = new ClassLoaderSafeConnectorSplitManager(
                iceberg.getInjector().getInstance(IcebergSplits.class),
                getClass().getClassLoader());
        return Reflection.newProxy(Connector.class, (_, method, arguments) -> {
            try {
                return method.getName().equals("getSplitManager") ? splits : method.invoke(iceberg, arguments);
            } catch (InvocationTargetException e) {
                throw Objects.requireNonNull(e.getCause());
            }
        });
    }

    private static void bind(Binder binder) {
        configBinder(binder).bindConfig(PruningConfig.class);
        configBinder(binder).bindConfig(StorageConfig.class);
        binder.bind(TrinoStorages.class).in(SINGLETON);
        binder.bind(IcebergSplits.class).in(SINGLETON);
        newSetBinder(binder, SessionPropertiesProvider.class).addBinding().to(PruningProperties.class);
    }
}
