package dev.tacit.sdk;

import dev.tacit.protocol.table.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a statement takes and gives.
 *
 * @param parameters one for each {@code ?}; null where no column gives it a type
 * @param columns those of a query's answer; empty for any other statement
 */
public record Description(
    StatementKind kind,
    List<DataType.@Nullable Kind> parameters,
    List<QueryResult.Column> columns) {}
