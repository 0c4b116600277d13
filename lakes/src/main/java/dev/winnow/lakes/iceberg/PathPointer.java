package dev.winnow.lakes.iceberg;

import dev.winnow.TableOptions;
import dev.winnow.WinnowException;
import dev.winnow.lakes.LakeStorage;
import dev.winnow.lakes.TableLog;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/** Finds a table's metadata without a catalog: the file that was named, or the one that its folder shows to be current. */
final class PathPointer implements MetadataPointer {
    private static final String FOLDER = "metadata";
    private static final String HINT = FOLDER + "/version-hint.text";
    private static final Pattern NAMED = Pattern.compile("(.*/)?([^/]*\\.metadata\\.json(?:\\.gz)?)", Pattern.DOTALL);

    /** A table without a catalog commits by giving a file this name, so each that is there has been committed. */
    private static final Pattern COMMITTED = Pattern.compile("v(\\d{1,18})(\\.gz)?\\.metadata\\.json(\\.gz)?");

    /** A catalog's writers make such a file first, and may then fail to commit it. */
    private static final Pattern PROPOSED = Pattern.compile("\\d+-.*\\.metadata\\.json(\\.gz)?");

    private final Map<String, String> settings;

    /** The folder above that of the metadata, or the file's own if that is not called as usual. */
    private final String home;

    private final LakeStorage files;
    private final @Nullable String named;
    private @Nullable String commit;
    private String current = "";
    private @Nullable TableMetadata metadata;

    /** While these files are as they were, and the others are missing, nothing has been committed. */
    private List<FileIdentity> present = List.of();

    private List<String> absent = List.of();

    PathPointer(String location, TableOptions options) {
        settings = options.settings();
        Matcher file = NAMED.matcher(location);
        if (file.matches()) {
            String folder =
                    Objects.requireNonNullElse(file.group(1), Path.of("").toAbsolutePath() + "/");
            boolean usual = ("/" + folder).endsWith("/" + FOLDER + "/");
            String above = usual ? folder.substring(0, folder.length() - FOLDER.length() - 1) : folder;
            home = above.isEmpty() ? "." : above;
            named = (usual ? FOLDER + "/" : "") + file.group(2);
        } else {
            home = location;
            named = null;
        }
        files = new LakeStorage(home, List.of(), settings);
    }

    @Override
    public String commit() throws IOException {
        if (commit == null || hasChanged()) {
            commit = null;
            metadata = null;
            FileIdentity file = named != null ? existing(named) : findCurrent();
            current = file.path();
            commit = TableLog.nameOf(file);
        }
        return commit;
    }

    @Override
    public TableMetadata metadata() {
        if (metadata == null) {
            metadata = TableMetadataParser.read(new StorageFileIO(files).at(current));
        }
        return metadata;
    }

    private FileIdentity existing(String path) throws IOException {
        FileIdentity file = files.identity(path);
        if (file == null) {
            throw new NoSuchFileException(files.locate(path));
        }
        return file;
    }

    /** Old versions are cleaned up oldest first, so the later ones are asked for before ours. */
    private boolean hasChanged() throws IOException {
        for (String path : absent) {
            if (files.exists(path)) {
                return true;
            }
        }
        for (FileIdentity file : present) {
            if (!file.equals(files.identity(file.path()))) {
                return true;
            }
        }
        return false;
    }

    private FileIdentity findCurrent() throws IOException {
        Set<String> names = files.namesIn(FOLDER);
        String proposed = "";
        String newest = null;
        long version = -1;
        for (String name : names) {
            Matcher committed = COMMITTED.matcher(name);
            if (committed.matches() && Long.parseLong(committed.group(1)) > version) {
                version = Long.parseLong(committed.group(1));
                newest = name;
            } else if (name.compareTo(proposed) > 0 && PROPOSED.matcher(name).matches()) {
                proposed = name;
            }
        }
        if (!proposed.isEmpty()) {
            return existing(hinted(names, proposed));
        }
        if (newest == null) {
            throw new WinnowException(
                    files.locate(FOLDER) + " has no version of an Iceberg table. Name a metadata file.");
        }
        String next = FOLDER + "/v" + (version + 1);
        FileIdentity file = existing(FOLDER + "/" + newest);
        absent = List.of(next + ".metadata.json", next + ".gz.metadata.json");
        present = List.of(file);
        return file;
    }

    private String hinted(Set<String> names, String newest) throws IOException {
        FileIdentity hint = files.identity(HINT);
        if (hint != null) {
            String text;
            try (Source source = files.open(hint)) {
                text = new String(source.read(0, Math.min(source.size(), 1024)), StandardCharsets.UTF_8).strip();
            }
            for (String name : List.of(text, text + ".metadata.json")) {
                if (names.contains(name) && PROPOSED.matcher(name).matches()) {
                    absent = List.of();
                    present = List.of(hint);
                    return FOLDER + "/" + name;
                }
            }
        }
        throw new WinnowException(
                files.locate("") + " is an Iceberg table whose catalog alone knows the current version."
                        + " Name the table with --catalog, or name a metadata file. The newest, which may be a failed commit, is "
                        + files.locate(FOLDER + "/" + newest) + ".");
    }

    /**
     * A table that keeps its metadata inside is where that was found, even if it has been copied or mounted elsewhere. Any
     * other is where it says.
     */
    @Override
    public LakeStorage storage() {
        TableMetadata table = metadata();
        Snapshot snapshot = table.currentSnapshot();
        String list = snapshot == null ? null : snapshot.manifestListLocation();
        boolean inside = (named == null || named.startsWith(FOLDER + "/"))
                && !table.properties().containsKey("write.metadata.path")
                && (list == null
                        || new LakeStorage(home, List.of(table.location()), settings)
                                .pathOf(list)
                                .startsWith(FOLDER + "/"));
        return new LakeStorage(inside ? home : table.location(), List.of(table.location()), settings);
    }

    @Override
    public LakeStorage usualStorage(List<String> otherNames) {
        return otherNames.isEmpty() ? files : new LakeStorage(home, otherNames, settings);
    }
}
