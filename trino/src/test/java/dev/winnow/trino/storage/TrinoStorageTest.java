package dev.winnow.trino.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.inject.Guice;
import dev.winnow.spi.storage.Source;
import dev.winnow.spi.storage.Storage;
import io.trino.filesystem.Location;
import io.trino.filesystem.local.LocalFileSystem;
import io.trino.spi.security.ConnectorIdentity;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The way taken on HDFS and other file systems that have directories and renames. */
class TrinoStorageTest {
    @TempDir
    Path directory;

    @Test
    void aFileIsPublishedWholeAndMayBeReplaced() throws IOException {
        Storage storage = new TrinoStorage(new LocalFileSystem(directory), Location.of("local:///t/_winnow"));
        for (byte value : new byte[] {1, 2}) {
            try (Storage.Draft draft = storage.create()) {
                draft.write(new byte[] {0, value, 0});
                draft.publish("a");
            }
        }
        try (Storage.Draft discarded = storage.create()) {
            discarded.write(3);
        }
        assertThat(storage.list((_, _) -> true)).containsExactly(storage.stat("a"));
        try (Source source = storage.open("a")) {
            assertThat(source.read(1, 2)).containsExactly(2, 0);
        }
        storage.delete("a");
        assertThat(storage.stat("a")).isNull();
        assertThatThrownBy(() -> storage.open("a")).isInstanceOf(NoSuchFileException.class);
    }

    @Test
    void filesAreOpenedAsTheUserAndNotWrittenWhereTheyMayLeak() {
        List<String> users = new ArrayList<>();
        StorageConfig config = new StorageConfig();
        TrinoStorages storages = new TrinoStorages(
                user -> {
                    users.add(user.getUser());
                    return new LocalFileSystem(directory);
                },
                config,
                Guice.createInjector());
        TableAccess table =
                new TableAccess(ConnectorIdentity.ofUser("ada"), "hdfs:///t", () -> new LocalFileSystem(directory));
        config.setIndexRoot("hdfs:///indexes");
        storages.index(table);
        assertThat(users).containsExactly("ada");

        assertThatThrownBy(() -> storages.checkMayWriteIndex("hdfs:///t"))
                .hasMessageContaining(StorageConfig.DEFAULT_PERMISSIONS);
        config.setDefaultPermissionsAllowed(true);
        storages.checkMayWriteIndex("hdfs:///t");
    }
}
