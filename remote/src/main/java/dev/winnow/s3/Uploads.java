package dev.winnow.s3;

import dev.winnow.UsageException;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.ChecksumAlgorithm;
import software.amazon.awssdk.services.s3.model.ObjectCannedACL;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/** What S3A's settings ask of each new object, apart from its encryption. A null part is a header that is not sent. */
record Uploads(
        @Nullable ObjectCannedACL acl,
        @Nullable String storageClass,
        @Nullable ChecksumAlgorithm checksum) {
    private static final String ENCODING = "object.content.encoding";
    private static final String ACL = "acl.default";
    private static final String STORAGE_CLASS = "create.storage.class";
    private static final String CHECKSUM = "create.checksum.algorithm";

    static Uploads of(S3Settings settings) {
        if (settings.get(ENCODING) != null) {
            throw new UsageException(S3Settings.PREFIX + ENCODING
                    + " is set, but an index is read in ranges, and so cannot have an encoding. Remove the setting.");
        }
        String named = settings.get(ACL);
        // S3A spells bucket-owner-read as BucketOwnerRead.
        ObjectCannedACL acl = named == null
                ? null
                : ObjectCannedACL.fromValue(
                        named.replaceAll("(?<=[a-z])(?=[A-Z])", "-").toLowerCase(Locale.ROOT));
        if (acl == ObjectCannedACL.UNKNOWN_TO_SDK_VERSION) {
            throw S3Settings.invalid(ACL, "a canned ACL such as BucketOwnerFullControl");
        }
        String storageClass = settings.get(STORAGE_CLASS, "").toUpperCase(Locale.ROOT);
        if (!Set.of("", "STANDARD", "REDUCED_REDUNDANCY", "INTELLIGENT_TIERING").contains(storageClass)) {
            throw S3Settings.invalid(
                    STORAGE_CLASS,
                    "standard, reduced_redundancy or intelligent_tiering, from which an index can be read");
        }
        String checksum =
                settings.get(CHECKSUM, "NONE").toUpperCase(Locale.ROOT).replace("_", "");
        if (!Set.of("NONE", "CRC32", "CRC32C", "SHA1", "SHA256").contains(checksum)) {
            throw S3Settings.invalid(CHECKSUM, "CRC32, CRC32C, SHA1 or SHA256");
        }
        return new Uploads(
                acl,
                storageClass.isEmpty() ? null : storageClass,
                checksum.equals("NONE") ? null : ChecksumAlgorithm.fromValue(checksum));
    }

    PutObjectRequest.Builder addTo(PutObjectRequest.Builder request) {
        return request.acl(acl).storageClass(storageClass).checksumAlgorithm(checksum);
    }
}
