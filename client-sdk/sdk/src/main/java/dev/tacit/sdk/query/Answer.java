package dev.tacit.sdk.query;

import dev.tacit.protocol.table.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The finished rows of a query.
 *
 * @param limited whether the query has a LIMIT
 */
public record Answer(List<Column> columns, List<List<@Nullable Object>> rows, boolean limited) {
  @Override
  public String toString() {
    return "Answer" + columns;
  }
}
