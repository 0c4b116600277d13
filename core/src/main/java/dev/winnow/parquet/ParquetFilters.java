package dev.winnow.parquet;

import dev.winnow.format.NativeFilters;
import dev.winnow.format.ProbeValues;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Rules out row groups by their Bloom filters and dictionaries. */
final class ParquetFilters implements NativeFilters {

    /** Fetching this many bytes of a filter takes less than decoding a row. */
    private static final int FILTER_BYTES_PER_ROW = 24;

    /** A scan needs the dictionary too, unless another column rules out the rows first. */
    private static final int DICTIONARY_BYTES_PER_ROW = 64;

    private final ParquetDataFile file;

    /** By chunk number; empty for a filter that cannot be trusted. */
    private final Map<Integer, Optional<StoredFilter>> filters = new ConcurrentHashMap<>();

    /** Dictionaries that ruled nothing out, kept for the scan that follows at once, so that a check adds no work. */
    private final Map<Integer, WeakReference<Decoded>> decoded = new ConcurrentHashMap<>();

    private record Decoded(Source source, Stored dictionary) {}

    ParquetFilters(ParquetDataFile file) {
        this.file = file;
    }

    @Override
    public @Nullable RowRanges byBloomFilter(
            Source source, int group, Field field, ProbeValues probeValues, RowRanges rows) throws IOException {
        Leaf leaf = file.leaf(field);
        if (!StoredFilter.isIn(file.chunk(group, leaf).stored()) || !probeValues.isCheaperThan(rows.rowCount())) {
            return null;
        }
        ParquetFilterHasher hasher = new ParquetFilterHasher(leaf);
        long[] hashes = obstacle(group, leaf) == null ? probeValues.hashes(hasher.scheme(), hasher) : null;
        StoredFilter filter = hashes == null ? null : trusted(source, group, field);
        if (hashes == null
                || filter == null
                || !(filter.readsBlocks(hashes.length)
                        || filter.bytes() <= FREE_BYTES + FILTER_BYTES_PER_ROW * rows.rowCount())) {
            return null;
        }
        // The writer inserted every value of the chunk, and these are all the stored forms of the sought ones.
        return filter.mightContainAny(source, hashes) ? rows : RowRanges.NONE;
    }

    /** Why the chunk's filter cannot be probed, whatever its bits; null if it can. */
    @Nullable
    String obstacle(int group, Leaf leaf) {
        if (file.chunk(group, leaf).isEncrypted()) {
            return "it is encrypted";
        }
        return file.writer().spoilsBloomFilters()
                ? "this version of its writer may lose a filter's bits"
                : new ParquetFilterHasher(leaf).obstacle();
    }

    /** The chunk's filter, unless it shows damage. */
    @Nullable
    StoredFilter trusted(Source source, int group, Field field) throws IOException {
        Leaf leaf = file.leaf(field);
        Optional<StoredFilter> known = filters.get(file.chunk(group, leaf).number());
        if (known == null) {
            StoredFilter filter =
                    StoredFilter.find(source, file.chunk(group, leaf).stored());
            known = filter != null && looksIntact(source, filter, group, field)
                    ? Optional.of(filter)
                    : Optional.empty();
            filters.put(file.chunk(group, leaf).number(), known);
        }
        return known.orElse(null);
    }

    /** A filter has no checksum, but it must hold the chunk's minimum. That also exposes a writer that hashes wrongly. */
    private boolean looksIntact(Source source, StoredFilter filter, int group, Field field) throws IOException {
        byte[] min = file.bounds(group, field).min();
        long[] hashes = min == null || min.length > LONGEST_WHOLE_MINIMUM
                ? null
                : ProbeValues.hashAll(new byte[][] {min}, new ParquetFilterHasher(file.leaf(field)));
        return hashes == null ? filter.isWellFormed(source) : filter.holdsAny(source, hashes);
    }

    @Override
    public @Nullable RowRanges byDictionary(
            Source source, int group, Field field, ProbeValues probeValues, RowRanges rows) throws IOException {
        Leaf leaf = file.leaf(field);
        ColumnMetaData chunk = file.chunk(group, leaf).stored();
        if (!isAllInDictionary(chunk) || file.chunk(group, leaf).isEncrypted()) {
            return null;
        }
        ChunkPages pages = file.chunkPages(source, group, leaf);
        long bytes = pages.locations().offsets()[0] - ChunkPages.start(chunk);
        if (bytes <= 0 || bytes > FREE_BYTES + DICTIONARY_BYTES_PER_ROW * rows.rowCount()) {
            return null;
        }
        Stored dictionary = pages.dictionary();
        if (!probeValues.isAnyIn(
                file.converter(leaf).convert(dictionary.binary ? dictionary : copy(dictionary, leaf)))) {
            // Every value of the chunk is an entry of the dictionary, and was judged as its row would be.
            return RowRanges.NONE;
        }
        decoded.put(file.chunk(group, leaf).number(), new WeakReference<>(new Decoded(source, dictionary)));
        return rows;
    }

    /** Converting changes numbers in place. */
    private static Stored copy(Stored numbers, Leaf leaf) {
        Stored copy = new Stored(leaf, numbers.size);
        System.arraycopy(numbers.numbers, 0, copy.numbers, 0, numbers.size);
        copy.size = numbers.size;
        return copy;
    }

    /** The chunk's dictionary, if it has just been decoded from this open file. */
    @Nullable
    Stored decodedDictionary(Source source, int chunkNumber) {
        WeakReference<Decoded> reference = decoded.isEmpty() ? null : decoded.remove(chunkNumber);
        Decoded recent = reference == null ? null : reference.get();
        return recent != null && recent.source.equals(source) ? recent.dictionary : null;
    }

    /** Whether the footer proves that no data page fell back to another encoding when the dictionary was full. */
    static boolean isAllInDictionary(ColumnMetaData chunk) {
        boolean any = false;
        if (chunk.getEncoding_statsSize() > 0) {
            for (PageEncodingStats pages : chunk.encoding_stats) {
                if (pages.page_type != PageType.DICTIONARY_PAGE && pages.count != 0) {
                    if (!isDictionary(pages.encoding)) {
                        return false;
                    }
                    any = true;
                }
            }
            return any;
        }
        // PLAIN in this list may be the dictionary page's or a data page's, so it leaves the question open.
        for (Encoding encoding : chunk.encodings) {
            if (isDictionary(encoding)) {
                any = true;
            } else if (encoding != Encoding.RLE && encoding != Encoding.BIT_PACKED) {
                return false;
            }
        }
        return any && chunk.type != org.apache.parquet.format.Type.BOOLEAN;
    }

    /** Whether any page may use a dictionary. */
    static boolean hasDictionary(ColumnMetaData chunk) {
        for (Encoding encoding : chunk.encodings) {
            if (isDictionary(encoding)) {
                return true;
            }
        }
        return chunk.dictionary_page_offset > 0;
    }

    static boolean isDictionary(@Nullable Encoding encoding) {
        return encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY;
    }
}
