package dev.winnow.s3;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.winnow.UsageException;
import dev.winnow.spi.storage.RemoteSource;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.core.client.config.SdkAdvancedClientOption;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.apache5.ProxyConfiguration;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Builds the SDK's clients. A table is never closed, so tables with the same settings share one. Thread-safe. */
final class S3Clients {
    /** A catalog may hand out new credentials all day. A client that is forgotten holds no connection of its own. */
    private static final int KEPT = 64;

    private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(15);
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    private static final Pattern AMAZON_REGION =
            Pattern.compile("[.-]([a-z]{2}(-[a-z]+)+-\\d+)\\.(vpce\\.)?amazonaws\\.com");

    private static final Map<S3Settings, S3Client> CLIENTS = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
    private static final Map<List<?>, SdkHttpClient> POOLS = new HashMap<>();

    private S3Clients() {}

    static synchronized S3Client of(S3Settings settings) {
        S3Client client = CLIENTS.computeIfAbsent(settings, S3Clients::newClient);
        if (CLIENTS.size() > KEPT) {
            CLIENTS.remove(CLIENTS.keySet().iterator().next());
        }
        return client;
    }

    private static S3Client newClient(S3Settings settings) {
        try {
            S3Client client = builder(settings).build();
            if (settings.get("path.style.access") != null || !hasOwnEndpoint(client)) {
                return client;
            }
            // Few private stores have a DNS name for each bucket.
            client.close();
            return builder(settings).forcePathStyle(true).build();
        } catch (SdkClientException | IllegalArgumentException | IllegalStateException e) {
            throw new UsageException(
                    "The settings for S3 are not valid. Check the endpoint, region, proxy and profile.");
        }
    }

    private static boolean hasOwnEndpoint(S3Client client) {
        return client.serviceClientConfiguration()
                .endpointOverride()
                .filter(endpoint -> !endpoint.toString().contains(".amazonaws.com"))
                .isPresent();
    }

    private static S3ClientBuilder builder(S3Settings settings) {
        SdkHttpClient connections = connections(settings);
        Region region = region(settings);
        S3ClientBuilder builder = S3Client.builder()
                .httpClient(connections)
                .credentialsProvider(new S3Credentials(settings, connections, region).provider())
                .region(region)
                // The bucket's own region is found from the first refusal, and then remembered.
                .crossRegionAccessEnabled(settings.isOn("cross.region.access.enabled", true))
                .forcePathStyle(settings.isOn("path.style.access", false))
                // Many stores lack the newer checksums, and Winnow's files have their own.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .overrideConfiguration(client -> configure(client, settings));
        if (settings.isOn("endpoint.fips", false)) {
            builder.fipsEnabled(true);
        }
        String endpoint = settings.get("endpoint");
        // Hadoop's name for Amazon in general.
        if (endpoint != null && !endpoint.equals("s3.amazonaws.com")) {
            builder.endpointOverride(address(endpoint, settings.isOn("connection.ssl.enabled", true)));
        }
        return builder;
    }

    static URI address(String endpoint, boolean secure) {
        return URI.create((endpoint.contains("://") ? "" : secure ? "https://" : "http://") + endpoint);
    }

    private static void configure(ClientOverrideConfiguration.Builder client, S3Settings settings) {
        int retries = settings.number("attempts.maximum", -1);
        client.retryStrategy(strategy -> {
            strategy.retryOnException(S3Clients::brokeOff);
            strategy.throttlingBackoffStrategy(Requests.throttlingBackoff(settings));
            if (retries >= 0) {
                strategy.maxAttempts(1 + retries);
            }
        });
        if (settings.isOn("requester.pays.enabled", false)) {
            client.putHeader("x-amz-request-payer", "requester");
        }
        String agent = settings.get("user.agent.prefix");
        if (agent != null) {
            client.putAdvancedOption(SdkAdvancedClientOption.USER_AGENT_PREFIX, agent);
        }
    }

    /** By itself the SDK takes a listing whose connection drops for bad XML, and does not ask again. */
    static boolean brokeOff(@Nullable Throwable failure) {
        return failure != null && (failure instanceof IOException || brokeOff(failure.getCause()));
    }

    private static SdkHttpClient connections(S3Settings settings) {
        Duration connecting = settings.duration("connection.establish.timeout", MILLISECONDS, CONNECT_TIMEOUT);
        Duration silence = settings.duration("connection.timeout", MILLISECONDS, USUAL_TIMEOUT);
        Map<String, String> proxy = new HashMap<>(settings.values());
        proxy.keySet().removeIf(name -> !name.startsWith("proxy."));
        return POOLS.computeIfAbsent(
                List.of(connecting, silence, proxy),
                unused -> Apache5HttpClient.builder()
                        .maxConnections(2 * RemoteSource.MAX_REQUESTS)
                        .connectionTimeout(connecting)
                        .socketTimeout(silence)
                        .proxyConfiguration(proxy(settings))
                        .build());
    }

    private static ProxyConfiguration proxy(S3Settings settings) {
        String host = settings.get("proxy.host");
        if (host == null) {
            if (settings.get("proxy.port") != null) {
                throw new UsageException(
                        "fs.s3a.proxy.port is set, but fs.s3a.proxy.host is not. Set both, or neither.");
            }
            return ProxyConfiguration.builder().build();
        }
        boolean secure = settings.isOn("proxy.ssl.enabled", false);
        return ProxyConfiguration.builder()
                .endpoint(address(host + ":" + settings.number("proxy.port", secure ? 443 : 80), secure))
                .username(settings.get("proxy.username"))
                .password(settings.get("proxy.password"))
                .build();
    }

    /** Never from the instance's metadata, which takes seconds to fail elsewhere and need not be the bucket's region. */
    private static Region region(S3Settings settings) {
        String named = settings.get("endpoint.region");
        if (named != null) {
            return Region.of(named);
        }
        Matcher inEndpoint = AMAZON_REGION.matcher(settings.get("endpoint", ""));
        return inEndpoint.find()
                ? Region.of(inEndpoint.group(1))
                : new AwsRegionProviderChain(
                                new SystemSettingsRegionProvider(),
                                new AwsProfileRegionProvider(),
                                () -> Region.US_EAST_1)
                        .getRegion();
    }
}
