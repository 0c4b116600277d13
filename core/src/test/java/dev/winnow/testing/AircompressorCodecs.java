package dev.winnow.testing;

import io.airlift.compress.snappy.SnappyCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Has parquet-java write Snappy with aircompressor. */
final class AircompressorCodecs implements CompressionCodecFactory, CompressionCodecFactory.BytesInputCompressor {
    private final SnappyCompressor snappy = new SnappyCompressor();

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
        return this;
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
        throw new UnsupportedOperationException();
    }

    @Override
    public BytesInput compress(BytesInput input) throws IOException {
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        input.writeAllTo(plain);
        byte[] stored = new byte[snappy.maxCompressedLength(plain.size())];
        return BytesInput.from(
                stored, 0, snappy.compress(plain.toByteArray(), 0, plain.size(), stored, 0, stored.length));
    }

    @Override
    public CompressionCodecName getCodecName() {
        return CompressionCodecName.SNAPPY;
    }

    @Override
    public void release() {}
}
