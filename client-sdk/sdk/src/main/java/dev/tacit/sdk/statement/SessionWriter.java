package dev.tacit.sdk.statement;

import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.change.Autocommit;
import dev.tacit.sdk.change.ChangeProgress;
import dev.tacit.sdk.change.SessionTransaction;
import dev.tacit.sdk.change.Workspace;
import dev.tacit.sdk.change.WriterGroups;
import dev.tacit.sdk.query.Answer;
import dev.tacit.sdk.query.QueryRunner;
import dev.tacit.sdk.query.TableRights;
import dev.tacit.sdk.transaction.Transaction;
import dev.tacit.sdk.transaction.TransactionState;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.sql.change.Change;
import dev.tacit.sql.change.Insert;
import dev.tacit.sql.change.InsertParser;
import dev.tacit.sql.change.Modify;
import dev.tacit.sql.parse.SqlText;
import dev.tacit.sql.syntax.TransactionStatement;
import dev.tacit.sql.type.SessionZone;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Runs the statements of one session that write, each in the session's transaction or in one of its
 * own. It is thread-safe.
 */
public final class SessionWriter {
  public final SessionTransaction transaction;
  public final InsertParser inserts = new InsertParser();
  private final Vault vault;
  private final WriterGroups groups;
  private final QueryRunner runner;

  /** Sessions share {@code groups}. */
  public SessionWriter(Vault vault, WriterGroups groups, QueryRunner runner) {
    this.vault = vault;
    this.groups = groups;
    this.runner = runner;
    this.transaction = new SessionTransaction(vault);
  }

  public TableRights rights() {
    return runner.rights;
  }

  private boolean inTransaction() {
    return transaction.status() != SessionTransaction.Status.NONE;
  }

  /** Runs changes of one table as one statement. */
  public List<Changed> run(
      List<? extends Change> parts,
      PathOptions options,
      ChangeProgress progress,
      Activity activity) {
    parts.forEach(runner.rights::require);
    Changes changes = new Changes(runner, options);
    ZoneId zone = SessionZone.current();
    Function<Workspace, List<Changed>> all =
        work ->
            SessionZone.within(
                zone,
                () -> {
                  List<Changed> done = new ArrayList<>();
                  for (Change part : parts) {
                    try {
                      done.add(changes.run(work, part));
                    } catch (TacitException e) {
                      // The parts before it did change rows.
                      throw done.isEmpty() ? e : work.uncover(e);
                    }
                  }
                  return done;
                });
    Change first = parts.get(0);
    if (inTransaction() || !(first instanceof Insert || first instanceof Modify)) {
      return run(all, progress, activity);
    }
    try {
      return groups.run(
          first.table(),
          first instanceof Insert insert && insert.query() == null && insert.onConflict() == null,
          new Autocommit.Statement<>(progress, activity, all));
    } finally {
      if (first instanceof Insert) {
        runner.noteLog(first.table());
      } else {
        runner.forgetCatalog();
      }
    }
  }

  public <T> T run(Function<Workspace, T> work, ChangeProgress progress, Activity activity) {
    try {
      return inTransaction()
          ? transaction.change(progress, activity, work)
          : Autocommit.run(vault, progress, activity, work);
    } finally {
      runner.forgetCatalog();
    }
  }

  public void control(TransactionStatement statement, ChangeProgress progress, Activity activity) {
    try {
      transaction.control(statement, progress, activity);
    } finally {
      if (statement.verb() == TransactionStatement.Verb.COMMIT) {
        runner.forgetCatalog();
      }
    }
  }

  /** The runner for a query of the session. */
  public QueryRunner queries(Activity activity) {
    return inTransaction() ? runner.within(transaction.tables(activity)) : runner;
  }

  /**
   * The answer of a query that locks rows. Empty for any other, and outside a transaction, where a
   * lock would end at once.
   */
  public Optional<Answer> lock(
      String sql, List<?> arguments, PathOptions options, Activity activity) {
    return inTransaction() && SqlText.locksRows(sql)
        ? Optional.of(
            transaction.change(
                ChangeProgress.IGNORED,
                activity,
                work -> new Changes(runner, options).lock(work, sql, arguments)))
        : Optional.empty();
  }

  /** With the live rows of each encrypted table that opens. */
  public List<TableInfo> tables(Activity activity) {
    return read(state -> readable(state, activity).toList(), activity);
  }

  private Stream<TableInfo> readable(TransactionState state, Activity activity) {
    return state.list(activity).stream().filter(table -> runner.rights.reads(table.name()));
  }

  public List<TableDefinition> definitions(Activity activity) {
    return read(
        state ->
            readable(state, activity)
                .map(table -> TableDefinition.of(table, state, activity))
                .toList(),
        activity);
  }

  /** Each as a clause of SQL; none for a public table. */
  public List<String> declarations(String name, Activity activity) {
    return read(
        state -> {
          TableInfo table = state.snapshot().require(name);
          return table.encryption() == null
              ? List.of()
              : DeclarationText.of(state.outline(table, activity));
        },
        activity);
  }

  private <T> T read(Function<TransactionState, T> work, Activity activity) {
    if (inTransaction()) {
      return work.apply(transaction.tables(activity));
    }
    try (Transaction reading = Transaction.begin(vault, Set.of(), Duration.ZERO, activity)) {
      return work.apply(reading.state());
    }
  }
}
