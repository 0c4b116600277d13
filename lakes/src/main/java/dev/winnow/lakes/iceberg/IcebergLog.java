package dev.winnow.lakes.iceberg;

import dev.winnow.TableOptions;
import dev.winnow.lakes.LakeStorage;
import dev.winnow.lakes.TableLog;
import dev.winnow.lakes.TableState;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An Iceberg table's log. */
record IcebergLog(MetadataPointer pointer, LakeStorage storage, TableOptions options) implements TableLog {
    @Override
    public Map<String, String> settings() {
        return pointer.settings();
    }

    @Override
    public String commit() throws IOException {
        return pointer.commit();
    }

    @Override
    public TableState read(@Nullable String commit) throws IOException {
        return new IcebergPlanner(storage, options).plan(pointer.metadata(), Objects.requireNonNull(commit));
    }
}
