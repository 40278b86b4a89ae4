package dev.tacit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.files.CsvWriter;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Values;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.Privacy;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
    Printer printer = printer(columns, out);
    printer.add(rows);
    printer.end(stats);
  }

  /** Prints one answer, a page at a time. */
  interface Printer {
    void add(List<? extends List<?>> rows);

    void end(QueryResult.@Nullable Stats stats);

    /** Ends an answer that is cut short, and says whether that has shown the failure. */
    default boolean endIn(TacitException failure) {
      return false;
    }
  }

  /** A table needs the width of every value, and so waits for the end. */
  Printer printer(List<QueryResult.Column> columns, PrintWriter out) {
    List<String> names = columns.stream().map(QueryResult.Column::name).toList();
    if (this == JSON) {
      return new JsonPrinter(names, out);
    } else if (this == CSV) {
      CsvWriter.write(names, List.of(), out);
    }
    List<List<?>> held = new ArrayList<>(List.of(names));
    return new Printer() {
      @Override
      public void add(List<? extends List<?>> rows) {
        if (Format.this == CSV) {
          CsvWriter.append(rows, out);
        } else {
          held.addAll(rows);
        }
      }

      @Override
      public void end(QueryResult.@Nullable Stats stats) {
        if (Format.this == TABLE) {
          table(
              columns,
              held,
              stats == null || stats.privacy() == null ? List.of() : stats.privacy().intervals(),
              out);
        }
        out.flush();
      }
    };
  }

  /** One object: the columns, the rows, and then the statistics or an error. */
  private static final class JsonPrinter implements Printer {
    private final PrintWriter out;
    private String separator = "";

    JsonPrinter(List<String> names, PrintWriter out) {
      this.out = out;
      out.print("{\"columns\":" + json(names) + ",\"rows\":[");
    }

    @Override
    public void add(List<? extends List<?>> rows) {
      for (List<?> row : rows) {
        out.print(
            separator
                + json(
                    row.stream()
                        .<Object>map(
                            v ->
                                v == null || v instanceof Number || v instanceof Boolean
                                    ? v
                                    : Values.text(v))
                        .toList()));
        separator = ",";
      }
    }

    @Override
    public void end(QueryResult.@Nullable Stats stats) {
      out.println(stats == null ? "]}" : "],\"stats\":" + json(stats) + "}");
      out.flush();
    }

    @Override
    public boolean endIn(TacitException failure) {
      out.println("],\"error\":" + json(Failure.of(failure)) + "}");
      out.flush();
      return true;
    }
  }

  void print(TacitException failure, Terminal terminal) {
    if (this == JSON) {
      terminal.data().println(json(Map.of("error", Failure.of(failure))));
      terminal.data().flush();
    } else {
      terminal.report(failure);
    }
  }

  private record Failure(ErrorCode code, String message) {
    static Failure of(TacitException failure) {
      return new Failure(failure.code(), failure.message(Terminal.SETTINGS));
    }
  }

  private static String json(Object value) {
    return new String(Json.write(value), UTF_8);
  }

  private static void table(
      List<QueryResult.Column> columns,
      List<List<?>> rows,
      List<List<Privacy.@Nullable Interval>> intervals,
      PrintWriter out) {
    List<List<String>> lines =
        IntStream.range(0, rows.size())
            .mapToObj(
                line ->
                    IntStream.range(0, columns.size())
                        .mapToObj(
                            i ->
                                cell(
                                    rows.get(line).get(i),
                                    line == 0 || intervals.size() != rows.size() - 1
                                        ? null
                                        : intervals.get(line - 1).get(i)))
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

  private static String cell(@Nullable Object value, Privacy.@Nullable Interval interval) {
    String noise =
        interval == null
            ? ""
            : interval.margin() != null
                ? " ±" + interval.margin().toPlainString()
                : interval.low() == null || interval.high() == null
                    ? " ±?"
                    : " (" + interval.low() + " to " + interval.high() + ")";
    return value == null ? "NULL" : InertWriter.line(Values.text(value) + noise);
  }

  /** In a terminal's cells, of which a Chinese character takes two. */
  private static int width(String text) {
    return text.codePoints().map(c -> Math.max(0, WCWidth.wcwidth(c))).sum();
  }
}
