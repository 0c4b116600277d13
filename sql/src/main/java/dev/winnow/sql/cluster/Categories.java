package dev.winnow.sql.cluster;

import dev.winnow.WinnowException;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.DictionaryPageReadStore;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter.PlainBinaryDictionaryValuesWriter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * The dictionary of a categorical column. To Arrow and pandas it is part of the type: it holds the categories that no
 * row has, and their order.
 *
 * @param most how many categories the column's index type can count
 */
record Categories(String column, boolean ordered, long most, List<Binary> values) implements Serializable {
    Categories {
        if (values.size() > most) {
            throw new WinnowException("The categorical " + column + " has " + values.size()
                    + " categories in all, more than its type can count. Rewrite with --bloom alone.");
        }
    }

    /** By the numbers of their columns. Arrow reads only strings and bytes back as categories. */
    static Map<Integer, Categories> of(ParquetFileReader file, Metadata metadata) throws IOException {
        List<ColumnDescriptor> columns = file.getFileMetaData().getSchema().getColumns();
        Schema arrow = metadata.arrowSchema();
        List<Field> leaves = arrow == null
                ? List.of()
                : arrow.getFields().stream().flatMap(Categories::leaves).toList();
        Map<String, Boolean> inPandas = metadata.categoricals();
        Map<Integer, Categories> found = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            ColumnDescriptor column = columns.get(i);
            String name = String.join(".", column.getPath());
            DictionaryEncoding encoding =
                    leaves.size() == columns.size() ? leaves.get(i).getDictionary() : null;
            if (column.getPrimitiveType().getPrimitiveTypeName() != PrimitiveTypeName.BINARY) {
                continue;
            }
            if (encoding != null) {
                ArrowType.Int index = encoding.getIndexType();
                long most = 1L << Math.min(31, index.getBitWidth() - (index.getIsSigned() ? 1 : 0));
                found.put(i, new Categories(name, encoding.isOrdered(), most, read(file, column)));
            } else if (inPandas.containsKey(name)) {
                found.put(i, new Categories(name, inPandas.get(name), Integer.MAX_VALUE, read(file, column)));
            }
        }
        return found;
    }

    private static Stream<Field> leaves(Field field) {
        return field.getChildren().isEmpty()
                ? Stream.of(field)
                : field.getChildren().stream().flatMap(Categories::leaves);
    }

    private static List<Binary> read(ParquetFileReader file, ColumnDescriptor column) throws IOException {
        List<Binary> values = new ArrayList<>();
        for (int group = 0; group < file.getRowGroups().size(); group++) {
            try (DictionaryPageReadStore pages = file.getDictionaryReader(group)) {
                DictionaryPage page = pages.readDictionaryPage(column);
                if (page != null) {
                    Dictionary dictionary = page.getEncoding().initDictionary(column, page);
                    IntStream.rangeClosed(0, dictionary.getMaxId())
                            .mapToObj(id -> Binary.fromConstantByteArray(
                                    dictionary.decodeToBinary(id).getBytes()))
                            .forEach(values::add);
                }
            }
        }
        return values.stream().distinct().toList();
    }

    Categories merge(Categories other) {
        return new Categories(
                column,
                ordered,
                most,
                Stream.concat(values.stream(), other.values.stream()).distinct().toList());
    }

    /** A writer whose dictionary starts with the categories, and which never falls back to plain values. */
    @SuppressWarnings("deprecation") // The encoding of version 1 pages, which parquet-java itself writes.
    ValuesWriter newWriter(ParquetProperties properties) {
        ValuesWriter writer = new PlainBinaryDictionaryValuesWriter(
                Integer.MAX_VALUE, Encoding.PLAIN_DICTIONARY, Encoding.PLAIN_DICTIONARY, properties.getAllocator());
        values.forEach(writer::writeBytes);
        writer.reset();
        return writer;
    }
}
