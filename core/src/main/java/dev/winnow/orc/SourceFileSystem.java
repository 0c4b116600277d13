package dev.winnow.orc;

import dev.winnow.spi.storage.Source;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** Gives orc-core one open file under any name, so that it reads the very version that was listed. */
final class SourceFileSystem extends RawLocalFileSystem {
    private final Source source;

    SourceFileSystem(Source source) {
        this.source = source;
    }

    @Override
    public FSDataInputStream open(Path anyName) {
        return new FSDataInputStream(new Stream());
    }

    private final class Stream extends FSInputStream {
        private long position;

        @Override
        public void seek(long target) {
            position = target;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public boolean seekToNewSource(long target) {
            return false;
        }

        @Override
        public int read() throws IOException {
            return position < source.size() ? source.read(position++, 1)[0] & 0xFF : -1;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (position >= source.size()) {
                return -1;
            }
            int count = (int) Math.min(length, source.size() - position);
            source.read(position, into, offset, count);
            position += count;
            return count;
        }
    }
}
