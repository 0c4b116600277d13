package dev.winnow.s3server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Stands for the network between clients and an HTTP server on loopback. It changes no byte that it passes on. */
public final class Relay implements Closeable {
    /** What becomes of a request. */
    public enum Fate {
        PASS,
        THROTTLE(503, "SlowDown"),
        /** Answered with 200 and no body, as by a server that fails while it answers. */
        EMPTY(200, ""),
        REJECT(400, "InvalidRequest"),
        DENY(403, "AccessDenied"),
        ARCHIVED(403, "InvalidObjectState"),
        /** Never answered. */
        STALL,
        /** The connection drops halfway through the request's body, or if it has none, the answer's. */
        CUT;

        private final int status;
        private final String code;

        Fate() {
            this(0, "");
        }

        Fate(int status, String code) {
            this.status = status;
            this.code = code;
        }
    }

    private static final Pattern LENGTH = header("content-length");
    private static final Pattern RANGE = header("range");
    private static final Pattern ENCRYPTION = header("x-amz-server-side-encryption-?([\\w-]*)");
    private static final Pattern ANY = header("([\\w-]+)");
    private static final int BLANK_LINE = 0x0D0A0D0A;

    private final int serverPort;
    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private final AtomicInteger roundTrips = new AtomicInteger();
    private final LongAdder bytes = new LongAdder();
    private volatile Duration delay = Duration.ZERO;
    private volatile Function<Request, Fate> policy = request -> Fate.PASS;

    @FunctionalInterface
    private interface Loop {
        void run() throws IOException, InterruptedException;
    }

    Relay(int serverPort) throws IOException {
        this.serverPort = serverPort;
        listener = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
        spawn(() -> {
            while (true) {
                Socket client = listener.accept();
                spawn(() -> serve(client));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    public void delayBy(Duration each) {
        delay = each;
    }

    /** The policy runs before the server sees the request. */
    public void decideBy(Function<Request, Fate> policy) {
        this.policy = policy;
    }

    /** Forgets the requests and bytes so far. */
    public void resetCounts() {
        requests.clear();
        roundTrips.set(0);
        bytes.reset();
    }

    public List<Request> requests() {
        return List.copyOf(requests);
    }

    /** The longest chain of requests of which each arrived after the answer to the one before. */
    public int roundTrips() {
        return roundTrips.get();
    }

    /** The bytes of all answers. */
    public long bytes() {
        return bytes.sum();
    }

    private void serve(Socket client) throws IOException, InterruptedException {
        sockets.add(client);
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            InputStream in = new BufferedInputStream(client.getInputStream());
            AtomicBoolean cutAnswer = new AtomicBoolean();
            spawn(() -> answer(server, client, cutAnswer));
            while (true) {
                String head = readHead(in);
                String[] words = head.split(" ", 3);
                Map<String, String> encryption = headers(ENCRYPTION, head);
                Request request = new Request(
                        words[0],
                        words[1],
                        value(RANGE, head, ""),
                        encryption,
                        headers(ANY, head),
                        roundTrips.get() + 1);
                requests.add(request);
                Thread.sleep(delay.toMillis());
                Fate fate = policy.apply(request);
                roundTrips.accumulateAndGet(request.roundTrip(), Math::max);
                if (fate == Fate.STALL) {
                    in.transferTo(OutputStream.nullOutputStream());
                    return;
                }
                if (fate.status != 0) {
                    refuse(client, fate.status, fate.code);
                    return;
                }
                long length = Long.parseLong(value(LENGTH, head, "0"));
                cutAnswer.set(fate == Fate.CUT);
                server.getOutputStream().write(head.getBytes(ISO_8859_1));
                copy(in, server, fate == Fate.CUT ? length / 2 : length);
                if (fate == Fate.CUT && length > 0) {
                    return;
                }
            }
        } finally {
            sockets.remove(client);
        }
    }

    private void answer(Socket server, Socket client, AtomicBoolean cut) throws IOException {
        try (client) {
            InputStream in = server.getInputStream();
            byte[] buffer = new byte[1 << 16];
            for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                String start = cut.get() ? new String(buffer, 0, count, ISO_8859_1) : "";
                if (!start.isEmpty() && !start.startsWith("HTTP/1.1 100")) {
                    int body = start.indexOf("\r\n\r\n") + 4;
                    client.getOutputStream().write(buffer, 0, body + (count - body) / 2);
                    return;
                }
                bytes.add(count);
                client.getOutputStream().write(buffer, 0, count);
            }
        }
    }

    private static void refuse(Socket client, int status, String code) throws IOException {
        String body = code.isEmpty() ? "" : "<Error><Code>" + code + "</Code></Error>";
        String head = "HTTP/1.1 " + status + " " + code + "\r\nConnection: close\r\nContent-Length: " + body.length();
        client.getOutputStream().write((head + "\r\n\r\n" + body).getBytes(ISO_8859_1));
    }

    private static String readHead(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        for (int lastFour = 0; lastFour != BLANK_LINE; ) {
            int next = in.read();
            if (next < 0) {
                throw new EOFException();
            }
            head.append((char) next);
            lastFour = lastFour << 8 | next;
        }
        return head.toString();
    }

    private static void copy(InputStream in, Socket to, long length) throws IOException {
        for (long left = length; left > 0; ) {
            byte[] part = in.readNBytes((int) Math.min(left, 1 << 16));
            if (part.length == 0) {
                throw new EOFException();
            }
            to.getOutputStream().write(part);
            left -= part.length;
        }
    }

    private static Map<String, String> headers(Pattern names, String head) {
        return names.matcher(head)
                .results()
                .collect(Collectors.toMap(
                        found -> found.group(1).toLowerCase(Locale.ROOT), found -> found.group(2), (a, b) -> a));
    }

    private static Pattern header(String name) {
        return Pattern.compile("(?im)^" + name + ": *(.*)$");
    }

    private static String value(Pattern header, String head, String otherwise) {
        Matcher found = header.matcher(head);
        return found.find() ? found.group(1) : otherwise;
    }

    private static void spawn(Loop loop) {
        Thread thread = new Thread(
                () -> {
                    try {
                        loop.run();
                    } catch (IOException | InterruptedException e) {
                        // A closed socket is how each loop ends.
                    }
                },
                "relay");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
