package dev.winnow.lakes.iceberg;

import dev.winnow.TableOptions;
import dev.winnow.lakes.LakeSource;
import dev.winnow.lakes.LogFailures;
import dev.winnow.spi.source.TableFormat;
import dev.winnow.spi.source.TableSource;

/** Opens an Iceberg table by its folder, by a metadata file, or by its name in a catalog. */
public final class IcebergFormat implements TableFormat {
    @Override
    public String name() {
        return ICEBERG;
    }

    @Override
    public TableSource open(String location, TableOptions options) {
        return new LakeSource(LogFailures.explain(
                location,
                () -> new IcebergLog(
                        options.catalog().isEmpty()
                                ? new PathPointer(location, options)
                                : new CatalogPointer(location, options),
                        options)));
    }
}
