package dev.winnow.s3;

import dev.winnow.spi.storage.Location;
import dev.winnow.spi.storage.UnreachableException;
import java.io.IOException;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** Fetches single pages of a tree's listing. Folders end in a slash. */
record S3Pages(Requests requests, Location root) {
    ListObjectsV2Response page(String directory, @Nullable String delimiter, @Nullable String token)
            throws IOException {
        return fetch(request(directory).delimiter(delimiter).continuationToken(token));
    }

    /** Of the whole tree. */
    ListObjectsV2Response after(String path) throws IOException {
        return fetch(request("").startAfter(key(path)));
    }

    String key(String path) {
        return root.path().isEmpty() ? path : root.path() + "/" + path;
    }

    private ListObjectsV2Request.Builder request(String directory) {
        return ListObjectsV2Request.builder().bucket(root.authority()).prefix(key(directory));
    }

    private ListObjectsV2Response fetch(ListObjectsV2Request.Builder request) throws IOException {
        ListObjectsV2Response page = requests.send(root, () -> plainIfPossible(request));
        // The SDK takes an empty answer for an empty page, which would silently lose files.
        if (page.isTruncated() == null || (page.isTruncated() && page.nextContinuationToken() == null)) {
            throw new UnreachableException("the store's listing is incomplete", null);
        }
        return page;
    }

    /** XML cannot hold most control characters. Only such a page is asked for in URL encoding, which stores get wrong. */
    private ListObjectsV2Response plainIfPossible(ListObjectsV2Request.Builder request) {
        try {
            ListObjectsV2Response page = requests.client().listObjectsV2(request.build());
            // Some stores send this in place of what they cannot write.
            if (names(page).noneMatch(name -> name.indexOf('\uFFFD') >= 0)) {
                return page;
            }
        } catch (SdkClientException e) {
            if (!isBadXml(e) || S3Clients.brokeOff(e)) {
                throw e;
            }
        }
        ListObjectsV2Response page = requests.client()
                .listObjectsV2(request.encodingType(EncodingType.URL).build());
        // A store whose token is the last key may have encoded that too, and would then skip keys on the next page.
        String token = page.nextContinuationToken();
        String decoded =
                token != null && token.matches("([^%]|%\\p{XDigit}{2})*+") ? SdkHttpUtils.urlDecode(token) : token;
        return names(page).anyMatch(name -> name.equals(decoded))
                ? page.toBuilder().nextContinuationToken(decoded).build()
                : page;
    }

    private static Stream<String> names(ListObjectsV2Response page) {
        return Stream.concat(
                page.contents().stream().map(S3Object::key),
                page.commonPrefixes().stream().map(CommonPrefix::prefix));
    }

    private static boolean isBadXml(@Nullable Throwable failure) {
        return failure != null && (failure instanceof XMLStreamException || isBadXml(failure.getCause()));
    }

    static @Nullable String nextToken(ListObjectsV2Response page) {
        return page.isTruncated() ? page.nextContinuationToken() : null;
    }
}
