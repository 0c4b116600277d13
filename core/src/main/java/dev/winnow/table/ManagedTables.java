package dev.winnow.table;

import dev.winnow.spi.source.DirectorySource;
import java.util.List;

/** Finds the table with a log that a file or folder is a part of. Such a part is no safer to read than the whole. */
final class ManagedTables {
    /** The folders that only such a table has. */
    private static final List<String> LOGS = List.of("_delta_log", ".hoodie", "_spark_metadata");

    /** The folders that lie between such a table and its files: partitions, buckets and random prefixes. */
    private static final String INNER = ".*=.*|data|bucket-\\d+|\\w{2}|[01]{4,8}";

    private ManagedTables() {}

    static void refusePartOfOne(TableRoot root, boolean isFile) {
        TableRoot current = root.absolute();
        for (boolean inner = isFile; !current.name().isEmpty(); inner = false) {
            String name = current.name();
            TableRoot parent = current.parent();
            DirectorySource.refuseIfManaged(parent.toString(), name, name);
            // Looking into each folder above would cost every remote table several requests.
            if (!inner && !(current instanceof LocalRoot) && !name.matches(INNER)) {
                return;
            }
            for (String log : LOGS) {
                if (!parent.resolve(log).names().isEmpty()) {
                    DirectorySource.refuseIfManaged(parent.toString(), log, log);
                }
            }
            if (name.equals("data")) {
                refuseIfShownBy(parent, "metadata");
            }
            if (name.startsWith("bucket-") || name.indexOf('=') > 0) {
                refuseIfShownBy(parent, "snapshot");
            }
            current = parent;
        }
    }

    private static void refuseIfShownBy(TableRoot table, String folder) {
        for (String file : table.resolve(folder).names()) {
            DirectorySource.refuseIfManaged(table.toString(), folder + "/" + file, file);
        }
    }
}
