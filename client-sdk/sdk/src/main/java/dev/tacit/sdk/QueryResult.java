package dev.tacit.sdk;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An answer.
 *
 * @param limited whether the query has a LIMIT
 */
public record QueryResult(List<Column> columns, List<Row> rows, boolean limited, Stats stats) {
  /**
   * A column of the answer.
   *
   * @param declared its type in SQL, such as UUID or REAL, if that is not the kind's own
   * @param size the n of a CHAR(n)
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Column(
      String name, DataType.Kind type, @Nullable Declared declared, @Nullable Integer size) {
    public Column(String name, DataType.Kind type) {
      this(name, type, null, null);
    }

    /** Its whole type, but for a number's digits. */
    public DataType sqlType() {
      return new DataType(type, 0, 0, declared, size);
    }
  }

  /**
   * What the query took.
   *
   * @param rounds its encrypted exchanges
   * @param bytesSent the bodies of all its requests, with any plans and keys that were new
   * @param paths that of each step: {@code public} on public tables, and otherwise {@code lookup},
   *     {@code scan} or {@code read}
   */
  public record Stats(
      double seconds, int rounds, long bytesSent, long bytesReceived, List<String> paths) {}

  @Override
  public String toString() {
    return "QueryResult" + columns;
  }
}
