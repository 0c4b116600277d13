package dev.winnow.spark.sql;

import dev.winnow.spark.scan.ShowScans;
import dev.winnow.spark.spi.Tokens;
import dev.winnow.spark.spi.Word;
import dev.winnow.spi.text.Names;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** The grammar of the index statements. */
record StatementParser(Tokens tokens, SparkSession session, ParserInterface spark) {
    /** Null if the statement is not one of them. */
    @Nullable
    LogicalPlan parse() throws ParseException {
        LogicalPlan plan = null;
        if (tokens.accept("CREATE", "BLOOMFILTER")) {
            plan = create();
        } else if (tokens.accept("SHOW", "INDEXES")) {
            plan = show();
        } else if (tokens.accept("SHOW", "SCANS")) {
            plan = new ShowScans();
        } else if (tokens.accept("ALTER", "INDEX")) {
            plan = alter();
        } else if (tokens.accept("DROP", "INDEX")) {
            plan = drop();
        } else if (tokens.accept("ALTER", "TABLE") && tokens.has("REBUILD", "BLOOMFILTER")) {
            plan = rebuild();
        }
        if (plan != null && !tokens.acceptEnd()) {
            throw tokens.expected("the end of the statement");
        }
        return plan;
    }

    private LogicalPlan create() throws ParseException {
        tokens.expect("INDEX");
        boolean ifNotExists = tokens.accept("IF", "NOT", "EXISTS");
        if (tokens.at("ON", "TABLE")) {
            throw tokens.expected("a name for the index");
        }
        Word name = tokens.name("a name for the index");
        TableName table = onTable();
        tokens.expect("FOR", "COLUMNS", "(");
        List<CreateIndex.Key> keys = new ArrayList<>();
        do {
            keys.add(key());
        } while (tokens.accept(","));
        tokens.expect(")");
        List<IndexProperties.Given> properties = new ArrayList<>();
        boolean deferred = false;
        while (true) {
            if (tokens.at("IDXPROPERTIES")) {
                properties.addAll(properties());
            } else if (tokens.at("COMMENT")) {
                properties.add(new IndexProperties.Given(tokens.name("COMMENT"), tokens.string("a comment")));
            } else if (tokens.accept("WITH")) {
                tokens.expect("DEFERRED", "REBUILD");
                deferred = true;
            } else {
                return new CreateIndex(name, table, keys, new IndexProperties(properties), ifNotExists, deferred);
            }
        }
    }

    private CreateIndex.Key key() throws ParseException {
        if (tokens.atString()) {
            Word quoted = tokens.string("an expression");
            return new CreateIndex.Key(quoted, quoted.text());
        }
        boolean composite = tokens.accept("(");
        Word first = Word.at(tokens.peek(0), "");
        List<String> parts = new ArrayList<>();
        do {
            parts.add(expression());
        } while (composite && tokens.accept(","));
        if (composite) {
            tokens.expect(")");
        }
        return new CreateIndex.Key(first, String.join(",", parts));
    }

    /** A column inside any functions, respelled from Spark's quotes to the core's, which checks the functions. */
    private String expression() throws ParseException {
        StringBuilder text = new StringBuilder();
        int open = 0;
        for (; tokens.peek(1).getText().equals("("); open++) {
            text.append(Names.quote(tokens.name("a column").text()))
                    .append(tokens.next().getText());
        }
        text.append(Names.quote(tokens.path("a column").stream().map(Word::text).toList()));
        for (; open > 0; open--) {
            if (tokens.accept(",")) {
                text.append(", '")
                        .append(tokens.string("a JSON path").text().replace("'", "''"))
                        .append('\'');
            }
            tokens.expect(")");
            text.append(')');
        }
        return text.toString();
    }

    private List<IndexProperties.Given> properties() throws ParseException {
        tokens.expect("IDXPROPERTIES", "(");
        List<IndexProperties.Given> properties = new ArrayList<>();
        do {
            Word key = tokens.atString() ? tokens.string("a property") : tokens.name("a property");
            tokens.expect("=");
            properties.add(new IndexProperties.Given(key, tokens.value()));
        } while (tokens.accept(","));
        tokens.expect(")");
        return properties;
    }

    private @Nullable LogicalPlan show() throws ParseException {
        if (tokens.at("FROM") || tokens.at("IN")) {
            return null; // The spelling of other extensions.
        }
        TableName table = onTable();
        return table.isInOtherCatalog(session) ? null : new ShowIndexes(table);
    }

    private @Nullable LogicalPlan alter() throws ParseException {
        Word name = tokens.name("the index's name");
        TableName table = onTable();
        if (table.isInOtherCatalog(session)) {
            return null;
        }
        tokens.expect("SET");
        return new AlterIndex(name, table, new IndexProperties(properties()));
    }

    /** Spark has the same statement for DataSource V2 tables, and more ways to spell it. */
    private @Nullable LogicalPlan drop() {
        try {
            boolean ifExists = tokens.accept("IF", "EXISTS");
            Word name = tokens.name("the index's name");
            TableName table = onTable();
            return tokens.acceptEnd() && !table.isInOtherCatalog(session) ? new DropIndex(name, table, ifExists) : null;
        } catch (ParseException e) {
            return null;
        }
    }

    private LogicalPlan rebuild() throws ParseException {
        TableName table = new TableName(tokens.path("a table"));
        RebuildIndexes.Partitions partitions = tokens.at("PARTITION") ? partitions() : RebuildIndexes.Partitions.ALL;
        tokens.expect("REBUILD", "BLOOMFILTER", "INDEX");
        return new RebuildIndexes(table, partitions);
    }

    /** Any conditions that Spark can parse. A comma joins them as it does in a partition spec. */
    private RebuildIndexes.Partitions partitions() throws ParseException {
        Word keyword = tokens.name("PARTITION");
        tokens.expect("(");
        Expression all = condition();
        while (tokens.accept(",")) {
            all = new And(all, condition());
        }
        tokens.expect(")");
        return new RebuildIndexes.Partitions(keyword, all);
    }

    private Expression condition() throws ParseException {
        Token first = tokens.peek(0);
        for (int depth = 0; depth > 0 || !(tokens.at(",") || tokens.at(")")); tokens.next()) {
            if (tokens.atEnd()) {
                throw tokens.expected("')'");
            }
            depth += tokens.at("(") ? 1 : tokens.at(")") ? -1 : 0;
        }
        return spark.parseExpression(tokens.excerpt(first, tokens.offset(tokens.peek(0))));
    }

    private TableName onTable() throws ParseException {
        tokens.expect("ON");
        tokens.accept("TABLE");
        return new TableName(tokens.path("a table"));
    }
}
