package dev.winnow.dist;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** All the services that hand out AWS credentials, and an S3 that only notes who asks, on one port of loopback. */
final class AwsMock implements AutoCloseable {
    /** The providers that docs/remote.md names. Each gives an access key of its own name. */
    enum Provider {
        VARIABLES,
        WEB_IDENTITY,
        PROFILE,
        PROCESS,
        ROLE,
        SINGLE_SIGN_ON,
        LOGIN,
        CONTAINER,
        INSTANCE
    }

    private static final String LATER = "2100-01-01T00:00:00Z";
    private static final String ROLE_ARN = "arn:aws:iam::123456789012:role/reader";

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final Set<String> signers = ConcurrentHashMap.newKeySet();
    private final Provider provider;

    AwsMock(Provider provider) throws IOException {
        this.provider = provider;
        server.createContext("/", this::answer);
        server.start();
    }

    /** The access keys with which S3 was asked. */
    Set<String> signers() {
        return signers;
    }

    /** Writes the provider's files, and returns a script that leads every client here. No host name resolves after it. */
    String setUp(Path home) throws IOException, NoSuchAlgorithmException {
        String here = "http://127.0.0.1:" + server.getAddress().getPort();
        Path aws = home.resolve(".aws");
        write(aws.resolve("token"), "token");
        write(aws.resolve("process"), credentials());
        write(aws.resolve("sso/cache/" + hash("SHA-1", "work")), """
                {"accessToken": "t", "expiresAt": "%s", "region": "us-east-1", "startUrl": "%s"}""".formatted(LATER, here));
        write(aws.resolve("login/cache/" + hash("SHA-256", ROLE_ARN)), """
                {"clientId": "c", "dpopKey": "k", "refreshToken": "r", "accessToken": {"accessKeyId": "%s",
                 "secretAccessKey": "s", "sessionToken": "t", "accountId": "1", "expiresAt": "%s"}}""".formatted(provider, LATER));
        String profile = switch (provider) {
            case PROFILE -> "aws_access_key_id = PROFILE\naws_secret_access_key = s";
            case PROCESS -> "credential_process = cat ~/.aws/process";
            case ROLE ->
                "role_arn = " + ROLE_ARN
                        + "\nsource_profile = own\n[profile own]\naws_access_key_id = own\naws_secret_access_key = s";
            case SINGLE_SIGN_ON ->
                "sso_session = work\nsso_account_id = 1\nsso_role_name = reader\n[sso-session work]\nsso_region = us-east-1\nsso_start_url = "
                        + here;
            case LOGIN -> "login_session = " + ROLE_ARN;
            default -> "";
        };
        write(aws.resolve("config"), "[default]\nregion = us-east-1\n" + profile + "\n");
        String variables = switch (provider) {
            case VARIABLES -> "AWS_ACCESS_KEY_ID=VARIABLES AWS_SECRET_ACCESS_KEY=s";
            case WEB_IDENTITY -> "AWS_ROLE_ARN=" + ROLE_ARN + " AWS_WEB_IDENTITY_TOKEN_FILE=\"$HOME/.aws/token\"";
            case CONTAINER -> "AWS_CONTAINER_CREDENTIALS_FULL_URI=" + here + "/container";
            case INSTANCE -> "AWS_EC2_METADATA_DISABLED=false";
            default -> "";
        };
        return "unset ${!AWS_@}; export JAVA_OPTS=-Djdk.net.hosts.file=/dev/null AWS_REGION=us-east-1 AWS_ENDPOINT_URL="
                + here + " AWS_EC2_METADATA_SERVICE_ENDPOINT=" + here + " AWS_EC2_METADATA_DISABLED=true " + variables
                + "; ";
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }

    private static String hash(String algorithm, String name) throws NoSuchAlgorithmException {
        return HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(name.getBytes(UTF_8))) + ".json";
    }

    private String credentials() {
        return """
                {"Version": 1, "AccessKeyId": "%s", "SecretAccessKey": "s", "Token": "t", "Expiration": "%s"}""".formatted(provider, LATER);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            if (path.startsWith("/bucket")) {
                signers.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"))
                        .replaceAll(".*Credential=([^/]*)/.*", "$1"));
                exchange.sendResponseHeaders(403, -1);
                return;
            }
            String action =
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8).replaceAll("Action=(\\w+).*", "$1");
            String body = switch (path) {
                case "/" -> """
                        <%1$sResponse><%1$sResult><Credentials><AccessKeyId>%2$s</AccessKeyId><SecretAccessKey>s</SecretAccessKey>
                        <SessionToken>t</SessionToken><Expiration>%3$s</Expiration></Credentials></%1$sResult></%1$sResponse>""".formatted(action, provider, LATER);
                case "/federation/credentials" -> """
                        {"roleCredentials": {"accessKeyId": "%s", "secretAccessKey": "s", "sessionToken": "t",
                         "expiration": 4102444800000}}""".formatted(provider);
                case "/latest/api/token", "/latest/meta-data/iam/security-credentials/" -> "reader";
                default -> credentials();
            };
            exchange.sendResponseHeaders(200, body.length());
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
