package dev.winnow.lakes.iceberg;

import dev.winnow.TableOptions;
import dev.winnow.lakes.LakeSource;
import dev.winnow.lakes.LakeStorage;
import dev.winnow.lakes.LogFailures;
import dev.winnow.lakes.SavedState;
import dev.winnow.spi.source.TableFormat;
import dev.winnow.spi.source.TableSource;
import java.io.IOException;
import java.util.List;

/** Opens an Iceberg table by its folder, by a metadata file, or by its name in a catalog. */
public final class IcebergFormat implements TableFormat {
    @Override
    public String name() {
        return ICEBERG;
    }

    @Override
    public TableSource open(String location, TableOptions options, Saved saved) {
        try {
            MetadataPointer pointer = options.catalog().isEmpty()
                    ? new PathPointer(location, options)
                    : new CatalogPointer(location, options);
            String commit = pointer.commit();
            SavedState state =
                    SavedState.find(saved, pointer.usualStorage(List.of()), pointer.settings(), commit, options);
            LakeStorage storage = state == null ? pointer.storage() : pointer.usualStorage(state.otherNames());
            return new LakeSource(new IcebergLog(pointer, storage, options), options, state);
        } catch (IOException | RuntimeException e) {
            throw LogFailures.explained(location, e);
        }
    }
}
