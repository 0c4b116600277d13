package dev.winnow.s3;

import dev.winnow.UsageException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * What Hadoop's {@code fs.s3a.} settings say of one bucket, by their names without that prefix. Whatever they leave
 * open, the SDK takes from its own environment variables and profiles.
 */
record S3Settings(Map<String, String> values) {
    static final String PREFIX = "fs.s3a.";

    /** These may also lie in one of Hadoop's key stores. */
    private static final List<String> SECRETS =
            List.of("access.key", "secret.key", "session.token", "proxy.username", "proxy.password");

    private static final String KEY_STORES = "hadoop.security.credential.provider.path";

    /**
     * The settings that change who asks, whom, or what is stored, and that Winnow cannot follow, each with the values
     * that change nothing. S3A's other settings tune parts of it that Winnow does not have.
     */
    private static final Map<String, Set<String>> UNSUPPORTED = new TreeMap<>(Map.ofEntries(
            Map.entry("access.grants.enabled", Set.of("false")),
            Map.entry("accesspoint.arn", Set.of()),
            Map.entry("accesspoint.required", Set.of("false")),
            Map.entry("aws.credentials.provider.mapping", Set.of()),
            Map.entry("client.s3.custom.headers", Set.of()),
            Map.entry("client.sts.custom.headers", Set.of()),
            Map.entry("delegation.token.binding", Set.of()),
            Map.entry("http.signer.enabled", Set.of("false")),
            Map.entry("list.version", Set.of("2")),
            Map.entry("proxy.domain", Set.of()),
            Map.entry("proxy.workstation", Set.of()),
            Map.entry("s3.client.factory.impl", Set.of("org.apache.hadoop.fs.s3a.defaults3clientfactory")),
            Map.entry("s3.signing-algorithm", Set.of("aws4signertype", "awss3v4signertype")),
            Map.entry("signing-algorithm", Set.of("aws4signertype", "awss3v4signertype")),
            Map.entry("sts.signing-algorithm", Set.of("aws4signertype"))));

    static String prefixOf(String bucket) {
        return PREFIX + "bucket." + bucket + ".";
    }

    /** Also adds S3A's own key stores to the configuration. */
    static S3Settings of(String bucket, Configuration hadoop) throws IOException {
        String ofBucket = prefixOf(bucket);
        Map<String, String> values = new HashMap<>(hadoop.getPropsWithPrefix(PREFIX));
        values.keySet().removeIf(name -> name.startsWith("bucket."));
        values.putAll(hadoop.getPropsWithPrefix(ofBucket));
        values.replaceAll((name, value) -> value.strip());
        values.values().removeIf(String::isEmpty);

        String stores = values.get("security.credential.provider.path");
        if (stores != null) {
            hadoop.set(KEY_STORES, stores + "," + hadoop.get(KEY_STORES, ""));
        }
        for (String name : SECRETS) {
            for (String prefix : secretPrefixes(bucket)) {
                char[] secret = hadoop.getPassword(prefix + name);
                if (secret != null && !new String(secret).isBlank()) {
                    values.put(name, new String(secret).strip());
                }
            }
        }
        UNSUPPORTED.forEach((name, harmless) -> {
            if (values.containsKey(name) && !harmless.contains(values.get(name).toLowerCase(Locale.ROOT))) {
                throw new UsageException(PREFIX + name + " is set for the bucket " + bucket
                        + ", and Winnow does not support it. Remove it, or use the table through Spark.");
            }
        });
        return new S3Settings(values);
    }

    /** A key, its secret and its token work only together, so those that a program gives are not mixed with a file's. */
    S3Settings preferringKeysIn(Set<String> given, String bucket, Configuration hadoop) {
        List<String> names = List.of("access.key", "secret.key", "session.token");
        Map<String, String> keys = new HashMap<>();
        for (String name : names) {
            for (String prefix : secretPrefixes(bucket)) {
                String value = given.contains(prefix + name) ? hadoop.getTrimmed(prefix + name, "") : "";
                if (!value.isEmpty()) {
                    keys.put(name, value);
                }
            }
        }
        // A key store that the program itself names counts first, as in S3A.
        if (!keys.containsKey("access.key")
                || !keys.containsKey("secret.key")
                || given.stream().anyMatch(name -> name.endsWith("credential.provider.path"))) {
            return this;
        }
        Map<String, String> merged = new HashMap<>(values);
        names.forEach(merged::remove);
        merged.putAll(keys);
        return new S3Settings(merged);
    }

    /** A later one overrules an earlier one. */
    private static List<String> secretPrefixes(String bucket) {
        return List.of(PREFIX, prefixOf(bucket) + PREFIX, prefixOf(bucket));
    }

    @Nullable
    String get(String name) {
        return values.get(name);
    }

    String get(String name, String otherwise) {
        return values.getOrDefault(name, otherwise);
    }

    boolean isOn(String name, boolean otherwise) {
        String value = get(name, Boolean.toString(otherwise));
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw invalid(name, "true or false");
        }
        return Boolean.parseBoolean(value);
    }

    int number(String name, int otherwise) {
        String value = get(name);
        if (value != null && !value.matches("\\d{1,9}")) {
            throw invalid(name, "a whole number");
        }
        return value == null ? otherwise : Integer.parseInt(value);
    }

    /** A bare number counts in the unit, and 0 stands for the default. */
    Duration duration(String name, TimeUnit unit, Duration otherwise) {
        try {
            long amount =
                    new Configuration(/* loadDefaults= */ false).getTimeDurationHelper(name, get(name, "0s"), unit);
            return amount > 0 ? Duration.of(amount, unit.toChronoUnit()) : otherwise;
        } catch (IllegalArgumentException e) {
            throw invalid(name, "a time such as 30s");
        }
    }

    /** The value is not shown, since it may be a key in the wrong place. */
    static UsageException invalid(String name, String expected) {
        return new UsageException(PREFIX + name + " is not valid. Set it to " + expected + ".");
    }

    /** Without the values, some of which are secret. */
    @Override
    public String toString() {
        return values.keySet().toString();
    }
}
