package dev.winnow.build;

import dev.winnow.index.Definition;
import dev.winnow.index.KeySegment;
import dev.winnow.index.Postings;
import dev.winnow.index.Segment;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.index.ZoneMapWriter;
import dev.winnow.index.Zones;
import dev.winnow.manifest.Coverage;
import dev.winnow.manifest.IndexView;
import dev.winnow.manifest.Manifest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Keeps chains of segments short, and clears them of dead files. */
final class Compactor {
    /**
     * A segment is merged with all smaller ones unless it is this many times their sum. A chain then has at most a
     * logarithm of segments, and each posting is rewritten a logarithm of times.
     */
    private static final int TIER_RATIO = 2;

    /** Segments below this size count as this size: rewriting them costs less than probing many. */
    private static final double SMALL_BYTES = 128 * 1024;

    /** A key segment with less than this share of live rows is rewritten. */
    private static final double MIN_LIVE_SHARE = 0.8;

    private final Manifest manifest;
    private final SegmentOutput output;
    private final Runner runner;
    private int removed;

    private record LiveEntries(ZoneMapSegment segment, List<ZoneMapSegment.Entry> entries) {
        double share() {
            return (double) entries.size() / segment.entries().size();
        }
    }

    Compactor(Manifest manifest, SegmentOutput output, Runner runner) {
        this.manifest = manifest;
        this.output = output;
        this.runner = runner;
    }

    /** The segments that were deleted so far. */
    int removed() {
        return removed;
    }

    void compactKeys(Coverage coverage) throws IOException {
        int needed = Statuses.bitsNeeded(coverage, manifest);
        // A merge keeps the narrowest width, so a segment that is too narrow merges only with its like.
        Map<Integer, List<Coverage.Part>> byWidth = new TreeMap<>();
        for (Coverage.Part part : coverage.parts()) {
            if (part.liveShare() == 0) {
                delete(part.segment());
            } else if (part.segment().isCurrent()) {
                byWidth.computeIfAbsent(Math.min(part.segment().bits(), needed), width -> new ArrayList<>())
                        .add(part);
            }
        }
        List<List<Coverage.Part>> groups = new ArrayList<>();
        byWidth.values().forEach(parts -> groups.addAll(thatFitOneSegment(parts)));
        for (List<Coverage.Part> parts : groups) {
            // How a build's rows fell to its threads is chance, and must not decide the index's size or speed.
            boolean split = parts.stream().filter(this::isNew).count() > 1;
            List<Coverage.Part> chosen = choose(
                    parts,
                    part -> part.segment().file().size() * part.liveShare(),
                    part -> hasDecayed(part) || (split && isNew(part)));

            // Without its narrowest segment, a group has fewer bits to number its zones with.
            for (List<Coverage.Part> inputs : thatFitOneSegment(chosen)) {
                boolean due = inputs.size() > 1 || inputs.stream().anyMatch(Compactor::hasDecayed);
                if (due && runner.mergeKeys(coverage.definition(), inputs)) {
                    deleteMerged(inputs.stream().map(Coverage.Part::segment).toList());
                }
            }
        }
    }

    private boolean isNew(Coverage.Part part) {
        return output.hasWritten(part.segment().file().name());
    }

    private static boolean hasDecayed(Coverage.Part part) {
        return part.liveShare() < MIN_LIVE_SHARE;
    }

    /** Cuts the parts, the smallest first, into groups that could each be merged. A large table has many. */
    private List<List<Coverage.Part>> thatFitOneSegment(List<Coverage.Part> parts) {
        parts.sort(Comparator.comparingLong(part -> part.segment().file().size()));
        List<List<Coverage.Part>> groups = new ArrayList<>();
        for (int first = 0, end = 0; first < parts.size(); first = end) {
            long bytes = 0;
            long zones = 0;
            long files = 0;
            int bits = Definition.MAX_BITS;
            for (; end < parts.size(); end++) {
                KeySegment next = parts.get(end).segment();
                bytes += next.file().size();
                zones += next.zones().count();
                files += next.zones().fileCount();
                bits = Math.min(bits, next.bits());
                boolean fits = bytes <= output.store.storage().largestFile()
                        && zones <= Postings.maxZones(bits)
                        && files <= Zones.MAX_FILES;
                if (!fits && end > first) {
                    break;
                }
            }
            groups.add(parts.subList(first, end));
        }
        return groups;
    }

    void compactZoneMaps(IndexView view) throws IOException {
        List<LiveEntries> small = new ArrayList<>();
        Set<ZoneMapSegment.Entry> inUse = new HashSet<>(view.zoneMaps(manifest).values());
        for (ZoneMapSegment segment : view.zoneMapSegments()) {
            LiveEntries live = new LiveEntries(
                    segment, segment.entries().stream().filter(inUse::contains).toList());
            if (live.entries.isEmpty()) {
                delete(segment);
            } else if (segment.isCurrent()) { // A merge would pass an outdated segment's facts off as today's.
                if (segment.file().size() < ZoneMapWriter.FULL_BYTES / 2
                        && segment.entries().size() < ZoneMapWriter.FULL_FILES / 2) {
                    small.add(live);
                } else if (live.share() < 1) {
                    mergeZoneMaps(List.of(live));
                }
            }
        }
        // Zone maps hold real values, so those of a deleted file go at once.
        List<LiveEntries> chosen =
                choose(small, live -> live.segment.file().size() * live.share(), live -> live.share() < 1);
        if (chosen.size() > 1 || chosen.stream().anyMatch(live -> live.share() < 1)) {
            mergeZoneMaps(chosen);
        }
    }

    private void mergeZoneMaps(List<LiveEntries> inputs) throws IOException {
        if (runner.mergeZoneMaps(inputs.stream().map(LiveEntries::entries).toList())) {
            deleteMerged(inputs.stream().map(LiveEntries::segment).toList());
        }
    }

    /** The segments to merge, largest first: the first that is due, and all smaller ones. */
    private static <T> List<T> choose(List<T> segments, ToDoubleFunction<T> liveBytes, Predicate<T> due) {
        ToDoubleFunction<T> size = segment -> Math.max(SMALL_BYTES, liveBytes.applyAsDouble(segment));
        List<T> chosen = new ArrayList<>(segments);
        chosen.sort(Comparator.comparingDouble(size).reversed());
        double smaller = chosen.stream().mapToDouble(size).sum();
        while (!chosen.isEmpty()) {
            double largest = size.applyAsDouble(chosen.get(0));
            smaller -= largest;
            if (largest <= TIER_RATIO * smaller || due.test(chosen.get(0))) {
                break;
            }
            chosen.remove(0);
        }
        return chosen;
    }

    /** Called once their merge is published, so that no row is ever without cover. */
    private void deleteMerged(List<? extends Segment> inputs) throws IOException {
        for (Segment input : inputs) {
            delete(input);
        }
    }

    private void delete(Segment segment) throws IOException {
        output.store.storage().delete(segment.file().name());
        removed++;
    }
}
