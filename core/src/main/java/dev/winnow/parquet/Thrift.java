package dev.winnow.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.InterningProtocol;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TField;
import shaded.parquet.org.apache.thrift.protocol.TStruct;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/**
 * Parses footers and page headers, and notices the encodings and codecs of later versions of the format. The generated
 * classes take those for damage, or drop them from a list without a word.
 */
final class Thrift extends TCompactProtocol {
    /** The field ids that lead to a value, a byte each. These start at the footer. */
    private static final long CHUNK_ENCODINGS = 0x04_01_03_02L;

    private static final long CHUNK_CODEC = 0x04_01_03_04L;
    private static final long ENCODING_OF_PAGE_COUNT = 0x04_01_03_0D_02L;

    /** These start at a page header. */
    private static final long V1_ENCODING = 0x05_02L;

    private static final long DICTIONARY_ENCODING = 0x07_02L;
    private static final long V2_ENCODING = 0x08_04L;

    private static final int ALP = 10;

    private final boolean inFooter;
    private long path;
    private @Nullable String unknownEncoding;
    private @Nullable String unknownCodec;

    /** A sound file that needs something which this reader lacks. */
    static final class Unsupported extends IOException {
        private static final long serialVersionUID = 1;

        Unsupported(String feature) {
            super("it uses " + feature + ", which is not supported");
        }
    }

    /** If a column has an unknown encoding, the footer names a known one in its place and must not be written back. */
    record Footer(FileMetaData parsed, @Nullable String unknownEncoding) {}

    private Thrift(ByteArrayInputStream bytes, boolean inFooter) throws TException {
        // The limit keeps a damaged list length from allocating more than the bytes could hold.
        super(new TIOStreamTransport(
                TConfiguration.custom().setMaxMessageSize(bytes.available() + 1).build(), bytes));
        this.inFooter = inFooter;
    }

    static Footer footer(byte[] bytes) throws IOException {
        try {
            Thrift thrift = new Thrift(new ByteArrayInputStream(bytes), true);
            FileMetaData footer = new FileMetaData();
            footer.read(new InterningProtocol(thrift));
            if (thrift.unknownCodec != null) {
                throw new Unsupported(thrift.unknownCodec);
            }
            return new Footer(footer, thrift.unknownEncoding);
        } catch (TException e) {
            throw new IOException("its footer is damaged", e);
        }
    }

    /** Leaves the stream at the page's body. */
    static PageHeader pageHeader(ByteArrayInputStream bytes) throws IOException {
        try {
            Thrift thrift = new Thrift(bytes, false);
            PageHeader header = new PageHeader();
            header.read(thrift);
            if (thrift.unknownEncoding != null) {
                throw new Unsupported(thrift.unknownEncoding);
            }
            if (header.compressed_page_size < 0) {
                throw new IOException("a page header is damaged");
            }
            return header;
        } catch (TException e) {
            throw new IOException("a page header is damaged", e);
        }
    }

    @Override
    public TStruct readStructBegin() throws TException {
        path <<= Byte.SIZE;
        return super.readStructBegin();
    }

    @Override
    public void readStructEnd() throws TException {
        path >>>= Byte.SIZE;
        super.readStructEnd();
    }

    @Override
    public TField readFieldBegin() throws TException {
        TField field = super.readFieldBegin();
        path = (path & ~0xFFL) | Math.min(field.id & 0xFFFF, 0xFF);
        return field;
    }

    @Override
    public int readI32() throws TException {
        int value = super.readI32();
        boolean isEncoding = inFooter
                ? path == CHUNK_ENCODINGS || path == ENCODING_OF_PAGE_COUNT
                : path == V1_ENCODING || path == DICTIONARY_ENCODING || path == V2_ENCODING;
        if (isEncoding && Encoding.findByValue(value) == null) {
            unknownEncoding = "the encoding " + (value == ALP ? "ALP" : "number " + value);
            // All that is asked of a footer's encodings is whether each is a dictionary's.
            return Encoding.BYTE_STREAM_SPLIT.getValue();
        }
        if (inFooter && path == CHUNK_CODEC && CompressionCodec.findByValue(value) == null) {
            unknownCodec = "the compression codec number " + value;
            return CompressionCodec.UNCOMPRESSED.getValue();
        }
        return value;
    }
}
