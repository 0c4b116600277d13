package dev.winnow.s3;

import dev.winnow.UsageException;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.protocols.jsoncore.JsonWriter;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectRequest;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.ServerSideEncryption;
import software.amazon.awssdk.utils.Md5Utils;

/** The server-side encryption that S3A's settings ask for in one bucket. A null part is a header that is not sent. */
final class Encryption {
    private static final String ALGORITHM = "fs.s3a.encryption.algorithm";
    private static final String KEY = "fs.s3a.encryption.key";
    private static final String CONTEXT = "fs.s3a.encryption.context";
    private static final String AES256 = "AES256";
    private static final int KEY_BYTES = 32;
    private static final Encryption NONE = new Encryption(null, null, null, null);

    private final @Nullable ServerSideEncryption method;
    private final @Nullable String kmsKey;
    private final @Nullable String kmsContext;
    private final @Nullable CustomerKey customerKey;

    private record CustomerKey(String base64, String md5) {}

    private Encryption(
            @Nullable ServerSideEncryption method,
            @Nullable String kmsKey,
            @Nullable String kmsContext,
            @Nullable CustomerKey customerKey) {
        this.method = method;
        this.kmsKey = kmsKey;
        this.kmsContext = kmsContext;
        this.customerKey = customerKey;
    }

    static Encryption of(String bucket, Configuration hadoop) throws IOException {
        String algorithm = setting(hadoop, bucket, ALGORITHM, "fs.s3a.server-side-encryption-algorithm");
        String key = setting(hadoop, bucket, KEY, "fs.s3a.server-side-encryption.key");
        return switch (algorithm.toUpperCase(Locale.ROOT)) {
            case "" -> NONE;
            case AES256 -> {
                if (!key.isEmpty()) {
                    throw new UsageException(
                            ALGORITHM + " is AES256, which takes no " + KEY + ". Remove the key, or use SSE-KMS.");
                }
                yield new Encryption(ServerSideEncryption.AES256, null, null, null);
            }
            case "SSE-KMS" -> kms(ServerSideEncryption.AWS_KMS, key, setting(hadoop, bucket, CONTEXT));
            case "DSSE-KMS" -> kms(ServerSideEncryption.AWS_KMS_DSSE, key, setting(hadoop, bucket, CONTEXT));
            case "SSE-C" -> new Encryption(null, null, null, customerKey(key));
            case "CSE-KMS", "CSE-CUSTOM" ->
                throw new UsageException(ALGORITHM + " is " + algorithm + " for the bucket " + bucket
                        + ", and Winnow has no client-side encryption. Use the table through Spark instead.");
            // The value is not shown, since it may be a key in the wrong place.
            default ->
                throw new UsageException(
                        ALGORITHM + " names no known encryption. Use AES256, SSE-KMS, DSSE-KMS or SSE-C.");
        };
    }

    /** As in S3A, a bucket's setting under any of its names counts before a general one, even if it is blank. */
    private static String setting(Configuration hadoop, String bucket, String... names) throws IOException {
        String ofBucket = "fs.s3a.bucket." + bucket + ".";
        for (String prefix : List.of(ofBucket, ofBucket + "fs.s3a.", "fs.s3a.")) {
            boolean blank = false;
            for (String name : names) {
                char[] value = hadoop.getPassword(prefix + name.substring("fs.s3a.".length()));
                if (value != null && !new String(value).isBlank()) {
                    return new String(value).strip();
                }
                blank |= value != null;
            }
            if (blank) {
                break;
            }
        }
        return "";
    }

    private static Encryption kms(ServerSideEncryption method, String key, String context) {
        return new Encryption(method, key.isEmpty() ? null : key, context.isEmpty() ? null : encode(context), null);
    }

    /** S3 takes the pairs as JSON in Base64. */
    private static String encode(String context) {
        JsonWriter json = JsonWriter.create().writeStartObject();
        for (String pair : context.split(",", -1)) {
            if (pair.isBlank()) {
                continue;
            }
            String[] parts = pair.split("=", -1);
            if (parts.length != 2 || parts[0].isBlank() || parts[1].isBlank()) {
                throw new UsageException(CONTEXT + " is not a list of pairs. Write it as in project=a,team=b.");
            }
            json.writeFieldName(parts[0].strip()).writeValue(parts[1].strip());
        }
        return Base64.getEncoder().encodeToString(json.writeEndObject().getBytes());
    }

    private static CustomerKey customerKey(String base64) {
        UsageException invalid =
                new UsageException("SSE-C needs a key of 256 bits. Set " + KEY + " to one, in Base64.");
        try {
            byte[] key = Base64.getDecoder().decode(base64);
            if (key.length != KEY_BYTES) {
                throw invalid;
            }
            return new CustomerKey(base64, Md5Utils.md5AsBase64(key));
        } catch (IllegalArgumentException e) {
            throw invalid;
        }
    }

    /** Sends a request that reads. S3 refuses a customer's key for an object that was stored without one. */
    <T> T read(Function<Encryption, T> request) {
        try {
            return request.apply(this);
        } catch (AwsServiceException e) {
            if (customerKey == null || e.statusCode() != 400) {
                throw e;
            }
            return request.apply(NONE);
        }
    }

    PutObjectRequest.Builder addTo(PutObjectRequest.Builder request) {
        return customerKey == null
                ? request.serverSideEncryption(method).ssekmsKeyId(kmsKey).ssekmsEncryptionContext(kmsContext)
                : request.sseCustomerAlgorithm(AES256)
                        .sseCustomerKey(customerKey.base64)
                        .sseCustomerKeyMD5(customerKey.md5);
    }

    GetObjectRequest.Builder addTo(GetObjectRequest.Builder request) {
        return customerKey == null
                ? request
                : request.sseCustomerAlgorithm(AES256)
                        .sseCustomerKey(customerKey.base64)
                        .sseCustomerKeyMD5(customerKey.md5);
    }

    HeadObjectRequest.Builder addTo(HeadObjectRequest.Builder request) {
        return customerKey == null
                ? request
                : request.sseCustomerAlgorithm(AES256)
                        .sseCustomerKey(customerKey.base64)
                        .sseCustomerKeyMD5(customerKey.md5);
    }
}
