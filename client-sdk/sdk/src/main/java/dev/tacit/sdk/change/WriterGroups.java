package dev.tacit.sdk.change;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.tacit.protocol.error.OutOfMemory;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.transaction.Transaction;
import dev.tacit.sdk.vault.Vault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Commits together the statements of one client that wait to change the same table. It is
 * thread-safe.
 */
public final class WriterGroups {
  private static final int LARGEST = 256;
  private static final long POLL_MILLIS = 50;

  /** A commit costs as much as a dozen rows, so it waits this long for the writers of the last. */
  private static final long GATHER_MILLIS = 4;

  /** For this long after a lost race, writers take a turn before they read. */
  private static final Duration CONTENTION = Duration.ofSeconds(2);

  private final Vault vault;
  private final LoadingCache<String, Queue> queues =
      Caffeine.newBuilder().weakValues().build(table -> new Queue());
  private final Cache<String, Set<String>> contended =
      Caffeine.newBuilder().expireAfterWrite(CONTENTION).build();

  private static final class Member {
    final Autocommit.Statement<?> statement;
    final boolean blind;
    boolean done;

    Member(Autocommit.Statement<?> statement, boolean blind) {
      this.statement = statement;
      this.blind = blind;
    }
  }

  /** The writers of a table. One at a time leads, and runs the statements of all who wait. */
  private static final class Queue {
    private final List<Member> waiting = new ArrayList<>();
    private boolean led;

    /** How many were at work when the last commit ended. */
    private int writers;

    /** Returns the group that the caller is to lead; none once another has run its statement. */
    synchronized List<Member> join(Member member) {
      waiting.add(member);
      if (waiting.size() + 1 == writers) {
        notifyAll();
      }
      boolean interrupted = false;
      try {
        while (!member.done && led) {
          interrupted |= rest(member, POLL_MILLIS);
          if (member.statement.activity().cancelled() && waiting.remove(member)) {
            member.statement.activity().checkWanted();
          }
        }
        if (member.done) {
          return List.of();
        }
        led = true;
        waiting.remove(member);
        if (waiting.size() + 1 < writers) {
          interrupted |= rest(member, GATHER_MILLIS);
        }
      } finally {
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
      List<Member> first = waiting.subList(0, Math.min(LARGEST, waiting.size()));
      List<Member> group = Stream.concat(Stream.of(member), first.stream()).toList();
      first.clear();
      return group;
    }

    /** Returns whether it was interrupted, which cancels the statement. */
    @SuppressWarnings("WaitNotInLoop")
    private synchronized boolean rest(Member member, long millis) {
      try {
        wait(millis);
        return false;
      } catch (InterruptedException e) {
        member.statement.activity().cancel();
        return true;
      }
    }

    synchronized void release(List<Member> group) {
      writers = group.size() + waiting.size();
      group.forEach(member -> member.done = true);
      notifyAll();
    }

    synchronized void stepDown() {
      led = false;
      notifyAll();
    }
  }

  public WriterGroups(Vault vault) {
    this.vault = vault;
  }

  /**
   * With {@code blind}, the statement reads no row unless the table has constraints. It may run on
   * another caller's thread.
   */
  public <T> T run(String table, boolean blind, Autocommit.Statement<T> statement) {
    String name = table.toLowerCase(Locale.ROOT);
    Queue queue = queues.get(name);
    List<Member> group = queue.join(new Member(statement, blind));
    if (!group.isEmpty()) {
      try {
        Transaction.Committed committed = commit(name, group, queue);
        // The next writers would only wait for the fold's turn.
        new Upkeep(vault, statement.progress(), statement.activity()).run(committed);
      } finally {
        queue.stepDown();
      }
    }
    return statement.result();
  }

  private Transaction.Committed commit(String table, List<Member> group, Queue queue) {
    List<Autocommit.Statement<?>> statements =
        group.stream().<Autocommit.Statement<?>>map(member -> member.statement).toList();
    Autocommit.Statement<?> first = statements.get(0);
    Set<String> expected = Objects.requireNonNullElse(contended.getIfPresent(table), Set.of());
    // One caller's cancel must not decide the commit of the others.
    Autocommit attempt =
        new Autocommit(
            vault,
            expected,
            first.progress(),
            group.size() == 1 ? first.activity() : new Activity());
    try {
      Optional<Transaction.Committed> quick =
          group.stream().allMatch(member -> member.blind) && expected.isEmpty()
              ? attempt.presume(statements)
              : Optional.empty();
      Transaction.Committed committed = quick.orElseGet(() -> attempt.commit(statements));
      if (!attempt.contended().equals(expected)) {
        contended.put(table, attempt.contended());
      }
      return committed;
    } catch (RuntimeException | Error e) {
      statements.forEach(
          statement ->
              statement.fail(
                  e instanceof RuntimeException failure
                      ? failure
                      : e instanceof OutOfMemoryError
                          ? OutOfMemory.refusal()
                          : new IllegalStateException(e)));
      return Transaction.Committed.NOTHING;
    } finally {
      queue.release(group);
    }
  }
}
