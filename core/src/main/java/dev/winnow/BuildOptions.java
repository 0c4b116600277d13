package dev.winnow;

import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The scope, progress listener and cancellation of a long job. Immutable. */
public final class BuildOptions {
    private final @Nullable Predicate partitions;
    private final java.util.function.Predicate<String> files;
    private final Progress progress;
    private final BooleanSupplier cancelled;

    /** Hears how far a job is. Calls come from worker threads, one at a time. */
    @FunctionalInterface
    public interface Progress {
        void update(String step, long done, long total);
    }

    private BuildOptions(
            @Nullable Predicate partitions,
            java.util.function.Predicate<String> files,
            Progress progress,
            BooleanSupplier cancelled) {
        this.files = files;
        this.partitions = partitions;
        this.progress = progress;
        this.cancelled = cancelled;
    }

    public static BuildOptions defaults() {
        return new BuildOptions(null, path -> true, (step, done, total) -> {}, () -> false);
    }

    /** Limits the job to the files whose partition values match. The predicate may name only partition columns. */
    public BuildOptions withPartitions(Predicate where) {
        return new BuildOptions(where, files, progress, cancelled);
    }

    /** Limits the job to some files, by their paths within the table. */
    public BuildOptions withFiles(java.util.function.Predicate<String> chosen) {
        return new BuildOptions(partitions, chosen, progress, cancelled);
    }

    public BuildOptions withProgress(Progress listener) {
        return new BuildOptions(partitions, files, listener, cancelled);
    }

    /**
     * The job asks this often, and ends with a {@link java.util.concurrent.CancellationException} once it is true.
     * Interrupting the calling thread does the same.
     */
    public BuildOptions withCancellation(BooleanSupplier isCancelled) {
        return new BuildOptions(partitions, files, progress, isCancelled);
    }

    public Optional<Predicate> partitions() {
        return Optional.ofNullable(partitions);
    }

    public java.util.function.Predicate<String> files() {
        return files;
    }

    public Progress progress() {
        return progress;
    }

    public boolean isCancelled() {
        return cancelled.getAsBoolean();
    }
}
