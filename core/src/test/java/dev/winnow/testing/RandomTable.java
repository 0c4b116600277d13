package dev.winnow.testing;

import static dev.winnow.testing.DataTypes.column;
import static java.util.Objects.requireNonNull;

import dev.winnow.testing.DataType.ListOf;
import dev.winnow.testing.DataType.MapOf;
import dev.winnow.testing.DataType.Member;
import dev.winnow.testing.DataType.Scalar;
import dev.winnow.testing.DataType.StructOf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table of random files on disk, and the rows that it should have. Its first column, {@code id}, is unique. */
public final class RandomTable {
    private static final List<String> NAMES = List.of("a", "bb", "Cc", "d d", "e.e", "ü", "select", "h\"");
    private static final List<Member> PARTITIONS = List.of(
            column("bucket", DataTypes.BIGINT), column("day", DataTypes.DATE), column("region", DataTypes.STRING));
    private static final int MORE_THAN_TWO_ZONES = 45_000;

    private final Path root;
    private final RandomValues random;
    private final List<DataWriter> writers;
    private final RandomTypes types;
    private final List<Member> stored = new ArrayList<>(List.of(column("id", DataTypes.BIGINT)));
    private final List<Member> partitions;
    private final SortedMap<String, Part> parts = new TreeMap<>();
    /** The file that has every column in its widest type, and so decides the table's. It never changes. */
    private final String model;

    private final List<String> twins = new ArrayList<>();
    private long rowsMade;

    /** A file, with its partition values and its rows as the table has them. */
    public record Part(
            String path, List<@Nullable Object> folder, String description, List<List<@Nullable Object>> rows) {}

    public RandomTable(Path root, RandomValues random) {
        this.root = root;
        this.random = random;
        writers = random.oneIn(4)
                ? DataWriter.all()
                : List.of(random.pick(List.of(
                        new ParquetJavaWriter(), new ParquetJavaWriter(), new DuckDbWriter(), new OrcCoreWriter())));
        types = new RandomTypes(random, writers);
        boolean isLarge = random.oneIn(8);
        NAMES.stream()
                .limit(isLarge ? 2 : 3 + random.below(6))
                .forEach(name -> stored.add(column(name, types.type(3))));
        partitions = PARTITIONS.stream().filter(unused -> random.oneIn(4)).toList();
        model = write(newFolder(true), newName(), isLarge ? MORE_THAN_TWO_ZONES : 1 + random.below(300), true);
        for (int files = 1 + random.below(5); files > 0; files--) {
            add();
        }
    }

    /** The columns of the files, then the partition columns. */
    public List<Member> columns() {
        return Stream.concat(stored.stream(), partitions.stream()).toList();
    }

    public List<Member> storedColumns() {
        return stored;
    }

    /** The files, in the order of their paths. */
    public List<Part> parts() {
        return List.copyOf(parts.values());
    }

    public Data data() {
        return new Data(
                columns(),
                parts.values().stream().flatMap(part -> part.rows().stream()).toList());
    }

    /** Adds a file and returns its path. */
    public String add() {
        return write(newFolder(false), newName(), newRowCount(), false);
    }

    /** Deletes a file, or gives it other rows, and returns its path. */
    public String change() throws IOException {
        String path = random.pick(parts.keySet().stream()
                .filter(other -> !other.equals(model) && !twins.contains(other))
                .toList());
        Files.delete(root.resolve(path));
        Part old = parts.remove(path);
        if (random.oneIn(2)) {
            write(old.folder(), path.substring(path.lastIndexOf('/') + 1), newRowCount(), false);
        }
        return path;
    }

    /** Adds two files of one name, size and time, in two folders side by side. They hold only ids. */
    public void addTwins() throws IOException {
        List<@Nullable Object> folder = newFolder(false);
        String name = newName();
        Stream.of("left/", "right/").forEach(side -> twins.add(folderName(folder) + side + name));
        List<List<List<@Nullable Object>>> drawn = new ArrayList<>();
        Twins.write(root.resolve(twins.get(0)), root.resolve(twins.get(1)), () -> {
            List<List<@Nullable Object>> rows =
                    Stream.generate(() -> newRow(folder)).limit(20).toList();
            drawn.add(rows);
            return Data.of(stored.get(0)).rows(rows.size(), row -> rows.get(row).subList(0, 1));
        });
        for (int i = 0; i < 2; i++) {
            parts.put(twins.get(i), new Part(twins.get(i), folder, "a twin", drawn.get(drawn.size() - 2 + i)));
        }
    }

    /** Puts the second twin in the place of the first, by a swap, a rename or a link. Returns the paths of both. */
    public List<String> confuseTwins() throws IOException {
        Part first = requireNonNull(parts.get(twins.get(0)));
        Part second = requireNonNull(parts.get(twins.get(1)));
        Path replaced = root.resolve(first.path());
        Path other = root.resolve(second.path());
        String how = random.pick(List.of("swap", "rename", "folder link", "file link", "hard link"));
        parts.put(first.path(), new Part(first.path(), first.folder(), "a twin, by a " + how, second.rows()));
        if (how.equals("swap")) {
            Twins.swap(replaced.getParent(), other.getParent());
            parts.put(second.path(), new Part(second.path(), second.folder(), "a twin", first.rows()));
            return twins;
        }
        Files.delete(replaced);
        switch (how) {
            case "file link" -> Files.createSymbolicLink(replaced, other);
            case "hard link" -> Files.createLink(replaced, other);
            case "folder link" -> {
                Files.delete(replaced.getParent());
                Files.createSymbolicLink(replaced.getParent(), other.getParent());
            }
            default -> {
                Files.move(other.getParent(), replaced.getParent(), StandardCopyOption.REPLACE_EXISTING);
                parts.remove(second.path());
            }
        }
        return twins;
    }

    /** Spoils the statistics of these columns in about half of the files. */
    public void spoilStatistics(List<String> columns) throws IOException {
        for (Part part : parts()) {
            if (!twins.contains(part.path()) && random.oneIn(2)) {
                StatisticsFault fault = random.pick(List.of(StatisticsFault.values()));
                fault.apply(root.resolve(part.path()), name -> columns.stream().anyMatch(name::equalsIgnoreCase));
                parts.put(
                        part.path(),
                        new Part(part.path(), part.folder(), part.description() + " " + fault, part.rows()));
            }
        }
    }

    private List<@Nullable Object> newRow(List<@Nullable Object> folder) {
        List<@Nullable Object> row = new ArrayList<>(Data.list(new Object[stored.size()]));
        // An odd multiplier scatters the ids without repeating one, so that no bounds can stand in for the index.
        row.set(0, Values.decimal(++rowsMade * 0x9E3779B97F4A7C15L));
        row.addAll(folder);
        return row;
    }

    private int newRowCount() {
        return random.pick(List.of(0, 1, 5, 60, 60, 300, 300, 1 + random.below(2500)));
    }

    private String newName() {
        // No extension, as Hive and Trino write, so that a file of another format can take the place.
        return "%06d_0".formatted(random.below(1_000_000));
    }

    private List<@Nullable Object> newFolder(boolean isModel) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Member partition : partitions) {
            Object value = switch (((Scalar) partition.type()).kind()) {
                case INTEGER -> Values.decimal(random.below(13) - 2);
                case DATE -> LocalDate.of(2024, 11, 1 + random.below(3));
                default -> random.pick(List.of("eu", "US", "a/b", "x=y", "50%", "a b+c", "10:30"));
            };
            values.add(!isModel && random.oneIn(6) ? null : value);
        }
        return values;
    }

    private String write(List<@Nullable Object> folder, String name, int rowCount, boolean isModel) {
        List<Integer> positions = new ArrayList<>();
        List<Member> columns = new ArrayList<>();
        boolean differs = !isModel && random.oneIn(2);
        for (int i = 0; i < stored.size(); i++) {
            if (i == 0 || !differs || !random.oneIn(6)) {
                int place = differs ? random.below(columns.size() + 1) : i;
                positions.add(place, i);
                columns.add(place, i > 0 && differs ? earlierVersion(stored.get(i)) : stored.get(i));
            }
        }
        DataWriter writer = new RandomWriters(random).like(random.pick(writers), columns, rowCount);
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (int i = 0; i < rowCount; i++) {
            rows.add(newRow(folder));
        }
        for (int i = 0; i < columns.size(); i++) {
            int position = positions.get(i);
            if (position > 0) {
                new Filler(writer).fill(rows, position, columns.get(i).type());
            }
            if (random.oneIn(2) && rows.stream().allMatch(row -> row.get(position) != null)) {
                columns.set(i, columns.get(i).required());
            }
        }
        String path = folderName(folder) + name;
        writer.write(
                root.resolve(path),
                new Data(columns, new ArrayList<>())
                        .rows(
                                rowCount,
                                row -> positions.stream()
                                        .map(rows.get(row)::get)
                                        .toList()));
        parts.put(path, new Part(path, folder, writer + " " + columns, rows));
        return path;
    }

    private Member earlierVersion(Member column) {
        String name = random.oneIn(4) ? column.name().toUpperCase(Locale.ROOT) : column.name();
        return column(name, types.earlierVersion(column.type()));
    }

    private String folderName(List<@Nullable Object> values) {
        StringBuilder name = new StringBuilder();
        for (int i = 0; i < values.size(); i++) {
            Object value = values.get(i);
            String text = value == null ? "__HIVE_DEFAULT_PARTITION__" : value.toString();
            name.append(partitions.get(i).name()).append('=');
            text.chars().forEach(c -> name.append("%/=:".indexOf(c) < 0 ? (char) c : "%%%02X".formatted(c)));
            name.append('/');
        }
        return name.toString();
    }

    @Override
    public String toString() {
        return parts.values().stream()
                .map(part -> part.path() + ": " + part.rows().size() + " rows, " + part.description())
                .collect(Collectors.joining("\n"));
    }

    /** Draws one column of one file, with its own share of nulls and of recurring values. */
    private final class Filler {
        private final DataWriter writer;
        private final int nullPercent = random.pick(List.of(0, 0, 0, 10, 10, 10, 30, 95, 100));
        private final int commonPercent = random.pick(List.of(0, 5, 50, 100));
        private final int runLength = random.pick(List.of(1, 1, 1, 40));

        Filler(DataWriter writer) {
            this.writer = writer;
        }

        void fill(List<List<@Nullable Object>> rows, int position, DataType fileType) {
            List<@Nullable Object> values = new ArrayList<>();
            while (values.size() < rows.size()) {
                values.add(
                        values.isEmpty() || random.oneIn(runLength)
                                ? value(stored.get(position).type(), fileType)
                                : values.get(values.size() - 1));
            }
            if (fileType instanceof Scalar && random.oneIn(3)) {
                // Sorted values give pages and row groups narrow bounds. Text order is near enough for that.
                values.sort(Comparator.comparingDouble(
                                (@Nullable Object value) -> value instanceof Number number ? number.doubleValue() : 0)
                        .thenComparing(Sql::literal));
            }
            for (int i = 0; i < rows.size(); i++) {
                rows.get(i).set(position, values.get(i));
            }
        }

        private @Nullable Object value(DataType tableType, DataType fileType) {
            if (random.below(100) < nullPercent) {
                return null;
            }
            if (fileType instanceof Scalar scalar) {
                Object value = random.below(100) < commonPercent ? random.common(scalar) : random.ordinary(scalar);
                return writer.keeps(value) ? value : null;
            }
            if (fileType instanceof ListOf list) {
                return Stream.generate(() -> value(((ListOf) tableType).element(), list.element()))
                        .limit(random.below(4))
                        .toList();
            }
            Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
            if (fileType instanceof MapOf map) {
                for (int i = random.below(4); i > 0; i--) {
                    entries.put(random.common(map.key()), value(((MapOf) tableType).value(), map.value()));
                }
                return entries;
            }
            for (Member member : ((StructOf) tableType).members()) {
                entries.put(member.name(), null);
                for (Member inFile : ((StructOf) fileType).members()) {
                    if (inFile.name().equals(member.name())) {
                        entries.put(member.name(), value(member.type(), inFile.type()));
                    }
                }
            }
            return entries;
        }
    }
}
