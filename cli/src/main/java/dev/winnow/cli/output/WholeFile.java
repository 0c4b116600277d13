package dev.winnow.cli.output;

import dev.winnow.TableChangedException;
import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.spi.storage.IoFailures;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import java.util.function.Consumer;

/** Writes a file that appears whole or not at all. */
public final class WholeFile {
    /** These lead to a file if the shell has redirected them, which is then not ours to replace. */
    private static final String OPEN_STREAMS = "/dev/(stdout|stderr|fd/\\d+)|/proc/self/fd/\\d+";

    private WholeFile() {}

    public static void write(Path path, Consumer<Output> contents) {
        try {
            if (Files.isDirectory(path)) {
                throw new UsageException(path + " is a directory. Name a file.");
            }
            if ((Files.exists(path) && !Files.isRegularFile(path))
                    || path.toAbsolutePath().normalize().toString().matches(OPEN_STREAMS)) {
                // A pipe or a device must stay what it is.
                try (OutputStream stream = Files.newOutputStream(path, StandardOpenOption.APPEND)) {
                    fill(stream, contents);
                } catch (TableChangedException e) {
                    // Another attempt would repeat the rows that have left.
                    throw new WinnowException(String.valueOf(e.getMessage()), e);
                }
            } else {
                replace(Files.exists(path) ? path.toRealPath() : path, contents);
            }
        } catch (IOException e) {
            throw new WinnowException("Cannot write " + path + ": " + IoFailures.reason(e) + ". Name another file.", e);
        }
    }

    private static void replace(Path target, Consumer<Output> contents) throws IOException {
        Path draft = target.resolveSibling(".winnow-" + UUID.randomUUID() + ".tmp");
        draft.toFile().deleteOnExit();
        try {
            try (FileChannel file = FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                // Before there is anything to read in it, the draft becomes as private as the file that it replaces.
                if (Files.exists(target)
                        && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                    Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
                }
                fill(Channels.newOutputStream(file), contents);
                file.force(false);
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static void fill(OutputStream stream, Consumer<Output> contents) {
        Output out = new Output(stream, false);
        contents.accept(out);
        out.flush();
    }
}
