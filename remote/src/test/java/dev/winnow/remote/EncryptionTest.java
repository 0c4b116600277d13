package dev.winnow.remote;

import static dev.winnow.remote.Samples.byId;
import static dev.winnow.remote.Samples.read;
import static dev.winnow.remote.Samples.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.BuildOptions;
import dev.winnow.RewriteOptions;
import dev.winnow.UsageException;
import dev.winnow.s3server.Relay.Fate;
import dev.winnow.s3server.Request;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** S3Proxy does not encrypt, so these check the headers by which S3 does. */
class EncryptionTest extends S3SettingsTestBase {
    private static final String ZERO_KEY = Base64.getEncoder().encodeToString(new byte[32]);
    private static final Map<String, String> SSE_C =
            Map.of("encryption.algorithm", "SSE-C", "encryption.key", ZERO_KEY);
    private static final Map<String, String> SSE_C_HEADERS = Map.of(
            "customer-algorithm", "AES256", "customer-key", ZERO_KEY, "customer-key-md5", "cLyPS3KoaSFGi/joRB3OUQ==");

    static Stream<Arguments> settingsAndHeaders() {
        String context = Base64.getEncoder().encodeToString("{\"a\":\"1\",\"b\":\"2\"}".getBytes(UTF_8));
        return Stream.of(
                Arguments.of(Map.of("server-side-encryption-algorithm", "AES256"), Map.of("", "AES256")),
                Arguments.of(
                        Map.of(
                                "encryption.algorithm",
                                "SSE-KMS",
                                "encryption.key",
                                "k",
                                "encryption.context",
                                "a=1, b=2"),
                        Map.of("", "aws:kms", "aws-kms-key-id", "k", "context", context)),
                Arguments.of(
                        Map.of(
                                "encryption.algorithm", "SSE-KMS",
                                "encryption.key", "general",
                                "bucket.lake.server-side-encryption-algorithm", "DSSE-KMS",
                                "bucket.lake.server-side-encryption.key", "own",
                                "bucket.other.encryption.algorithm", "CSE-KMS"),
                        Map.of("", "aws:kms:dsse", "aws-kms-key-id", "own")),
                Arguments.of(SSE_C, SSE_C_HEADERS));
    }

    @ParameterizedTest
    @MethodSource("settingsAndHeaders")
    void indexesAndRewritesAreEncryptedAndReadBack(Map<String, String> settings, Map<String, String> headers) {
        open(table, settings).createIndex("id");
        open(table, settings).rewrite("s3://lake/copy-" + table, RewriteOptions.defaults(), BuildOptions.defaults());
        assertThat(read(open("copy-" + table, settings).plan(byId(7)))).containsExactly(row(7));

        List<Request> requests = server.relay().requests();
        assertThat(requests)
                .filteredOn(request -> request.method().equals("PUT"))
                .anyMatch(request -> request.target().endsWith("copy-" + table + "/a"))
                .extracting(Request::encryption)
                .containsOnly(headers);
        assertThat(requests)
                .filteredOn(request -> request.reads("") || request.method().equals("HEAD"))
                .extracting(Request::encryption)
                .containsOnly(settings.equals(SSE_C) ? headers : Map.of());
    }

    @Test
    void objectsThatWereStoredWithoutACustomerKeyAreStillRead() {
        open(table, Map.of()).createIndex("id");
        server.relay().decideBy(request -> request.encryption().isEmpty() ? Fate.PASS : Fate.REJECT);
        assertThat(read(open(table, SSE_C).plan(byId(7)))).containsExactly(row(7));
    }

    @Test
    void whatCannotBeHonouredIsRefusedByName() {
        for (String algorithm : List.of("CSE-KMS", "CSE-CUSTOM", "SSE-C", "ROT13")) {
            assertThatThrownBy(() -> open(table, Map.of("encryption.algorithm", algorithm))
                            .createIndex("id"))
                    .isInstanceOf(UsageException.class)
                    .hasMessageContaining("fs.s3a.encryption.");
        }
        assertThat(server.keys("lake", table)).hasSize(1);
    }
}
