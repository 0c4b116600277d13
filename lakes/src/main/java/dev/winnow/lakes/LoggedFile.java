package dev.winnow.lakes;

import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.source.ValueRange;
import dev.winnow.spi.storage.FileIdentity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A data file as a log describes it. The methods are those of {@link dev.winnow.spi.source.SourceSnapshot}. Thread-safe. */
public interface LoggedFile {
    long size();

    Partition partition();

    ValueRange range(Field column);

    default boolean mayHoldAny(Field column, List<byte[]> codes) {
        return true;
    }

    /** What a file with this schema uses that is not understood, if anything. */
    default @Nullable String unsupported(Field fileSchema) {
        return null;
    }

    /** The result may also have rows that were not asked about. */
    RowRanges deleted(FileIdentity file, RowRanges rows);
}
