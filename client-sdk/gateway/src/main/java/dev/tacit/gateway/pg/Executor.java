package dev.tacit.gateway.pg;

import static java.util.Objects.requireNonNull;

import dev.tacit.gateway.user.Actions;
import dev.tacit.gateway.user.Awaited;
import dev.tacit.gateway.user.Caller;
import dev.tacit.gateway.user.Preferences;
import dev.tacit.gateway.user.RunningStatement;
import dev.tacit.gateway.user.StreamedQuery;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.sdk.Description;
import dev.tacit.sdk.Insertion;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import dev.tacit.sdk.StatementKind;
import dev.tacit.sdk.TacitClient;
import dev.tacit.sql.parse.SqlText;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the statements of one connection: on the connection, the catalog or Tacit. */
final class Executor {
  private static final long WATCH_MILLIS = 250;

  private static final List<Replies.Field> PLAN =
      List.of(new Replies.Field("QUERY PLAN", PgType.TEXT));

  final Commands commands;
  private final SystemCatalog catalog;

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
    this.catalog =
        new SystemCatalog(
            commands.variables,
            () -> actions.perform(caller, Actions.Action.LIST, null, TacitClient::definitions));
  }

  /** Whether it goes to Tacit as it is. */
  static boolean isForTables(PgSql sql) {
    return !isOwn(sql) && !SystemCatalog.covers(sql);
  }

  private static boolean isOwn(PgSql sql) {
    return Commands.covers(sql) || Portals.covers(sql) || sql.tokens.get(0).is("COPY", "EXPLAIN");
  }

  /**
   * Whether running it changes nothing, so that it may run as soon as its columns are asked for.
   */
  static boolean isQuery(PgSql sql) {
    return !isOwn(sql) && StatementKind.of(sql.text) == StatementKind.QUERY;
  }

  static boolean isChange(PgSql sql) {
    return StatementKind.of(sql.text).writes();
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

  /** The columns that it gives, by samples of its values. Nothing runs. */
  List<Replies.Field> fields(PgSql sql, List<@Nullable Object> samples) {
    if (Portals.covers(sql)) {
      return commands.portals.fields(sql);
    } else if (sql.verb().equals("EXPLAIN")) {
      return PLAN;
    } else if (isOwn(sql) || !StatementKind.givesRows(sql.text)) {
      return Commands.fields(sql);
    } else if (SystemCatalog.covers(sql)) {
      actions.requireUser(caller);
      return catalog
          .query(sql, sql.arrange(samples), (function, given) -> SessionCalls.sample(function))
          .fields();
    }
    return describe(sql, samples).columns().stream()
        .map(column -> new Replies.Field(column.name(), PgType.of(column.sqlType())))
        .toList();
  }

  /**
   * Runs a statement. A query's rows come in pages if the connection has asked for that, or if they
   * show nothing.
   */
  Cursor open(PgSql sql, List<@Nullable Object> values) {
    commands.block.requireUsable(sql);
    if (Portals.covers(sql)) {
      actions.requireUser(caller);
      return commands.portals.run(sql, values, this);
    }
    Preferences preferences = commands.variables.preferences();
    boolean queries = isQuery(sql) && isForTables(sql);
    if (queries && preferences.stream()) {
      return stream(sql, values, preferences);
    } else if (queries && actions.needsNoCap(caller, sql.text, preferences)) {
      return stream(sql, values, preferences.inPagesOf(Limits.ROWS));
    }
    return new Cursor(run(sql, values), null);
  }

  private Cursor stream(PgSql sql, List<@Nullable Object> values, Preferences preferences) {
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

  private Outcome explain(PgSql query, List<@Nullable Object> values) {
    if (!isForTables(query)) {
      throw PgException.unsupported(
          "The gateway answers that query itself. Explain one on tables.");
    }
    String plan =
        actions.perform(
            caller,
            Actions.Action.EXPLAIN,
            query.text,
            client ->
                commands
                    .variables
                    .preferences()
                    .on(client)
                    .explainPlan(query.text, query.arrange(values).toArray()));
    return new Outcome(
        "EXPLAIN", PLAN, plan.lines().map(Collections::<@Nullable Object>singletonList).toList());
  }

  private void waitForLock(Awaited lock) {
    long own = commands.variables.millis("lock_timeout");
    long whole = commands.variables.millis("statement_timeout");
    boolean ownFirst = own > 0 && (whole == 0 || own < whole);
    watch(lock);
    try {
      if (!waitFor(lock, ownFirst ? own : whole) && ownFirst) {
        throw new PgException(
            "55P03", "The wait for a lock ran past lock_timeout. Try again, or raise that.");
      }
    } finally {
      watch(null);
    }
  }

  private Outcome run(PgSql sql, List<@Nullable Object> values) {
    List<@Nullable Object> arguments = sql.arrange(values);
    if (Commands.covers(sql)) {
      actions.requireUser(caller);

      return commands.run(sql);
    } else if (SystemCatalog.covers(sql)) {
      actions.requireUser(caller);
      return catalog.query(
          sql,
          arguments,
          new SessionCalls(commands.variables, commands.locks, this::waitForLock)::call);
    } else if (sql.verb().equals("EXPLAIN")) {
      return explain(sql.subject(), values);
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
    commands.block.requireUsable(first);
    return change(
        first, () -> actions.insert(caller, insertions, commands.variables.preferences()));
  }

  private List<Outcome> change(PgSql sql, Supplier<RunningStatement> start) {
    commands.requireWritable();
    QueryResult result = await(start);
    if (sql.returnsRows) {
      Outcome returned = Outcome.of(result.columns(), result.rows());
      return List.of(
          new Outcome(tag(sql, result.rows().size()), returned.fields(), returned.rows()));
    }
    return result.rows().stream()
        .map(row -> Outcome.done(tag(sql, requireNonNull(row.get(0, Long.class)))))
        .toList();
  }

  private static String tag(PgSql sql, long rows) {
    String verb = SqlText.firstWord(sql.text);

    return switch (verb) {
      case "INSERT" -> "INSERT 0 " + rows;
      case "UPDATE", "DELETE" -> verb + " " + rows;
      case "VACUUM", "COMMENT" -> verb;
      default -> rows > 0 ? "SELECT " + rows : verb + " " + object(sql);
    };
  }

  private static String object(PgSql definition) {
    return definition.tokens.stream()
        .filter(token -> token.is("TABLE", "MATERIALIZED", "VIEW", "INDEX"))
        .findFirst()
        .map(
            token ->
                token.is("MATERIALIZED")
                    ? "MATERIALIZED VIEW"
                    : token.text().toUpperCase(Locale.ROOT))
        .orElse("TABLE");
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
    waitFor(work, commands.variables.millis("statement_timeout"));
  }

  /** Returns false if it gave the work up. */
  private boolean waitFor(Awaited work, long limit) {
    long left;
    do {
      left =
          limit > 0
              ? limit - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began)
              : Long.MAX_VALUE;
      if (left > 0 && work.await(Math.min(left, WATCH_MILLIS))) {
        return true;
      }
      // As in PostgreSQL, a change goes on without its client.
    } while (left > 0 && !(work.kind() == StatementKind.QUERY && clientGone.getAsBoolean()));
    work.cancel();
    return false;
  }
}
