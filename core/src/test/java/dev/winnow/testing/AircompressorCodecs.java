package dev.winnow.testing;

import io.airlift.compress.Compressor;
import io.airlift.compress.lzo.LzoCompressor;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Has parquet-java write Snappy or LZO with aircompressor. */
final class AircompressorCodecs implements CompressionCodecFactory, CompressionCodecFactory.BytesInputCompressor {
    private final CompressionCodecName name;
    private final Compressor compressor;

    AircompressorCodecs(CompressionCodecName name) {
        this.name = name;
        compressor = name == CompressionCodecName.LZO ? new LzoCompressor() : new SnappyCompressor();
    }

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
        byte[] stored = new byte[compressor.maxCompressedLength(plain.size())];
        int length = compressor.compress(plain.toByteArray(), 0, plain.size(), stored, 0, stored.length);
        // LZO comes in Hadoop's frames, which start with both lengths.
        byte[] header = name == CompressionCodecName.LZO
                ? ByteBuffer.allocate(8).putInt(plain.size()).putInt(length).array()
                : new byte[0];
        return BytesInput.concat(BytesInput.from(header), BytesInput.from(stored, 0, length));
    }

    @Override
    public CompressionCodecName getCodecName() {
        return name;
    }

    @Override
    public void release() {}
}
