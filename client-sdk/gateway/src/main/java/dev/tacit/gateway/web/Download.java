package dev.tacit.gateway.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.gateway.user.Actions;
import dev.tacit.protocol.error.TacitException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.FilterWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;

/** Writes a whole table as CSV. Parquet would need a file in the clear on the gateway's disk. */
record Download(Call call, Actions actions, String table) {
  Reply reply() {
    return new Reply(200, Answers.Form.CSV.type, this::write);
  }

  private void write(HttpServletResponse response) throws IOException {
    Writer out =
        new FilterWriter(new OutputStreamWriter(response.getOutputStream(), UTF_8)) {
          /** An export flushes every so many rows. */
          @Override
          public void flush() throws IOException {
            actions.requireUser(call.caller());
            super.flush();
          }
        };
    try {
      actions.perform(
          call.caller(),
          Actions.Action.EXPORT,
          Actions.subject(table),
          client -> {
            call.caller().user().rights().requireWrite(table);
            return client.exportCsv(table, out);
          });
    } catch (TacitException e) {
      if (response.isCommitted()) {
        ClosedConnections.abort(call.request());
      } else {
        response.resetBuffer();
        response.setCharacterEncoding((String) null);
        Reply.problem(e, call.request()).send(response);
      }
    }
  }
}
