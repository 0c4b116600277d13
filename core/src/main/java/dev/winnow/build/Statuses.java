package dev.winnow.build;

import dev.winnow.IndexStatus;
import dev.winnow.TableStatus;
import dev.winnow.index.Definition;
import dev.winnow.index.IndexStore;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.manifest.Coverage;
import dev.winnow.manifest.IndexView;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** Measures indexes against the table as it is now. */
public final class Statuses {
    /** A table grows past its promise a little before a rebuild is worth its cost. */
    private static final int TOLERATED_DECAY = 2;

    private Statuses() {}

    public static TableStatus ofTable(Manifest manifest, IndexView view) {
        List<TableFile> files = manifest.files();
        long seekPointBytes = view.zoneMapSegments().stream()
                .mapToLong(ZoneMapSegment::seekPointBytes)
                .sum();
        return new TableStatus(
                files.size(),
                manifest.rowCount(),
                manifest.bytes(),
                view.files().stream()
                                .filter(IndexStore.Stored::isZoneMap)
                                .mapToLong(IndexStore.Stored::size)
                                .sum()
                        - seekPointBytes,
                files.stream()
                        .filter(file -> view.zoneMaps(manifest).containsKey(file.identity()))
                        .count(),
                seekPointBytes,
                view.zoneMaps(manifest).values().stream()
                        .filter(ZoneMapSegment.Entry::hasSeekPoints)
                        .count(),
                view.definitions().stream()
                        .map(definition -> ofIndex(view.coverage(definition, manifest), manifest))
                        .toList(),
                view.files().stream()
                        .map(file -> instant(file.entry().identity().modified()))
                        .max(Comparator.naturalOrder()),
                behindSince(manifest, view));
    }

    private static Optional<Instant> behindSince(Manifest manifest, IndexView view) {
        List<Coverage> indexes = view.definitions().stream()
                .map(index -> view.coverage(index, manifest))
                .toList();
        return manifest.files().stream()
                .filter(file -> indexes.stream()
                        .anyMatch(index ->
                                file.failure() != null || !index.due(file).isEmpty()))
                // A copy may keep an old modification time, but on a local disk its version says when it came.
                .map(file -> instant(
                        Math.max(file.identity().modified(), file.identity().version())))
                .min(Comparator.naturalOrder());
    }

    private static Instant instant(long nanos) {
        return Instant.EPOCH.plusNanos(nanos).truncatedTo(ChronoUnit.MILLIS);
    }

    static IndexStatus ofIndex(Coverage coverage, Manifest manifest) {
        Definition definition = coverage.definition();
        long bytes = 0;
        double keys = 0;
        double wasted = 0;
        int narrowest = Integer.MAX_VALUE;
        for (Coverage.Part part : coverage.parts()) {
            bytes += part.segment().file().size();
            keys += part.livePostings();
            wasted += Math.scalb(part.livePostings(), -part.segment().bits());
            narrowest =
                    part.liveShare() > 0 ? Math.min(narrowest, part.segment().bits()) : narrowest;
        }
        int lacking = coverage.filesDue();
        boolean outdated = coverage.parts().stream()
                .anyMatch(part -> part.liveShare() > 0 && !part.segment().isCurrent());
        boolean outgrown = definition.fpp().isPresent()
                ? narrowest < bitsNeeded(coverage, manifest) - 1
                : wasted > TOLERATED_DECAY * Definition.DEFAULT_WASTED_ZONES;

        return new IndexStatus(
                definition.name(),
                definition.keys().columnNamesIn(manifest.schema().root()),
                definition.keys().toSpec(OptionalDouble.empty()).prefix(),
                definition.fpp(),
                bytes,
                Math.round(keys),
                coverage.parts().size(),
                manifest.files().size() - lacking,
                rowsCovered(coverage, manifest),
                wasted,
                outgrown
                        ? IndexStatus.Upkeep.REBUILD
                        : lacking == 0 && !outdated ? IndexStatus.Upkeep.NONE : IndexStatus.Upkeep.REFRESH);
    }

    /** The width that the keys which are stored now call for. */
    static int bitsNeeded(Coverage coverage, Manifest manifest) {
        double keys = coverage.parts().stream()
                .mapToDouble(Coverage.Part::livePostings)
                .sum();
        long largest = manifest.mostRowsInAFile();
        double keysPerRow = keys / Math.max(1, rowsCovered(coverage, manifest));
        return coverage.definition().bitsFor(Math.round(keys), Math.round(largest * keysPerRow));
    }

    private static long rowsCovered(Coverage coverage, Manifest manifest) {
        return manifest.files().stream()
                .mapToLong(file -> file.rowCount() - coverage.uncovered(file).rowCount())
                .sum();
    }
}
