package dev.winnow.manifest;

import dev.winnow.index.Definition;
import dev.winnow.index.FileNames;
import dev.winnow.index.IndexStore.Stored;
import dev.winnow.index.KeySegment;
import dev.winnow.index.Segment;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Some index files, read when first needed, for use with the manifests of one snapshot. Thread-safe. Any method may throw {@link
 * dev.winnow.index.UnusableIndexException}; {@link IndexFiles} then goes on with a view that lacks that file.
 */
public final class IndexView {
    /** Queries of files that the index lacks may each bring a manifest of their own. */
    private static final int MAX_COVERAGES = 16;

    private final List<Stored> files;
    private final LongAdder meter;
    private final Map<List<Object>, Coverage> coverages = new HashMap<>();
    private @Nullable List<Definition> definitions;
    private @Nullable Matched matched;

    /** The zone maps of one listing's files. */
    private record Matched(
            List<Storage.Entry> listing, FileMatcher matcher, Map<FileIdentity, ZoneMapSegment.Entry> zoneMaps) {}

    /** The files come newest first. */
    IndexView(List<Stored> files, LongAdder meter) {
        this.files = files;
        this.meter = meter;
    }

    /** Frees what has been worked out. */
    synchronized void forget() {
        matched = null;
        coverages.clear();
    }

    public List<Stored> files() {
        return files;
    }

    /** In the order of their names. */
    public synchronized List<Definition> definitions() {
        if (definitions == null) {
            List<Definition> read = new ArrayList<>();
            for (Stored file : files) {
                if (file.isDefinition()) {
                    read.add(file.definition(meter));
                }
            }
            read.sort((a, b) -> a.name().compareTo(b.name()));
            definitions = read;
        }
        return definitions;
    }

    /** Those that count most come first. */
    public List<ZoneMapSegment> zoneMapSegments() {
        List<ZoneMapSegment> segments = new ArrayList<>();
        for (Stored file : files) {
            if (file.isZoneMap()) {
                segments.add(file.zoneMap(meter));
            }
        }
        putCurrentFirst(segments);
        return segments;
    }

    /** The table that the definitions name; empty if none does. */
    public String owner() {
        for (Stored file : files) {
            if (file.isDefinition() && !file.table(meter).isEmpty()) {
                return file.table(meter);
            }
        }
        return "";
    }

    /** Every version of a data file that some segment names, perhaps more than once. */
    public List<FileIdentity> recordedFiles() {
        List<FileIdentity> recorded = new ArrayList<>();
        for (Stored file : files) {
            if (file.isZoneMap()) {
                recorded.addAll(file.zoneMap(meter).files().identities());
            } else if (file.isKeySegment()) {
                recorded.addAll(file.keySegment(meter).files().identities());
            }
        }
        return recorded;
    }

    /** The files of the zone maps under whose paths nothing is listed. */
    public synchronized List<FileIdentity> unlisted(List<Storage.Entry> listing) {
        FileMatcher matcher = new FileMatcher(listing, this::recordedFiles);
        List<FileIdentity> unlisted = new ArrayList<>();
        for (ZoneMapSegment segment : zoneMapSegments()) {
            for (ZoneMapSegment.Entry entry : segment.entries()) {
                // The first test spares a table that has only grown from reading its footers again.
                if (matcher.position(segment, entry.number()) == PathTable.NONE
                        && matcher.position(entry.identity().path()) == PathTable.NONE) {
                    unlisted.add(entry.identity());
                }
            }
        }
        return unlisted;
    }

    /** See {@link Storage.Filter#landmarks}. */
    public List<String> landmarks() {
        return zoneMapSegments().stream()
                .flatMap(segment -> segment.landmarks().stream())
                .toList();
    }

    /** The newest entry for each of the listed files that has one, by its listed identity. */
    public Map<FileIdentity, ZoneMapSegment.Entry> zoneMaps(List<Storage.Entry> listing) {
        return match(listing).zoneMaps;
    }

    public Map<FileIdentity, ZoneMapSegment.Entry> zoneMaps(Manifest manifest) {
        return zoneMaps(manifest.listing());
    }

    @SuppressWarnings("ReferenceEquality") // Comparing two listings would take as long as matching one.
    private synchronized Matched match(List<Storage.Entry> listing) {
        if (matched == null || matched.listing != listing) {
            FileMatcher matcher = new FileMatcher(listing, this::recordedFiles);
            matched = new Matched(listing, matcher, new ListedZoneMaps(matcher, listing.size(), zoneMapSegments()));
        }
        return matched;
    }

    private static <S extends Segment> void putCurrentFirst(List<S> segments) {
        if (segments.size() > 1) {
            segments.sort((a, b) -> Boolean.compare(b.isCurrent(), a.isCurrent()));
        }
    }

    public synchronized Coverage coverage(Definition definition, Manifest manifest) {
        String id = definition.keys().id();
        Coverage coverage = coverages.get(List.of(id, manifest));
        if (coverage == null) {
            List<KeySegment> segments = new ArrayList<>();
            for (Stored file : files) {
                if (file.isKeySegment() && FileNames.indexOf(file.name()).equals(id)) {
                    segments.add(file.keySegment(meter));
                }
            }
            putCurrentFirst(segments);
            coverage = new Coverage(definition, segments, manifest, match(manifest.listing()).matcher);
            if (coverages.size() >= MAX_COVERAGES) {
                coverages.keySet().removeIf(key -> !key.contains(manifest));
            }
            coverages.put(List.of(id, manifest), coverage);
        }
        return coverage;
    }
}
