package dev.tacit.testkit;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TestResults;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.change.ChangeProgress;
import dev.tacit.sdk.change.WriterGroups;
import dev.tacit.sdk.query.QueryRunner;
import dev.tacit.sdk.statement.Changed;
import dev.tacit.sdk.statement.SessionWriter;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.sql.change.Change;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.parse.SqlText;
import dev.tacit.sql.syntax.TransactionStatement;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A session of a client of an {@link InterpretedStore}, as the SDK has one. */
public final class InterpretedSession {
  public ChangeProgress progress = ChangeProgress.IGNORED;

  private final InterpretedStore store;
  private final SessionWriter writer;

  InterpretedSession(InterpretedStore store, Vault client, QueryRunner runner) {
    this.store = store;
    this.writer = new SessionWriter(client, new WriterGroups(client), runner);
  }

  /** Runs any statement but a query, and returns how many rows it changed. */
  public long change(String sql, Object... arguments) {
    return failing(() -> run(sql, arguments)).rows();
  }

  /** Runs a query, or a change with RETURNING. */
  public QueryResult query(String sql, Object... arguments) {
    Activity activity = new Activity(store.clock);
    List<?> bound = Arrays.asList(arguments);
    return TestResults.of(
        failing(
            () ->
                SqlText.returnsRows(sql)
                    ? run(sql, arguments).returned()
                    : writer
                        .lock(sql, bound, store.options(), activity)
                        .orElseGet(
                            () ->
                                writer
                                    .queries(activity)
                                    .run(sql, bound, store.options(), activity))),
        activity);
  }

  public List<TableInfo> tables() {
    return writer.tables(new Activity());
  }

  public List<String> declarations(String table) {
    return writer.declarations(table, new Activity());
  }

  private Changed run(String sql, Object... arguments) {
    Activity activity = new Activity(store.clock);
    Optional<TransactionStatement> control = Parser.transaction(sql);
    if (control.isPresent()) {
      writer.control(control.get(), progress, activity);
      return new Changed(0, null);
    }
    return writer
        .run(
            List.of(Change.parse(sql, Arrays.asList(arguments)).orElseThrow()),
            store.options(),
            progress,
            activity)
        .get(0);
  }

  private <T> T failing(Supplier<T> work) {
    Runnable fail = writer.transaction.onFailure();
    try {
      return work.get();
    } catch (TacitException e) {
      fail.run();
      throw e;
    }
  }
}
