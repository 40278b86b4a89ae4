package dev.tacit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.files.CsvWriter;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Values;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import java.io.PrintWriter;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/** The ways to print an answer. */
public enum Format {
  TABLE,
  CSV,
  JSON;

  /** CSV and JSON are exact; a table spells out control characters. */
  public void print(QueryResult result, PrintWriter out) {
    print(result.columns(), result.rows().stream().map(Row::values).toList(), result.stats(), out);
  }

  /** For rows that no query gave. */
  void print(List<QueryResult.Column> columns, List<? extends List<?>> rows, PrintWriter out) {
    print(columns, rows, null, out);
  }

  private void print(
      List<QueryResult.Column> columns,
      List<? extends List<?>> rows,
      QueryResult.@Nullable Stats stats,
      PrintWriter out) {
    List<String> names = columns.stream().map(QueryResult.Column::name).toList();

    switch (this) {
      case TABLE -> table(columns, Stream.concat(Stream.of(names), rows.stream()), out);
      case CSV -> CsvWriter.write(names, rows, out);
      case JSON -> {
        Map<String, Object> answer = new LinkedHashMap<>();
        answer.put("columns", names);
        answer.put(
            "rows",
            rows.stream()
                .map(
                    row ->
                        row.stream()
                            .<Object>map(v -> v instanceof Temporal ? Values.text(v) : v)
                            .toList())
                .toList());
        if (stats != null) {
          answer.put("stats", stats);
        }
        json(answer, out);
      }
    }
    out.flush();
  }

  void print(TacitException failure, Terminal terminal) {
    if (this == JSON) {
      json(
          Map.of("error", new Failure(failure.code(), String.valueOf(failure.getMessage()))),
          terminal.data());
      terminal.data().flush();
    } else {
      terminal.report(failure);
    }
  }

  private record Failure(ErrorCode code, String message) {}

  private static void json(Object value, PrintWriter out) {
    out.println(new String(Json.write(value), UTF_8));
  }

  private static void table(
      List<QueryResult.Column> columns, Stream<List<?>> rows, PrintWriter out) {
    List<List<String>> lines =
        rows.map(
                row ->
                    row.stream()
                        .map(v -> v == null ? "NULL" : InertWriter.line(Values.text(v)))
                        .toList())
            .toList();
    int[] widths =
        IntStream.range(0, columns.size())
            .map(i -> lines.stream().mapToInt(line -> width(line.get(i))).max().orElse(0))
            .toArray();
    for (int line = 0; line < lines.size(); line++) {
      StringJoiner text = new StringJoiner(" | ");
      for (int i = 0; i < widths.length; i++) {
        String cell = lines.get(line).get(i);
        String padding = " ".repeat(widths[i] - width(cell));
        DataType.Kind type = columns.get(i).type();
        text.add(
            type == DataType.Kind.INTEGER
                    || type == DataType.Kind.DECIMAL
                    || type == DataType.Kind.DOUBLE
                ? padding + cell
                : cell + padding);
      }
      out.println(text.toString().stripTrailing());
      if (line == 0) {
        out.println(Arrays.stream(widths).mapToObj("-"::repeat).collect(Collectors.joining("-+-")));
      }
    }
  }

  /** In a terminal's cells, of which a Chinese character takes two. */
  private static int width(String text) {
    return text.codePoints().map(c -> Math.max(0, WCWidth.wcwidth(c))).sum();
  }
}
