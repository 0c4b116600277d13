package dev.winnow.build;

import dev.winnow.TableChangedException;
import dev.winnow.WinnowException;
import dev.winnow.index.Definition;
import dev.winnow.index.IndexStore;
import dev.winnow.index.IndexStore.Stored;
import dev.winnow.index.UnusableIndexException;
import dev.winnow.manifest.Coverage;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.IndexView;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.spi.storage.IoFailures;
import dev.winnow.work.Workers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Checks an index, and changes nothing. */
public record Verifier(DataFiles data, IndexStore store, Job job) {
    public List<String> verify(boolean deep) {
        Set<String> problems = new LinkedHashSet<>();
        try {
            List<Stored> files = store.list();
            if (files.isEmpty()) {
                throw new WinnowException(new Housekeeping(store).noIndex(data));
            }
            job.begin(
                    "Checking checksums", files.stream().mapToLong(Stored::size).sum());
            Set<String> whole = new LinkedHashSet<>();
            for (Stored file : files) {
                try {
                    file.verify(true);
                    whole.add(file.name());
                } catch (UnusableIndexException e) {
                    if (e.fault() != UnusableIndexException.Fault.GONE) {
                        problems.add(String.valueOf(e.getMessage()));
                    }
                }
                job.advance(file.size());
            }
            if (deep) {
                IndexFiles index = new IndexFiles(store, whole::contains, problems::add);
                Manifest manifest = new Manifest(data, data.snapshot(), index);
                manifest.files().stream()
                        .map(TableFile::failure)
                        .filter(Objects::nonNull)
                        .forEach(failure -> problems.add(String.valueOf(failure.getMessage())));
                problems.addAll(index.use(view -> compareWithData(manifest, view)));
            }
        } catch (IOException e) {
            throw new WinnowException(
                    "Cannot read the index in " + store.storage().locate("") + ": " + IoFailures.reason(e)
                            + ". Check the path and its permissions.",
                    e);
        }
        return List.copyOf(problems);
    }

    private List<String> compareWithData(Manifest manifest, IndexView view) {
        List<String> problems = new ArrayList<>(new BoundsCheck(manifest, job).check(view.zoneMaps(manifest)));
        problems.addAll(new SeekPointCheck(manifest, job).check(view.zoneMaps(manifest)));
        for (Definition index : view.definitions()) {
            for (Coverage.Part part : view.coverage(index, manifest).parts()) {
                problems.addAll(new KeyCheck(manifest, index, part, job).check());
            }
        }
        return problems;
    }

    /** Runs a check that reads data files on all cores, and collects what it finds. */
    static <T> List<String> problemsIn(List<T> items, Function<T, Optional<String>> check) {
        Function<T, Optional<String>> guarded = item -> {
            try {
                return check.apply(item);
            } catch (TableChangedException e) {
                return Optional.empty(); // The index no longer speaks for this file.
            } catch (WinnowException e) {
                return Optional.of(String.valueOf(e.getMessage()));
            }
        };
        return Workers.mapUnchecked(items, guarded).stream()
                .flatMap(Optional::stream)
                .toList();
    }
}
