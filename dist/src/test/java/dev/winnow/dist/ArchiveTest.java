package dev.winnow.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Installs the archive as docs/install.md says, into a read-only folder with a space in its name. */
class ArchiveTest {
    private static final String NAME = "winnow-" + System.getProperty("winnow.version");

    @TempDir
    static Path home;

    private static Path installation;
    private static List<String> unpacked;

    @BeforeAll
    static void install() throws Exception {
        Files.createDirectories(home.resolve("cli/target"));
        Files.createSymbolicLink(
                home.resolve("cli/target/" + NAME + ".tar.gz"),
                Path.of("../cli/target", NAME + ".tar.gz").toAbsolutePath());
        bash(Files.readString(Path.of("../docs/install.md")).split("```sh\n|```", -1)[3]);
        installation = user().resolve(".local/opt/" + NAME);
        bash("chmod -R a-w ~/.local/opt");
        unpacked = listing();
    }

    /** Permissions do not stop the superuser, so this looks. */
    @AfterAll
    static void nothingWasWrittenToTheInstallation() throws Exception {
        bash("chmod -R u+w ~/.local/opt");
        assertThat(listing()).isEqualTo(unpacked);
    }

    @Test
    void runsTheDemoAndSqlOnItsIndex() throws Exception {
        assertThat(bash("winnow demo sample --rows 48000")).contains("find sample");

        assertThat(bash("winnow sql --format csv -e 'SHOW INDEXES ON parquet.`'$PWD'/sample`'"))
                .contains("trace_id", "user_id");
    }

    @Test
    void preparesAQuickStartOnceAndThenUsesIt() throws Exception {
        bash("winnow --version");

        assertThat(bash("JAVA_OPTS=-Xshare:on winnow --version 2>&1").lines())
                .containsExactly(NAME.replaceFirst("-", " "));
        assertThat(bash("find ~/.cache/winnow -name '*.jsa'")).hasLineCount(1);
    }

    @Test
    void runsWithoutAWritableCache() throws Exception {
        assertThat(bash("XDG_CACHE_HOME=/dev/null winnow --version 2>&1").lines())
                .containsExactly(NAME.replaceFirst("-", " "));
    }

    @Test
    void carriesTheClientOfS3() throws Exception {
        // Nothing listens on port 1, and only the SDK can find that out.
        String settings = "AWS_ENDPOINT_URL=http://127.0.0.1:1 AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test"
                + " AWS_REGION=us-east-1 AWS_EC2_METADATA_DISABLED=true AWS_MAX_ATTEMPTS=1";

        assertThat(bash("! " + settings + " winnow status s3://bucket/table 2>&1"))
                .contains("the store refuses the connection");
    }

    @ParameterizedTest
    @EnumSource
    void carriesEachCredentialsProvider(AwsMock.Provider provider) throws Exception {
        try (AwsMock aws = new AwsMock(provider)) {
            assertThat(bash(aws.setUp(user()) + "! winnow find s3://bucket/table TRUE 2>&1"))
                    .contains("permission denied");
            assertThat(aws.signers()).containsExactly(provider.name());
        } finally {
            bash("rm -r ~/.aws");
        }
    }

    @Test
    void completesCommandsAndOptions() throws Exception {
        String complete = "set +e; source ~/.local/share/bash-completion/completions/winnow; COMP_WORDS=(%s);"
                + " COMP_LINE=${COMP_WORDS[*]} COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _complete_winnow;"
                + " echo ${COMPREPLY[*]}";

        assertThat(bash(complete.formatted("winnow exp"))).isEqualTo("explain\n");
        assertThat(bash(complete.formatted("winnow find --no-i"))).isEqualTo("--no-index\n");
    }

    @Test
    void hasAJarForEachLineOfSpark() {
        assertThat(installation.resolve("spark").toFile().list())
                .containsExactlyInAnyOrder(
                        "winnow-spark-3.5_2.12.jar", "winnow-spark-4.1_2.13.jar", "winnow-spark-4.3_2.13.jar");
    }

    private static Path user() {
        return home.resolve("a user");
    }

    private static List<String> listing() throws IOException {
        try (Stream<Path> paths = Files.walk(installation)) {
            return paths.map(path -> path + " " + path.toFile().lastModified())
                    .sorted()
                    .toList();
        }
    }

    private static String bash(String script) throws Exception {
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
