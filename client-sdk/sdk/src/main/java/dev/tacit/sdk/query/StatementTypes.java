package dev.tacit.sdk.query;

import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The types that a statement takes and gives.
 *
 * @param parameters one for each {@code ?}; null where no column gives it a type
 */
public record StatementTypes(
    List<@Nullable DataType> parameters, List<Column> columns, boolean hidesNothing) {}
