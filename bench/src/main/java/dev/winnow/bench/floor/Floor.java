package dev.winnow.bench.floor;

import dev.winnow.bench.floor.PageReader.Codec;
import dev.winnow.bench.measure.Answer;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Processes;
import dev.winnow.bench.measure.Query;
import dev.winnow.bench.measure.Question;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.xerial.snappy.Snappy;

/** The floors of a lookup in a table whose files have equally many rows. Each Snappy library is one contender. */
public record Floor(List<Path> files, long rowsPerFile) {
    private static final Duration WARM_UP = Duration.ofSeconds(2);
    private static final List<Codec> SNAPPY = List.of(Codec.SNAPPY_JAVA, Codec.AIRCOMPRESSOR);

    public List<Contender> inThisProcess(Question question) {
        return SNAPPY.stream()
                .map(codec -> reading(name("floor", codec), codec, false, question))
                .toList();
    }

    /** All the pages that a row of a Zstandard table needs, dictionaries included. */
    public Contender wholeZstdPages(Question question) {
        return reading("whole pages", Codec.ZSTD_JNI, true, question);
    }

    private Contender reading(String name, Codec codec, boolean withDictionaries, Question question) {
        PageReader reader = new PageReader(codec);
        return new Contender(name, question, WARM_UP, query -> {
            RowPages row = locate(query, withDictionaries);
            long start = System.nanoTime();
            long bytes = reader.read(row.file(), row.pages());
            long nanos = System.nanoTime() - start;
            row.checkRead(bytes);
            return new Answer(nanos, Optional.empty());
        });
    }

    /** Makes a class-data archive for each library in the scratch directory. */
    public List<Contender> asNewProcess(Question question, Path scratch) throws Exception {
        String classPath = String.join(":", jar(PageReader.class), jar(Snappy.class), jar(SnappyDecompressor.class));
        List<Contender> contenders = new ArrayList<>();
        for (Codec codec : SNAPPY) {
            Path archive = scratch.resolve(codec + ".jsa");
            Processes.run(command(
                    "-XX:ArchiveClassesAtExit=" + archive, classPath, codec, RowPages.locate(files.get(0), 0, false)));
            contenders.add(new Contender(name("JVM floor", codec), question, Contender.CACHE_WARM_UP, query -> {
                RowPages row = locate(query, false);
                List<String> command = command("-XX:SharedArchiveFile=" + archive, classPath, codec, row);
                long start = System.nanoTime();
                String output = Processes.run(command);
                long nanos = System.nanoTime() - start;
                row.checkRead(Long.parseLong(output.lines().findFirst().orElseThrow()));
                return new Answer(nanos, Optional.empty());
            }));
        }
        return contenders;
    }

    private static List<String> command(String archiveOption, String classPath, Codec codec, RowPages row) {
        List<String> arguments =
                new ArrayList<>(List.of(codec.name(), row.file().toString()));
        Arrays.stream(row.pages()).mapToObj(Long::toString).forEach(arguments::add);
        // -Xshare:on fails where the archive is not used, which would raise the floor unseen.
        List<String> options =
                List.of(archiveOption, "-Xshare:on", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData");
        return Processes.java(options, classPath, PageReader.class.getName(), arguments);
    }

    private RowPages locate(Query query, boolean withDictionaries) throws IOException {
        long seq = query.seqs().get(0);
        return RowPages.locate(files.get((int) (seq / rowsPerFile)), seq % rowsPerFile, withDictionaries);
    }

    private static String name(String floor, Codec codec) {
        return floor + ", " + codec.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static String jar(Class<?> member) throws URISyntaxException {
        return Path.of(member.getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toString();
    }
}
