package dev.winnow.s3;

import dev.winnow.UsageException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProviderChain;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.SystemPropertyCredentialsProvider;
import software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import software.amazon.awssdk.services.sts.model.AssumeRoleRequest;

/** The SDK's counterparts of the credentials providers that S3A's settings name. Building one contacts nothing. */
record S3Credentials(S3Settings settings, SdkHttpClient connections, Region region) {
    static final String PROVIDERS = "aws.credentials.provider";
    static final String KEYS = "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider";
    static final String ROLE_REFUSED = "the role in fs.s3a.assumed.role.arn cannot be assumed";

    private static final String ROLE_PROVIDERS = "assumed.role.credentials.provider";
    private static final String ROLE = "AssumedRoleCredentialProvider";

    /** S3A's own package, and those of both SDKs. */
    private static final String PACKAGES =
            "^(org\\.apache\\.hadoop\\.fs\\.s3a|com\\.amazonaws|software\\.amazon\\.awssdk)\\.([a-z]+\\.)*";

    AwsCredentialsProvider provider() {
        return chain(PROVIDERS);
    }

    private AwsCredentialsProvider chain(String setting) {
        List<AwsCredentialsProvider> providers = new ArrayList<>();
        String names = settings.get(setting, KEYS);
        for (String name : names.split("[,\\s]+", -1)) {
            if (!name.isEmpty()) {
                providers.add(named(name, setting));
            }
        }
        // Whoever is refused a role must not go on as somebody else.
        if (!names.contains(ROLE)) {
            providers.add(DefaultCredentialsProvider.builder().build());
        }
        return AwsCredentialsProviderChain.builder()
                .credentialsProviders(providers)
                .build();
    }

    private AwsCredentialsProvider named(String name, String setting) {
        return switch (name.replaceFirst(PACKAGES, "")) {
            case "SimpleAWSCredentialsProvider", "TemporaryAWSCredentialsProvider" -> this::keys;
            case "AnonymousAWSCredentialsProvider", "AnonymousCredentialsProvider" ->
                AnonymousCredentialsProvider.create();
            case "EnvironmentVariableCredentialsProvider" -> EnvironmentVariableCredentialsProvider.create();
            case "SystemPropertyCredentialsProvider", "SystemPropertiesCredentialsProvider" ->
                SystemPropertyCredentialsProvider.create();
            case "ProfileCredentialsProvider", "ProfileAWSCredentialsProvider" -> profile();
            case "WebIdentityTokenFileCredentialsProvider", "WebIdentityTokenCredentialsProvider" ->
                WebIdentityTokenFileCredentialsProvider.create();
            case "ContainerCredentialsProvider" ->
                ContainerCredentialsProvider.builder().build();
            case "InstanceProfileCredentialsProvider" -> InstanceProfileCredentialsProvider.create();
            case "IAMInstanceCredentialsProvider", "EC2ContainerCredentialsProviderWrapper" ->
                AwsCredentialsProviderChain.of(
                        ContainerCredentialsProvider.builder().build(), InstanceProfileCredentialsProvider.create());
            case "DefaultCredentialsProvider", "DefaultAWSCredentialsProviderChain" ->
                DefaultCredentialsProvider.builder().build();
            case ROLE -> {
                if (setting.equals(ROLE_PROVIDERS)) {
                    throw S3Settings.invalid(setting, "the providers of the credentials that may assume the role");
                }
                yield role();
            }
            default ->
                throw new UsageException(
                        S3Settings.PREFIX + setting + " names "
                                // What is no class name may be a key in the wrong place.
                                + (name.matches("(\\w+\\.)+[\\w$]+") ? name : "something")
                                + ", which Winnow cannot use. Name one of S3A's or the AWS SDK's own providers, or use the table through Spark.");
        };
    }

    private AwsCredentials keys() {
        String key = settings.get("access.key");
        String secret = settings.get("secret.key");
        String token = settings.get("session.token");
        if (key == null || secret == null) {
            throw SdkClientException.create("Hadoop's settings have no credentials.");
        }
        return token == null
                ? AwsBasicCredentials.create(key, secret)
                : AwsSessionCredentials.create(key, secret, token);
    }

    private AwsCredentialsProvider profile() {
        ProfileCredentialsProvider.Builder profile =
                ProfileCredentialsProvider.builder().profileName(settings.get("auth.profile.name"));
        String file = settings.get("auth.profile.file");
        if (file != null) {
            profile.profileFile(contents -> contents.content(Path.of(file)).type(ProfileFile.Type.CREDENTIALS));
        }
        return profile.build();
    }

    private AwsCredentialsProvider role() {
        String arn = settings.get("assumed.role.arn");
        if (arn == null) {
            throw S3Settings.invalid("assumed.role.arn", "the role that " + ROLE + " is to assume");
        }
        StsClientBuilder sts = StsClient.builder()
                .httpClient(connections)
                .credentialsProvider(chain(ROLE_PROVIDERS))
                .region(Region.of(settings.get("assumed.role.sts.endpoint.region", region.id())));
        String endpoint = settings.get("assumed.role.sts.endpoint");
        if (endpoint != null) {
            sts.endpointOverride(S3Clients.address(endpoint, true));
        }
        String user = System.getProperty("user.name", "").replaceAll("[^\\w.@-]", "-");
        Duration session = settings.duration("assumed.role.session.duration", TimeUnit.SECONDS, Duration.ofMinutes(30));
        AwsCredentialsProvider role = StsAssumeRoleCredentialsProvider.builder()
                .stsClient(sts.build())
                .refreshRequest(AssumeRoleRequest.builder()
                        .roleArn(arn)
                        .roleSessionName(settings.get("assumed.role.session.name", user.length() > 1 ? user : "winnow"))
                        .durationSeconds((int) session.toSeconds())
                        .externalId(settings.get("assumed.role.external.id"))
                        .policy(settings.get("assumed.role.policy"))
                        .build())
                .build();
        return () -> {
            try {
                return role.resolveCredentials();
            } catch (SdkException e) {
                throw SdkClientException.create(ROLE_REFUSED, e);
            }
        };
    }
}
