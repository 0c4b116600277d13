package dev.winnow.trino.storage;

import io.trino.filesystem.TrinoInputFile;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * What Trino's file systems keep to themselves, such as the ETag in an object's identity. The plugin is built for one
 * release of Trino.
 */
final class TrinoInternals {
    private static final Set<String> WRAPPERS = Set.of("TracingInputFile", "TrackingInputFile", "CacheInputFile");
    private static final int NOT_FOUND = 404;

    private TrinoInternals() {}

    /** The Iceberg connector's cache takes a path to have one content for ever, and an index's definition may be replaced. */
    static TrinoInputFile uncached(TrinoInputFile file) throws IOException {
        return WRAPPERS.contains(file.getClass().getSimpleName())
                ? uncached((TrinoInputFile) field(file, "delegate"))
                : file;
    }

    /** Takes an {@link #uncached} file. */
    static boolean isInS3(TrinoInputFile file) {
        return file.getClass().getName().equals("io.trino.filesystem.s3.S3InputFile");
    }

    /** Asks with the credentials and keys of Trino's own reads. Null if the object is gone. */
    static @Nullable HeadObjectResponse head(TrinoInputFile object) throws IOException {
        try {
            Method request = object.getClass().getDeclaredMethod("newGetObjectRequest");
            request.setAccessible(true);
            GetObjectRequest get = (GetObjectRequest) request.invoke(object);
            return ((S3Client) field(object, "client"))
                    .headObject(head -> head.bucket(get.bucket())
                            .key(get.key())
                            .overrideConfiguration(get.overrideConfiguration().orElse(null))
                            .requestPayer(get.requestPayerAsString())
                            .sseCustomerAlgorithm(get.sseCustomerAlgorithm())
                            .sseCustomerKey(get.sseCustomerKey())
                            .sseCustomerKeyMD5(get.sseCustomerKeyMD5()));
        } catch (ReflectiveOperationException e) {
            throw otherBuild(e);
        } catch (SdkException e) {
            if (e instanceof S3Exception refusal && refusal.statusCode() == NOT_FOUND) {
                return null;
            }
            throw new IOException(e.getMessage(), e);
        }
    }

    static Object field(Object owner, String name) throws IOException {
        try {
            Field field = owner.getClass().getDeclaredField(name);
            field.setAccessible(true);
            return field.get(owner);
        } catch (ReflectiveOperationException e) {
            throw otherBuild(e);
        }
    }

    private static IOException otherBuild(ReflectiveOperationException cause) {
        return new IOException("the plugin was built for another release of Trino", cause);
    }
}
