package dev.winnow.hadoop;

import dev.winnow.spi.storage.UnreachableException;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/** Calls Hadoop, and turns its failures into those by which the core tells a lost file from a lost store. */
final class Calls {
    @FunctionalInterface
    interface Query<T> {
        T apply(Path path) throws IOException;
    }

    @FunctionalInterface
    interface Command {
        void run(Path path) throws IOException;
    }

    private Calls() {}

    static <T> T get(Path path, Query<T> query) throws IOException {
        try {
            return query.apply(path);
        } catch (FileNotFoundException e) {
            throw new NoSuchFileException(path.toString());
        } catch (AccessControlException | AccessDeniedException e) {
            throw new AccessDeniedException(path.toString());
        } catch (ChecksumException e) {
            throw e;
        } catch (IOException e) {
            // Hadoop wraps the end of a connection in an EOFException that has a cause. A file's end has none.
            if (e instanceof EOFException && e.getCause() == null) {
                throw e;
            }
            throw new UnreachableException(reason(e), e);
        }
    }

    static void run(Path path, Command command) throws IOException {
        get(path, unused -> {
            command.run(path);
            return true;
        });
    }

    /** The innermost cause, since Hadoop's own messages run on for lines. */
    static String reason(Exception failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        if (root instanceof UnknownHostException) {
            return "its host is unknown";
        }
        String message = root.getMessage();
        if (message == null) {
            return "the connection was lost";
        }
        return message.startsWith("Could not obtain block")
                ? "no data node gives one of its blocks"
                : message.lines().findFirst().orElse("");
    }
}
