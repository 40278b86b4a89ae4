package dev.tacit.gateway.pg;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.tacit.gateway.user.Awaited;
import dev.tacit.sdk.StatementKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The advisory locks of a gateway's connections. A deadlock is found only among those. */
final class AdvisoryLocks {
  private static final int MOST_OF_CONNECTION = 1000;

  private final Multiset<Hold> holds = HashMultiset.create();
  private final Map<Holder, Hold> waits = new HashMap<>();
  private final ReplicaLocks replicas;

  /**
   * What a connection asks for.
   *
   * @param key its one or two numbers
   * @param brief whether it ends with the transaction
   */
  record Lock(List<Long> key, boolean shared, boolean brief) {
    @Override
    public String toString() {
      return "Lock[redacted]";
    }
  }

  private record Hold(Holder holder, Lock lock) {
    boolean blocks(Hold other) {
      return !holder.equals(other.holder)
          && lock.key.equals(other.lock.key)
          && !(lock.shared && other.lock.shared);
    }
  }

  AdvisoryLocks(ReplicaLocks replicas) {
    this.replicas = replicas;
  }

  private void released() {
    replicas.keep(holds.elementSet().stream().map(Hold::lock));
    holds.notifyAll();
  }

  Holder connect() {
    return new Holder();
  }

  private Stream<Holder> blockers(Hold wanted) {
    return holds.elementSet().stream().filter(hold -> hold.blocks(wanted)).map(Hold::holder);
  }

  private boolean leadsTo(Hold wanted, Holder waiter, Set<Holder> seen) {
    return blockers(wanted)
        .anyMatch(
            blocker ->
                blocker.equals(waiter)
                    || (seen.add(blocker)
                        && waits.containsKey(blocker)
                        && leadsTo(waits.get(blocker), waiter, seen)));
  }

  /** One connection's part in them. */
  final class Holder {
    boolean tryLock(Lock lock) {
      synchronized (holds) {
        Hold wanted = new Hold(this, lock);
        if (holds.elementSet().stream().filter(hold -> equals(hold.holder)).count()
            >= MOST_OF_CONNECTION) {
          throw new PgException(
              "53200",
              "The connection has " + MOST_OF_CONNECTION + " advisory locks. Release some.");
        }
        return blockers(wanted).findAny().isEmpty() && replicas.tryLock(lock) && holds.add(wanted);
      }
    }

    /** {@code waitFor} returns once the wait has ended or is given up. */
    void lock(Lock lock, Consumer<Awaited> waitFor) {
      Wait wait = new Wait(new Hold(this, lock));
      try {
        waitFor.accept(wait);
      } finally {
        synchronized (holds) {
          waits.remove(this);
        }
      }
      if (!wait.granted) {
        throw new PgException(
            "57014", "The wait for a lock was cancelled, or ran past its timeout. Try again.");
      }
    }

    boolean unlock(Lock lock) {
      synchronized (holds) {
        boolean held = holds.remove(new Hold(this, lock));
        released();
        return held;
      }
    }

    /** Those that end with the transaction, or else the others. */
    void unlockAll(boolean brief) {
      synchronized (holds) {
        if (holds.elementSet().removeIf(hold -> equals(hold.holder) && hold.lock.brief == brief)) {
          released();
        }
      }
    }
  }

  private final class Wait implements Awaited {
    private final Hold wanted;
    private boolean granted;
    private boolean cancelled;

    Wait(Hold wanted) {
      this.wanted = wanted;
    }

    @Override
    public StatementKind kind() {
      return StatementKind.QUERY;
    }

    @Override
    public boolean await(long millis) {
      long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
      synchronized (holds) {
        while (!cancelled && !wanted.holder.tryLock(wanted.lock)) {
          if (leadsTo(wanted, wanted.holder, new HashSet<>())) {
            throw new PgException(
                "40P01",
                "Connections wait for each other's advisory locks. Take them in one order.");
          } else if (end - System.nanoTime() <= 0) {
            return false;
          }
          waits.put(wanted.holder, wanted);
          try {
            TimeUnit.NANOSECONDS.timedWait(holds, end - System.nanoTime());
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            cancelled = true;
          }
        }
        waits.remove(wanted.holder);
        granted = !cancelled;
        return true;
      }
    }

    @Override
    public void cancel() {
      synchronized (holds) {
        cancelled = true;
        holds.notifyAll();
      }
    }
  }
}
