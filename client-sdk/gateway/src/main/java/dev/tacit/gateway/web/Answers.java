package dev.tacit.gateway.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.files.CsvWriter;
import dev.tacit.gateway.user.RunningStatement;
import dev.tacit.protocol.table.Values;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes an answer as JSON or CSV. */
final class Answers {
  /** A double holds every whole number of this many bits. */
  private static final int SAFE_BITS = 53;

  private record Answer(
      List<QueryResult.Column> columns,
      List<List<@Nullable Object>> rows,
      List<String> notes,
      QueryResult.Stats stats) {}

  /** The forms of an answer. */
  enum Form {
    JSON("application/json"),
    CSV("text/csv;charset=utf-8");

    final String type;

    Form(String type) {
      this.type = type;
    }
  }

  private Answers() {}

  /** Checks the request's choice of form now, so that a mistake in it costs no statement. */
  static Form form(Call call) {
    String accept = Objects.requireNonNullElse(call.request().getHeader("Accept"), "");
    String format =
        call.only("format", "json|csv", "json or csv")
            .orElse(accept.startsWith("text/csv") ? "csv" : "json");
    return format.equals("csv") ? Form.CSV : Form.JSON;
  }

  static Reply whole(Form form, RunningStatement statement) {
    return form == Form.CSV ? csv(statement) : json(statement);
  }

  private static Reply csv(RunningStatement statement) {
    StringWriter text = new StringWriter();
    QueryResult result = statement.result();
    CsvWriter.write(
        result.columns().stream().map(QueryResult.Column::name).toList(),
        result.rows().stream().map(Row::values).toList(),
        new PrintWriter(text));
    return new Reply(200, Form.CSV.type, text.toString().getBytes(UTF_8))
        .withNotes(result.stats().notes());
  }

  private static Reply json(RunningStatement statement) {
    QueryResult result = statement.result();
    List<List<@Nullable Object>> rows = result.rows().stream().map(Answers::inJson).toList();
    return Reply.json(200, new Answer(result.columns(), rows, statement.notes(), result.stats()));
  }

  static List<@Nullable Object> inJson(Row row) {
    return row.values().stream().map(Answers::exact).toList();
  }

  /** Most JSON readers make a double of every number, so what a double would change is text. */
  private static @Nullable Object exact(@Nullable Object value) {
    boolean safe =
        value instanceof Boolean
            || value instanceof Double
            || value instanceof Float
            || (value instanceof Long whole && BigInteger.valueOf(whole).bitLength() <= SAFE_BITS);
    return value == null || safe ? value : Values.text(value);
  }
}
