package dev.tacit.gateway.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.files.CsvWriter;
import dev.tacit.gateway.user.Failures;
import dev.tacit.gateway.user.StreamedQuery;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;

/** Writes a query's pages as they come, in the forms of a whole answer. */
record StreamedAnswer(Call call, Answers.Form form, StreamedQuery query) {
  /** Waits for the first page, so that a failure up to then has its own status. */
  Reply reply() {
    List<Row> first = nextPage();
    return new Reply(
            200,
            form.type,
            response -> {
              try (query) {
                write(first, new PrintWriter(response.getOutputStream(), false, UTF_8));
              }
            })
        .withNotes(form == Answers.Form.CSV ? query.stats().notes() : List.of());
  }

  private List<Row> nextPage() {
    call.waitFor(query);
    return query.nextPage();
  }

  private void write(List<Row> first, PrintWriter out) {
    boolean csv = form == Answers.Form.CSV;
    if (csv) {
      CsvWriter.write(
          query.columns().stream().map(QueryResult.Column::name).toList(), List.of(), out);
    } else {
      out.print("{\"columns\":" + json(query.columns()) + ",\"rows\":[");
    }
    try {
      String separator = "";
      for (List<Row> page = first; !page.isEmpty(); page = nextPage()) {
        if (csv) {
          CsvWriter.append(page.stream().map(Row::values).toList(), out);
        } else {
          out.print(
              page.stream()
                  .map(row -> json(Answers.inJson(row)))
                  .collect(Collectors.joining(",", separator, "")));
          separator = ",";
        }
        // This flushes, and tells whether the client has gone.
        if (out.checkError()) {
          return;
        }
      }
      out.print(
          csv
              ? ""
              : "],\"notes\":"
                  + json(query.stats().notes())
                  + ",\"stats\":"
                  + json(query.stats())
                  + "}");
      out.flush();
    } catch (RuntimeException | OutOfMemoryError e) {
      out.print(
          csv ? "" : "],\"error\":" + json(Reply.Problem.of(Failures.of(e), call.request())) + "}");
      out.flush();
      ClosedConnections.abort(call.request());
    }
  }

  private static String json(Object value) {
    return new String(Json.write(value), UTF_8);
  }
}
