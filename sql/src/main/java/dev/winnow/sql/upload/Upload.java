package dev.winnow.sql.upload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.cli.spi.CsvFile;
import dev.winnow.spi.storage.IoFailures;
import dev.winnow.spi.text.Names;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import scala.jdk.javaapi.CollectionConverters;

/** TUNNEL UPLOAD. It checks and stages the whole file before one INSERT, so that a table gets every row or none. */
public final class Upload {
    private static final String USAGE =
            "Write TUNNEL UPLOAD file table[/partition=value,...] [-fd delimiter] [-h true] [-c charset] [-ni null].";
    private static final String QUOTED = "'[^']*'|\"[^\"]*\"";

    @Parameters(index = "0", paramLabel = "file")
    String file = "";

    @Parameters(index = "1", paramLabel = "table")
    String target = "";

    @Option(names = {"-fd", "-field-delimiter"})
    @Nullable
    String delimiter;

    @Option(
            names = {"-h", "-header"},
            arity = "0..1")
    boolean header;

    @Option(names = {"-c", "-charset"})
    Charset charset = UTF_8;

    @Option(names = {"-ni", "-null-indicator"})
    String nullText = "";

    private Upload() {}

    /** Reads the words after TUNNEL UPLOAD. */
    public static Upload parse(String arguments) {
        Upload upload = new Upload();
        try {
            new CommandLine(upload)
                    .setExpandAtFiles(false)
                    .setPosixClusteredShortOptionsAllowed(false)
                    .parseArgs(split(arguments, "\\S").stream()
                            .map(Upload::unquote)
                            .toArray(String[]::new));
        } catch (CommandLine.ParameterException e) {
            throw new UsageException(e.getMessage() + ". " + USAGE);
        }
        if (upload.delimiter != null && upload.delimiter.length() > 1) {
            upload.delimiter = StringEscapeUtils.unescapeJava(upload.delimiter);
        }
        if (upload.delimiter != null && !upload.delimiter.matches("[^\"\\r\\n]+")) {
            throw new UsageException("-fd needs a delimiter other than a quote or a line break, as in -fd '\\t'.");
        }
        return upload;
    }

    /** The runs of quoted text and of characters of a class. */
    private static List<String> split(String text, String characters) {
        return Pattern.compile("(?:" + QUOTED + "|" + characters + ")++")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static String unquote(String word) {
        return word.matches(QUOTED) ? word.substring(1, word.length() - 1) : word;
    }

    /**
     * Returns the number of rows.
     *
     * @param staging a directory that the executors can read
     */
    public long run(SparkSession session, Path staging, BooleanSupplier cancelled) throws AnalysisException {
        String[] nameAndPartition = target.split("/", 2);
        CatalogTable table = session.sessionState()
                .catalog()
                .getTableRawMetadata(session.sessionState().sqlParser().parseTableIdentifier(nameAndPartition[0]));
        if (table.schema().isEmpty()) {
            throw new UsageException("TUNNEL UPLOAD cannot load " + nameAndPartition[0]
                    + ", which has a log. Upload to a Parquet table, and INSERT from that.");
        }
        Map<String, String> fixed = partition(table, nameAndPartition.length == 1 ? "" : nameAndPartition[1]);
        List<Cells> inFile = new ArrayList<>();
        List<Column> selected = new ArrayList<>();
        StructType staged = new StructType();
        for (StructField column : table.schema().fields()) {
            Column text = lit(fixed.get(column.name()));
            if (!fixed.containsKey(column.name())) {
                text = col(Integer.toString(inFile.size()));
                staged = staged.add(Integer.toString(inFile.size()), DataTypes.StringType);
                inFile.add(Cells.of(column));
            }
            selected.add(text.cast(CharVarcharUtils.replaceCharVarcharWithString(column.dataType())));
        }
        if (!Files.isRegularFile(Path.of(file))) {
            throw new UsageException("There is no file " + file + ". Check the path.");
        }
        Path rows = null;
        try {
            rows = Files.createTempFile(staging, "upload-", ".json");
            long count = stage(inFile, rows, cancelled);
            session.read()
                    .schema(staged)
                    .option("mode", "FAILFAST")
                    .option("__globPaths__", false)
                    .json(rows.toString())
                    .select(selected.toArray(Column[]::new))
                    .write()
                    .insertInto(table.identifier().quotedString());
            return count;
        } catch (IOException e) {
            throw new WinnowException("Cannot upload " + file + ": " + IoFailures.reason(e) + ".", e);
        } finally {
            FileUtils.deleteQuietly(rows == null ? null : rows.toFile());
        }
    }

    /** The values that the command gives to partition columns. The other partition columns are the file's last. */
    private static Map<String, String> partition(CatalogTable table, String spec) {
        List<String> known = CollectionConverters.asJava(table.partitionColumnNames());
        Map<String, String> values = new HashMap<>();
        for (String pair : split(spec, "[^,/]")) {
            String[] nameAndValue = pair.split("=", 2);
            if (nameAndValue.length < 2 || unquote(nameAndValue[1]).isEmpty()) {
                throw new UsageException(Names.excerpt(pair) + " has no value. " + USAGE);
            }
            int position = Names.find(known, nameAndValue[0]);
            if (position < 0) {
                throw new UsageException(Names.unknown("partition column", nameAndValue[0], known));
            }
            Cells cells = Cells.of(table.schema().apply(known.get(position)));
            String value = cells.reader().apply(unquote(nameAndValue[1]));
            if (value == null) {
                throw new UsageException(cells.complaint(unquote(nameAndValue[1])));
            }
            values.put(known.get(position), value);
        }
        return values;
    }

    /** As JSON lines, which Spark can cut between tasks even where a value has line breaks. */
    private long stage(List<Cells> columns, Path rows, BooleanSupplier cancelled) throws IOException {
        try (InputStream bytes = Files.newInputStream(Path.of(file));
                JsonGenerator json =
                        new JsonFactory().setRootValueSeparator("\n").createGenerator(Files.newBufferedWriter(rows))) {
            CsvFile csv = new CsvFile(file, bytes, charset, "Name its encoding, as in -c windows-1252 or -c gbk.");
            return new UploadRows(csv, columns).read(delimiter, header, nullText, (row, line) -> {
                if (cancelled.getAsBoolean()) {
                    throw new CancellationException();
                }
                json.writeStartObject();
                for (int i = 0; i < row.size(); i++) {
                    json.writeStringField(Integer.toString(i), row.get(i));
                }
                json.writeEndObject();
            });
        }
    }
}
