package dev.tacit.sdk;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.Streams;
import dev.tacit.protocol.limit.ByteSizes;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import java.util.List;
import java.util.stream.Stream;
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
   *     {@code cube}, {@code scan} or {@code read}
   * @param wholeColumnBytes what the client read of whole sealed columns, to answer or to verify
   * @param verified whether the sealed columns were found to give the same answer
   * @param renewed the views and cubes that it first built again, since they were behind
   * @param privacy null unless it read an aggregates-only table
   */
  public record Stats(
      double seconds,
      int rounds,
      long bytesSent,
      long bytesReceived,
      List<String> paths,
      long wholeColumnBytes,
      boolean verified,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> renewed,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Privacy privacy) {

    /**
     * What a user should be told of it: its noise, what is withheld, that whole columns were read,
     * or that it was verified.
     */
    public List<String> notes() {
      return Streams.concat(
              Stream.ofNullable(privacy).flatMap(own -> own.notes().stream()),
              renewed.stream()
                  .map(
                      what ->
                          "The query could not do without the "
                              + what
                              + ", which was behind. The client first read whole columns to build"
                              + " it again."),
              readNotes().stream())
          .toList();
    }

    private List<String> readNotes() {
      if (!verified && wholeColumnBytes == 0) {
        return List.of();
      }
      String read = ByteSizes.text(wholeColumnBytes) + " of whole columns";
      if (verified) {
        return List.of(
            "The answer is verified: the sealed columns give the same. The client read "
                + read
                + "."
                + (paths.contains(AccessPath.PUBLIC.toString())
                    ? " The steps on public tables are not checked."
                    : ""));
      }
      return List.of("The client read " + read + ", and did that part of the query itself.");
    }
  }

  @Override
  public String toString() {
    return "QueryResult" + columns;
  }
}
