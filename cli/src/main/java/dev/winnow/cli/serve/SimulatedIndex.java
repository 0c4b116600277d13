package dev.winnow.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.cli.output.JsonObject;
import dev.winnow.index.KeySegmentWriter;
import dev.winnow.index.Postings;
import dev.winnow.index.Zones;
import dev.winnow.key.Keys;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.storage.FileIdentity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Shows the inside of a merged index, with the real hash and encoder. Its fingerprints are as short as the filter's
 * false-positive rate allows for all zones together, so that the two compare.
 */
final class SimulatedIndex {
    private static final Keys TEXT = new Keys(Type.STRING, 0);
    private static final Keys NUMBER = new Keys(Type.integer(Long.SIZE), 0);
    private static final int ZONE_ROWS = 20_000;

    /** A real table this small would be one zone, which would show nothing. */
    private static final int MIN_ZONES = 8;

    private static final int SHOWN_POSTINGS = 7;

    private final int bits;
    private final int zoneCount;
    private final Postings postings;
    private final long[] fingerprints;
    private final long bytes;

    SimulatedIndex(int rows, double fpp, List<String> keys) {
        bits = Long.SIZE - Long.numberOfLeadingZeros((long) Math.ceil(rows / fpp) - 1);
        zoneCount = Math.max(MIN_ZONES, rows / ZONE_ROWS);
        Zones zones = new Zones();
        for (int zone = 0; zone < zoneCount; zone++) {
            zones.add(new FileIdentity("", 0, 0, 0, 0), zone, zone + 1L);
        }
        postings = new Postings(bits, keys.size());
        for (int row = 0; row < keys.size(); row++) {
            postings.add(
                    postings.pack(key(keys.get(row)), (int) Math.min(zoneCount - 1, (long) row * zoneCount / rows)));
        }
        bytes = KeySegmentWriter.Blocks.of(postings, zones).bytes();
        fingerprints = IntStream.range(0, postings.size())
                .mapToLong(postings::fingerprint)
                .toArray();
    }

    boolean passes(String value) {
        return Arrays.binarySearch(fingerprints, fingerprint(key(value))) >= 0;
    }

    boolean passes(long value) {
        return Arrays.binarySearch(fingerprints, fingerprint(NUMBER.ofLong(value))) >= 0;
    }

    JsonObject describe(String value) {
        long wanted = fingerprint(key(value));
        int place = (int)
                Arrays.stream(fingerprints).filter(other -> other < wanted).count();
        int first = Math.max(0, Math.min(place - SHOWN_POSTINGS / 2, fingerprints.length - SHOWN_POSTINGS));
        List<JsonObject> nearby = new ArrayList<>();
        for (int i = first; i < Math.min(fingerprints.length, first + SHOWN_POSTINGS); i++) {
            nearby.add(new JsonObject()
                    .with("fingerprint", fingerprints[i])
                    .with("gap", fingerprints[i] - (i == 0 ? 0 : fingerprints[i - 1]))
                    .with("zone", postings.zone(i))
                    .with("match", fingerprints[i] == wanted));
        }
        List<Integer> named = new ArrayList<>();
        for (int i = place; i < fingerprints.length && fingerprints[i] == wanted; i++) {
            named.add(postings.zone(i));
        }
        return new JsonObject()
                .with("bytes", bytes)
                .with("fingerprint_bits", bits)
                .with("zones", zoneCount)
                .with(
                        "predicted",
                        Math.scalb(
                                (double) Arrays.stream(fingerprints).distinct().count(), -bits))
                .with("hash", HexFormat.of().toHexDigits(key(value) << (Long.SIZE - Keys.BITS)))
                .with("fingerprint", wanted)
                .with("position", place - first)
                .with("nearby", nearby)
                .with("zones_named", named)
                .with("maybe", !named.isEmpty());
    }

    private long fingerprint(long key) {
        return key >>> (Keys.BITS - bits);
    }

    private static long key(String value) {
        return TEXT.ofCode(value.getBytes(UTF_8));
    }
}
