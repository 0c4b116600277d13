package dev.winnow.s3;

import dev.winnow.UsageException;
import dev.winnow.spi.storage.RemoteSource;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/**
 * What Hadoop's {@code fs.s3a.} settings say of one bucket, by their names without that prefix. Whatever they leave
 * open, the SDK takes from its own environment variables and profiles.
 */
record S3Settings(Map<String, String> values) {
    private static final String ACCESS_KEY = "access.key";
    private static final String SECRET_KEY = "secret.key";
    private static final String SESSION_TOKEN = "session.token";
    private static final String CREDENTIALS_PROVIDER = "aws.credentials.provider";
    private static final String ENDPOINT = "endpoint";
    private static final String REGION = "endpoint.region";
    private static final String SSL = "connection.ssl.enabled";
    private static final String PATH_STYLE = "path.style.access";
    private static final String RETRIES = "attempts.maximum";
    private static final String TIMEOUT = "connection.timeout";

    private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(15);
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    private static final Pattern AMAZON_REGION =
            Pattern.compile("[.-]([a-z]{2}(-[a-z]+)+-\\d+)\\.(vpce\\.)?amazonaws\\.com");

    static S3Settings of(String bucket, Configuration hadoop) throws IOException {
        Map<String, String> values = new HashMap<>();
        for (String prefix : List.of("fs.s3a.", "fs.s3a.bucket." + bucket + ".")) {
            // These may also lie in one of Hadoop's key stores.
            for (String name : List.of(ACCESS_KEY, SECRET_KEY, SESSION_TOKEN)) {
                char[] secret = hadoop.getPassword(prefix + name);
                putUnlessBlank(values, name, secret == null ? "" : new String(secret));
            }
            for (String name : List.of(CREDENTIALS_PROVIDER, ENDPOINT, REGION, SSL, PATH_STYLE, RETRIES)) {
                putUnlessBlank(values, name, hadoop.get(prefix + name, ""));
            }
            long millis = hadoop.getTimeDuration(prefix + TIMEOUT, 0, TimeUnit.MILLISECONDS);
            putUnlessBlank(values, TIMEOUT, millis > 0 ? Long.toString(millis) : "");
        }
        return new S3Settings(values);
    }

    private static void putUnlessBlank(Map<String, String> values, String name, String value) {
        if (!value.isBlank()) {
            values.put(name, value.strip());
        }
    }

    S3Client newClient() {
        try {
            S3Client client = builder().build();
            if (values.containsKey(PATH_STYLE) || !hasOwnEndpoint(client)) {
                return client;
            }
            // Few private stores have a DNS name for each bucket.
            client.close();
            return builder().forcePathStyle(true).build();
        } catch (SdkClientException | IllegalArgumentException | IllegalStateException e) {
            throw new UsageException(
                    "The settings for S3 are not valid. Check the endpoint, region, retries and profile.");
        }
    }

    private static boolean hasOwnEndpoint(S3Client client) {
        return client.serviceClientConfiguration()
                .endpointOverride()
                .filter(endpoint -> !endpoint.toString().contains(".amazonaws.com"))
                .isPresent();
    }

    private S3ClientBuilder builder() {
        Duration timeout =
                values.containsKey(TIMEOUT) ? Duration.ofMillis(Long.parseLong(values.get(TIMEOUT))) : USUAL_TIMEOUT;
        S3ClientBuilder builder = S3Client.builder()
                .credentialsProvider(credentials())
                .region(region())
                // The bucket's own region is found from the first refusal, and then remembered.
                .crossRegionAccessEnabled(true)
                .forcePathStyle(Boolean.parseBoolean(values.get(PATH_STYLE)))
                // Many stores lack the newer checksums, and Winnow's files have their own.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .httpClientBuilder(Apache5HttpClient.builder()
                        .maxConnections(2 * RemoteSource.MAX_REQUESTS)
                        .connectionTimeout(CONNECT_TIMEOUT)
                        .socketTimeout(timeout));
        String retries = values.get(RETRIES);
        builder.overrideConfiguration(client -> client.retryStrategy(strategy -> {
            strategy.retryOnException(S3Settings::brokeOff);
            if (retries != null) {
                strategy.maxAttempts(1 + Integer.parseInt(retries));
            }
        }));
        String endpoint = values.get(ENDPOINT);
        // Hadoop's name for Amazon in general.
        if (endpoint != null && !endpoint.equals("s3.amazonaws.com")) {
            String scheme =
                    endpoint.contains("://") ? "" : "false".equalsIgnoreCase(values.get(SSL)) ? "http://" : "https://";
            builder.endpointOverride(URI.create(scheme + endpoint));
        }
        return builder;
    }

    /** By itself the SDK takes a listing whose connection drops for bad XML, and does not ask again. */
    private static boolean brokeOff(@Nullable Throwable failure) {
        return failure != null && (failure instanceof IOException || brokeOff(failure.getCause()));
    }

    private AwsCredentialsProvider credentials() {
        String key = values.get(ACCESS_KEY);
        String secret = values.get(SECRET_KEY);
        String token = values.get(SESSION_TOKEN);
        if (key != null && secret != null) {
            return StaticCredentialsProvider.create(
                    token == null
                            ? AwsBasicCredentials.create(key, secret)
                            : AwsSessionCredentials.create(key, secret, token));
        }
        return "org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider".equals(values.get(CREDENTIALS_PROVIDER))
                ? AnonymousCredentialsProvider.create()
                : DefaultCredentialsProvider.builder().build();
    }

    /** Never from the instance's metadata, which takes seconds to fail elsewhere and need not be the bucket's region. */
    private Region region() {
        if (values.containsKey(REGION)) {
            return Region.of(values.get(REGION));
        }
        Matcher inEndpoint = AMAZON_REGION.matcher(values.getOrDefault(ENDPOINT, ""));
        return inEndpoint.find()
                ? Region.of(inEndpoint.group(1))
                : new AwsRegionProviderChain(
                                new SystemSettingsRegionProvider(),
                                new AwsProfileRegionProvider(),
                                () -> Region.US_EAST_1)
                        .getRegion();
    }

    /** Without the values, some of which are secret. */
    @Override
    public String toString() {
        return values.keySet().toString();
    }
}
