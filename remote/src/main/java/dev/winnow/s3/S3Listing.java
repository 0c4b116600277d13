package dev.winnow.s3;

import dev.winnow.spi.storage.Location;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * One listing of a tree. It is flat, a thousand keys to a request, however deep they lie. Only where a full page is
 * mostly of folders that are not wanted does it go folder by folder, so as to pass over the rest of those.
 */
final class S3Listing {
    private final Storage storage;
    private final S3Pages pages;
    private final Location root;
    private final Storage.Filter filter;
    private final int rootLength;
    private final Map<String, Boolean> wantedDirectories = new ConcurrentHashMap<>();
    private volatile boolean exists;

    S3Listing(Storage storage, S3Pages pages, Location root, Storage.Filter filter) {
        this.storage = storage;
        this.pages = pages;
        this.root = root;
        this.filter = filter;
        rootLength = pages.key("").length();
    }

    List<Storage.Entry> entries() throws IOException {
        List<Storage.Entry> entries = flat("");
        if (!exists && !root.path().isEmpty()) {
            throw new NoSuchFileException(root.toString());
        }
        entries.sort(Comparator.comparing(entry -> entry.identity().path()));
        return entries;
    }

    private List<Storage.Entry> flat(String directory) throws IOException {
        List<Storage.Entry> entries = new ArrayList<>();
        String token = null;
        do {
            ListObjectsV2Response page = pages.page(directory, null, token);
            if (isMostlyUnwanted(page)) {
                return byFolder(directory);
            }
            boolean isLong =
                    token == null && page.isTruncated() && directory.isEmpty() && !S3Storage.isDirectoryBucket(root);
            List<String> landmarks = isLong ? filter.landmarks() : List.of();
            if (landmarks.size() > 1) {
                return new Stretches().list(page, landmarks);
            }
            page.contents().forEach(object -> add(pathOf(object), object, entries));
            token = S3Pages.nextToken(page);
        } while (token != null);
        return entries;
    }

    private List<Storage.Entry> byFolder(String directory) throws IOException {
        List<Storage.Entry> entries = new ArrayList<>();
        List<String> folders = new ArrayList<>();
        String token = null;
        do {
            ListObjectsV2Response page = pages.page(directory, "/", token);
            page.contents().forEach(object -> add(pathOf(object), object, entries));
            for (CommonPrefix folder : page.commonPrefixes()) {
                folders.add(folder.prefix().substring(rootLength));
            }
            token = S3Pages.nextToken(page);
        } while (token != null);
        folders.removeIf(folder -> !isWanted(folder));
        storage.map(folders, this::flat).forEach(entries::addAll);
        return entries;
    }

    private String pathOf(S3Object object) {
        return object.key().substring(rootLength);
    }

    private boolean isMostlyUnwanted(ListObjectsV2Response page) {
        if (!page.contents().isEmpty()) {
            exists = true;
        }
        return page.isTruncated()
                && 2
                                * page.contents().stream()
                                        .filter(object -> !isWanted(folderOf(pathOf(object))))
                                        .count()
                        > page.contents().size();
    }

    private static String folderOf(String path) {
        return path.substring(0, path.lastIndexOf('/') + 1);
    }

    private void add(String path, S3Object object, Collection<Storage.Entry> entries) {
        String folder = folderOf(path);
        // A key that ends in a slash only marks a folder.
        if (isWanted(folder)
                && folder.length() < path.length()
                && filter.accepts(path, path.substring(folder.length()))) {
            entries.add(
                    new Storage.Entry(S3Storage.identity(path, object.size(), object.lastModified(), object.eTag())));
        }
    }

    /** Asks as a walk from the root would: never about what lies in an unwanted folder. Folders end in a slash. */
    private boolean isWanted(String directory) {
        Boolean wanted = directory.isEmpty() ? Boolean.TRUE : wantedDirectories.get(directory);
        if (wanted == null) {
            String path = directory.substring(0, directory.length() - 1);
            int nameStart = path.lastIndexOf('/') + 1;
            wanted = isWanted(path.substring(0, nameStart)) && filter.accepts(path, path.substring(nameStart));
            wantedDirectories.put(directory, wanted);
        }
        return wanted;
    }

    /** Where a page broke off. S3 may send one with no key at all. */
    private record End(@Nullable S3Object last, String token) {}

    /**
     * A flat listing that also starts at each landmark. A stretch goes on until it ends on a key that another has gone
     * past. So the keys form one chain from the first to the last, wherever the landmarks lie and however the store sorts.
     */
    private final class Stretches {
        /** The keys whose successor some page has shown, or some stretch is fetching. */
        private final Set<String> passed = ConcurrentHashMap.newKeySet();

        private final Queue<Storage.Entry> entries = new ConcurrentLinkedQueue<>();
        private volatile boolean metUnwantedFolder;

        List<Storage.Entry> list(ListObjectsV2Response first, List<String> landmarks) throws IOException {
            List<Optional<End>> ends = new ArrayList<>(List.of(take(first)));
            ends.addAll(storage.map(landmarks, landmark -> take(pages.after(landmark))));
            storage.map(ends, this::follow);
            return metUnwantedFolder ? byFolder("") : new ArrayList<>(entries);
        }

        private boolean follow(Optional<End> start) throws IOException {
            for (Optional<End> end = start; end.isPresent() && !metUnwantedFolder; ) {
                S3Object last = end.get().last;
                end = last == null || pass(last) ? take(pages.page("", null, end.get().token)) : Optional.empty();
            }
            return true;
        }

        private Optional<End> take(ListObjectsV2Response page) {
            if (isMostlyUnwanted(page)) {
                metUnwantedFolder = true;
            }
            List<S3Object> objects = page.contents();
            String token = S3Pages.nextToken(page);
            S3Object last = token == null || objects.isEmpty() ? null : objects.get(objects.size() - 1);
            objects.subList(0, objects.size() - (last == null ? 0 : 1)).forEach(this::pass);
            return token == null ? Optional.empty() : Optional.of(new End(last, token));
        }

        /** Whether this stretch is the first to go past the object. */
        private boolean pass(S3Object object) {
            String path = pathOf(object);
            boolean isFirst = passed.add(path);
            if (isFirst) {
                add(path, object, entries);
            }
            return isFirst;
        }
    }
}
