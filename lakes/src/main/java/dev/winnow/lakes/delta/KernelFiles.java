package dev.winnow.lakes.delta;

import dev.winnow.lakes.LakeStorage;
import dev.winnow.lakes.SourceStream;
import dev.winnow.spi.storage.FileIdentity;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Comparator;
import java.util.Optional;

/** Lets Delta Kernel read through Winnow's storage. Kernel takes only a {@link FileNotFoundException} for a missing file. */
record KernelFiles(LakeStorage storage) implements FileIO {
    /** What Kernel knows the table as, so that it never parses or escapes the real location. */
    static final String TABLE = "winnow://delta/table";

    @Override
    public CloseableIterator<FileStatus> listFrom(String first) throws IOException {
        String folder = first.substring(0, first.lastIndexOf('/'));
        try {
            return Utils.toCloseableIterator(storage.filesIn(storage.pathOf(folder)).stream()
                    .map(file -> status(folder + "/" + file.path(), file))
                    .filter(file -> file.getPath().compareTo(first) >= 0)
                    .sorted(Comparator.comparing(FileStatus::getPath))
                    .iterator());
        } catch (NoSuchFileException e) {
            throw missing(folder);
        }
    }

    @Override
    public FileStatus getFileStatus(String location) throws IOException {
        FileIdentity file = storage.identity(storage.pathOf(location));
        if (file == null) {
            throw missing(location);
        }
        return status(location, file);
    }

    private static FileStatus status(String location, FileIdentity file) {
        return FileStatus.of(location, file.size(), file.modified() / 1_000_000);
    }

    private FileNotFoundException missing(String location) {
        return new FileNotFoundException(storage.locate(storage.pathOf(location)) + " is missing");
    }

    @Override
    public String resolvePath(String location) {
        return location;
    }

    @Override
    public InputFile newInputFile(String location, long size) {
        return new InputFile() {
            @Override
            public long length() throws IOException {
                return size > 0 ? size : getFileStatus(location).getSize();
            }

            @Override
            public String path() {
                return location;
            }

            @Override
            public SeekableInputStream newStream() throws IOException {
                try {
                    return new KernelStream(new SourceStream(storage.open(storage.pathOf(location))));
                } catch (NoSuchFileException e) {
                    throw missing(location);
                }
            }
        };
    }

    @Override
    public Optional<String> getConf(String name) {
        return Optional.empty();
    }

    @Override
    public boolean mkdirs(String location) {
        throw LakeStorage.readOnly();
    }

    @Override
    public OutputFile newOutputFile(String location) {
        throw LakeStorage.readOnly();
    }

    @Override
    public boolean delete(String location) {
        throw LakeStorage.readOnly();
    }

    @Override
    public void copyFileAtomically(String from, String to, boolean overwrite) {
        throw LakeStorage.readOnly();
    }

    private static final class KernelStream extends SeekableInputStream {
        private final SourceStream in;

        KernelStream(SourceStream in) {
            this.in = in;
        }

        @Override
        public long getPos() {
            return in.position();
        }

        @Override
        public void seek(long position) {
            in.seek(position);
        }

        @Override
        public int read() throws IOException {
            return in.read();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return in.read(into, offset, length);
        }

        @Override
        public void readFully(byte[] into, int offset, int length) throws IOException {
            if (in.readNBytes(into, offset, length) < length) {
                throw new EOFException("it ends too early");
            }
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
