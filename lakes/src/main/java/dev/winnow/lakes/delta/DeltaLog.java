package dev.winnow.lakes.delta;

import dev.winnow.TableOptions;
import dev.winnow.lakes.LakeStorage;
import dev.winnow.lakes.TableLog;
import dev.winnow.lakes.TableState;
import dev.winnow.spi.storage.FileIdentity;
import java.io.IOException;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** A Delta table's log. */
final class DeltaLog implements TableLog {
    private static final String FOLDER = "_delta_log";
    private static final int DIGITS = 20;

    private final LakeStorage storage;
    private final TableOptions options;
    private String next = "";
    private @Nullable FileIdentity newest;
    private @Nullable String name;

    DeltaLog(String folder, TableOptions options) {
        this.options = options;
        storage = new LakeStorage(folder, List.of(KernelFiles.TABLE), options.settings());
    }

    @Override
    public LakeStorage storage() {
        return storage;
    }

    @Override
    public @Nullable String commit() throws IOException {
        // Commits have no gaps and are cleaned up oldest first. So if the next one was missing while ours is still
        // there, and not another table's of that number, then nothing has been committed.
        if (newest != null && !storage.exists(next) && newest.equals(storage.identity(newest.path()))) {
            return name;
        }
        newest = null;
        long version = 0;
        // A checkpoint counts too, since its commit may have been cleaned up.
        for (String file : storage.namesIn(FOLDER)) {
            if (file.indexOf('.') == DIGITS) {
                version = Math.max(version, NumberUtils.toLong(file.substring(0, DIGITS), 0));
            }
        }
        next = pathOf(version + 1);
        newest = storage.identity(pathOf(version));
        name = newest == null ? null : TableLog.nameOf(newest);
        return name;
    }

    static String pathOf(long version) {
        return FOLDER + "/" + StringUtils.leftPad(Long.toString(version), DIGITS, '0') + ".json";
    }

    @Override
    public TableState read(@Nullable String commit) throws IOException {
        return new DeltaReplay(storage, options).read();
    }
}
