package dev.winnow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.docs.Terminal;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class SlowClientsTest {
    @Test
    @Timeout(120)
    void clientsThatDoNotReadCannotUseUpTheHeap(@TempDir Path home) throws Exception {
        DuckDb.write(
                home.resolve("t/a.parquet"),
                "SELECT range AS id, repeat('€' || md5(id::VARCHAR), 30) AS text FROM range(10000)");
        Terminal terminal = new Terminal(home);
        // More cores mean more answers at once.
        terminal.set("JDK_JAVA_OPTIONS", "-Xmx256m -XX:ActiveProcessorCount=8");
        Path messages = home.resolve("messages");
        Process server = terminal.prepare("exec winnow serve t")
                .redirectError(messages.toFile())
                .start();
        List<Socket> clients = new ArrayList<>();
        try {
            URI find = URI.create(server.inputReader().readLine().replace("/?", "/api/find?"));
            for (int i = 0; i < 60; i++) {
                Socket client = new Socket();
                clients.add(client);
                client.setReceiveBufferSize(4_096);
                client.connect(new InetSocketAddress(find.getHost(), find.getPort()));
                String request = "GET /api/find?predicate=TRUE&limit=100000&" + find.getQuery()
                        + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
                client.getOutputStream().write(request.getBytes(UTF_8));
            }
            List<String> statuses = new ArrayList<>();
            for (Socket client : clients) {
                statuses.add(new String(client.getInputStream().readNBytes(12), UTF_8));
            }

            assertThat(Set.copyOf(statuses))
                    .as(Files.readString(messages))
                    .containsOnly("HTTP/1.1 200", "HTTP/1.1 503");
            assertThat(Served.send(HttpRequest.newBuilder(URI.create(find + "&predicate=id%3D7")))
                            .json("/rows/*/id"))
                    .containsExactly("7");
            assertThat(Files.readString(messages)).doesNotContain("winnow: ");
        } finally {
            for (Socket client : clients) {
                client.close();
            }
            server.destroy();
            server.waitFor();
        }
    }
}
