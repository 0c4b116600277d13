package dev.winnow.build;

import dev.winnow.Remedy;
import dev.winnow.index.Definition;
import dev.winnow.index.IndexFile;
import dev.winnow.index.KeySegment;
import dev.winnow.index.Postings;
import dev.winnow.index.Zones;
import dev.winnow.key.Keys;
import dev.winnow.manifest.Coverage;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.spi.data.RowRanges;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;

/**
 * Checks that a key segment has every key of its live zones. Probing each would jump all over a large segment, so both
 * sides are read once in order and compared by a digest of each zone's fingerprints; one key a zone is also probed.
 */
record KeyCheck(Manifest manifest, Definition index, Coverage.Part part, Job job) {
    /** Neighbouring zones of one row group, from {@code first} up to {@code end}. */
    private record Run(TableFile file, int group, int first, int end) {}

    List<String> check() {
        KeySegment segment = part.segment();
        long[] digests = new long[segment.zones().count()];
        try (IndexFile.Reader reader = segment.file().reader(new LongAdder())) {
            int shift = Keys.BITS - segment.bits();
            segment.forEach(reader, 0, Long.MAX_VALUE, (key, zone) -> digests[zone] += digest(key >>> shift));
        }
        List<Run> runs = runs();
        job.begin("Checking " + index.name(), runs.size());
        return Verifier.problemsIn(runs, run -> check(run, digests));
    }

    private List<Run> runs() {
        Zones zones = part.segment().zones();
        List<Run> runs = new ArrayList<>();
        for (int first = 0, end; first < zones.count(); first = end) {
            end = first + 1;
            if (part.fileNumberOf(first) != Coverage.DEAD) {
                TableFile file = manifest.files().get(part.fileNumberOf(first));
                int group = file.groupOf(zones.start(first));
                while (end < zones.count()
                        && zones.file(end) == zones.file(first)
                        && zones.start(end) == zones.end(end - 1)
                        && zones.end(end) <= file.groupStarts()[group + 1]) {
                    end++;
                }
                runs.add(new Run(file, group, first, end));
            }
        }
        return runs;
    }

    private Optional<String> check(Run run, long[] digests) {
        KeySegment segment = part.segment();
        Zones zones = segment.zones();
        TableFile.Slice slice =
                new TableFile.Slice(run.file, run.group, RowRanges.of(zones.start(run.first), zones.end(run.end - 1)));
        long[] stored = new long[run.end - run.first];
        long[] samples = new long[stored.length];
        manifest.data().read(run.file, (source, footer) -> {
            try (KeyReader reader = new KeyReader(index.keys(), slice, source, footer)) {
                Postings postings = new Postings(segment.bits(), 0);
                for (int i = 0; i < stored.length; i++) {
                    postings.truncate(0);
                    reader.read(
                            zones.end(run.first + i) - zones.start(run.first + i),
                            (keys, count) -> postings.addKeys(keys, count, 0));
                    postings.sort();
                    for (int posting = 0; posting < postings.size(); posting++) {
                        stored[i] += digest(postings.fingerprint(posting));
                    }
                    samples[i] = postings.size() == 0 ? -1 : postings.fingerprint(0) << (Keys.BITS - segment.bits());
                }
            }
            return true;
        });

        job.advance(1);
        try (IndexFile.Reader reader = segment.file().reader(new LongAdder())) {
            for (int i = 0; i < stored.length; i++) {
                BitSet found = new BitSet();
                if (samples[i] >= 0) {
                    segment.cursor(reader).probe(samples[i], found::set);
                }
                if (stored[i] != digests[run.first + i] || (samples[i] >= 0 && !found.get(run.first + i))) {
                    return Optional.of("The index " + index.name() + " disagrees with the values in "
                            + manifest.locate(run.file) + ". " + Remedy.REBUILD);
                }
            }
        }
        return Optional.empty();
    }

    private static long digest(long fingerprint) {
        return Keys.combine(fingerprint, 0);
    }
}
