package dev.tacit.sdk;

import dev.tacit.protocol.table.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a statement takes and gives.
 *
 * @param parameterTypes one for each {@code ?}; null where no column gives it a type
 * @param columns those of a query's answer, or of RETURNING; empty for any other statement
 * @param hidesNothing whether it is a query with no secret and no encrypted table
 */
public record Description(
    StatementKind kind,
    List<@Nullable DataType> parameterTypes,
    List<QueryResult.Column> columns,
    boolean hidesNothing) {
  /** The kind of each parameter's type. */
  public List<DataType.@Nullable Kind> parameters() {
    return parameterTypes.stream()
        .<DataType.@Nullable Kind>map(type -> type == null ? null : type.kind())
        .toList();
  }
}
