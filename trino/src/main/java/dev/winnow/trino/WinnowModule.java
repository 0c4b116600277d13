package dev.winnow.trino;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.winnow.trino.scan.NarrowingPageSourceProvider;
import dev.winnow.trino.scan.PruningConfig;
import dev.winnow.trino.scan.PruningProperties;
import dev.winnow.trino.scan.PruningSplitManager;
import dev.winnow.trino.storage.StorageConfig;
import dev.winnow.trino.storage.TrinoStorages;
import dev.winnow.trino.upkeep.IndexProcedures;
import dev.winnow.trino.upkeep.IndexesTable;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.plugin.hive.SystemTableProvider;
import io.trino.spi.procedure.Procedure;

/** What is added to the Hive connector's own bindings. */
final class WinnowModule extends AbstractModule {
    @Override
    protected void configure() {
        configBinder(binder()).bindConfig(PruningConfig.class);
        configBinder(binder()).bindConfig(StorageConfig.class);
        bind(TrinoStorages.class).in(SINGLETON);
        bind(PruningSplitManager.class).in(SINGLETON);
        bind(NarrowingPageSourceProvider.class).in(SINGLETON);
        bind(IndexProcedures.class).in(SINGLETON);
        newSetBinder(binder(), SessionPropertiesProvider.class).addBinding().to(PruningProperties.class);
        newSetBinder(binder(), SystemTableProvider.class).addBinding().to(IndexesTable.class);
    }

    @ProvidesIntoSet
    Procedure createIndex(IndexProcedures procedures) {
        return procedures.createIndexProcedure();
    }

    @ProvidesIntoSet
    Procedure refreshIndex(IndexProcedures procedures) {
        return procedures.refreshIndexProcedure();
    }

    @ProvidesIntoSet
    Procedure dropIndex(IndexProcedures procedures) {
        return procedures.dropIndexProcedure();
    }
}
