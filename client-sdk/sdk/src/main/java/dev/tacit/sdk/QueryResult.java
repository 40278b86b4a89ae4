package dev.tacit.sdk;

import dev.tacit.protocol.table.DataType;
import java.util.List;

/**
 * An answer.
 *
 * @param limited whether the query has a LIMIT
 */
public record QueryResult(List<Column> columns, List<Row> rows, boolean limited, Stats stats) {
  /** A column of the answer. */
  public record Column(String name, DataType.Kind type) {}

  /**
   * What the query took.
   *
   * @param rounds its encrypted exchanges
   * @param bytesSent the bodies of all its requests, with any plans and keys that were new
   */
  public record Stats(double seconds, int rounds, long bytesSent, long bytesReceived) {}

  @Override
  public String toString() {
    return "QueryResult" + columns;
  }
}
