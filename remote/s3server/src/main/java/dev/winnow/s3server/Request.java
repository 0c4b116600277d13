package dev.winnow.s3server;

import java.util.Map;

/**
 * A request that has passed the relay.
 *
 * @param target the path and query, as they were sent
 * @param range the Range header, or empty
 * @param encryption the headers of server-side encryption, by what follows that phrase in their names
 * @param headers all of them, by their names in lower case
 * @param roundTrip one more than the highest among the requests whose answers had begun when it arrived
 */
public record Request(
        String method,
        String target,
        String range,
        Map<String, String> encryption,
        Map<String, String> headers,
        int roundTrip) {
    public boolean isListing() {
        return target.contains("list-type=");
    }

    public boolean reads(String suffix) {
        return method.equals("GET") && target.endsWith(suffix) && !isListing();
    }

    /** Of a request with a range. */
    public long firstByte() {
        return Long.parseLong(range.substring("bytes=".length(), range.indexOf('-')));
    }
}
