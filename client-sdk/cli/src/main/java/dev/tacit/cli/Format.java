package dev.tacit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways to print an answer. */
public enum Format {
  TABLE,
  CSV,
  JSON;

  public void print(QueryResult result, PrintWriter out) {
    List<String> names = result.columns().stream().map(QueryResult.Column::name).toList();
    switch (this) {
      case TABLE -> table(result, names, out);
      case CSV ->
          Stream.concat(Stream.of(names), result.rows().stream().map(Row::values))
              .forEach(
                  row ->
                      out.println(row.stream().map(Format::csv).collect(Collectors.joining(","))));
      case JSON -> {
        List<List<Object>> rows =
            result.rows().stream()
                .map(
                    row ->
                        row.values().stream()
                            .map(v -> v instanceof Temporal ? Values.text(v) : v)
                            .toList())
                .toList();
        json(new Answer(names, rows, result.stats()), out);
      }
    }
    out.flush();
  }

  void print(TacitException failure, Terminal terminal) {
    if (this == JSON) {
      json(
          Map.of("error", new Failure(failure.code(), String.valueOf(failure.getMessage()))),
          terminal.out());
      terminal.out().flush();
    } else {
      terminal.report(failure);
    }
  }

  private record Answer(List<String> columns, List<List<Object>> rows, QueryResult.Stats stats) {}

  private record Failure(ErrorCode code, String message) {}

  private static void json(Object value, PrintWriter out) {
    out.println(new String(Json.write(value), UTF_8));
  }

  /** NULL is an empty field and the empty string a quoted one, as `tacit load` reads them. */
  private static String csv(@Nullable Object value) {
    String text = value == null ? "" : Values.text(value);
    boolean quoted =
        value != null
            && (text.isEmpty()
                || text.chars().anyMatch(c -> c == ',' || c == '"' || c == '\n' || c == '\r'));
    return quoted ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }

  private static void table(QueryResult result, List<String> names, PrintWriter out) {
    // Control characters in a provider's data must not drive the analyst's terminal.
    List<List<String>> lines =
        Stream.concat(Stream.of(names), result.rows().stream().map(Row::values))
            .map(
                row ->
                    row.stream()
                        .map(
                            v ->
                                v == null ? "NULL" : Values.text(v).replaceAll("\\p{Cc}", "\uFFFD"))
                        .toList())
            .toList();
    int[] widths =
        IntStream.range(0, names.size())
            .map(i -> lines.stream().mapToInt(line -> width(line.get(i))).max().orElse(0))
            .toArray();
    for (int line = 0; line < lines.size(); line++) {
      StringJoiner text = new StringJoiner(" | ");
      for (int i = 0; i < widths.length; i++) {
        String cell = lines.get(line).get(i);
        String padding = " ".repeat(widths[i] - width(cell));
        DataType.Kind type = result.columns().get(i).type();
        text.add(
            type == DataType.Kind.INTEGER || type == DataType.Kind.DECIMAL
                ? padding + cell
                : cell + padding);
      }
      out.println(text.toString().stripTrailing());
      if (line == 0) {
        out.println(Arrays.stream(widths).mapToObj("-"::repeat).collect(Collectors.joining("-+-")));
      }
    }
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}
