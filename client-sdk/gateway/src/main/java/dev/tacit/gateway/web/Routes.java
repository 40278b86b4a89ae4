package dev.tacit.gateway.web;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.tacit.gateway.user.Actions;
import dev.tacit.gateway.user.RunningStatement;
import dev.tacit.gateway.user.User;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.sdk.Explanation;
import dev.tacit.sdk.LoadResult;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The gateway's REST routes. */
final class Routes {
  private static final Pattern STATEMENT =
      Pattern.compile("(GET|DELETE) /v1/statements/([^/]+)(/result)?");
  private static final Pattern UPLOAD = Pattern.compile("PUT /v1/tables/(.+)");
  private static final Pattern EXPORT = Pattern.compile("GET /v1/tables/([^/]+)/export");
  private static final int KEPT_PER_USER = 32;
  private static final int LONGEST_WAIT_MILLIS = 30_000;

  private final Actions actions;
  private final Map<User, Cache<String, RunningStatement>> statements =
      CacheBuilder.newBuilder()
          .expireAfterAccess(Duration.ofMinutes(10))
          .<User, Cache<String, RunningStatement>>build()
          .asMap();

  private record State(String id, boolean done, double progress) {}

  private record Table(String name, String kind, long rows, List<Field> columns) {}

  private record Field(String name, String type, boolean nullable) {
    static Field of(Column column) {
      return new Field(column.name(), column.type().toString(), column.nullable());
    }
  }

  private record Loaded(
      long rows,
      List<Field> columns,
      boolean applied,
      List<String> notes,
      List<String> abilities) {}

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
      Upload file = new Upload(call, upload.group(1));
      LoadResult result = file.load(actions);
      return Reply.json(
          200,
          new Loaded(
              result.rows(),
              fields(result.columns()),
              result.applied(),
              result.notes(),
              file.abilities()));
    }
    User user = call.caller().user();
    return switch (route) {
      case "POST /v1/sql" -> sql(call);
      case "POST /v1/statements" -> {
        String id =
            call.only("id", "[\\w-]{1,64}", "LETTERS")
                .orElseGet(() -> UUID.randomUUID().toString());
        SqlRequest request = SqlRequest.read(call);
        if (request.streams()) {
          throw Call.refusal("A stream is not kept for later. POST it to /v1/sql.");
        }
        RunningStatement running =
            keptFor(user).asMap().computeIfAbsent(id, absent -> start(call, request));
        yield Reply.json(202, new State(id, running.await(0), running.progress()));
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

  private RunningStatement start(Call call, SqlRequest request) {
    return actions.start(call.caller(), request.sql(), request.parameters(), request.preferences());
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
    RunningStatement running = keptFor(call.caller().user()).getIfPresent(id);
    if (running == null) {
      throw new TacitException(
          ErrorCode.NOT_FOUND, "There is no such statement, or it is kept no more. Run it again.");
    }
    if (route.group(1).equals("DELETE")) {
      running.cancel();
    } else if (route.group(3) != null) {
      return Answers.whole(Answers.form(call), running);
    } else {
      int wait = Integer.parseInt(call.only("wait", "\\d{1,9}", "MILLISECONDS").orElse("0"));
      running.await(Math.min(wait, LONGEST_WAIT_MILLIS));
    }
    return Reply.json(200, new State(id, running.await(0), running.progress()));
  }

  private Cache<String, RunningStatement> keptFor(User user) {
    return statements.computeIfAbsent(
        user,
        absent ->
            CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumSize(KEPT_PER_USER)
                .expireAfterAccess(Duration.ofMinutes(10))
                .build());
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
                    fields(table.columns())))
        .toList();
  }

  private static List<Field> fields(List<Column> columns) {
    return columns.stream().map(Field::of).toList();
  }
}
