package dev.winnow.lakes;

import dev.winnow.spi.data.RowRanges;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/** Reads deletion vectors, which Iceberg stores just as Delta does. */
final class DeletionVectors {
    private static final int PORTABLE = 1681511377;

    /** Delta's first layout. Each bitmap follows its size, and its key is its position. */
    private static final int NATIVE = 1681511376;

    private DeletionVectors() {}

    /** From a length, a bitmap and its checksum. */
    static RowRanges ofStored(byte[] bytes) throws IOException {
        int length = bytes.length - 2 * Integer.BYTES;
        ByteBuffer frame = ByteBuffer.wrap(bytes);
        if (length < 0 || frame.getInt(0) != length) {
            throw new IOException("it does not have the size that the log records");
        }
        CRC32 crc = new CRC32();
        crc.update(bytes, Integer.BYTES, length);
        if (frame.getInt(Integer.BYTES + length) != (int) crc.getValue()) {
            throw new IOException("its checksum is wrong");
        }
        return ofBitmap(frame.slice(Integer.BYTES, length));
    }

    static RowRanges ofBitmap(ByteBuffer bytes) throws IOException {
        ByteBuffer in = bytes.slice().order(ByteOrder.LITTLE_ENDIAN);
        int magic = in.getInt();
        if (magic != PORTABLE && magic != NATIVE) {
            throw new IOException("it is not a deletion vector");
        }
        long count = magic == PORTABLE ? in.getLong() : in.getInt();
        RowRanges.Builder rows = new RowRanges.Builder();
        for (long i = 0; i < count; i++) {
            long keyOrSize = Integer.toUnsignedLong(in.getInt());
            long high = (magic == PORTABLE ? keyOrSize : i) << Integer.SIZE;
            RoaringBitmap bitmap = new RoaringBitmap();
            bitmap.deserialize(in.slice());
            in.position(in.position() + bitmap.serializedSizeInBytes());
            for (IntIterator lows = bitmap.getIntIterator(); lows.hasNext(); ) {
                long row = high | Integer.toUnsignedLong(lows.next());
                rows.add(row, row + 1);
            }
        }
        return rows.build();
    }
}
