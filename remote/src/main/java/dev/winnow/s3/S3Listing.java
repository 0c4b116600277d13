package dev.winnow.s3;

import dev.winnow.spi.storage.Location;
import dev.winnow.spi.storage.Storage;
import dev.winnow.spi.storage.UnreachableException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * One listing of a tree. It is flat, a thousand keys to a request, however deep they lie. Only where a full page is
 * mostly of folders that are not wanted does it go folder by folder, so as to pass over the rest of those.
 */
final class S3Listing {
    private final Storage storage;
    private final S3Client client;
    private final Location root;
    private final Storage.Filter filter;
    private final int rootLength;
    private final Map<String, Boolean> wantedDirectories = new ConcurrentHashMap<>();
    private volatile boolean exists;

    S3Listing(Storage storage, S3Client client, Location root, Storage.Filter filter) {
        this.storage = storage;
        this.client = client;
        this.root = root;
        this.filter = filter;
        rootLength = prefix("").length();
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
            ListObjectsV2Response page = page(directory, null, token);
            int unwanted = add(page, entries);
            token = nextToken(page);
            if (token != null && 2 * unwanted > page.contents().size()) {
                return byFolder(directory);
            }
        } while (token != null);
        return entries;
    }

    private List<Storage.Entry> byFolder(String directory) throws IOException {
        List<Storage.Entry> entries = new ArrayList<>();
        List<String> folders = new ArrayList<>();
        String token = null;
        do {
            ListObjectsV2Response page = page(directory, "/", token);
            add(page, entries);
            for (CommonPrefix folder : page.commonPrefixes()) {
                folders.add(folder.prefix().substring(rootLength));
            }
            token = nextToken(page);
        } while (token != null);
        folders.removeIf(folder -> !isWanted(folder));
        storage.map(folders, this::flat).forEach(entries::addAll);
        return entries;
    }

    /** Returns how many of the page's keys lie in folders that are not wanted. */
    private int add(ListObjectsV2Response page, List<Storage.Entry> entries) {
        int unwanted = 0;
        for (S3Object object : page.contents()) {
            exists = true;
            String path = object.key().substring(rootLength);
            int nameStart = path.lastIndexOf('/') + 1;
            // A key that ends in a slash only marks a folder.
            if (!isWanted(path.substring(0, nameStart))) {
                unwanted++;
            } else if (nameStart < path.length() && filter.accepts(path, path.substring(nameStart))) {
                entries.add(new Storage.Entry(
                        S3Storage.identity(path, object.size(), object.lastModified(), object.eTag())));
            }
        }
        return unwanted;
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

    private ListObjectsV2Response page(String directory, @Nullable String delimiter, @Nullable String token)
            throws IOException {
        ListObjectsV2Request request = ListObjectsV2Request.builder()
                .bucket(root.authority())
                .prefix(prefix(directory))
                .delimiter(delimiter)
                .continuationToken(token)
                // No URL encoding is asked for: some stores then encode the token too, and skip keys on the next page.
                .build();
        ListObjectsV2Response page = Requests.send(root, () -> client.listObjectsV2(request));
        // The SDK takes an empty answer for an empty page, which would silently lose files.
        if (page.isTruncated() == null || (page.isTruncated() && page.nextContinuationToken() == null)) {
            throw new UnreachableException("the store's listing is incomplete", null);
        }
        return page;
    }

    private static @Nullable String nextToken(ListObjectsV2Response page) {
        return page.isTruncated() ? page.nextContinuationToken() : null;
    }

    private String prefix(String directory) {
        return root.path().isEmpty() ? directory : root.path() + "/" + directory;
    }
}
