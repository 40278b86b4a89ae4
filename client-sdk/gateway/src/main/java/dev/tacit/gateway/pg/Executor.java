package dev.tacit.gateway.pg;

import static java.util.Objects.requireNonNull;

import dev.tacit.gateway.user.Actions;
import dev.tacit.gateway.user.Awaited;
import dev.tacit.gateway.user.Caller;
import dev.tacit.gateway.user.Preferences;
import dev.tacit.gateway.user.RunningStatement;
import dev.tacit.gateway.user.StreamedQuery;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.Description;
import dev.tacit.sdk.Insertion;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import dev.tacit.sdk.StatementKind;
import dev.tacit.sdk.TacitClient;
import dev.tacit.sql.parse.SqlText;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the statements of one connection: on the connection, the catalog or Tacit. */
final class Executor {
  private static final long WATCH_MILLIS = 250;

  final Commands commands;
  final Committed committed = new Committed();
  private final Actions actions;
  private final Caller caller;
  private final Replies replies;
  private final BooleanSupplier clientGone;
  private volatile @Nullable Awaited running;
  private long began;

  Executor(
      Actions actions,
      Caller caller,
      Commands commands,
      Replies replies,
      BooleanSupplier clientGone) {
    this.clientGone = clientGone;
    this.actions = actions;
    this.caller = caller;
    this.commands = commands;
    this.replies = replies;
  }

  /**
   * Whether running it changes nothing, so that it may run as soon as its columns are asked for.
   */
  static boolean isQuery(PgSql sql) {
    return !Commands.covers(sql) && StatementKind.of(sql.text) == StatementKind.QUERY;
  }

  /** From any thread. */
  void cancel() {
    Awaited current = running;
    if (current != null) {
      current.cancel();
    }
  }

  Description describe(PgSql sql, List<@Nullable Object> samples) {
    return actions.perform(
        caller,
        Actions.Action.DESCRIBE,
        null,
        client -> client.describe(sql.text, sql.arrange(samples).toArray()));
  }

  /** As {@link #run}, but a query's rows come in pages if the connection has asked for that. */
  Cursor open(PgSql sql, List<@Nullable Object> values) {
    Preferences preferences = commands.variables.preferences();
    if (!preferences.stream() || !isQuery(sql) || SystemCatalog.covers(sql)) {
      return new Cursor(run(sql, values), null);
    }
    committed.begin(sql);
    commands.requireUsable(sql);
    StreamedQuery query = actions.stream(caller, sql.text, sql.arrange(values), preferences);
    watch(query);
    try {
      List<Row> first = nextPage(query);
      query.stats().notes().forEach(replies::notice);
      return new Cursor(Outcome.of(query.columns(), first), first.isEmpty() ? null : query);
    } finally {
      watch(null);
    }
  }

  /** From now on a cancel request and the timeout apply to that work, or with null to none. */
  void watch(@Nullable Awaited work) {
    running = work;
    began = System.nanoTime();
  }

  /** Of the query that is being watched. */
  List<Row> nextPage(StreamedQuery query) {
    waitFor(query);
    return query.nextPage();
  }

  Outcome run(PgSql sql, List<@Nullable Object> values) {
    committed.begin(sql);
    commands.requireUsable(sql);
    List<@Nullable Object> arguments = sql.arrange(values);
    if (Commands.covers(sql)) {
      actions.requireUser(caller);
      if (committed.any() && commands.status == 'I' && sql.tokens.get(0).is("ROLLBACK", "ABORT")) {
        throw PgException.unsupported("Tacit has no transactions, so nothing is rolled back.");
      }
      return commands.run(sql);
    } else if (SystemCatalog.covers(sql)) {
      List<TableInfo> tables =
          actions.perform(caller, Actions.Action.LIST, null, TacitClient::tables);
      return SystemCatalog.query(sql, arguments, tables, caller.user().name());
    }
    Supplier<RunningStatement> start =
        () -> actions.start(caller, sql.text, arguments, commands.variables.preferences());
    if (!isQuery(sql)) {
      return change(sql, start).get(0);
    }
    QueryResult result = await(start);
    return Outcome.of(result.columns(), result.rows());
  }

  /** An outcome for each run of INSERTs that have the head of {@code first}. */
  List<Outcome> insert(PgSql first, List<Insertion> insertions) {
    committed.begin(first);
    commands.requireUsable(first);
    return change(
        first, () -> actions.insert(caller, insertions, commands.variables.preferences()));
  }

  private List<Outcome> change(PgSql sql, Supplier<RunningStatement> start) {
    commands.requireWritable();
    List<Long> counts =
        await(start).rows().stream().map(row -> requireNonNull(row.get(0, Long.class))).toList();
    counts.forEach(committed::add);
    return counts.stream().map(rows -> Outcome.done(tag(sql, rows))).toList();
  }

  private static String tag(PgSql sql, long rows) {
    String verb = SqlText.firstWord(sql.text);
    return switch (StatementKind.of(sql.text)) {
      case INSERT -> "INSERT 0 " + rows;
      case UPDATE, DELETE -> verb + " " + rows;
      default ->
          sql.matches(1, "MATERIALIZED")
              ? verb + " MATERIALIZED VIEW"
              : sql.matches(0, "VACUUM") ? verb : verb + " TABLE";
    };
  }

  private QueryResult await(Supplier<RunningStatement> start) {
    RunningStatement started = start.get();
    watch(started);
    try {
      waitFor(started);
      QueryResult result = started.result();
      started.notes().forEach(replies::notice);
      return result;
    } finally {
      watch(null);
    }
  }

  private void waitFor(Awaited work) {
    long limit = commands.variables.timeoutMillis();
    long left;
    do {
      left =
          limit > 0
              ? limit - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began)
              : Long.MAX_VALUE;
      if (left > 0 && work.await(Math.min(left, WATCH_MILLIS))) {
        return;
      }
      // As in PostgreSQL, a change goes on without its client.
    } while (left > 0 && !(work.kind() == StatementKind.QUERY && clientGone.getAsBoolean()));
    work.cancel();
  }
}
