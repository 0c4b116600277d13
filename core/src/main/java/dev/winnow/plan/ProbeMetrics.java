package dev.winnow.plan;

import dev.winnow.index.Definition;
import dev.winnow.manifest.TableFile;
import dev.winnow.plan.ReadPlan.FileRows;
import dev.winnow.predicate.Condition;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.source.Trust;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** What the Bloom indexes did for a plan, for the query log. Nothing here decides which rows are read. */
public final class ProbeMetrics {
    /** With more keys, many zones are named by several, and false positives could no longer be counted. */
    private static final int MAX_JUDGED_KEYS = 100;

    private static final int SAMPLED_FILES = 16;
    private static final int MAX_VISITED_FILES = 1_024;

    /** Steps of this share of a circle are evenly spread after any number of them. */
    private static final double GOLDEN_RATIO = 0.618;

    private final ReadPlan plan;
    private final List<Probes.Attempt> answered = new ArrayList<>();

    /** An index was probed for some keys, and named zones with these many rows. */
    public record Answer(Definition index, int keys, long rows) {}

    /** Some rows, each of which stands for {@code scale} rows of the table. */
    public record Sampled(List<FileRows> files, double scale) {}

    public ProbeMetrics(ReadPlan plan) {
        this.plan = plan;
        for (Probes.Attempt attempt : plan.probes().attempts()) {
            if (attempt.hits() != null) {
                answered.add(attempt);
            }
        }
    }

    public List<Answer> answers(int limit) {
        List<Answer> answers = new ArrayList<>();
        for (Probes.Attempt attempt : answered.subList(0, Math.min(limit, answered.size()))) {
            Hits hits = attempt.hits();
            answers.add(
                    new Answer(attempt.index(), attempt.probe().keys().length, hits == null ? 0 : hits.rowsNamed()));
        }
        return answers;
    }

    /**
     * By file number, the zones that the index named, if it answered the whole condition: each then either holds a
     * match or is a false positive. Null if a zone could lack a match for another reason.
     */
    public @Nullable Map<Integer, List<RowRanges>> zonesThatShouldMatch() {
        if (answered.size() != 1) {
            return null;
        }
        Probes.Attempt only = answered.get(0);
        Condition condition = plan.condition();
        int parts = only.index().keys().columns().size();
        boolean exact = condition.predicates().size() == parts
                && (parts == 1 ? condition.parts().isEmpty() : condition.parts().size() == parts)
                && !only.index().keys().scheme().isLossy()
                // Only the millisecond of a time is keyed.
                && condition.predicates().stream()
                        .noneMatch(test -> test.reference().target().type().isTimeOrTimestamp())
                && only.probe().keys().length <= MAX_JUDGED_KEYS;
        Hits hits = only.hits();
        return exact && hits != null ? hits.zonesByFile() : null;
    }

    /**
     * What partitions and zone maps alone would leave. Files are drawn at random until a few have been kept, so that a
     * lookup does not pay for each file of the table.
     */
    public Sampled withoutBloomIndexes() {
        List<TableFile> files = plan.manifest().files();
        long first = ThreadLocalRandom.current().nextInt(files.size());
        long stride = stride(files.size());
        return plan.index().use(view -> {
            List<FileRows> kept = new ArrayList<>();
            int visited = 0;
            try (ZoneMapEvidence zoneMaps =
                    new ZoneMapEvidence(view.zoneMaps(plan.manifest()), Trust.WRITERS, new LongAdder())) {
                Pruner pruner = new Pruner(null, zoneMaps);
                for (; visited < Math.min(files.size(), MAX_VISITED_FILES) && kept.size() < SAMPLED_FILES; visited++) {
                    TableFile file = files.get((int) ((first + visited * stride) % files.size()));
                    RowRanges rows = pruner.narrow(plan.condition(), file, file.allRows());
                    if (!rows.isEmpty()) {
                        kept.add(new FileRows(file, rows));
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return new Sampled(kept, (double) files.size() / visited);
        });
    }

    /** It has no factor in common with the count, so that no file is visited twice. */
    private static long stride(int files) {
        long stride = Math.round(files * GOLDEN_RATIO);
        while (BigInteger.valueOf(stride).gcd(BigInteger.valueOf(files)).intValue() != 1) {
            stride++;
        }
        return stride;
    }

    /** The index bytes that were fetched for this plan alone, and not for its snapshot. */
    public long ownIndexBytes() {
        return Math.max(0, plan.indexBytesRead() - plan.index().bytesRead());
    }
}
