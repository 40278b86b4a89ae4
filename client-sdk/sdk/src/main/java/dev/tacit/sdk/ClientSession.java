package dev.tacit.sdk;

import dev.tacit.files.RowWriter;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.change.ChangeProgress;
import dev.tacit.sdk.export.ExportFile;
import dev.tacit.sdk.export.TableExport;
import dev.tacit.sdk.query.Answer;
import dev.tacit.sdk.query.QueryRunner;
import dev.tacit.sdk.statement.Changed;
import dev.tacit.sdk.statement.SessionWriter;
import dev.tacit.sql.change.Change;
import dev.tacit.sql.change.Insert;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.parse.SqlText;
import dev.tacit.sql.syntax.SettingStatement;
import dev.tacit.sql.syntax.TransactionStatement;
import dev.tacit.sql.type.SessionZone;
import dev.tacit.sql.type.Zones;
import java.io.IOException;
import java.io.Writer;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** The settings that one client has for itself, and the running of statements under them. */
final class ClientSession {
  private static final int ATTEMPTS = 10;

  /** Shared with the copies that differ only in their settings. */
  final SessionWriter writer;

  private final ClientParts parts;
  private final ZoneId firstZone;
  private final PathOptions firstOptions;
  private volatile ZoneId zone;
  private volatile PathOptions options;

  ClientSession(ClientParts parts, SessionWriter writer, ZoneId zone, PathOptions options) {
    this.writer = writer;
    this.parts = parts;
    this.firstZone = zone;
    this.firstOptions = options;
    this.zone = zone;
    this.options = options;
  }

  ZoneId zone() {
    return zone;
  }

  PathOptions options() {
    return options;
  }

  void setMaxRows(int rows) {
    options = options.withMaxRows(rows);
  }

  <T> T zoned(Supplier<T> work) {
    return SessionZone.within(zone, work);
  }

  /** On the caller's thread. */
  <T> T here(Function<Activity, T> work) {
    return failing(() -> zoned(() -> work.apply(parts.open(new Activity())))).get();
  }

  /** Work whose failure is that of the present transaction too. */
  private <T> Supplier<T> failing(Supplier<T> work) {
    Runnable fail = writer.transaction.onFailure();
    return () -> {
      try {
        return work.get();
      } catch (RuntimeException | OutOfMemoryError e) {
        fail.run();
        throw e;
      }
    };
  }

  /** See {@link Calls#await}. */
  <T> T await(String ifCutShort, Function<Activity, T> work) {
    Activity activity = parts.open(new Activity());
    ZoneId startedIn = zone;
    return parts.calls.await(
        ifCutShort,
        activity,
        failing(() -> SessionZone.within(startedIn, () -> work.apply(activity))));
  }

  RunningQuery start(Function<Activity, QueryResult> work) {
    Activity activity = new Activity();
    RunningQuery running = new RunningQuery(activity, writer.transaction.onFailure());
    start(running, activity, failing(() -> work.apply(activity)));
    return running;
  }

  private <T> void start(CompletableFuture<T> future, Activity activity, Supplier<T> work) {
    ZoneId startedIn = zone;
    parts.calls.start(future, parts.open(activity), () -> SessionZone.within(startedIn, work));
  }

  QueryResult query(String sql, List<?> arguments, Activity activity) {
    return answer(
        sql, arguments, activity, runner -> runner.run(sql, arguments, options, activity));
  }

  QueryResult verify(String sql, List<?> arguments, Activity activity) {
    return answer(
        sql, arguments, activity, runner -> runner.verify(sql, arguments, options, activity));
  }

  RowStream stream(String sql, List<?> arguments) {
    PathOptions cap = options;
    Activity activity = new Activity();
    CompletableFuture<QueryResult> rest = new CompletableFuture<>();
    RowStream rows = new RowStream(activity, rest);
    start(
        rest,
        activity,
        () ->
            answer(
                sql,
                arguments,
                activity,
                runner -> runner.stream(sql, arguments, cap, rows.sink, activity)));
    return rows;
  }

  QueryResult execute(String sql, List<?> arguments, ChangeListener listener, Activity activity) {
    WarmUp.start();
    ChangeProgress progress = ApiTypes.reportingTo(listener);
    Optional<TransactionStatement> control = Parser.transaction(sql);
    if (control.isPresent()) {
      writer.control(control.get(), progress, activity);
      return ApiTypes.counts(List.of(0L), activity);
    }
    return Change.parse(sql, arguments)
        .map(
            change -> {
              Changed changed = change(change, listener, activity);
              return changed.returned() == null
                  ? ApiTypes.counts(List.of(changed.rows()), activity)
                  : ApiTypes.result(changed.returned(), activity);
            })
        .orElseGet(() -> query(sql, arguments, activity));
  }

  Changed change(Change change, ChangeListener listener, Activity activity) {
    return writer.run(List.of(change), options, ApiTypes.reportingTo(listener), activity).get(0);
  }

  QueryResult insert(List<Insertion> insertions, ChangeListener listener, Activity activity) {
    List<Insert> parts =
        insertions.stream()
            .flatMap(
                insertion ->
                    writer.inserts.parse(insertion.sql(), insertion.argumentLists()).stream())
            .toList();
    boolean plain = parts.stream().allMatch(Insert::plain);
    List<Changed> changed =
        writer.run(
            plain ? List.of(Insert.join(parts)) : parts,
            options,
            ApiTypes.reportingTo(listener),
            activity);
    return ApiTypes.counts(
        plain
            ? parts.stream().map(part -> (long) part.rows().size()).toList()
            : changed.stream().map(Changed::rows).toList(),
        activity);
  }

  long export(String table, ExportFile file) {
    return await(
        "The file is written whole or not at all.",
        activity -> file.write(new TableExport(parts.api, parts.vault, activity), table));
  }

  long export(String table, Writer out) {
    return await(
        "The rows so far are only part of the table.",
        activity -> {
          try {
            return new TableExport(parts.api, parts.vault, activity)
                .run(table, columns -> RowWriter.csv(columns, out));
          } catch (IOException e) {
            throw new TacitException(
                ErrorCode.CANCELLED,
                "The output took only part of the table, since it is full or closed. Export it"
                    + " again.",
                e);
          }
        });
  }

  /** The runner for a query, on the tables of the session's transaction if it has one. */
  QueryRunner runner() {
    return writer.queries(parts.open(new Activity()));
  }

  private QueryResult answer(
      String sql, List<?> arguments, Activity activity, Function<QueryRunner, Answer> query) {
    WarmUp.start();
    if (SqlText.controlsTransaction(sql)) {
      return execute(sql, arguments, ChangeListener.NONE, activity);
    }
    return Parser.setting(sql)
        .map(setting -> apply(setting, activity))
        .orElseGet(
            () ->
                ApiTypes.result(
                    writer
                        .lock(sql, arguments, options, activity)
                        .orElseGet(() -> query.apply(writer.queries(activity))),
                    activity));
  }

  /** Runs work in a transaction, and again after a conflict. */
  <T> T transaction(Supplier<T> work) {
    for (int attempt = 1; ; attempt++) {
      control(TransactionStatement.Verb.BEGIN);
      try {
        T result = work.get();
        writer.transaction.requireUsable();
        control(TransactionStatement.Verb.COMMIT);
        return result;
      } catch (RuntimeException | Error e) {
        control(TransactionStatement.Verb.ROLLBACK);
        if (attempt == ATTEMPTS
            || !(e instanceof TacitException known
                && known.sqlState().equals(ErrorCode.CONFLICT.sqlState()))) {
          throw e;
        }
      }
    }
  }

  private void control(TransactionStatement.Verb verb) {
    writer.control(
        new TransactionStatement(verb, "", null),
        ChangeProgress.IGNORED,
        parts.open(new Activity()));
  }

  private QueryResult apply(SettingStatement setting, Activity activity) {
    String value = setting.value();
    if (setting.show()) {
      return switch (setting.name()) {
        case TIME_ZONE -> ApiTypes.shown("TimeZone", Zones.shown(zone), activity);
        case MAX_READ ->
            ApiTypes.shown(
                "tacit.max_read", Long.toString(options.maxRead().megabytes()), activity);
        case GATE -> ApiTypes.shown("tacit.gate", options.gate() ? "on" : "off", activity);
      };
    }
    switch (setting.name()) {
      case TIME_ZONE ->
          zone = value == null || value.equals("local") ? firstZone : Zones.setting(value);
      case MAX_READ ->
          options =
              options.withMaxRead(value == null ? firstOptions.maxRead() : ReadLimit.parse(value));
      case GATE -> options = options.withGate(value == null ? firstOptions.gate() : isOn(value));
    }
    return ApiTypes.counts(List.of(0L), activity);
  }

  private static boolean isOn(String value) {
    if (!value.matches("(?i)on|off|true|false")) {
      throw new TacitException(
          ErrorCode.INVALID_PARAMETER, "tacit.gate is on or off. Give one of those.");
    }
    return value.matches("(?i)on|true");
  }
}
