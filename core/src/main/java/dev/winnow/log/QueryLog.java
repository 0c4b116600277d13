package dev.winnow.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One table's part of the log. Each user writes files of their own, and builds are kept apart from queries, so that a
 * busy server does not push them out. Thread-safe.
 */
public final class QueryLog {
    private static final int LONGEST_NAME = 40;

    private final Path directory;
    private final String table;
    private final String user = plain(System.getProperty("user.name", ""));

    /**
     * All that is known, oldest first.
     *
     * @param overflowed whether older queries may have been forgotten
     */
    public record History(List<Entry> entries, boolean overflowed) {
        public static final History NONE = new History(List.of(), false);

        public <T extends Entry> List<T> of(Class<T> kind) {
            return entries.stream().filter(kind::isInstance).map(kind::cast).toList();
        }
    }

    /** The location is the table's path or URI. */
    public QueryLog(Path directory, String location) {
        this.directory = directory;
        String name = canonical(location);
        table = plain(name.substring(name.lastIndexOf('/') + 1)) + "-"
                + HexFormat.of().toHexDigits(Hashing.xxh3_64().hashBytesToLong(name.getBytes(UTF_8))) + ".";
    }

    /** Where the command line and Spark keep the log; empty if it is turned off. */
    public static Optional<Path> usualDirectory() {
        return directory(System.getProperty("winnow.log", System.getenv("WINNOW_LOG")));
    }

    /** The directory that a setting names, which is the user's own if there is no setting. */
    public static Optional<Path> directory(@Nullable String setting) {
        try {
            if (setting != null && !setting.isBlank()) {
                // Neither a word for "off" nor a URL may become a directory beside the user's work.
                boolean off = List.of("off", "false", "no", "none", "0")
                        .contains(setting.strip().toLowerCase(Locale.ROOT));
                return off || setting.contains("://") ? Optional.empty() : Optional.of(Path.of(setting));
            }
            Path state = Path.of(Objects.requireNonNullElse(System.getenv("XDG_STATE_HOME"), ""));
            if (!state.isAbsolute()) {
                String home = Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
                state = Path.of(home, ".local", "state");
            }
            return state.isAbsolute() ? Optional.of(state.resolve("winnow")) : Optional.empty();
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }

    /** Never fails, not even if making the entry does: the work that it describes has succeeded. */
    public void add(Supplier<? extends Entry> maker) {
        Postponement.runOrHold(() -> write(maker));
    }

    private void write(Supplier<? extends Entry> maker) {
        try {
            Entry entry = maker.get();
            LogFile.append(directory, table + user + (entry instanceof Entry.Build ? ".builds" : ""), entry.line());
        } catch (IOException | RuntimeException e) {
            // The advice has one entry less to go by.
        }
    }

    /** What all users have logged, as far as this one may read it. */
    public History read() {
        Postponement.catchUp();
        List<Entry> entries = new ArrayList<>();
        boolean overflowed = false;
        for (Path file : files()) {
            try {
                LogFile.read(file).stream()
                        .map(Entry::parse)
                        .filter(Objects::nonNull)
                        .forEach(entries::add);
                overflowed |= file.toString().endsWith(LogFile.FULL_SUFFIX);
            } catch (IOException e) {
                // It is another user's, or was full and has just been moved.
            }
        }
        entries.sort(Comparator.comparingLong(Entry::time));
        return new History(entries, overflowed);
    }

    private List<Path> files() {
        List<Path> files = new ArrayList<>();
        try (DirectoryStream<Path> listed = Files.newDirectoryStream(directory, table + "*" + LogFile.SUFFIX)) {
            listed.forEach(files::add);
        } catch (IOException | DirectoryIteratorException e) {
            // Nothing was logged yet, or nothing can be.
        }
        return files;
    }

    /** One spelling for each table, whichever program names it and from wherever. */
    private static String canonical(String location) {
        String name = location.startsWith("file:/") ? location.substring("file:".length()) : location;
        if (name.contains(":/")) {
            return name.replaceFirst("^s3[an]:", "s3:").replaceFirst("/+$", "");
        }
        try {
            return Path.of(name).toRealPath().toString();
        } catch (IOException | InvalidPathException e) {
            return name;
        }
    }

    private static String plain(String text) {
        StringBuilder plain = new StringBuilder();
        for (int i = 0; i < Math.min(text.length(), LONGEST_NAME); i++) {
            char c = text.charAt(i);
            plain.append(c < 128 && Character.isLetterOrDigit(c) ? c : '_');
        }
        return plain.toString();
    }
}
