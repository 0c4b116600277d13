package dev.winnow.index;

import dev.winnow.index.UnusableIndexException.Fault;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.ReadPermission;
import dev.winnow.spi.storage.SharedCache;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table's index directory. It has no manifest and no lock: any set of whole files in it is a correct index. Files
 * are parsed once, and kept for as long as they are listed. Thread-safe.
 */
public final class IndexStore {
    private final Storage storage;
    private final String table;
    private final @Nullable SharedCache shared;
    private Map<FileIdentity, Stored> known = Map.of();

    public IndexStore(Storage storage) {
        this(storage, "", null);
    }

    /**
     * Opens a directory.
     *
     * @param table what new definitions record as their table; empty where the directory's place already says so
     * @param shared the cache through which probes pass their blocks
     */
    public IndexStore(Storage storage, String table, @Nullable SharedCache shared) {
        this.table = table;
        this.storage = storage;
        this.shared = shared;
    }

    public String table() {
        return table;
    }

    /** The same directory, in which new files are published for these readers. */
    public IndexStore readableBy(ReadPermission readers) {
        return new IndexStore(storage.readableBy(readers), table, shared);
    }

    public Storage storage() {
        return storage;
    }

    /** Winnow's own files, newest segments first. A file that is listed as before is the same object as before. */
    public List<Stored> list() throws IOException {
        List<Storage.Entry> entries;
        try {
            entries = storage.list((path, name) -> path.equals(name) && FileNames.isOwn(name));
        } catch (NoSuchFileException e) {
            entries = List.of();
        }
        List<Stored> files = new ArrayList<>();
        Map<FileIdentity, Stored> listed = new HashMap<>();
        synchronized (this) {
            for (int i = entries.size() - 1; i >= 0; i--) {
                Storage.Entry entry = entries.get(i);
                Stored earlier = known.get(entry.identity());
                Stored file = earlier != null ? earlier : new Stored(new IndexFile(storage, entry, shared));
                files.add(file);
                listed.put(entry.identity(), file);
            }
            known = listed;
        }
        return files;
    }

    /** Frees what has been read of the files. */
    public synchronized void forget() {
        known.values().forEach(Stored::forget);
    }

    public Map<String, Stored> byName() throws IOException {
        return list().stream().collect(Collectors.toMap(Stored::name, file -> file));
    }

    /** Whether the index with this {@link KeySpec#id} has a definition file now. */
    public boolean isDefined(String id) throws IOException {
        return storage.stat(FileNames.definition(id)) != null;
    }

    /** Creates or replaces the definition of the index with these keys. */
    public void define(Definition definition) throws IOException {
        try (IndexFileWriter out = new IndexFileWriter(
                storage, FileNames.definition(definition.keys().id()))) {
            IndexOutput footer = new IndexOutput();
            definition.write(footer);
            out.publish(footer.text(table), true);
        }
    }

    private record Declaration(Definition definition, String table) {}

    /** A listed file, and what has been learned about it. */
    public static final class Stored {
        private final IndexFile file;

        private @Nullable Object content;
        private @Nullable UnusableIndexException lastingFailure;
        private boolean verified;

        private Stored(IndexFile file) {
            this.file = file;
        }

        public String name() {
            return file.name();
        }

        public long size() {
            return file.size();
        }

        public Storage.Entry entry() {
            return file.entry();
        }

        public boolean isDefinition() {
            return name().endsWith(FileNames.DEFINITION);
        }

        public boolean isZoneMap() {
            return name().endsWith(FileNames.ZONE_MAPS);
        }

        public boolean isKeySegment() {
            return name().endsWith(FileNames.KEYS);
        }

        public Definition definition(LongAdder meter) {
            return declaration(meter).definition;
        }

        /** The table that a definition was written for; empty if it names none. */
        public String table(LongAdder meter) {
            return declaration(meter).table;
        }

        private Declaration declaration(LongAdder meter) {
            return parsed(Declaration.class, meter, footer -> {
                Definition definition = Definition.read(footer);
                IndexInput.require(
                        name().equals(FileNames.definition(definition.keys().id())));
                return new Declaration(definition, footer.version() == 1 ? "" : footer.text());
            });
        }

        public KeySegment keySegment(LongAdder meter) {
            return parsed(KeySegment.class, meter, footer -> new KeySegment(file, footer));
        }

        public ZoneMapSegment zoneMap(LongAdder meter) {
            return parsed(ZoneMapSegment.class, meter, footer -> new ZoneMapSegment(file, footer));
        }

        /** Reads the footer, unless that was done before. */
        public void open(LongAdder meter) {
            if (isDefinition()) {
                definition(meter);
            } else if (isZoneMap()) {
                zoneMap(meter);
            } else {
                keySegment(meter);
            }
        }

        /**
         * Checks every checksum.
         *
         * @param again whether to do so even if this version of the file has passed before
         */
        public void verify(boolean again) throws IOException {
            LongAdder meter = new LongAdder();
            try {
                if (isDefinition()) {
                    definition(meter);
                    try (IndexFile.Reader reader = file.reader(meter)) {
                        reader.checkFrame();
                    }
                    return;
                }
                Segment segment = isZoneMap() ? zoneMap(meter) : keySegment(meter);
                if (again || !isVerified()) {
                    segment.verify();
                    setVerified();
                }
            } catch (UnusableIndexException e) {
                remember(e);
                throw e;
            }
        }

        /** A damaged or too new file is not tried again. One that the storage failed to give is. */
        public synchronized void remember(UnusableIndexException failure) {
            if (failure.fault() == Fault.DAMAGED || failure.fault() == Fault.TOO_NEW) {
                lastingFailure = failure;
            }
        }

        private synchronized void forget() {
            content = null;
        }

        private synchronized boolean isVerified() {
            return verified;
        }

        private synchronized void setVerified() {
            verified = true;
        }

        private synchronized <T> T parsed(Class<T> type, LongAdder meter, Function<IndexInput, T> parser) {
            if (lastingFailure != null) {
                throw lastingFailure;
            }
            if (content == null) {
                try (IndexFile.Reader reader = file.reader(meter)) {
                    content = reader.footer(parser);
                } catch (UnusableIndexException e) {
                    remember(e);
                    throw e;
                }
            }
            return type.cast(content);
        }
    }
}
