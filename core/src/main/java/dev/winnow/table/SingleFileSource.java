package dev.winnow.table;

import dev.winnow.TableChangedException;
import dev.winnow.spi.source.SourceSnapshot;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.util.List;

/** One file as a table. It was named on its own, so it must be data whatever its name. */
record SingleFileSource(Storage storage, String name) implements TableSource {
    @Override
    public String location() {
        return storage.locate(name);
    }

    @Override
    public SourceSnapshot snapshot() throws IOException {
        Storage.Entry file = storage.stat(name);
        if (file == null) {
            throw new TableChangedException(location());
        }
        return () -> List.of(file);
    }
}
