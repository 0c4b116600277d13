package dev.winnow.trino.filter;

import static io.trino.spi.type.VarcharType.VARCHAR;

import dev.winnow.ColumnPath;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A string column inside some functions, as a column of the scan. Trino passes a join's keys only to a scan's own
 * columns, so this is how they reach an index on such an expression. It travels as JSON.
 *
 * @param base the connector's column
 * @param functions the innermost first
 */
public record ComputedColumn(ColumnHandle base, List<ColumnPath.Call.Function> functions) implements ColumnHandle {
    /** Empty unless the expression applies lower, upper or trim to one of the connector's columns. */
    public static Optional<ComputedColumn> of(ConnectorExpression expression, Map<String, ColumnHandle> columns) {
        return new PushedSearches(columns)
                .text(expression)
                .filter(operand -> expression instanceof Call
                        && expression.getType().equals(VARCHAR)
                        && !operand.calls().isEmpty())
                .map(operand -> new ComputedColumn(
                        operand.column(),
                        operand.calls().stream().map(ColumnPath.Call::function).toList()))
                .filter(column -> !column.functions.contains(ColumnPath.Call.Function.GET_JSON_OBJECT));
    }

    /** The connector's own column that is read for any column of a scan. */
    public static ColumnHandle baseOf(ColumnHandle column) {
        return column instanceof ComputedColumn computed ? computed.base : column;
    }

    List<ColumnPath.Call> calls() {
        return functions.stream()
                .map(function -> new ColumnPath.Call(function, ""))
                .toList();
    }

    /** Trino's own functions are these same calls. */
    public Block compute(Block values) {
        BlockBuilder result = VARCHAR.createBlockBuilder(null, values.getPositionCount());
        for (int row = 0; row < values.getPositionCount(); row++) {
            if (values.isNull(row)) {
                result.appendNull();
                continue;
            }
            Slice text = VARCHAR.getSlice(values, row);
            for (ColumnPath.Call.Function function : functions) {
                text = switch (function) {
                    case LOWER -> SliceUtf8.toLowerCase(text);
                    case UPPER -> SliceUtf8.toUpperCase(text);
                    case TRIM -> SliceUtf8.trim(text);
                    default -> throw new IllegalStateException(function + " is never computed");
                };
            }
            VARCHAR.writeSlice(result, text);
        }
        return result.build();
    }

    @Override
    public String toString() {
        return ColumnPath.Call.spell(base.toString(), calls());
    }
}
