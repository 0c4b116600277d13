package dev.winnow.s3;

import dev.winnow.spi.storage.Location;
import dev.winnow.spi.storage.UnreachableException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Runs a request, which the SDK retries, and puts its last failure into words. The SDK's own messages and causes are
 * left behind, since a store or a credentials provider may quote a key in them.
 */
final class Requests {
    private static final Set<String> BAD_CREDENTIALS = Set.of(
            "InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken", "InvalidToken", "TokenRefreshRequired");

    private Requests() {}

    static <T> T send(Location location, Supplier<T> request) throws IOException {
        try {
            return request.get();
        } catch (AwsServiceException e) {
            throw refusal(location, e);
        } catch (SdkException | UncheckedIOException e) {
            throw new UnreachableException(reason(e), null);
        } catch (IllegalArgumentException e) {
            throw new IOException("that is not a valid bucket or key");
        }
    }

    private static IOException refusal(Location location, AwsServiceException failure) {
        int status = failure.statusCode();
        String code = failure.awsErrorDetails() == null
                ? ""
                : Objects.toString(failure.awsErrorDetails().errorCode(), "");
        if (code.equals("NoSuchBucket")) {
            return new IOException("there is no bucket " + location.authority());
        }
        if (BAD_CREDENTIALS.contains(code)) {
            return new UnreachableException("the store refuses the credentials (" + code + ")", null);
        }
        return switch (status) {
            // A range past the end means that a shorter object has replaced the listed one.
            case 404, 416 -> new NoSuchFileException(location.toString());
            case 403 -> new AccessDeniedException(location.toString());
            default ->
                new UnreachableException(
                        "the store answers " + status + (code.matches("\\w+") ? " " + code : ""), null);
        };
    }

    private static String reason(RuntimeException failure) {
        if (String.valueOf(failure.getMessage()).toLowerCase(Locale.ROOT).contains("credentials")) {
            return "no AWS credentials were found";
        }
        String reason = "the request failed";
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof UnknownHostException) {
                return "the store's host is unknown";
            }
            if (cause instanceof InterruptedIOException) {
                return "the store does not answer in time";
            }
            if (cause instanceof ConnectException) {
                return "the store refuses the connection";
            }
            if (cause instanceof SSLException) {
                return "no secure connection to the store can be made";
            }
            reason = cause instanceof IOException ? "the connection to the store was lost" : reason;
        }
        return reason;
    }
}
