package dev.winnow.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FullArchiveTest extends ArchiveTest {
    FullArchiveTest() {
        super("winnow-", "a user");
    }

    @Test
    void runsTheDemoAndSqlOnItsIndex() throws Exception {
        assertThat(bash("winnow demo sample --rows 48000")).contains("find sample");

        assertThat(bash("winnow sql --format csv -e 'SHOW INDEXES ON parquet.`'$PWD'/sample`'"))
                .contains("trace_id", "user_id");
    }

    @Test
    @EnabledIfSystemProperty(
            named = "winnow.slow",
            matches = "true",
            disabledReason = "Takes a minute: -Dwinnow.slow=true")
    void sparkStartsFromSavedClassesAfterFiveStarts() throws Exception {
        String own = "export XDG_CACHE_HOME=$PWD/cache WINNOW_INDEX_ROOT=$PWD/untouched; ";
        bash(own + "for _ in 1 2 3 4 5; do winnow rewrite --sort-by id --help; done; test ! -e untouched");

        assertThat(bash(own + "JAVA_OPTS=-Xlog:class+load winnow sql -e 'SELECT 42' | grep 'spark.SparkContext '"))
                .contains("shared objects file");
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
    void sparksCodecsRunOnEveryPlatform() throws Exception {
        Map<String, Set<String>> platforms = NativeLibraries.platformsIn(installation.resolve("lib/spark"));

        for (String library : List.of("brotli", "lz4", "snappyjava", "zstd")) {
            assertThat(platforms.get(library)).as(library).isEqualTo(NativeLibraries.PLATFORMS);
        }
    }

    @Test
    void hasAJarForEachLineOfSpark() {
        assertThat(installation.resolve("spark").toFile().list())
                .containsExactlyInAnyOrder(
                        "winnow-spark-3.5_2.12.jar", "winnow-spark-4.1_2.13.jar", "winnow-spark-4.3_2.13.jar");
    }
}
