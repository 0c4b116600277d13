package dev.winnow.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What holds for both archives. Each is installed as docs/install.md says, into a read-only folder. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ArchiveTest {
    private static final String VERSION = System.getProperty("winnow.version");
    static final String NAME = "winnow-" + VERSION;

    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?!https?:|#)([^#)\\s]+)");

    /** The working directory of every script. */
    Path home;

    Path installation;

    private final String prefix;
    private final String userName;
    private List<String> unpacked;

    /** Takes the file's name up to its version, and the name of the home folder to install it in. */
    ArchiveTest(String prefix, String userName) {
        this.prefix = prefix;
        this.userName = userName;
    }

    @BeforeAll
    void install(@TempDir Path directory) throws Exception {
        home = directory;
        Files.createDirectories(home.resolve("cli"));
        // Both archives lie there, and the command must pick one.
        Files.createSymbolicLink(home.resolve("cli/target"), archive().getParent());
        List<String> blocks =
                List.of(Files.readString(Path.of("../docs/install.md")).split("```(sh\n)?", -1));
        bash(block(blocks, "cli/target/" + prefix + "*") + block(blocks, "ln -sf"));
        installation = user().resolve(".local/opt/" + NAME);
        bash("chmod -R a-w ~/.local/opt");
        unpacked = listing();
    }

    private static String block(List<String> blocks, String words) {
        return blocks.stream()
                .filter(block -> block.startsWith("mkdir") && block.contains(words))
                .findFirst()
                .orElseThrow();
    }

    /** Permissions do not stop the superuser, so this looks. */
    @AfterAll
    void nothingWasWrittenToTheInstallation() throws Exception {
        bash("chmod -R u+w ~/.local/opt");
        assertThat(listing()).isEqualTo(unpacked);
    }

    @Test
    void preparesAQuickStartOnceAndThenUsesIt() throws Exception {
        assertThat(bash("JAVA_OPTS=-Xshare:on winnow --version 2>&1").lines()).containsExactly("winnow " + VERSION);
        assertThat(bash("find ~/.cache/winnow -name '*.jsa'")).hasLineCount(1);
    }

    @Test
    void preparingTheQuickStartLeavesTheUsersIndexRootAlone() throws Exception {
        bash("XDG_CACHE_HOME=$PWD/anew WINNOW_INDEX_ROOT=$PWD/own-root winnow --version");

        assertThat(bash("find anew -name '*.jsa'")).hasLineCount(1);
        assertThat(home.resolve("own-root")).doesNotExist();
    }

    @Test
    void nativeCodeRunsOnEveryPlatform() throws IOException {
        for (String folder : List.of("lib", "lib/lakes")) {
            assertThat(NativeLibraries.platformsIn(installation.resolve(folder)))
                    .allSatisfy(
                            (library, found) -> assertThat(found).as(library).isEqualTo(NativeLibraries.PLATFORMS));
        }
        Map<String, Set<String>> ofCommandLine = NativeLibraries.platformsIn(installation.resolve("lib"));
        assertThat(ofCommandLine).containsKeys("brotli", "jlinenative", "lz4", "snappyjava", "zstd");
    }

    @Test
    void linksInTheManualLeadSomewhere() throws IOException {
        List<Path> pages;
        try (Stream<Path> files = Files.walk(installation)) {
            pages = files.filter(file -> file.toString().endsWith(".md")).toList();
        }
        assertThat(pages).contains(installation.resolve("docs/install.md"));
        for (Path page : pages) {
            String prose = Files.readString(page).replaceAll("(?s)(`+).*?\\1", "");
            for (MatchResult link : RELATIVE_LINK.matcher(prose).results().toList()) {
                assertThat(page.resolveSibling(link.group(1))).as("%s", page).exists();
            }
        }
    }

    Path archive() {
        return Path.of("../cli/target", prefix + VERSION + ".tar.gz").toAbsolutePath();
    }

    Path user() {
        return home.resolve(userName);
    }

    private List<String> listing() throws IOException {
        try (Stream<Path> paths = Files.walk(installation)) {
            return paths.map(path -> path + " " + path.toFile().lastModified())
                    .sorted()
                    .toList();
        }
    }

    /** Returns the standard output of a script that must succeed. */
    String bash(String script) throws Exception {
        Path out = Files.createTempFile(home, "out", "");
        Path err = Files.createTempFile(home, "err", "");
        ProcessBuilder builder = new ProcessBuilder("bash", "-ec", script)
                .directory(home.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().put("HOME", Files.createDirectories(user()).toString());
        builder.environment().put("PATH", user().resolve(".local/bin") + ":" + System.getenv("PATH"));
        builder.environment().remove("XDG_CACHE_HOME");
        Process process = builder.start();
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES)).as(script).isTrue();
            assertThat(process.exitValue())
                    .as("%s%n%s", script, Files.readString(err))
                    .isZero();
            return Files.readString(out);
        } finally {
            process.destroy();
        }
    }
}
