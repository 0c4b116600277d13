package dev.winnow.parquet;

import dev.winnow.spi.data.RowRanges;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Looks ids up in a chunk's dictionary, and reads and decodes no more of it than pays for the wanted rows. */
final class ChunkDictionary {
    /** Picking a string walks over all before it. */
    private static final int FEW_STRINGS = 4;

    private static final int FEW_OF_ONE_WIDTH = 1024;

    /** More lists than this are decoded in several steps. */
    private static final int FEW_LISTS = 16;

    private final Leaf leaf;
    private final ChunkPages pages;
    private final boolean fewValues;
    private final boolean manyLists;

    private @Nullable PartialPage parts;

    /** How many entries to read with the first that is asked for. */
    private long readAhead;

    /** The whole page, decompressed into a borrowed buffer, while single entries are picked from it. */
    private @Nullable DataPage page;

    private @Nullable Stored decoded;

    /** For all the chunk's rows. */
    ChunkDictionary(Leaf leaf, ChunkPages pages) {
        this.leaf = leaf;
        this.pages = pages;
        fewValues = false;
        manyLists = false;
    }

    /** If the dictionary has just been decoded, that is passed as well. */
    ChunkDictionary(Leaf leaf, ChunkPages pages, ChunkPoints points, RowRanges rows, @Nullable Stored decoded) {
        this.leaf = leaf;
        this.pages = pages;
        this.decoded = decoded;
        fewValues =
                leaf.maxRepetition() == 0 && rows.rowCount() <= (leaf.isByteArray() ? FEW_STRINGS : FEW_OF_ONE_WIDTH);
        manyLists = leaf.maxRepetition() > 0 && rows.rowCount() > FEW_LISTS;
        parts = decoded == null ? points.dictionaryFor(rows) : null;
        readAhead = rows.size() == 1 ? rows.rowCount() : 1;
    }

    /** Appends the entries with the first {@code count} of these ids, which it may overwrite. */
    void lookUp(int[] ids, int count, Stored into) throws IOException {
        if (parts != null) {

            if (paysToPick(parts, ids, count) && parts.pick(ids, count, into)) {
                return;
            }
            parts.release();
            parts = null;
        }
        if (decoded != null || !fewValues) {
            decoded = decoded == null ? pages.dictionary() : decoded;
            into.addAll(decoded, ids, count);
            return;
        }
        page = page == null ? pages.dictionaryPage() : page;
        for (int i = 0; i < count; i++) {
            ValueDecoder.Plain plain = new ValueDecoder.Plain(
                    leaf, page.values().duplicate().order(page.values().order()));
            plain.skip(Objects.checkIndex(ids[i], page.count()));
            plain.read(into, 1);
        }
    }

    private boolean paysToPick(PartialPage entries, int[] ids, int count) throws IOException {
        // Elements that repeat have their entries far back, and each step of the lists would fetch those again.
        for (int i = 1; manyLists && i < count; i++) {
            if (ids[i] != ids[i - 1] + 1) {
                return false;
            }
        }
        // The keys in a small zone rarely repeat, and so its entries follow each other.
        long ahead = readAhead;
        readAhead = 0;
        return ahead <= 1
                || entries.read(RowRanges.of(ids[0], Math.min(entries.rowCount(), ids[0] + ahead)), 0) != null;
    }

    void release() {
        if (parts != null) {
            parts.release();
        }
        if (page != null) {
            Buffers.giveBack(page.values().array());
            page = null;
        }
    }
}
