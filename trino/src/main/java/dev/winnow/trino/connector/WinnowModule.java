package dev.winnow.trino.connector;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.winnow.trino.scan.Dialect;
import dev.winnow.trino.scan.OpenIndexes;
import dev.winnow.trino.scan.PruningConfig;
import dev.winnow.trino.scan.PruningProperties;
import dev.winnow.trino.scan.PruningSplitManager;
import dev.winnow.trino.scan.RowGroups;
import dev.winnow.trino.storage.StorageConfig;
import dev.winnow.trino.storage.TrinoStorages;
import dev.winnow.trino.upkeep.CatalogTable;
import dev.winnow.trino.upkeep.IndexProcedures;
import dev.winnow.trino.upkeep.IndexesTable;
import io.trino.plugin.base.metrics.FileFormatDataSourceStats;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.plugin.hive.orc.OrcReaderConfig;
import io.trino.plugin.hive.parquet.ParquetReaderConfig;
import io.trino.spi.procedure.Procedure;
import java.util.List;

/** What is added to a connector's own bindings. Its factory also binds a {@link Dialect} and a {@link CatalogTable.Finder}. */
public final class WinnowModule extends AbstractModule {
    @Override
    protected void configure() {
        configBinder(binder()).bindConfig(PruningConfig.class);
        configBinder(binder()).bindConfig(StorageConfig.class);
        for (Class<?> part : List.of(
                TrinoStorages.class,
                OpenIndexes.class,
                PruningSplitManager.class,
                IndexProcedures.class,
                IndexesTable.class)) {
            bind(part).in(SINGLETON);
        }
        newSetBinder(binder(), SessionPropertiesProvider.class).addBinding().to(PruningProperties.class);
    }

    @Provides
    RowGroups rowGroups(OrcReaderConfig orc, ParquetReaderConfig parquet, FileFormatDataSourceStats stats) {
        return new RowGroups(orc.toOrcReaderOptions(), parquet.toParquetReaderOptions(), stats);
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
