package dev.winnow.lakes;

import dev.winnow.spi.source.SourceSnapshot;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table with a log. Each query asks the log only whether anything has been committed. */
public final class LakeSource implements TableSource {
    private final TableLog log;
    private @Nullable LakeSnapshot latest;

    public LakeSource(TableLog log) {
        this.log = log;
    }

    @Override
    public Storage storage() {
        return log.storage();
    }

    @Override
    public boolean hasImmutableFiles() {
        return true;
    }

    @Override
    public Map<String, String> settings() {
        return log.settings();
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // The log promises the same object.
    public synchronized SourceSnapshot snapshot() throws IOException {
        TableLog.State state = LogFailures.explain(location(), log::current);
        if (latest == null || latest.state() != state) {
            latest = new LakeSnapshot(state, log.storage());
        }
        return latest;
    }

    @Override
    public synchronized SourceSnapshot freshSnapshot() throws IOException {
        latest = null;
        return snapshot();
    }
}
