package dev.winnow.trino;

import dev.winnow.trino.hive.WinnowHiveFactory;
import dev.winnow.trino.iceberg.WinnowIcebergFactory;
import io.trino.spi.Plugin;
import io.trino.spi.connector.ConnectorFactory;
import java.util.List;

/** Adds {@code winnow} or {@code winnow_iceberg}. It shares a plugin directory, and so a class loader, with the connector that it prunes. */
public final class WinnowPlugin implements Plugin {
    @Override
    public Iterable<ConnectorFactory> getConnectorFactories() {
        // Iceberg's directory has the Hive connector's classes too, and Trino takes each connector's name only once.
        boolean besideIceberg =
                getClass().getClassLoader().getResource("io/trino/plugin/iceberg/IcebergConnectorFactory.class")
                        != null;
        return besideIceberg ? List.of(new WinnowIcebergFactory()) : List.of(new WinnowHiveFactory());
    }
}
