package dev.winnow.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.UsageException;
import dev.winnow.spi.storage.Location;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LocationTest {
    @Test
    void takesThePathAsItIsWritten() {
        assertThat(Location.parse("S3://bucket/a b/%20+é?x#y/"))
                .isEqualTo(new Location("s3", "bucket", "a b/%20+é?x#y"));
        assertThat(Location.parse("hdfs:///t")).isEqualTo(new Location("hdfs", "", "t"));
        assertThat(Location.parse("hdfs://host:8020/user/a@b").authority()).isEqualTo("host:8020");
        assertThat(Location.parse("abfs://container@account.example/t=1:2").path())
                .isEqualTo("t=1:2");
        assertThat(Location.parse("s3://bucket").resolve("x").toString()).isEqualTo("s3://bucket/x");
    }

    @Test
    void refusesCredentialsWithoutShowingThem() {
        for (String text :
                List.of("s3a://KEY:hush@bucket/t", "s3a://KEY:hu/sh+hush@bucket", "s3://KEY:/hush@bucket/t")) {
            assertThatThrownBy(() -> Location.parse(text))
                    .isInstanceOf(UsageException.class)
                    .hasMessageContaining("credentials")
                    .hasMessageNotContaining("hush");
        }
    }

    @Test
    void anyTextIsALocationOrWrongUsage() {
        SplittableRandom random = new SplittableRandom(1);
        List<String> pieces = List.of("s3", "://", "/", ":", "@", "8020", "[", "\n", "%", "a");
        for (int round = 0; round < 20_000; round++) {
            String text = random.ints(random.nextInt(9), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            try {
                Location location = Location.parse(text);
                assertThat(location.path()).doesNotStartWith("/").doesNotEndWith("/");
            } catch (UsageException refused) {
                assertThat(refused.getMessage()).contains("location");
            }
        }
    }
}
