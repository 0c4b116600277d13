package dev.winnow.lakes;

import dev.winnow.TableOptions;
import dev.winnow.spi.source.SourceSnapshot;
import dev.winnow.spi.source.TableSource;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table with a log. Each query asks the log only whether anything has been committed. */
public final class LakeSource implements TableSource {
    private final TableLog log;
    private final TableOptions options;
    private @Nullable TableState state;
    private boolean isSavedState;
    private @Nullable LakeSnapshot latest;

    /** A saved state counts for as long as its commit is the newest. */
    public LakeSource(TableLog log, TableOptions options, @Nullable SavedState saved) {
        this.log = log;
        this.options = options;
        state = saved == null ? null : saved.state();
        isSavedState = saved != null;
    }

    @Override
    public LakeStorage storage() {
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
    public synchronized SourceSnapshot snapshot() throws IOException {
        try {
            String commit = log.commit();
            if (state == null || commit == null || !commit.equals(state.commit())) {
                latest = null;
                state = log.read(commit);
                isSavedState = false;
            }
        } catch (IOException | RuntimeException e) {
            throw LogFailures.explained(location(), e);
        }
        if (latest == null) {
            latest = new LakeSnapshot(state, this, options);
        }
        return latest;
    }

    /** Upkeep believes only the log, so that it mends a saved state that is wrong. */
    @Override
    public synchronized SourceSnapshot freshSnapshot() throws IOException {
        state = isSavedState ? null : state;
        latest = null;
        return snapshot();
    }
}
