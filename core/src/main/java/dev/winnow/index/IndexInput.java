package dev.winnow.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.spi.storage.FileIdentity;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Reads what {@link IndexOutput} wrote. Nonsense gives a runtime exception, and never an allocation beyond the input. */
final class IndexInput {
    private final ByteBuffer buffer;

    private final int version;

    IndexInput(ByteBuffer buffer, int version) {
        this.buffer = buffer;
        this.version = version;
    }

    /** Of the format in which the bytes were written. */
    int version() {
        return version;
    }

    static void require(boolean condition) {
        if (!condition) {
            throw new IllegalArgumentException("a field is out of range");
        }
    }

    long number() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte part = buffer.get();
            require(shift < 63);
            value |= (part & 0x7FL) << shift;
            if (part >= 0) {
                return value;
            }
        }
    }

    int atMost(long limit) {
        long value = number();
        require(value <= Math.min(limit, Integer.MAX_VALUE));
        return (int) value;
    }

    /** The number of items that follow, each of at least one byte. */
    int count() {
        return atMost(buffer.remaining());
    }

    long fixed() {
        return buffer.getLong();
    }

    byte[] bytes() {
        byte[] value = new byte[count()];
        buffer.get(value);
        return value;
    }

    String text() {
        return new String(bytes(), UTF_8);
    }

    Extent extent() {
        return new Extent(number(), atMost(Integer.MAX_VALUE));
    }

    FileIdentity identity() {
        return new FileIdentity(text(), number(), fixed(), fixed(), version == 1 ? FileIdentity.NO_ID : fixed());
    }

    <T> List<T> list(Supplier<T> reader) {
        List<T> items = new ArrayList<>();
        for (int left = count(); left > 0; left--) {
            items.add(reader.get());
        }
        return items;
    }

    /** The bytes that are left. */
    ByteBuffer rest() {
        return buffer.slice();
    }
}
