package dev.winnow.orc;

import dev.winnow.spi.data.Type;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Little-endian floats or doubles, as the bits of their doubles. */
final class Floats implements Numbers {
    private final OrcStream stream;
    private final int width;

    Floats(OrcStream stream, Type type) {
        this.stream = stream;
        width = type.precision() / Byte.SIZE;
    }

    @Override
    public void skip(long count) throws IOException {
        stream.pass(Math.multiplyExact(count, width));
    }

    @Override
    public void read(long[] into, int from, int to) throws IOException {
        ByteBuffer bytes =
                ByteBuffer.wrap(stream.readBytes((to - from) * width)).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = from; i < to; i++) {
            into[i] = width == Double.BYTES ? bytes.getLong() : Double.doubleToRawLongBits(bytes.getFloat());
        }
    }
}
