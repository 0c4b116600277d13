package dev.winnow.cli.serve;

import dev.winnow.Snapshot;
import dev.winnow.UsageException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;

/** The snapshots that clients have asked to keep, within a number and an age. Thread-safe. */
final class KeptSnapshots {
    private final int most;
    private final Duration longest;

    /** The one that was used last comes last. */
    private final Map<String, Kept> kept = new LinkedHashMap<>(16, 0.75f, true);

    /** A snapshot compares literals in the zone that it was taken in. */
    private record Kept(String table, ZoneId zone, Snapshot snapshot, long taken) {}

    KeptSnapshots(int most, Duration longest) {
        this.most = most;
        this.longest = longest;
    }

    /** Returns its id. If there are too many, the one that has gone unused for longest goes. */
    synchronized String keep(String table, ZoneId zone, Snapshot snapshot) {
        kept.values().removeIf(this::isTooOld);
        if (kept.size() == most) {
            kept.remove(kept.keySet().iterator().next());
        }
        String id = UUID.randomUUID().toString();
        kept.put(id, new Kept(table, zone, snapshot, System.nanoTime()));
        return id;
    }

    synchronized Snapshot get(String id, String table, ZoneId zone) {
        Kept found = kept.get(id);
        if (found == null || isTooOld(found)) {
            kept.remove(id);
            throw new Refusal(410, "That snapshot is no longer kept. Take a new one.");
        }
        if (!found.table.equals(table) || !found.zone.equals(zone)) {
            throw new UsageException(
                    "That snapshot is of another table or time zone. Give the same table and time zone as when you took it.");
        }
        return found.snapshot;
    }

    synchronized boolean release(String id) {
        return kept.remove(id) != null;
    }

    private boolean isTooOld(Kept one) {
        return Duration.ofNanos(System.nanoTime() - one.taken).compareTo(longest) > 0;
    }
}
