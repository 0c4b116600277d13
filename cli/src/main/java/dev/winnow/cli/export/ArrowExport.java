package dev.winnow.cli.export;

import dev.winnow.scan.Batch;
import dev.winnow.scan.Scan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/** A result as the messages of an Arrow IPC stream: its schema, its batches, and its end. */
public final class ArrowExport {
    public static final String MEDIA_TYPE = "application/vnd.apache.arrow.stream";

    static final BufferAllocator ALLOCATOR = new RootAllocator();

    private final Scan scan;
    private final List<ExportColumn> columns;

    private interface Message {
        void write(WriteChannel out) throws IOException;
    }

    public ArrowExport(Scan scan, boolean microseconds) {
        this.scan = scan;
        columns = new ArrowSchemas(scan, microseconds).columns();
    }

    /** Hands over each message. The schema waits for the first batch, so that an early failure follows no output. */
    public void writeTo(Consumer<byte[]> messages) {
        Iterator<byte[]> batches = scan.batches(this::message);
        boolean more = batches.hasNext();
        messages.accept(schema(columns));
        for (; more; more = batches.hasNext()) {
            messages.accept(batches.next());
        }
        messages.accept(bytes(0, out -> ArrowStreamWriter.writeEndOfStream(out, IpcOption.DEFAULT)));
    }

    /** What ends a stream that failed. Readers take one that merely stops for whole, but refuse a negative length. */
    public static byte[] failureMark() {
        return new byte[] {-1, -1, -1, -1, -1, -1, -1, -1};
    }

    static byte[] schema(List<ExportColumn> columns) {
        return bytes(0, out -> MessageSerializer.serialize(out, ExportColumn.schema(columns)));
    }

    private byte[] message(Batch batch) {
        try (ArrowBatch buffers = new ArrowBatch(ALLOCATOR)) {
            for (int i = 0; i < columns.size(); i++) {
                buffers.add(columns.get(i), batch.columns().get(i).vector());
            }
            try (ArrowRecordBatch record = buffers.finish(batch.size())) {
                return bytes(record.computeBodyLength(), out -> MessageSerializer.serialize(out, record));
            }
        }
    }

    private static byte[] bytes(long bodyLength, Message message) {
        Collector collector = new Collector(Math.toIntExact(bodyLength));
        try {
            message.write(new WriteChannel(collector));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Arrays.copyOf(collector.bytes.array(), collector.bytes.position());
    }

    /** The JDK's channel to a stream would copy everything once more, 8 kB at a time. */
    private static final class Collector implements WritableByteChannel {
        private ByteBuffer bytes;

        Collector(int bodyLength) {
            bytes = ByteBuffer.allocate(bodyLength + 2048);
        }

        @Override
        public int write(ByteBuffer more) {
            int length = more.remaining();
            if (bytes.remaining() < length) {
                bytes = ByteBuffer.allocate(bytes.capacity() + length + 2048).put(bytes.flip());
            }
            bytes.put(more);
            return length;
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }
}
