package dev.winnow.orc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.winnow.format.UnfinishedFileException;
import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.orc.OrcProto;
import org.jspecify.annotations.Nullable;

/** The end of an ORC file: stripe statistics, footer, postscript, and the postscript's length in one byte. */
final class Tail {
    private static final int FIRST_READ = 16 * 1024;
    private static final String MAGIC = "ORC";
    private static final List<Integer> PRE_2_0 = List.of(1, 9999);
    private static final List<List<Integer>> KNOWN_FORMATS =
            List.of(List.of(), List.of(0, 11), List.of(0, 12), PRE_2_0);

    /** A stripe that claims more is read as one stride, so that a damaged row count allocates nothing. */
    private static final long MAX_STRIDES_PER_INDEX_BYTE = 100;

    private final OrcProto.PostScript postScript;
    private final OrcProto.Footer footer;
    private final Compression compression;
    private final byte[] storedStatistics;
    private final long[] stripeStarts;
    private final Range range;

    private Tail(
            OrcProto.PostScript postScript,
            OrcProto.Footer footer,
            Compression compression,
            byte[] storedStatistics,
            Range range)
            throws IOException {
        this.range = range;
        this.postScript = postScript;
        this.footer = footer.toBuilder().clearStatistics().clearMetadata().build();
        this.compression = compression;
        this.storedStatistics = storedStatistics;
        stripeStarts = new long[stripeCount() + 1];
        boolean negative = false;
        for (int i = 0; i < stripeCount(); i++) {
            stripeStarts[i + 1] = stripeStarts[i] + stripe(i).getNumberOfRows();
            negative |= stripeStarts[i + 1] < stripeStarts[i];
        }
        if (negative || (footer.hasNumberOfRows() && footer.getNumberOfRows() != stripeStarts[stripeCount()])) {
            throw new IOException("its stripes do not add up to its row count");
        }
    }

    static Tail read(Source source) throws IOException {
        long size = source.size();
        byte[] end = source.read(Math.max(0, size - FIRST_READ), Math.min(size, FIRST_READ));
        int postScriptLength = end.length == 0 ? 0 : end[end.length - 1] & 0xFF;
        try {
            OrcProto.PostScript postScript =
                    OrcProto.PostScript.parseFrom(before(source, end, size - 1, postScriptLength));
            // Hive 0.11 wrote the magic only at the start.
            String magic = postScript.hasMagic()
                    ? postScript.getMagic()
                    : new String(source.read(0, MAGIC.length()), US_ASCII);
            if (!magic.equals(MAGIC) || postScript.getFooterLength() == 0) {
                throw notOrc(null);
            }
            if (!KNOWN_FORMATS.contains(postScript.getVersionList())) {
                throw new IOException("its ORC format version " + postScript.getVersionList() + " is not supported");
            }
            Compression compression = Compression.of(postScript);
            long footerEnd = size - 1 - postScriptLength;
            OrcProto.Footer footer = OrcProto.Footer.parseFrom(
                    compression.expand(before(source, end, footerEnd, postScript.getFooterLength())));
            for (OrcProto.StripeInformation stripe : footer.getStripesList()) {
                requireBefore(footerEnd, stripe);
            }
            byte[] statistics =
                    before(source, end, footerEnd - postScript.getFooterLength(), postScript.getMetadataLength());
            long start = Math.min(size - end.length, footerEnd - postScript.getFooterLength() - statistics.length);
            return new Tail(postScript, footer, compression, statistics, new Range(start, size - start));
        } catch (InvalidProtocolBufferException e) {
            throw notOrc(e);
        }
    }

    /** The bytes that {@link #read} fetches. */
    Range range() {
        return range;
    }

    private static void requireBefore(long end, OrcProto.StripeInformation stripe) throws IOException {
        long left = end;
        for (long part : new long[] {
            stripe.getOffset(), stripe.getIndexLength(), stripe.getDataLength(), stripe.getFooterLength()
        }) {
            if (part < 0 || part > left) {
                throw new IOException("one of its stripes lies past its end, so it is damaged");
            }
            left -= part;
        }
    }

    private static IOException notOrc(@Nullable Exception cause) {
        return new UnfinishedFileException(
                "it has no valid ORC footer, so it is truncated, damaged or still being written", cause);
    }

    /** The bytes that end at a position, taken from the file's {@code end} if they lie in it. */
    private static byte[] before(Source source, byte[] end, long position, long length) throws IOException {
        if (length < 0 || length > position) {
            throw notOrc(null);
        }
        long from = position - length - (source.size() - end.length);
        return from < 0
                ? source.read(position - length, length)
                : Arrays.copyOfRange(end, (int) from, (int) (from + length));
    }

    Compression compression() {
        return compression;
    }

    List<OrcProto.Type> types() {
        return footer.getTypesList();
    }

    /** Whether this column, with all below it, is encrypted. What the file holds of it in the clear is masked. */
    boolean isEncrypted(int column) {
        return footer.getEncryption().getVariantsList().stream().anyMatch(variant -> variant.getRoot() == column);
    }

    int stripeCount() {
        return footer.getStripesCount();
    }

    OrcProto.StripeInformation stripe(int stripe) {
        return footer.getStripes(stripe);
    }

    long stripeStart(int stripe) {
        return stripeStarts[stripe];
    }

    long[] stripeStarts() {
        return stripeStarts.clone();
    }

    /** The rows between entries of the row index, or all of the stripe's if it has no index. */
    long strideLength(int stripe) {
        long rows = Math.max(1, stripe(stripe).getNumberOfRows());
        int declared = footer.getRowIndexStride();
        boolean indexed = declared > 0
                && rows / declared / MAX_STRIDES_PER_INDEX_BYTE < stripe(stripe).getIndexLength();
        return indexed ? declared : rows;
    }

    int strideCount(int stripe) {
        return Math.toIntExact(Math.floorDiv(stripe(stripe).getNumberOfRows() - 1, strideLength(stripe)) + 1);
    }

    long strideRows(int stripe, int stride) {
        return Math.min(strideLength(stripe), stripe(stripe).getNumberOfRows() - stride * strideLength(stripe));
    }

    List<OrcProto.StripeStatistics> parseStripeStatistics() throws IOException {
        return OrcProto.Metadata.parseFrom(compression.expand(storedStatistics)).getStripeStatsList();
    }

    boolean isFromJava() {
        return footer.getWriter() == 0;
    }

    int writerId() {
        return footer.getWriter();
    }

    boolean isFromCpp() {
        return footer.getWriter() == 1;
    }

    /** The writer's release, such as 1.7.0; empty if it is not stated. */
    String softwareVersion() {
        return footer.getSoftwareVersion();
    }

    boolean isFromPrestoOrTrino() {
        return footer.getWriter() == 2 || footer.getWriter() == 4;
    }

    /** Counts the fixes that the writer had. Writers other than Java's start at 6. */
    int writerVersion() {
        return postScript.getWriterVersion();
    }

    /** Whether decimals of up to 18 digits are stored as run-length encoded integers. */
    boolean hasDecimal64() {
        return postScript.getVersionList().equals(PRE_2_0);
    }

    /** Iceberg stores proleptic days, but leaves the default calendar of Java's writer in the footer. */
    boolean storesHybridDays() {
        return hasHybridCalendar()
                && types().stream()
                        .flatMap(type -> type.getAttributesList().stream())
                        .noneMatch(attribute -> attribute.getKey().equals("iceberg.id"));
    }

    /** Java's writer used the hybrid calendar before it recorded one. The others never did. */
    boolean hasHybridCalendar() {
        return footer.hasCalendar() ? footer.getCalendar() != OrcProto.CalendarKind.PROLEPTIC_GREGORIAN : isFromJava();
    }
}
