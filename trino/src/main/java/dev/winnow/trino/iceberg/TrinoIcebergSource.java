package dev.winnow.trino.iceberg;

import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.source.FileListSource;
import dev.winnow.spi.source.SourceSnapshot;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import dev.winnow.trino.storage.TrinoStorages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;

/** The current files under an Iceberg table's location, for upkeep alone. An index also holds deleted rows, so it needs no deletes. */
record TrinoIcebergSource(Table table, Storage storage) implements TableSource {
    @Override
    public SourceSnapshot snapshot() throws IOException {
        Function<String, Optional<String>> paths = TrinoStorages.pathsUnder(table.location());
        Map<String, Long> sizes = new HashMap<>();
        try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
            for (FileScanTask task : tasks) {
                if (task.file().format() != FileFormat.AVRO) {
                    paths.apply(task.file().location())
                            .ifPresent(path -> sizes.put(path, task.file().fileSizeInBytes()));
                }
            }
        }
        List<Storage.Entry> files =
                new FileListSource(storage, sizes).snapshot().files();
        String names = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
        Field schema = Field.of(
                "",
                Type.STRUCT,
                fields(
                        table.schema().asStruct(),
                        names == null ? NameMapping.empty() : NameMappingParser.fromJson(names)));
        return new SourceSnapshot() {
            @Override
            public List<Storage.Entry> files() {
                return files;
            }

            @Override
            public Optional<Field> schema() {
                return Optional.of(schema);
            }

            @Override
            public List<Storage.Entry> retainedFiles(List<FileIdentity> indexed) throws IOException {
                return FileListSource.stillThere(storage, indexed);
            }
        };
    }

    private static List<Field> fields(org.apache.iceberg.types.Type parent, NameMapping mapping) {
        List<Field> fields = new ArrayList<>();
        for (Types.NestedField field :
                parent.isNestedType() ? parent.asNestedType().fields() : List.<Types.NestedField>of()) {
            MappedField mapped = mapping.find(field.fieldId());
            fields.add(Field.declared(
                    field.name(),
                    type(field.type()),
                    field.fieldId(),
                    mapped == null ? List.of() : List.copyOf(mapped.names()),
                    fields(field.type(), mapping)));
        }
        return fields;
    }

    private static Type type(org.apache.iceberg.types.Type type) {
        return switch (type.typeId()) {
            case BOOLEAN -> Type.BOOLEAN;
            case INTEGER -> Type.integer(32);
            case LONG -> Type.integer(64);
            case FLOAT -> Type.floating(32);
            case DOUBLE -> Type.floating(64);
            case DATE -> Type.DATE;
            case TIME -> Type.time(6);
            case TIMESTAMP -> Type.timestamp(((Types.TimestampType) type).shouldAdjustToUTC(), 6);
            case TIMESTAMP_NANO -> Type.timestamp(((Types.TimestampNanoType) type).shouldAdjustToUTC(), 9);
            case STRING -> Type.STRING;
            case UUID -> Type.UUID;
            case FIXED, BINARY -> Type.BINARY;
            case DECIMAL -> Type.decimal(((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
            case STRUCT -> Type.STRUCT;
            case LIST -> Type.LIST;
            case MAP -> Type.MAP;
            default -> Type.NULL;
        };
    }
}
