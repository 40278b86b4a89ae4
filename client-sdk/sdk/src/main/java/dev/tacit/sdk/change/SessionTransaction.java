package dev.tacit.sdk.change;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SqlState;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.constraint.HeldFailure;
import dev.tacit.sdk.transaction.Transaction;
import dev.tacit.sdk.transaction.TransactionState;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.sql.syntax.TransactionStatement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The transaction of a session, from BEGIN to its end. It is thread-safe, and runs one statement at
 * a time.
 */
public final class SessionTransaction {
  private static final int ATTEMPTS = 8;

  /** After this many conflicts in a row, other writers wait for the session's next transaction. */
  private static final int LOSSES_BEFORE_TURN = 2;

  /** They wait no longer than this, since the application may be idle. */
  private static final Duration LONGEST_TURN = Duration.ofSeconds(10);

  private final Vault vault;
  private final Lock running = new ReentrantLock();
  private final List<Savepoint> savepoints = new ArrayList<>();
  private volatile Status status = Status.NONE;
  private boolean readOnly;

  /** How often it has ended, or gone back to a savepoint. */
  private final AtomicLong rollbacks = new AtomicLong();

  /** Null until the first statement, which takes the snapshot. */
  private @Nullable Transaction transaction;

  /**
   * Whether a statement has been undone or has failed, which the service must not be able to tell.
   */
  private boolean refused;

  private int losses;
  private Set<String> contended = Set.of();
  private Instant lostAt = Instant.EPOCH;

  /** Where a session stands. */
  public enum Status {
    NONE,
    OPEN,
    FAILED
  }

  /** The state is null before the first statement. */
  private record Savepoint(String name, @Nullable TransactionState state) {}

  public SessionTransaction(Vault vault) {
    this.vault = vault;
  }

  public Status status() {
    return status;
  }

  public void control(TransactionStatement statement, ChangeProgress progress, Activity activity) {
    activity.holding(
        running,
        () -> {
          switch (statement.verb()) {
            case BEGIN, SET -> configure(statement, progress);
            case COMMIT, ROLLBACK ->
                end(statement.verb() == TransactionStatement.Verb.COMMIT, progress, activity);
            case SAVEPOINT -> {
              requireUsable();
              savepoints.add(
                  new Savepoint(
                      statement.savepoint(), transaction == null ? null : transaction.state()));
            }
            case RELEASE -> {
              requireUsable();
              savepoints.subList(find(statement.savepoint()), savepoints.size()).clear();
            }
            case ROLLBACK_TO -> rollBackTo(find(statement.savepoint()));
          }
          return true;
        });
  }

  private void configure(TransactionStatement statement, ChangeProgress progress) {
    if (status == Status.NONE && statement.verb() == TransactionStatement.Verb.BEGIN) {
      status = Status.OPEN;
    } else if (status == Status.NONE) {
      progress.note("SET TRANSACTION has no effect outside a transaction.");
      return;
    }
    requireUsable();
    readOnly = Objects.requireNonNullElse(statement.readOnly(), readOnly);
  }

  private int find(String name) {
    requireBegun();
    int index = savepoints.stream().map(Savepoint::name).toList().lastIndexOf(name);
    if (index < 0) {
      throw new TacitException(
              ErrorCode.NOT_FOUND,
              "There is no savepoint " + name + ". Name one of this transaction, or run ROLLBACK.")
          .as(SqlState.UNKNOWN_SAVEPOINT);
    }
    return index;
  }

  private void rollBackTo(int index) {
    rollbacks.incrementAndGet();
    TransactionState state = savepoints.get(index).state;
    savepoints.subList(index + 1, savepoints.size()).clear();
    if (transaction != null && state != null) {
      transaction.rollBackTo(state);
    } else if (transaction != null) {
      transaction.rollBack();
    }
    status = Status.OPEN;
  }

  private void requireBegun() {
    if (status == Status.NONE) {
      throw new TacitException(
              ErrorCode.BAD_REQUEST, "A savepoint is part of a transaction. Run BEGIN first.")
          .as(SqlState.NO_TRANSACTION);
    }
  }

  public void requireUsable() {
    requireBegun();
    if (status == Status.FAILED) {
      throw new TacitException(
              ErrorCode.BAD_REQUEST,
              "A statement in this transaction failed. Run ROLLBACK, or ROLLBACK TO a savepoint.")
          .as(SqlState.FAILED_TRANSACTION);
    }
  }

  /**
   * To be run if a statement that starts now fails. As in PostgreSQL, only a ROLLBACK may then
   * follow. It does nothing once the statement has been rolled back.
   */
  public Runnable onFailure() {
    long started = rollbacks.get();
    boolean within = status != Status.NONE;
    return () -> {
      if (within && started == rollbacks.get()) {
        status = Status.FAILED;
      }
    };
  }

  /** The tables for a query. */
  public TransactionState tables(Activity activity) {
    return activity.holding(running, () -> begun(activity).state());
  }

  /** Runs a statement that writes or locks. */
  public <T> T change(ChangeProgress progress, Activity activity, Function<Workspace, T> work) {
    return activity.holding(
        running,
        () -> {
          requireUsable();
          if (readOnly) {
            throw new TacitException(
                    ErrorCode.FORBIDDEN,
                    "The transaction is read-only. Begin another without READ ONLY.")
                .as(SqlState.READ_ONLY_TRANSACTION);
          }
          try {
            return Workspace.run(begun(activity), false, progress, activity, work);
          } catch (TacitException e) {
            refused |= HeldFailure.isOfValue(e);
            throw e;
          }
        });
  }

  private Transaction begun(Activity activity) {
    requireUsable();
    if (transaction == null) {
      boolean starving =
          losses >= LOSSES_BEFORE_TURN && lostAt.plus(LONGEST_TURN).isAfter(Instant.now());
      transaction =
          Transaction.begin(vault, starving ? contended : Set.of(), LONGEST_TURN, activity);
    }
    return transaction;
  }

  private void end(boolean commits, ChangeProgress progress, Activity activity) {
    boolean keeps = commits && status == Status.OPEN;
    boolean covers = refused && status == Status.FAILED;
    boolean failed = commits && status == Status.FAILED;
    Transaction ending = transaction;
    reset();
    if (ending != null) {
      Transaction.Committed committed = Transaction.Committed.NOTHING;
      List<TacitException> conflicts = new ArrayList<>();
      try (ending) {
        if (keeps) {
          committed = commit(ending, conflicts, progress, activity);
        } else if (covers) {
          ending.rollBack();
          committed = cover(ending, progress, activity);
        }
      }
      new Upkeep(vault, progress, activity).run(committed);
      if (!conflicts.isEmpty()) {
        throw conflicts.get(0);
      }
    }
    if (failed) {
      throw new TacitException(
              ErrorCode.BAD_REQUEST,
              "A statement in the transaction failed, so all of it is rolled back. Run it again.")
          .as(SqlState.FAILED_TRANSACTION);
    }
  }

  /** A rollback succeeds whether or not its blank records arrive. */
  private Transaction.Committed cover(
      Transaction ending, ChangeProgress progress, Activity activity) {
    try {
      return commit(ending, new ArrayList<>(), progress, activity);
    } catch (TacitException e) {
      return Transaction.Committed.NOTHING;
    }
  }

  /** After a conflict it commits blank records. */
  private Transaction.Committed commit(
      Transaction ending,
      List<TacitException> conflicts,
      ChangeProgress progress,
      Activity activity) {
    Upkeep upkeep = new Upkeep(vault, progress, activity);
    Set<String> tables = ending.dependencies(activity);
    // Folding takes too long to win a race.
    for (int attempt = upkeep.oversized(ending).isEmpty() ? 0 : 1; ; attempt++) {
      try {
        if (attempt > 0) {
          ending.claim(tables, activity);
          ending.rebase(activity).ifPresent(conflicts::add);
          upkeep.foldFirst(ending, upkeep.oversized(ending));
        }
        Transaction.Committed committed = ending.commit(activity);
        losses = conflicts.isEmpty() ? 0 : losses + 1;
        contended = tables;
        lostAt = Instant.now();
        return committed;
      } catch (TacitException e) {
        if (e.code() != ErrorCode.STALE_PLAN || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private void reset() {
    rollbacks.incrementAndGet();
    transaction = null;
    status = Status.NONE;
    readOnly = false;
    refused = false;
    savepoints.clear();
  }

  /** Ends it, with no word to the service but to let go. A statement that still runs then fails. */
  public void abandon() {
    Transaction ending = transaction;
    reset();
    if (ending != null) {
      ending.close();
    }
  }
}
