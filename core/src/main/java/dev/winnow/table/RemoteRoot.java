package dev.winnow.table;

import dev.winnow.hadoop.HadoopLibraries;
import dev.winnow.index.FileNames;
import dev.winnow.manifest.StoreFailure;
import dev.winnow.spi.storage.Location;
import dev.winnow.spi.storage.Storage;
import dev.winnow.spi.storage.UnreachableException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A location in a store that an optional module opens, or else Hadoop. */
record RemoteRoot(Location location, Map<String, String> settings) implements TableRoot {
    @Override
    public boolean isFile() {
        try {
            Storage.Entry entry = name().isEmpty() ? null : parent().storage().stat(name());
            // Some tools mark a directory with an empty object of its name.
            return entry != null && entry.identity().size() > 0;
        } catch (UnreachableException e) {
            throw new StoreFailure("reach " + location, e);
        } catch (IOException e) {
            // A user's rights may begin below this name. If they do not, the listing says so.
            return false;
        }
    }

    @Override
    public String name() {
        return location.name();
    }

    @Override
    public TableRoot parent() {
        return new RemoteRoot(location.parent(), settings);
    }

    @Override
    public TableRoot absolute() {
        return this;
    }

    @Override
    public TableRoot resolve(String name) {
        return new RemoteRoot(location.resolve(name), settings);
    }

    @Override
    public List<String> names() {
        Set<String> names = ConcurrentHashMap.newKeySet();
        try {
            storage().list((path, name) -> {
                names.add(name);
                return false;
            });
        } catch (UnreachableException e) {
            throw new StoreFailure("list " + location, e);
        } catch (IOException e) {
            return List.of();
        }
        return List.copyOf(names);
    }

    @Override
    public Storage storage() {
        for (Storage.Provider provider : ServiceLoader.load(Storage.Provider.class, Storage.class.getClassLoader())) {
            if (provider.opens(location.scheme())) {
                return provider.open(location, settings);
            }
        }
        return HadoopLibraries.open(location, settings);
    }

    @Override
    public String underRoot() {
        return FileNames.underRoot(location.authority(), location.path());
    }

    @Override
    public String toString() {
        return location.toString();
    }
}
