package dev.winnow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.output.Json;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Headless Chromium, driven by the few WebDriver commands that the page's test needs. */
final class Browser implements AutoCloseable {
    static final String ENTER = "\uE007";
    static final String TAB = "\uE004";
    static final String END = "\uE010";

    private final Process driver;
    private final String session;

    static Optional<Path> findDriver() {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> Path.of(directory, "chromedriver"))
                .filter(Files::isExecutable)
                .findFirst();
    }

    Browser(Path executable) throws IOException {
        driver = new ProcessBuilder(executable.toString(), "--port=0")
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            String port = driver.inputReader(UTF_8)
                    .lines()
                    .filter(line -> line.contains("successfully on port"))
                    .findFirst()
                    .orElseThrow()
                    .replaceAll("\\D", "");
            List<String> flags = new ArrayList<>(List.of(
                    "--headless",
                    "--disable-gpu",
                    "--disable-quic",
                    "--disable-dev-shm-usage",
                    "--no-first-run",
                    "--disable-background-networking",
                    "--disable-component-update",
                    "--disable-sync"));
            // Chromium refuses to start its sandbox as root.
            if (System.getProperty("user.name").equals("root")) {
                flags.add("--no-sandbox");
            }
            Map<String, Object> wishes =
                    Map.of("goog:chromeOptions", Map.of("args", flags), "goog:loggingPrefs", Map.of("browser", "ALL"));
            String sessions = "http://127.0.0.1:" + port + "/session";
            session = sessions + "/"
                    + post(sessions, Map.of("capabilities", Map.of("alwaysMatch", wishes)))
                            .json("/value/sessionId")
                            .get(0);
        } catch (IOException | RuntimeException | AssertionError e) {
            driver.destroy();
            throw e;
        }
    }

    void open(URI page, int width) throws IOException {
        boolean phone = width < 600;
        devTools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", phone ? 640 : 800, "deviceScaleFactor", 1, "mobile", phone));
        post(session + "/url", Map.of("url", "about:blank"));
        post(session + "/url", Map.of("url", page.toString()));
        settle();
    }

    /** Presses one of the browser's own buttons: back, forward or refresh. */
    void navigate(String button) {
        post(session + "/" + button, Map.of());
        settle();
    }

    URI address() throws IOException {
        return URI.create(get(session + "/url"));
    }

    void useTheme(String theme) {
        devTools(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", theme))));
    }

    void saveDownloadsIn(Path directory) {
        devTools("Browser.setDownloadBehavior", Map.of("behavior", "allow", "downloadPath", directory.toString()));
    }

    /** Gives an element the focus, and presses keys. */
    void press(String selector, String keys) throws IOException {
        post(element(selector) + "/value", Map.of("text", keys));
        settle();
    }

    /** What a screen reader calls an element. */
    String label(String selector) throws IOException {
        return get(element(selector) + "/computedlabel");
    }

    boolean hasFocus(String selector) throws IOException {
        return holds("e === document.activeElement", selector);
    }

    /** Whether all of the first element that matches lies on the screen. */
    boolean isInSight(String selector) throws IOException {
        return holds(
                "e.checkVisibility() && box.top >= 0 && box.bottom <= innerHeight && box.right <= innerWidth",
                selector);
    }

    private boolean holds(String test, String selector) throws IOException {
        String script = "const e = document.querySelector(arguments[0]), box = e.getBoundingClientRect(); return ";
        return Boolean.parseBoolean(run(script + test, selector).json("/value").get(0));
    }

    void click(String selector) throws IOException {
        post(element(selector) + "/click", Map.of());
        settle();
    }

    /** Replaces a field's text, and presses Enter. */
    void enter(String selector, String text) throws IOException {
        post(element(selector) + "/clear", Map.of());
        press(selector, text + ENTER);
    }

    /** The text of each visible element that matches. */
    List<String> texts(String selector) throws IOException {
        return run(
                        "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e => e.textContent)",
                        selector)
                .json("/value/*");
    }

    String evaluate(String expression) throws IOException {
        return run("return String(" + expression + ")", "").json("/value").get(0);
    }

    /** What the console has shown since the last call, such as exceptions and breaches of the page's policy. */
    List<String> console() throws IOException {
        return post(session + "/se/log", Map.of("type", "browser")).json("/value/*/message");
    }

    void screenshot(Path file) throws IOException {

        Files.createDirectories(file.getParent());
        Files.write(file, Base64.getDecoder().decode(get(session + "/screenshot")));
    }

    /** The page marks what it is waiting for. */
    private void settle() {
        String script =
                "const check = () => document.querySelector('[aria-busy=true]') ? setTimeout(check, 20) : arguments[0](); setTimeout(check, 50)";
        post(session + "/execute/async", Map.of("script", script, "args", List.of()));
    }

    private void devTools(String command, Map<String, ?> parameters) {
        post(session + "/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
    }

    private static String get(String address) throws IOException {
        return Served.send(HttpRequest.newBuilder(URI.create(address)))
                .json("/value")
                .get(0);
    }

    private Winnow.Result run(String script, String argument) {
        return post(session + "/execute/sync", Map.of("script", script, "args", List.of(argument)));
    }

    private String element(String selector) throws IOException {
        return session + "/element/"
                + post(session + "/element", Map.of("using", "css selector", "value", selector))
                        .json("/value/element-.+")
                        .get(0);
    }

    private static Winnow.Result post(String address, Map<String, ?> body) {
        Winnow.Result result = Served.send(HttpRequest.newBuilder(URI.create(address))
                .POST(HttpRequest.BodyPublishers.ofString(new Json(ZoneOffset.UTC).text(body))));
        assertThat(result.status()).as(result.out()).isEqualTo(200);
        return result;
    }

    @Override
    public void close() {
        try {
            Served.send(HttpRequest.newBuilder(URI.create(session)).DELETE());
        } finally {
            driver.destroy();
        }
    }
}
