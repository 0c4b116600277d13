package dev.winnow.s3;

import dev.winnow.spi.storage.ArchivedException;
import dev.winnow.spi.storage.Location;
import dev.winnow.spi.storage.UnreachableException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * Runs a request, which the SDK retries, waits out throttling, and puts its last failure into words. The SDK's own messages and causes are
 * left behind, since a store or a credentials provider may quote a key in them.
 */
final class Requests {
    private static final Set<String> BAD_CREDENTIALS = Set.of(
            "InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken", "InvalidToken", "TokenRefreshRequired");

    /** As in S3A. With the pauses below, that waits for about 40 seconds. */
    private static final int THROTTLED_RETRIES = 20;

    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(4);

    private final S3Client client;
    private final int throttledRetries;
    private final BackoffStrategy backoff;

    Requests(S3Settings settings) {
        client = S3Clients.of(settings);
        throttledRetries = settings.number("retry.throttle.limit", THROTTLED_RETRIES);
        backoff = throttlingBackoff(settings);
    }

    static BackoffStrategy throttlingBackoff(S3Settings settings) {
        Duration first = settings.duration("retry.throttle.interval", TimeUnit.MILLISECONDS, FIRST_PAUSE);
        return BackoffStrategy.exponentialDelayHalfJitter(
                first, first.multipliedBy(LONGEST_PAUSE.dividedBy(FIRST_PAUSE)));
    }

    S3Client client() {
        return client;
    }

    /** The SDK's few attempts suit a store that is down. One that throttles is up, and takes a while to scale. */
    private <T> T patiently(Supplier<T> request) throws InterruptedIOException {
        for (int attempts = 0; ; ) {
            try {
                return request.get();
            } catch (AwsServiceException e) {
                attempts += Math.max(1, Objects.requireNonNullElse(e.numAttempts(), 1));
                // The answer to a HEAD has no body, and so no code that would name the cause.
                if (attempts > throttledRetries || !(e.isThrottlingException() || e.statusCode() == 503)) {
                    throw e;
                }
            }
            try {
                Thread.sleep(backoff.computeDelay(attempts + 1).toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            }
        }
    }

    <T> T send(Location location, Supplier<T> request) throws IOException {
        try {
            return patiently(request);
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
        if (code.equals("InvalidObjectState")) {
            return new ArchivedException();
        }
        if (code.equals("RequestTimeTooSkewed")) {
            return new UnreachableException("this machine's clock differs too much from the store's", null);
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
                        "the store answers " + status + (code.matches("[\\w.]+") ? " " + code : ""), null);
        };
    }

    private static String reason(RuntimeException failure) {
        if (String.valueOf(failure.getMessage()).contains(S3Credentials.ROLE_REFUSED)) {
            return S3Credentials.ROLE_REFUSED;
        }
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
