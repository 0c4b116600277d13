package dev.winnow.s3;

import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Location;
import dev.winnow.spi.storage.RemoteSource;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** One version of an object. Each answer names its version, so bytes of any other are never handed out. */
final class S3Source extends RemoteSource {
    private final Requests requests;
    private final Encryption encryption;
    private final Location object;
    private final FileIdentity listed;

    S3Source(Requests requests, Encryption encryption, Location object, FileIdentity listed) {
        super(listed.size());
        this.requests = requests;
        this.encryption = encryption;
        this.object = object;
        this.listed = listed;
    }

    @Override
    protected byte[] fetch(long position, int length) throws IOException {
        String range = position + "-" + (position + length - 1);
        byte[] bytes = new byte[length];
        GetObjectResponse response = requests.send(
                object,
                () -> encryption.read(key -> requests.client()
                        .getObject(
                                request -> key.addTo(request)
                                        .bucket(object.authority())
                                        .key(object.path())
                                        .range("bytes=" + range),
                                (head, body) -> {
                                    if (!isListedVersion(head) || !isRange(head, range, length)) {
                                        body.abort();
                                        return head;
                                    }
                                    // Reading inside the request is what makes the SDK retry a connection that drops
                                    // halfway.
                                    try {
                                        new DataInputStream(body).readFully(bytes);
                                    } catch (IOException e) {
                                        throw RetryableException.create("The answer broke off.", e);
                                    }
                                    return head;
                                })));
        if (!isListedVersion(response) || !isRange(response, range, length)) {
            throw new NoSuchFileException(object.toString());
        }
        return bytes;
    }

    /** A store without ETags has only the time to go by. */
    private boolean isListedVersion(GetObjectResponse response) {
        FileIdentity got = S3Storage.identity(listed.path(), size(), response.lastModified(), response.eTag());
        return listed.version() == 0 ? got.modified() == listed.modified() : got.version() == listed.version();
    }

    /** A store may answer a request for everything as if no range had been named. */
    private boolean isRange(GetObjectResponse response, String range, int length) {
        return response.contentRange() == null
                ? length == size() && Long.valueOf(length).equals(response.contentLength())
                : response.contentRange().equals("bytes " + range + "/" + size());
    }
}
