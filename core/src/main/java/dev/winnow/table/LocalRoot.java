package dev.winnow.table;

import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.index.FileNames;
import dev.winnow.spi.storage.Storage;
import dev.winnow.spi.text.Names;
import dev.winnow.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** A path on a local or mounted disk. */
record LocalRoot(Path path) implements TableRoot {
    static final String FILE_SCHEME = "file://";

    static LocalRoot of(String location) {
        if (location.isEmpty()) {
            throw new UsageException("A path cannot be empty. Use . for the working directory.");
        }
        try {
            return new LocalRoot(
                    Path.of(location.startsWith(FILE_SCHEME) ? location.substring(FILE_SCHEME.length()) : location));
        } catch (InvalidPathException e) {
            throw new UsageException(Names.excerpt(location) + " is not a valid path: " + e.getReason() + ".");
        }
    }

    @Override
    public boolean isFile() {
        if (!Files.exists(path)) {
            throw new WinnowException(missing());
        }
        return !Files.isDirectory(path);
    }

    private String missing() {
        if (!Files.notExists(path)) {
            return "Cannot reach " + path + ". Check the path, and the permissions of the directories above it.";
        }
        String name = String.valueOf(path.getFileName());
        String nearest = Names.nearest(
                name, new LocalRoot(path.toAbsolutePath()).parent().names());
        String remedy = name.contains("*")
                ? "Name the directory, without a pattern."
                : nearest == null ? "Check the path." : "Did you mean " + path.resolveSibling(nearest) + "?";
        return "There is no file or directory " + path + ". " + remedy;
    }

    @Override
    public String name() {
        return Objects.toString(path.getFileName(), "");
    }

    @Override
    public TableRoot parent() {
        return new LocalRoot(path.resolveSibling(""));
    }

    @Override
    public TableRoot absolute() {
        try {
            return new LocalRoot(path.toRealPath());
        } catch (IOException notThere) {
            return new LocalRoot(path.toAbsolutePath().normalize());
        }
    }

    @Override
    public TableRoot resolve(String name) {
        return new LocalRoot(path.resolve(name));
    }

    @Override
    public List<String> names() {
        String[] names = path.toFile().list();
        return names == null ? List.of() : List.of(names);
    }

    @Override
    public Storage storage() {
        return new LocalStorage(path);
    }

    @Override
    public String underRoot() {
        return FileNames.underRoot("", path.toAbsolutePath().normalize().toString());
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
