package dev.winnow.cli.export;

import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Fills the buffers of one Arrow record batch, a whole vector at a time. */
final class ArrowBatch implements AutoCloseable {
    private final BufferAllocator allocator;
    private final List<ArrowFieldNode> nodes = new ArrayList<>();
    private final List<ArrowBuf> buffers = new ArrayList<>();

    ArrowBatch(BufferAllocator allocator) {
        this.allocator = allocator;
    }

    void add(ExportColumn column, Vector vector) {
        int size = vector.size();
        if (column.type().kind() == Type.Kind.NULL) {
            nodes.add(new ArrowFieldNode(size, size));
            return;
        }
        addValidity(size, vector.nulls());
        if (column.type().isNested()) {
            if (vector instanceof Vector.Repeated lists) {
                allocate((size + 1L) * Integer.BYTES).asIntBuffer().put(lists.offsets(), 0, size + 1);
            }
            if (column.type().kind() == Type.Kind.MAP) {
                column.checkKeys(vector);
                addValidity(vector.children().get(0).size(), null);
            }
            for (int i = 0; i < column.children().size(); i++) {
                add(column.children().get(i), vector.children().get(i));
            }
        } else if (column.type().kind() == Type.Kind.BOOLEAN) {
            long[] values = ((Vector.Longs) vector).values();
            addBits(size, slot -> values[slot] != 0);
        } else if (column.numberBytes() > 0) {
            addNumbers(column.numbers(vector), size, column.numberBytes());
        } else if (column.arrow() instanceof ArrowType.Decimal decimal) {
            addDecimals(vector, column.type().width(), decimal.getBitWidth() / Long.SIZE);
        } else if (column.arrow() instanceof ArrowType.FixedSizeBinary fixed) {
            addFixedBytes((Vector.Bytes) vector, fixed.getByteWidth());
        } else {
            addBytes((Vector.Bytes) vector);
        }
    }

    private void addValidity(int size, boolean @Nullable [] nulls) {
        int nullCount = 0;
        for (int slot = 0; nulls != null && slot < size; slot++) {
            nullCount += nulls[slot] ? 1 : 0;
        }
        nodes.add(new ArrowFieldNode(size, nullCount));
        addBits(nullCount == 0 ? 0 : size, slot -> nulls == null || !nulls[slot]);
    }

    private void addBits(int size, IntPredicate isSet) {
        ByteBuffer out = allocate((size + 7) / 8);
        for (int first = 0; first < size; first += 8) {
            int bits = 0;
            for (int slot = first; slot < Math.min(first + 8, size); slot++) {
                bits |= isSet.test(slot) ? 1 << (slot - first) : 0;
            }
            out.put((byte) bits);
        }
    }

    private void addNumbers(long[] numbers, int size, int width) {
        ByteBuffer out = allocate((long) size * width);
        if (width == Long.BYTES) {
            out.asLongBuffer().put(numbers, 0, size);
            return;
        }
        for (int slot = 0; slot < size; slot++) {
            switch (width) {
                case Integer.BYTES -> out.putInt((int) numbers[slot]);
                case Short.BYTES -> out.putShort((short) numbers[slot]);
                default -> out.put((byte) numbers[slot]);
            }
        }
    }

    /** Arrow's decimals are little-endian words, and a wide code is big-endian with its sign bit flipped. */
    private void addDecimals(Vector vector, int codeBytes, int words) {
        long[] all = new long[vector.size() * words];
        int given = codeBytes / Long.BYTES;
        for (int slot = 0, at = 0; slot < vector.size(); slot++, at += words) {
            if (vector instanceof Vector.Longs longs) {
                all[at] = longs.values()[slot];
            } else if (vector instanceof Vector.Bytes codes && !codes.isNull(slot)) {
                ByteBuffer code = ByteBuffer.wrap(codes.buffers()[slot], codes.starts()[slot], codeBytes);
                for (int word = given - 1; word >= 0; word--) {
                    all[at + word] = code.getLong();
                }
                all[at + given - 1] ^= Long.MIN_VALUE;
            }
            for (int word = given; word < words; word++) {
                all[at + word] = all[at + given - 1] >> 63;
            }
        }
        addNumbers(all, all.length, Long.BYTES);
    }

    private void addFixedBytes(Vector.Bytes values, int width) {
        ByteBuffer out = allocate((long) values.size() * width);
        byte[] zeros = new byte[width];
        for (int slot = 0; slot < values.size(); slot++) {
            boolean isNull = values.isNull(slot);
            out.put(
                    isNull ? zeros : values.buffers()[slot],
                    isNull ? 0 : values.starts()[slot],
                    isNull ? width : values.lengths()[slot]);
        }
    }

    private void addBytes(Vector.Bytes values) {
        int size = values.size();
        int[] offsets = new int[size + 1];
        for (int slot = 0; slot < size; slot++) {
            offsets[slot + 1] = Math.addExact(offsets[slot], values.isNull(slot) ? 0 : values.lengths()[slot]);
        }
        // Short copies are quicker within the heap than out of it.
        byte[] joined = new byte[offsets[size]];
        for (int slot = 0; slot < size; slot++) {
            if (offsets[slot + 1] > offsets[slot]) {
                System.arraycopy(
                        values.buffers()[slot], values.starts()[slot], joined, offsets[slot], values.lengths()[slot]);
            }
        }
        allocate((size + 1L) * Integer.BYTES).asIntBuffer().put(offsets);
        allocate(joined.length).put(joined);
    }

    private ByteBuffer allocate(long bytes) {
        ArrowBuf buffer = allocator.buffer(bytes);
        buffers.add(buffer);
        return bytes == 0
                ? ByteBuffer.allocate(0)
                : buffer.writerIndex(bytes).nioBuffer().order(ByteOrder.LITTLE_ENDIAN);
    }

    ArrowRecordBatch finish(int rows) {
        return new ArrowRecordBatch(rows, nodes, buffers);
    }

    @Override
    public void close() {
        buffers.forEach(ArrowBuf::close);
    }
}
