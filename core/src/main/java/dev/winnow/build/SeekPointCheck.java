package dev.winnow.build;

import dev.winnow.Remedy;
import dev.winnow.index.IndexFile;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.spi.storage.FileIdentity;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Checks recorded seek points by finding them again. */
record SeekPointCheck(Manifest manifest, Job job) {
    List<String> check(Map<FileIdentity, ZoneMapSegment.Entry> zoneMaps) {
        job.begin("Checking seek points", manifest.files().size());
        return Verifier.problemsIn(manifest.files(), file -> check(file, zoneMaps.get(file.identity())));
    }

    private Optional<String> check(TableFile file, ZoneMapSegment.@Nullable Entry entry) {
        job.advance(1);
        if (entry == null || !entry.hasCurrentSeekPoints()) {
            return Optional.empty();
        }
        List<byte[]> recorded;
        try (IndexFile.Reader reader = entry.segment().file().reader(new LongAdder())) {
            recorded = entry.seekPoints(reader);
        }
        return manifest.data().read(file, (source, footer) -> {
            for (int group = 0; group < recorded.size(); group++) {
                job.checkCancelled();
                if (footer.contradicts(source, group, recorded.get(group))) {
                    return Optional.of("The seek points of " + manifest.locate(file) + " disagree with its pages. "
                            + Remedy.REBUILD);
                }
            }
            return Optional.empty();
        });
    }
}
