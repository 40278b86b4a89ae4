package dev.tacit.sdk;

import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.query.Answer;
import dev.tacit.sql.change.Change;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.syntax.SettingStatement;
import dev.tacit.sql.type.SessionZone;
import dev.tacit.sql.type.Zones;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** The settings that one client has for itself, and the running of statements under them. */
final class ClientSession {
  private final ClientParts parts;
  private final ZoneId firstZone;
  private final ReadLimit firstMaxRead;
  private volatile ZoneId zone;
  private volatile PathOptions options;

  ClientSession(ClientParts parts, ZoneId zone, PathOptions options) {
    this.parts = parts;
    this.firstZone = zone;
    this.firstMaxRead = options.maxRead();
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
    return zoned(() -> work.apply(parts.open(new Activity())));
  }

  /** See {@link Calls#await}. */
  <T> T await(String ifCutShort, Function<Activity, T> work) {
    Activity activity = parts.open(new Activity());
    ZoneId startedIn = zone;
    return parts.calls.await(
        ifCutShort, activity, () -> SessionZone.within(startedIn, () -> work.apply(activity)));
  }

  RunningQuery start(Function<Activity, QueryResult> work) {
    Activity activity = new Activity();
    RunningQuery running = new RunningQuery(activity);
    start(running, activity, () -> work.apply(activity));
    return running;
  }

  private <T> void start(CompletableFuture<T> future, Activity activity, Supplier<T> work) {
    ZoneId startedIn = zone;
    parts.calls.start(future, parts.open(activity), () -> SessionZone.within(startedIn, work));
  }

  QueryResult query(String sql, List<?> arguments, Activity activity) {
    return answer(sql, activity, () -> parts.runner.run(sql, arguments, options, activity));
  }

  QueryResult verify(String sql, List<?> arguments, Activity activity) {
    return answer(sql, activity, () -> parts.runner.verify(sql, arguments, options, activity));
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
                activity,
                () -> parts.runner.stream(sql, arguments, cap, rows.sink, activity)));
    return rows;
  }

  QueryResult execute(String sql, List<?> arguments, ChangeListener listener, Activity activity) {
    WarmUp.start();
    return Change.parse(sql, arguments)
        .map(parsed -> ApiTypes.counts(List.of(parts.run(parsed, listener, activity)), activity))
        .orElseGet(() -> query(sql, arguments, activity));
  }

  QueryResult insert(List<Insertion> insertions, ChangeListener listener, Activity activity) {
    Batch batch = Batch.of(insertions);
    parts.run(batch.change(), listener, activity);
    return ApiTypes.counts(batch.counts(), activity);
  }

  private QueryResult answer(String sql, Activity activity, Supplier<Answer> query) {
    WarmUp.start();
    return Parser.setting(sql)
        .map(setting -> apply(setting, activity))
        .orElseGet(() -> ApiTypes.result(query.get(), activity));
  }

  private QueryResult apply(SettingStatement setting, Activity activity) {
    boolean ofZone = setting.name() == SettingStatement.Name.TIME_ZONE;
    String value = setting.value();
    if (setting.show()) {
      return ofZone
          ? ApiTypes.shown("TimeZone", Zones.shown(zone), activity)
          : ApiTypes.shown(
              "tacit.max_read", Long.toString(options.maxRead().megabytes()), activity);
    } else if (ofZone) {
      zone = value == null || value.equals("local") ? firstZone : Zones.setting(value);
    } else {
      options = options.withMaxRead(value == null ? firstMaxRead : ReadLimit.parse(value));
    }
    return ApiTypes.counts(List.of(0L), activity);
  }
}
