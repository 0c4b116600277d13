package dev.winnow.trino.hive;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;

import com.google.inject.Binder;
import com.google.inject.Key;
import dev.winnow.trino.connector.PrunedConnector;
import dev.winnow.trino.connector.WinnowModule;
import dev.winnow.trino.scan.Dialect;
import dev.winnow.trino.scan.ForPruning;
import dev.winnow.trino.upkeep.CatalogTable;
import io.airlift.configuration.ConfigBinder;
import io.trino.plugin.base.Versions;
import io.trino.plugin.hive.ForHiveSplitManager;
import io.trino.plugin.hive.HiveConnector;
import io.trino.plugin.hive.HiveConnectorFactory;
import io.trino.plugin.hive.SystemTableProvider;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.function.UnaryOperator;

/** Makes a Hive connector that prunes. */
public final class WinnowHiveFactory implements ConnectorFactory {
    @Override
    public String getName() {
        return "winnow";
    }

    @Override
    public Connector create(String catalogName, Map<String, String> config, ConnectorContext context) {
        Versions.checkStrictSpiVersionMatch(context, this);
        HiveConnector hive = (HiveConnector) HiveConnectorFactory.createConnector(
                catalogName, config, context, () -> WinnowHiveFactory::bind, Optional.empty(), false, Optional.empty());
        return PrunedConnector.of(hive, hive.getInjector(), UnaryOperator.identity());
    }

    private static void bind(Binder binder) {
        binder.install(new WinnowModule());
        ConfigBinder.configBinder(binder).bindConfig(HiveZoneConfig.class);
        binder.bind(Dialect.class).to(HiveDialect.class).in(SINGLETON);
        binder.bind(CatalogTable.Finder.class).to(HiveTables.class).in(SINGLETON);
        binder.bind(ExecutorService.class)
                .annotatedWith(ForPruning.class)
                .to(Key.get(ExecutorService.class, ForHiveSplitManager.class));
        newSetBinder(binder, SystemTableProvider.class).addBinding().to(HiveIndexesTable.class);
    }
}
