package dev.tacit.sdk.change;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.transaction.Transaction;
import dev.tacit.sdk.vault.Vault;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs statements in a transaction of their own, which starts again when another gets in first. */
public final class Autocommit {
  private static final int ATTEMPTS = 8;
  private static final long BACKOFF_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  private final Vault vault;
  private final ChangeProgress progress;
  private final Activity activity;

  /** The tables at which it takes a turn. */
  private Set<String> contended;

  /** One statement, and then what it came to. */
  public static final class Statement<T> {
    private final ChangeProgress progress;
    private final Activity activity;
    private final Function<Workspace, T> work;
    private final Map<List<Object>, Long> drawn = new HashMap<>();
    private @Nullable T result;
    private @Nullable RuntimeException failure;

    public Statement(ChangeProgress progress, Activity activity, Function<Workspace, T> work) {
      this.progress = progress;
      this.activity = activity;
      this.work = work;
    }

    public Activity activity() {
      return activity;
    }

    public ChangeProgress progress() {
      return progress;
    }

    private void run(Transaction transaction) {
      failure = null;
      try {
        result =
            Workspace.run(
                transaction,
                true,
                progress,
                activity,
                space -> work.apply(space.drawingInto(drawn)));
      } catch (TacitException e) {
        if (e.code() == ErrorCode.STALE_PLAN) {
          throw e;
        }
        failure = e;
      }
    }

    public void fail(RuntimeException cause) {
      failure = cause;
    }

    public T result() {
      if (failure != null) {
        throw failure;
      }
      return requireNonNull(result);
    }
  }

  /** {@code activity} is that of the transaction's own requests. */
  public Autocommit(
      Vault vault, Set<String> contended, ChangeProgress progress, Activity activity) {
    this.vault = vault;
    this.contended = contended;
    this.progress = progress;
    this.activity = activity;
  }

  public static <T> T run(
      Vault vault, ChangeProgress progress, Activity activity, Function<Workspace, T> work) {
    Statement<T> statement = new Statement<>(progress, activity, work);
    new Upkeep(vault, progress, activity)
        .run(new Autocommit(vault, Set.of(), progress, activity).commit(List.of(statement)));
    return statement.result();
  }

  /** Whether it has lost a race, or was told that it would. */
  public Set<String> contended() {
    return contended;
  }

  /**
   * Tries the statements on the tables as this client last knew them, which takes just the commit's
   * request. Empty if that will not do.
   */
  public Optional<Transaction.Committed> presume(List<Statement<?>> statements) {
    try (Transaction transaction = Transaction.presume(vault)) {
      for (Statement<?> statement : statements) {
        int before = transaction.pendingRecords();
        statement.run(transaction);
        // Only a commit shows that a refusal was not that of an outdated definition.
        if (transaction.pendingRecords() == before) {
          return Optional.empty();
        }
      }
      return Optional.of(finish(transaction));
    } catch (TacitException e) {
      if (e.code() != ErrorCode.STALE_PLAN) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /**
   * Commits those statements that succeed. All start again whatever the other writer has changed,
   * so that doing so shows nothing of the rows, and then other writers wait.
   */
  public Transaction.Committed commit(List<Statement<?>> statements) {
    for (int attempt = 1; ; attempt++) {
      try (Transaction transaction =
          Transaction.begin(vault, contended, Transaction.WHOLE_STATEMENT, activity)) {
        try {
          statements.forEach(statement -> statement.run(transaction));
          return finish(transaction);
        } catch (TacitException e) {
          if (e.code() != ErrorCode.STALE_PLAN || attempt == ATTEMPTS) {
            throw e;
          }
          contended = transaction.dependencies(activity);
          if (transaction.staged()) {
            progress.note("The table has a newer version, so this change starts again.");
          }
        }
      }
      LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(BACKOFF_NANOS << attempt));
    }
  }

  private Transaction.Committed finish(Transaction transaction) {
    Upkeep upkeep = new Upkeep(vault, progress, activity);
    upkeep.foldFirst(transaction, upkeep.oversized(transaction));
    return transaction.commit(activity);
  }
}
