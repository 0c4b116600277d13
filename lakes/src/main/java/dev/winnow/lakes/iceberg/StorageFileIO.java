package dev.winnow.lakes.iceberg;

import dev.winnow.lakes.LakeStorage;
import dev.winnow.lakes.SourceStream;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.jspecify.annotations.Nullable;

/** Lets Iceberg read through Winnow's storage. A catalog makes one by its class name, and hands it a table's credentials. */
public final class StorageFileIO implements FileIO, SupportsStorageCredentials {
    /** Starts the names of Hadoop's settings among a catalog's properties. */
    static final String SETTING = "winnow.setting.";

    static final Set<String> CREDENTIALS = Set.of("fs.s3a.access.key", "fs.s3a.secret.key", "fs.s3a.session.token");

    private static final long serialVersionUID = 1L;
    private static final Map<String, String> HADOOP_NAMES = Map.of(
            "s3.access-key-id", "fs.s3a.access.key",
            "s3.secret-access-key", "fs.s3a.secret.key",
            "s3.session-token", "fs.s3a.session.token",
            "s3.endpoint", "fs.s3a.endpoint",
            "s3.path-style-access", "fs.s3a.path.style.access",
            "client.region", "fs.s3a.endpoint.region");

    private transient @Nullable LakeStorage storage;
    private transient Map<String, String> properties = Map.of();
    private transient List<StorageCredential> credentials = List.of();

    public StorageFileIO() {}

    StorageFileIO(LakeStorage storage) {
        this.storage = storage;
    }

    /** Iceberg's properties as Hadoop's settings. They count before the caller's own, whose credentials they replace whole. */
    static Map<String, String> settingsOf(Map<String, String> properties) {
        Map<String, String> settings = new HashMap<>();
        properties.forEach((name, value) -> {
            if (name.startsWith(SETTING)) {
                settings.put(name.substring(SETTING.length()), value);
            }
        });
        if (properties.containsKey("s3.access-key-id")) {
            CREDENTIALS.forEach(name -> settings.put(name, ""));
        }
        HADOOP_NAMES.forEach((name, hadoop) -> {
            if (properties.containsKey(name)) {
                settings.put(hadoop, properties.get(name));
            }
        });
        return settings;
    }

    /** A table's properties, with the vended credentials that fit a location most closely. */
    static Map<String, String> propertiesFor(FileIO io, String location) {
        Map<String, String> properties = new HashMap<>(io.properties());
        if (io instanceof SupportsStorageCredentials vended) {
            vended.credentials().stream()
                    .filter(credential -> (location + "/").startsWith(credential.prefix()))
                    .max(Comparator.comparingInt(
                            credential -> credential.prefix().length()))
                    .ifPresent(credential -> properties.putAll(credential.config()));
        }
        return properties;
    }

    @Override
    public void initialize(Map<String, String> given) {
        properties = new HashMap<>(given);
    }

    @Override
    public Map<String, String> properties() {
        return properties;
    }

    @Override
    public void setCredentials(List<StorageCredential> vended) {
        credentials = List.copyOf(vended);
    }

    @Override
    public List<StorageCredential> credentials() {
        return credentials;
    }

    @Override
    public InputFile newInputFile(String location) {
        LakeStorage files =
                storage != null ? storage : new LakeStorage("/", List.of(), settingsOf(propertiesFor(this, location)));
        return new StoredInput(files, files.pathOf(location), location);
    }

    InputFile at(String path) {
        LakeStorage files = Objects.requireNonNull(storage);
        return new StoredInput(files, path, files.locate(path));
    }

    @Override
    public OutputFile newOutputFile(String location) {
        throw LakeStorage.readOnly();
    }

    @Override
    public void deleteFile(String location) {
        throw LakeStorage.readOnly();
    }

    private record StoredInput(LakeStorage files, String path, String location) implements InputFile {
        @Override
        public long getLength() {
            try (Source source = files.open(path)) {
                return source.size();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public SeekableInputStream newStream() {
            try {
                return new IcebergStream(new SourceStream(files.open(path)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public boolean exists() {
            try {
                return files.identity(path) != null;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static final class IcebergStream extends SeekableInputStream {
        private final SourceStream in;

        IcebergStream(SourceStream in) {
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
        public void close() throws IOException {
            in.close();
        }
    }
}
