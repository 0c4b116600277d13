package dev.winnow.table;

import dev.winnow.TableOptions;
import dev.winnow.WinnowException;
import dev.winnow.index.SavedSnapshot;
import dev.winnow.spi.source.TableFormat;
import dev.winnow.spi.source.TableSource;
import dev.winnow.work.Network;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells Iceberg and Delta tables from plain directories, and finds the module that reads them. */
final class TableFormats {
    private static final String DELTA_LOG = "_delta_log";
    private static final String ICEBERG_LOG = "metadata";

    private TableFormats() {}

    /** Starts looking for a log, so that a remote directory waits no longer for it. The answer is null if there is none. */
    static Supplier<@Nullable String> lookInto(TableRoot root) {
        if (isIcebergMetadata(root.name())) {
            return () -> TableFormat.ICEBERG;
        }
        Supplier<List<String>> delta = names(root.resolve(DELTA_LOG));
        Supplier<List<String>> iceberg = names(root.resolve(ICEBERG_LOG));
        // Delta can keep Iceberg's metadata too, which lags behind its own.
        return () -> !delta.get().isEmpty()
                ? TableFormat.DELTA
                : iceberg.get().stream().anyMatch(TableFormats::isIcebergMetadata) ? TableFormat.ICEBERG : null;
    }

    private static Supplier<List<String>> names(TableRoot folder) {
        if (folder instanceof LocalRoot) {
            return folder::names;
        }
        FutureTask<List<String>> names = Network.start(folder::names);
        return () -> Network.joinUnchecked(names);
    }

    private static boolean isIcebergMetadata(String name) {
        return name.endsWith(".metadata.json") || name.endsWith(".metadata.json.gz");
    }

    static TableSource open(String format, String location, TableOptions options) {
        for (TableFormat each : ServiceLoader.load(TableFormat.class, TableFormat.class.getClassLoader())) {
            if (each.name().equals(format)) {
                return each.open(
                        location,
                        options,
                        (folder, settings) -> options.usesIndex()
                                ? SavedSnapshot.read(TableLocation.indexOf(folder, settings, options))
                                : null);
            }
        }
        throw new WinnowException(
                location + " is " + (format.equals(TableFormat.DELTA) ? "a " : "an ") + format
                        + " table. Read as plain files it would return deleted or uncommitted rows. Put winnow-lakes on the class path.");
    }
}
