package dev.winnow.format;

import dev.winnow.Inspection;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What a file records beyond what queries need, for people to look at. */
public interface Details {
    String format();

    /** Empty if it is not stated. */
    String writer();

    /** Of a primitive field in a group that has rows. */
    Chunk chunk(Source source, int group, Field leaf) throws IOException;

    /**
     * See {@link Inspection.Chunk}.
     *
     * @param hasBounds whether a minimum or maximum is stored, right or wrong
     */
    record Chunk(
            long bytes,
            boolean hasBounds,
            @Nullable Long nulls,
            int indexedPages,
            boolean dictionary,
            Inspection.@Nullable Filter filter) {}
}
