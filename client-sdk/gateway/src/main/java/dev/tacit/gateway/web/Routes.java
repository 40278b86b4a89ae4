package dev.tacit.gateway.web;

import dev.tacit.gateway.user.Actions;
import dev.tacit.gateway.user.Awaited;
import dev.tacit.gateway.user.Preferences;
import dev.tacit.gateway.user.RunningStatement;
import dev.tacit.gateway.user.User;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.sdk.Explanation;
import dev.tacit.sdk.StatementKind;
import dev.tacit.sdk.TacitClient;
import dev.tacit.sql.change.Alteration;
import dev.tacit.sql.change.Change;
import dev.tacit.sql.parse.SqlText;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The gateway's REST routes. */
final class Routes {
  private static final Pattern STATEMENT =
      Pattern.compile("(GET|DELETE) /v1/statements/([^/]+)(/result)?");
  private static final Pattern UPLOAD = Pattern.compile("PUT /v1/tables/(.+)");
  private static final Pattern EXPORT = Pattern.compile("GET /v1/tables/([^/]+)/export");

  private static final int LONGEST_WAIT_MILLIS = 30_000;

  private final Actions actions;
  private final Statements statements = new Statements();

  private record State(String id, boolean done, double progress) {
    static State of(String id, Awaited work) {
      return new State(id, work.await(0), work.progress());
    }
  }

  private record Table(
      String name, String kind, long rows, List<Field> columns, boolean writable) {}

  /** {@code removes} has the tables and columns whose rows or values a statement discards. */
  private record Outline(StatementKind kind, List<String> removes) {}

  Routes(Actions actions) {
    this.actions = actions;
  }

  Reply answer(Call call, String route) throws IOException {
    Matcher statement = STATEMENT.matcher(route);
    Matcher upload = UPLOAD.matcher(route);
    Matcher export = EXPORT.matcher(route);
    if (statement.matches()) {
      return statement(call, statement);
    } else if (export.matches()) {
      call.only("format", "csv", "csv");
      return new Download(call, actions, export.group(1)).reply();
    } else if (upload.matches()) {
      return load(call, new Upload(call, upload.group(1)));
    }
    User user = call.caller().user();
    return switch (route) {
      case "POST /v1/sql" -> sql(call);
      case "POST /v1/statements" -> {
        String id =
            call.only("id", Statements.ID, "LETTERS").orElseGet(() -> UUID.randomUUID().toString());
        SqlRequest request = SqlRequest.read(call);
        if (request.streams()) {
          throw Call.refusal("A stream is not kept for later. POST it to /v1/sql.");
        }
        yield Reply.json(202, State.of(id, statements.start(user, id, () -> start(call, request))));
      }
      case "POST /v1/outline" -> {
        SqlRequest request = SqlRequest.read(call);
        yield Reply.json(
            200,
            new Outline(
                StatementKind.of(request.sql()),
                Change.parse(request.sql(), request.parameters()).stream()
                    .flatMap(
                        change ->
                            deletesAll(request.sql())
                                ? Stream.of("all rows of " + change.table())
                                : removed(change))
                    .toList()));
      }
      case "POST /v1/explain" -> Reply.json(200, explain(call));
      case "GET /v1/tables" -> Reply.json(200, Map.of("tables", tables(call)));
      case "GET /v1/user" -> Reply.json(200, Map.of("name", user.name(), "writer", user.writer()));
      default ->
          throw new TacitException(
              ErrorCode.NOT_FOUND,
              "There is no such route. POST SQL to /v1/sql; docs/gateway.md lists the others.");
    };
  }

  private Reply load(Call call, Upload upload) {
    User user = call.caller().user();
    upload
        .id()
        .ifPresent(
            id -> {
              if (!statements.start(user, id, () -> upload).equals(upload)) {
                throw Call.refusal("That id is in use. Give another.");
              }
            });
    try {
      return Reply.json(200, upload.load(actions));
    } finally {
      upload.id().ifPresent(id -> statements.forget(user, id));
    }
  }

  private static boolean deletesAll(String sql) {
    return StatementKind.of(sql) == StatementKind.DELETE
        && SqlText.tokens(sql).noneMatch(token -> token.is("WHERE"));
  }

  private static Stream<String> removed(Change change) {
    if (change instanceof Change.Drop drop) {
      return drop.tables().stream();
    } else if (change instanceof Change.Truncate truncate) {
      return truncate.tables().stream().map(table -> "all rows of " + table);
    } else if (change instanceof Alteration.DropColumn drop) {
      return Stream.of("the column " + drop.column() + " of " + drop.table());
    }
    return change instanceof Change.Several several
        ? several.parts().stream().flatMap(Routes::removed)
        : Stream.empty();
  }

  private RunningStatement start(Call call, SqlRequest request) {
    Preferences given = request.preferences();
    return actions.start(
        call.caller(),
        request.sql(),
        request.parameters(),
        actions.needsNoCap(call.caller(), request.sql(), given)
            ? given.withMaxRows(Limits.ROWS)
            : given);
  }

  private Reply sql(Call call) throws IOException {
    Answers.Form form = Answers.form(call);
    SqlRequest request = SqlRequest.read(call);
    if (request.streams()) {
      return new StreamedAnswer(
              call,
              form,
              actions.stream(
                  call.caller(), request.sql(), request.parameters(), request.preferences()))
          .reply();
    }
    RunningStatement running = start(call, request);
    call.waitFor(running);
    return Answers.whole(form, running);
  }

  private Reply statement(Call call, Matcher route) {
    String id = route.group(2);
    Awaited running = statements.find(call.caller().user(), id);
    if (route.group(1).equals("DELETE")) {
      running.cancel();
    } else if (route.group(3) != null) {
      if (running instanceof RunningStatement statement) {
        return Answers.whole(Answers.form(call), statement);
      }
      throw Call.refusal("That is a load. Its result is the reply to its own request.");
    } else {
      int wait = Integer.parseInt(call.only("wait", "\\d{1,9}", "MILLISECONDS").orElse("0"));
      running.await(Math.min(wait, LONGEST_WAIT_MILLIS));
    }
    return Reply.json(200, State.of(id, running));
  }

  private Explanation explain(Call call) throws IOException {
    SqlRequest request = SqlRequest.read(call);

    return actions.perform(
        call.caller(),
        Actions.Action.EXPLAIN,
        request.sql(),
        shared -> {
          TacitClient client = request.preferences().on(shared);
          Object[] parameters = request.parameters().toArray();
          return request.streams()
              ? client.explainStream(request.sql(), parameters)
              : client.explain(request.sql(), parameters);
        });
  }

  private List<Table> tables(Call call) {
    return actions.perform(call.caller(), Actions.Action.LIST, null, TacitClient::tables).stream()
        .map(
            table ->
                new Table(
                    table.name(),
                    table.view() ? "view" : table.encryption() == null ? "public" : "encrypted",
                    table.rows(),
                    Field.of(table.columns()),
                    call.caller().user().rights().writes(table.name())))
        .toList();
  }
}
