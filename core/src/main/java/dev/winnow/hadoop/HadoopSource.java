package dev.winnow.hadoop;

import dev.winnow.spi.storage.RemoteSource;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.util.functional.FutureIO;

/** A file in a Hadoop file system, opened when it is first read. */
final class HadoopSource extends RemoteSource {
    /** Streams with this capability, such as those of HDFS, read at several positions at once. */
    private static final String POSITIONED = "in:preadbytebuffer";

    private final FileSystem files;
    private final Path path;

    /** The streams that can take a read now. Others let one thread in at a time, so each read gets its own. */
    private final Deque<FSDataInputStream> ready = new ArrayDeque<>();

    private final List<FSDataInputStream> opened = new ArrayList<>();
    private boolean closed;

    HadoopSource(FileSystem files, Path path, long size) {
        super(size);
        this.files = files;
        this.path = path;
    }

    @Override
    protected byte[] fetch(long position, int length) throws IOException {
        return Calls.get(path, unused -> {
            FSDataInputStream in = take();
            byte[] bytes = new byte[length];
            in.readFully(position, bytes);
            if (!in.hasCapability(POSITIONED)) {
                synchronized (ready) {
                    ready.push(in);
                }
            }
            return bytes;
        });
    }

    private FSDataInputStream take() throws IOException {
        synchronized (ready) {
            if (closed) {
                throw new IOException("it was closed");
            }
            if (ready.isEmpty()) {
                // With the length an object store sends no request here, and with the policy it fetches only the range.
                ready.push(FutureIO.awaitFuture(files.openFile(path)
                        .opt("fs.option.openfile.length", Long.toString(size()))
                        .opt("fs.option.openfile.read.policy", "random")
                        .opt("fs.s3a.experimental.input.fadvise", "random")
                        .build()));
                opened.add(ready.element());
            }
            return ready.element().hasCapability(POSITIONED) ? ready.element() : ready.pop();
        }
    }

    @Override
    public synchronized void close() throws IOException {
        super.close();
        synchronized (ready) {
            closed = true;
            opened.forEach(IOUtils::closeStream);
        }
    }
}
