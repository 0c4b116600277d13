package dev.winnow.table;

import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.catalog.DataFiles;
import dev.winnow.index.FileNames;

/** Finds a table's data and index, wherever they are. */
public final class TableOpener implements Table.Opener {
    @Override
    public Table open(String location, TableOptions options) {
        Place place = Place.of(location, options);
        DataFiles data;
        Place index;
        boolean isFile = place.isFile();
        ManagedTables.refusePartOfOne(place, isFile);
        if (isFile) {
            data = new DataFiles(place.parent().storage(), place.name());
            // Apart from the directory's own index, whose upkeep would otherwise take the other files for dead. The
            // suffix keeps patterns such as **/*.parquet from matching the folder.
            index = place.parent().resolve(FileNames.DIRECTORY).resolve(place.name() + ".index");
        } else {

            data = new DataFiles(place.storage(), null);
            index = place.resolve(FileNames.DIRECTORY);
        }
        Place chosen = options.indexDirectory()
                .map(directory -> Place.of(directory, options))
                .orElse(index);
        boolean isOwn = options.indexDirectory().isEmpty() || Ownership.isSame(chosen, index);
        return new IndexedTable(data, chosen.storage(), isOwn ? null : new Ownership(place, chosen, options), options);
    }
}
