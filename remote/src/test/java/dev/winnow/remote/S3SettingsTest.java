package dev.winnow.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.winnow.Table;
import dev.winnow.UsageException;
import dev.winnow.s3server.Relay.Fate;
import dev.winnow.s3server.Request;
import dev.winnow.s3server.S3Server;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each of S3A's settings is followed, or refused by its name. */
class S3SettingsTest extends S3SettingsTestBase {
    private static final String PROVIDERS = "aws.credentials.provider";
    private static final String ROLE = "org.apache.hadoop.fs.s3a.auth.AssumedRoleCredentialProvider";

    private Table open(String... namesAndValues) {
        Map<String, String> settings = new HashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            settings.put(namesAndValues[i], namesAndValues[i + 1]);
        }
        return open(table, settings);
    }

    private static List<Request> requests() {
        assertThat(server.relay().requests()).isNotEmpty();
        return server.relay().requests();
    }

    @Test
    void theRequesterPaysForEachRequest() {
        open("bucket.lake.requester.pays.enabled", "true").createIndex("id");

        assertThat(requests())
                .allSatisfy(request -> assertThat(request.headers()).containsEntry("x-amz-request-payer", "requester"));
    }

    @Test
    void aBucketIsAnonymousBesideGeneralKeys() {
        Table anonymous = open("bucket.lake." + PROVIDERS, "org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider");

        assertThatThrownBy(anonymous::snapshot).hasMessageContaining("permission denied");
        assertThat(requests()).noneMatch(request -> request.headers().containsKey("authorization"));
    }

    @Test
    void takesASecretFromS3asOwnKeyStore(@TempDir Path directory) throws IOException {
        String store = "localjceks://file" + directory.resolve("keys.jceks");
        Configuration configuration = new Configuration(false);
        configuration.set(CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH, store);
        CredentialProvider keys =
                CredentialProviderFactory.getProviders(configuration).get(0);
        keys.createCredentialEntry("fs.s3a.secret.key", S3Server.SECRET_KEY.toCharArray());
        keys.flush();

        assertThat(open("secret.key", "wrong", "bucket.lake.security.credential.provider.path", store)
                        .snapshot()
                        .plan("TRUE")
                        .count())
                .isEqualTo(10);
    }

    @Test
    void givenKeysAreNotMixedWithThoseOfHadoopsFile(@TempDir Path directory) throws IOException {
        Configuration site = new Configuration(false);
        site.set("fs.s3a.bucket.lake.access.key", "other-key");
        site.set("fs.s3a.bucket.lake.secret.key", "other-secret");
        site.set("fs.s3a.session.token", "other-token");
        try (OutputStream file = Files.newOutputStream(directory.resolve("core-site.xml"))) {
            site.writeXml(file);
        }
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader withFile =
                new URLClassLoader(new URL[] {directory.toUri().toURL()}, before)) {
            Thread.currentThread().setContextClassLoader(withFile);

            assertThat(open().snapshot().plan("TRUE").count()).isEqualTo(10);
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
        assertThat(requests()).noneMatch(request -> request.headers().containsKey("x-amz-security-token"));
    }

    /** Only a proxy is sent whole addresses. */
    @Test
    void goesThroughAProxy() {
        String port = Integer.toString(URI.create(server.endpoint()).getPort());

        assertThat(open("proxy.host", "127.0.0.1", "proxy.port", port)
                        .snapshot()
                        .plan("TRUE")
                        .count())
                .isEqualTo(10);
        assertThat(requests()).allMatch(request -> request.target().startsWith(server.endpoint()));
    }

    @Test
    void assumesARoleOrStops() throws IOException {
        List<String> asked = new CopyOnWriteArrayList<>();
        HttpServer sts = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        sts.createContext("/", exchange -> {
            String form = URLDecoder.decode(new String(exchange.getRequestBody().readAllBytes(), UTF_8), UTF_8);
            asked.add(form + " " + exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.sendResponseHeaders(form.contains("role/reader") ? 200 : 403, 0);
            exchange.getResponseBody().write("""
                    <AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>%s</AccessKeyId>
                    <SecretAccessKey>%s</SecretAccessKey><SessionToken>token</SessionToken>
                    <Expiration>2100-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>
                    """.formatted(S3Server.ACCESS_KEY, S3Server.SECRET_KEY)
                    .getBytes(UTF_8));
            exchange.close();
        });
        sts.start();
        try {
            Function<String, Table> as = role -> open(
                    PROVIDERS,
                    ROLE,
                    "access.key",
                    "own-key",
                    "assumed.role.arn",
                    "arn:aws:iam::1:role/" + role,
                    "assumed.role.external.id",
                    "outside",
                    "assumed.role.sts.endpoint",
                    "http://127.0.0.1:" + sts.getAddress().getPort());

            assertThat(as.apply("reader").snapshot().plan("TRUE").count()).isEqualTo(10);
            assertThat(asked).singleElement().asString().contains("ExternalId=outside", "Credential=own-key/");
            assertThatThrownBy(() -> as.apply("other").snapshot())
                    .hasMessageContaining("the role in fs.s3a.assumed.role.arn cannot be assumed");
        } finally {
            sts.stop(0);
        }
    }

    @Test
    void givesNewObjectsTheirListAndClass() {
        server.relay().decideBy(request -> request.method().equals("PUT") ? Fate.DENY : Fate.PASS);
        Table opened = open("acl.default", "BucketOwnerFullControl", "create.storage.class", "intelligent_tiering");

        assertThatThrownBy(() -> opened.createIndex("id")).hasMessageContaining("permission denied");
        assertThat(requests())
                .filteredOn(request -> request.method().equals("PUT"))
                .isNotEmpty()
                .allSatisfy(request -> assertThat(request.headers())
                        .containsEntry("x-amz-acl", "bucket-owner-full-control")
                        .containsEntry("x-amz-storage-class", "INTELLIGENT_TIERING"));
    }

    @ParameterizedTest
    @CsvSource({
        "aws.credentials.provider, com.example.SimpleAWSCredentialsProvider",
        "delegation.token.binding, org.apache.hadoop.fs.s3a.auth.delegation.SessionTokenBinding",
        "signing-algorithm, S3SignerType",
        "accesspoint.arn, arn:aws:s3:eu-west-1:1:accesspoint/a",
        "list.version, 1",
        "requester.pays.enabled, yes",
        "attempts.maximum, many",
        "connection.timeout, soon",
        "proxy.port, 8080"
    })
    void refusesByName(String name, String value) {
        assertThatThrownBy(() -> open("bucket.lake." + name, value))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("fs.s3a." + name);
        assertThat(server.relay().requests()).isEmpty();
        assertThat(open("bucket.other." + name, value).snapshot().plan("TRUE").count())
                .isEqualTo(10);
    }

    @ParameterizedTest
    @CsvSource({"create.storage.class, glacier", "acl.default, Mine", "object.content.encoding, gzip"})
    void aSettingForUploadsStopsOnlyWrites(String name, String value) {
        Table opened = open(name, value);

        assertThat(opened.snapshot().plan("TRUE").count()).isEqualTo(10);
        assertThatThrownBy(() -> opened.createIndex("id"))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("fs.s3a." + name);
        assertThat(requests()).noneMatch(request -> request.method().equals("PUT"));
    }

    @Test
    void takesAllOfHadoopsDefaults() {
        Map<String, String> settings = new HashMap<>(new Configuration().getValByRegex("^fs\\.s3a\\."));
        assertThat(settings).containsKey("fs.s3a.list.version");
        settings.putAll(server.settings());

        assertThat(Table.open("s3://lake/" + table, StoreContract.options(settings, new ArrayList<>()))
                        .createIndex("id")
                        .rowsIndexed())
                .isEqualTo(10);
    }
}
