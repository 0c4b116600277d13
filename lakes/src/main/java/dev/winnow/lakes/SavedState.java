package dev.winnow.lakes;

import dev.winnow.TableOptions;
import dev.winnow.spi.source.TableFormat;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A state that upkeep has left with the index, as {@link StateWriter} wrote it.
 *
 * @param otherNames what else the log calls the table's folder
 */
public record SavedState(TableState state, List<String> otherNames) {
    /** Raise it when the layout changes, or what a log resolves to. */
    private static final int VERSION = 1;

    /** What was saved for this very commit of the table in a folder, if anything. */
    public static @Nullable SavedState find(
            TableFormat.Saved saved,
            LakeStorage folder,
            Map<String, String> settings,
            @Nullable String commit,
            TableOptions options) {
        String key = key(folder, commit, options);
        byte[] bytes = key == null ? null : saved.of(folder.locate(""), settings);
        if (bytes == null) {
            return null;
        }
        try {
            StateReader reader = new StateReader(ByteBuffer.wrap(bytes));
            return reader.text().equals(key) ? reader.read(commit) : null;
        } catch (RuntimeException nonsense) {
            return null;
        }
    }

    /** All that decides a state. Null for one that is not saved: only the newest is. */
    static @Nullable String key(LakeStorage folder, @Nullable String commit, TableOptions options) {
        return commit == null || options.asOf().isPresent()
                ? null
                : VERSION + " " + options.timeZone().normalized().getId() + " " + folder.root() + " " + commit;
    }
}
