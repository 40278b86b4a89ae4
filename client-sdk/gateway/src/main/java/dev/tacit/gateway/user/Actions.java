package dev.tacit.gateway.user;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.ChangeListener;
import dev.tacit.sdk.Insertion;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.RunningQuery;
import dev.tacit.sdk.StatementKind;
import dev.tacit.sdk.TacitClient;
import dev.tacit.sql.parse.SqlText;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The one way from either protocol to the client. It checks the user, and audits each action. */
public final class Actions {
  private static final int STATEMENTS_PER_USER = 16;

  private final TacitClient client;
  private final Users users;
  private final AuditLog audit;
  private final Map<String, Semaphore> permits;

  /** Whether they are those of one connection, which may have a transaction. */
  private final boolean connected;

  /** What a user can do besides running a statement. */
  public enum Action {
    LIST,
    DESCRIBE,
    EXPLAIN,
    LOAD,
    /** A load that stores nothing. */
    PREVIEW,
    /** It is for writers, since no policy holds for it. */
    EXPORT
  }

  /** A table's name for the log, which takes its subjects as SQL. */
  public static String subject(String table) {
    return '"' + table.replace("\"", "\"\"") + '"';
  }

  public Actions(TacitClient client, Users users, AuditLog audit) {
    this(client, users, audit, new ConcurrentHashMap<>(), false);
  }

  private Actions(
      TacitClient client,
      Users users,
      AuditLog audit,
      Map<String, Semaphore> permits,
      boolean connected) {
    this.client = client;
    this.users = users;
    this.audit = audit;
    this.permits = permits;
    this.connected = connected;
  }

  /** The same for one connection, which must {@link #disconnect}. */
  public Actions connect(User user) {
    return new Actions(client.newSession(user.rights()), users, audit, permits, true);
  }

  /** Outside a connection no transaction can begin, so such a session needs no closing. */
  private TacitClient clientOf(Caller caller) {
    return connected || caller.user().tables() == null
        ? client
        : client.newSession(caller.user().rights());
  }

  /** Rolls back what the connection has left open. */
  public void disconnect() {
    client.close();
  }

  /**
   * Begins or ends the connection's transaction, or a part of it. No limit on a user's statements
   * holds that up.
   */
  public void control(Caller caller, String sql, ChangeListener listener) {
    requireUser(caller);
    String action = StatementKind.TRANSACTION.name();
    try {
      client.executeAsync(listener, sql).join();
    } catch (RuntimeException e) {
      TacitException failure = Failures.ofClient(e);
      audit.record(caller, action, null, failure.code().name());
      throw failure;
    }
    audit.record(caller, action, sql, "OK");
  }

  /** {@code name} is null where the token alone names the user. */
  public Caller logIn(@Nullable String name, String token, String via, String address) {
    try {
      User user = users.authenticate(token);
      if (name != null && !name.equals(user.name())) {
        throw Users.unknown();
      }
      return new Caller(user, via, address);
    } catch (TacitException e) {
      if (e.code() == ErrorCode.UNAUTHENTICATED) {
        audit.refusedLogin(via, address);
      }
      throw e;
    }
  }

  /** That of a request or a connection which names none. */
  public ZoneId timeZone() {
    return client.timeZone();
  }

  /** The same for the limit on reads, in megabytes. */
  public long maxRead() {
    return client.maxRead();
  }

  /** Fails once the user is revoked. */
  public void requireUser(Caller caller) {
    try {
      users.require(caller.user());
    } catch (TacitException e) {
      audit.record(caller, "LOGIN", null, e.code().name());
      throw e;
    }
  }

  /** A description gets no line in the log, since its statement will. */
  public <T> T perform(
      Caller caller, Action action, @Nullable String subject, Function<TacitClient, T> work) {
    Semaphore permit =
        admit(caller, action.name(), action == Action.LOAD || action == Action.EXPORT);
    T result;
    try {
      result = work.apply(clientOf(caller));
    } catch (RuntimeException | OutOfMemoryError e) {
      TacitException failure = Failures.ofClient(e);
      audit.record(caller, action.name(), null, failure.code().name());
      throw failure;
    } finally {
      permit.release();
    }
    if (action != Action.DESCRIBE) {
      audit.record(caller, action.name(), subject, "OK");
    }
    return result;
  }

  /**
   * Whether a statement is a query that needs no row cap, since the service could work its answer
   * out by itself. One with a constant needs no description to tell.
   */
  public boolean needsNoCap(Caller caller, String sql, Preferences preferences) {
    requireUser(caller);
    try {
      return preferences.maxRows() == null
          && !preferences.verify()
          && StatementKind.of(sql) == StatementKind.QUERY
          && !SqlText.hasConstants(sql)
          && !SqlText.locksRows(sql)
          && clientOf(caller).describe(sql).hidesNothing();
    } catch (TacitException e) {
      // The run reports it.
      return false;
    }
  }

  public RunningStatement start(
      Caller caller, String sql, List<?> arguments, Preferences preferences) {
    if (StatementKind.of(sql) == StatementKind.SETTING) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          "A request has no session that SET could change. Send \"timeZone\" with each statement.");
    } else if (StatementKind.of(sql) == StatementKind.TRANSACTION && !connected) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          "A request has no session that could hold a transaction, and each statement commits by"
              + " itself. Connect over PostgreSQL's protocol.");
    }
    return start(
        caller,
        sql,
        listener ->
            preferences.verify() && StatementKind.of(sql) == StatementKind.QUERY
                ? preferences.on(clientOf(caller)).verifyAsync(sql, arguments.toArray())
                : preferences
                    .on(clientOf(caller))
                    .executeAsync(listener, sql, arguments.toArray()));
  }

  /** Starts a query whose rows come in pages. */
  public StreamedQuery stream(
      Caller caller, String sql, List<?> arguments, Preferences preferences) {
    if (preferences.verify()) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST, "Only a whole answer can be verified. Turn stream or verify off.");
    }
    String action = StatementKind.QUERY.name();
    Semaphore permit = admit(caller, action, false);
    try {
      return new StreamedQuery(
          preferences.on(clientOf(caller)).stream(sql, arguments.toArray()),
          permit,
          () -> requireUser(caller),
          failure ->
              audit.record(
                  caller,
                  action,
                  failure == null ? sql : null,
                  failure == null ? "OK" : failure.name()));
    } catch (RuntimeException e) {
      permit.release();
      throw e;
    }
  }

  /** Starts INSERTs that differ only in their values, as one change. The log names the first. */
  public RunningStatement insert(
      Caller caller, List<Insertion> insertions, Preferences preferences) {
    return start(
        caller,
        insertions.get(0).sql(),
        listener -> preferences.on(clientOf(caller)).insertAsync(listener, insertions));
  }

  private RunningStatement start(
      Caller caller, String sql, Function<ChangeListener, RunningQuery> begin) {
    StatementKind kind = StatementKind.of(sql);
    Semaphore permit = admit(caller, kind.name(), kind.writes());
    List<String> notes = new CopyOnWriteArrayList<>();
    ChangeListener listener =
        new ChangeListener() {
          @Override
          public void note(String sentence) {
            notes.add(sentence);
          }
        };
    RunningQuery query;
    try {
      query = begin.apply(listener);
    } catch (RuntimeException e) {
      permit.release();
      throw e;
    }
    CompletableFuture<QueryResult> audited =
        query.handle(
            (result, thrown) -> {
              permit.release();
              if (thrown != null) {
                TacitException failure = Failures.ofStatement(kind, thrown);
                // In text that is no valid statement, a constant can pass for a name.
                audit.record(caller, kind.name(), null, failure.code().name());
                throw failure;
              }
              audit.record(caller, kind.name(), sql, "OK");
              notes.addAll(result.stats().notes());
              return result;
            });
    return new RunningStatement(kind, query, audited, notes, () -> requireUser(caller));
  }

  private Semaphore admit(Caller caller, String action, boolean writes) {
    requireUser(caller);
    if (writes) {
      // A change cannot be withheld afterwards, so the log must take a line first.
      boolean allowed = caller.user().changesAny();
      audit.record(caller, action, null, allowed ? "STARTED" : ErrorCode.FORBIDDEN.name());
      if (!allowed) {
        throw new TacitException(
            ErrorCode.FORBIDDEN,
            "This user can only read. The gateway's operator allows more with `tacit gateway user"
                + " rights`.");
      }
    }
    Semaphore permit =
        permits.computeIfAbsent(caller.user().name(), name -> new Semaphore(STATEMENTS_PER_USER));
    if (!permit.tryAcquire()) {
      audit.record(caller, action, null, ErrorCode.BUSY.name());
      throw new TacitException(
          ErrorCode.BUSY,
          "This user has " + STATEMENTS_PER_USER + " statements running. Wait for one to end.");
    }
    return permit;
  }
}
