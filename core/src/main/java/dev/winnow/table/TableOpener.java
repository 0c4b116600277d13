package dev.winnow.table;

import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.index.FileNames;
import dev.winnow.manifest.DataFiles;

/** Finds a table's data and index, wherever they are. */
public final class TableOpener implements Table.Opener {
    @Override
    public Table open(String location, TableOptions options) {
        TableRoot root = TableRoot.of(location, options);
        DataFiles data;
        TableRoot index;
        boolean isFile = root.isFile();
        ManagedTables.refusePartOfOne(root, isFile);
        if (isFile) {
            data = new DataFiles(root.parent().storage(), root.name());
            // Apart from the directory's own index, whose upkeep would otherwise take the other files for dead. The
            // suffix keeps patterns such as **/*.parquet from matching the folder.
            index = root.parent().resolve(FileNames.DIRECTORY).resolve(root.name() + ".index");
        } else {

            data = new DataFiles(root.storage(), null);
            index = root.resolve(FileNames.DIRECTORY);
        }
        TableRoot chosen = options.indexDirectory()
                .map(directory -> TableRoot.of(directory, options))
                .orElse(index);
        boolean isOwn = options.indexDirectory().isEmpty() || Ownership.isSame(chosen, index);
        return new IndexedTable(data, chosen.storage(), isOwn ? null : new Ownership(root, chosen, options), options);
    }
}
