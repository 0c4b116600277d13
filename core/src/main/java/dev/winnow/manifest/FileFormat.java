package dev.winnow.manifest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.winnow.format.DataFile;
import dev.winnow.orc.OrcDataFile;
import dev.winnow.parquet.ParquetDataFile;
import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells the formats apart by their first bytes, since Hive and Trino write files without an extension. */
final class FileFormat {
    private static final int HEAD = 64;

    /** Enough for the footers of most files. */
    private static final int USUAL_TAIL = 64 << 10;

    /** How Hive, Trino and MapReduce name the data files that they give no extension. */
    private static final Pattern ENGINE_NAME =
            Pattern.compile("(^|/)(\\d{6}_\\d+|\\d{8}_\\d{6}_\\d{5}_|bucket_\\d{5}|part-([mr]-)?\\d{5})[^./]*$");

    private FileFormat() {}

    /** What {@link #open} will read, given what the index has recorded of the file's metadata, if anything. */
    static List<Range> openingRanges(long size, List<Range> recorded) {
        List<Range> ranges = new ArrayList<>(recorded);
        ranges.add(new Range(0, Math.min(size, HEAD)));
        if (recorded.isEmpty()) {
            ranges.add(new Range(Math.max(0, size - USUAL_TAIL), Math.min(size, USUAL_TAIL)));
        }
        return ranges;
    }

    /** Parses the footer. Returns null for a stray file, such as a README, unless it must be data or is named so. */
    static @Nullable DataFile open(Source source, String path, boolean mustBeData) throws IOException {
        boolean isData = mustBeData || isNamedAsData(path);
        String head = new String(source.read(0, Math.min(source.size(), HEAD)), ISO_8859_1);
        if (head.startsWith("PAR1") || head.startsWith("PARE")) {
            if (isData || !isText(head)) {
                return ParquetDataFile.open(source);
            }
        } else if (head.startsWith("ORC") && (isData || !isText(head) || endsLikeOrc(source))) {
            return OrcDataFile.open(source);
        }
        if (isData) {
            throw new IOException("it is neither a Parquet nor an ORC file");
        }
        // Passing over a data file whose start is damaged would lose its rows in silence.
        if (head.startsWith("\0\0\0\0") || endsWithMagic(source)) {
            throw new IOException("its first bytes are damaged");
        }
        if (ENGINE_NAME.matcher(path).find()) {
            throw new IOException("it is named like a data file, but is neither a Parquet nor an ORC file");
        }
        return null;
    }

    private static boolean isNamedAsData(String path) {
        String name = path.toLowerCase(Locale.ROOT);
        return name.endsWith(".parquet") || name.endsWith(".parq") || name.endsWith(".pq") || name.endsWith(".orc");
    }

    /** A note may well begin with "ORC" or "PARENT". Data has control bytes early on. */
    private static boolean isText(String head) {
        return head.chars().allMatch(c -> c >= ' ' || c == '\n' || c == '\r' || c == '\t');
    }

    /** An uncompressed ORC file without a row index can begin with its strings. */
    private static boolean endsLikeOrc(Source source) throws IOException {
        return source.size() > HEAD && !isText(new String(source.read(source.size() - HEAD, HEAD), ISO_8859_1));
    }

    /** ORC's last byte is a length, which follows the magic. */
    private static boolean endsWithMagic(Source source) throws IOException {
        int length = (int) Math.min(source.size(), HEAD);
        String tail = new String(source.read(source.size() - length, length), ISO_8859_1);
        return !isText(tail) && (tail.endsWith("PAR1") || tail.endsWith("PARE") || tail.startsWith("ORC", length - 4));
    }
}
