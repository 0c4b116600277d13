package dev.winnow.filter;

import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.spi.storage.IoFailures;
import dev.winnow.spi.storage.Storage;
import dev.winnow.storage.LocalStorage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Objects;

/** Filters on a local disk. */
final class FilterFiles {
    private FilterFiles() {}

    static BloomFilter read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            // A pipe has no size to hold the header against.
            long size = Files.isRegularFile(file) ? Files.size(file) : Long.MAX_VALUE;
            BloomFilter filter = FilterFormat.read(in, size, file.toString(), FilterFormat.DAMAGED);
            // Two filters joined by cat would otherwise answer for the first alone.
            if (in.read() >= 0) {
                throw new WinnowException(file + " has more bytes after its filter. Build the filter again.");
            }
            return filter;
        } catch (IOException e) {
            throw new WinnowException("Cannot read " + file + ": " + IoFailures.reason(e) + ".", e);
        }
    }

    static void write(BloomFilter filter, Path file) {
        Path target = target(file);
        Storage directory = new LocalStorage(Objects.requireNonNull(target.getParent()));
        try (Storage.Draft draft = directory.create()) {
            filter.writeTo(draft);
            draft.sync();
            // It stays private: whoever can read a filter can test guesses against it.
            draft.publish(String.valueOf(target.getFileName()));
        } catch (IOException e) {
            throw cannotWrite(file, e);
        }
    }

    /** Where the filter goes: a link is followed, so that it stays a link. */
    static Path target(Path file) {
        if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            return file.toAbsolutePath();
        }
        try {
            if (!Files.isRegularFile(file) || !isFilterOrEmpty(file)) {
                throw new UsageException(
                        file + " exists and is not a Winnow filter, so it is left alone. Choose another name.");
            }
            return file.toRealPath();
        } catch (IOException e) {
            throw cannotWrite(file, e);
        }
    }

    /** An empty file, such as a new temporary one, has nothing to lose. */
    private static boolean isFilterOrEmpty(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return Files.size(file) == 0 || FilterFormat.startsWithMagic(in);
        }
    }

    private static WinnowException cannotWrite(Path file, IOException cause) {
        return new WinnowException("Cannot write " + file + ": " + IoFailures.reason(cause) + ".", cause);
    }
}
