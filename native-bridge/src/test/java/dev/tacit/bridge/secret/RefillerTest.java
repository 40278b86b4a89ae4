package dev.tacit.bridge.secret;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RefillerTest {
  private final AtomicInteger owed = new AtomicInteger();
  private final Refiller refiller =
      new Refiller(() -> owed.getAndUpdate(count -> Math.max(0, count - 1)) > 0);

  @Test
  void refillingWaitsForTheEncryptionAndThenMakesAllThatIsOwed() {
    int during =
        refiller.after(
            () -> {
              owed.set(3);
              refiller.wake();
              takeTurns(10);
              return owed.get();
            });
    takeTurns(10);
    assertThat(during).isEqualTo(3);
    assertThat(owed).hasValue(0);
  }

  @Test
  void aFailedEncryptionDoesNotHoldItUp() {
    owed.set(3);
    assertThatThrownBy(() -> refiller.after(() -> Integer.parseInt("x")))
        .isInstanceOf(NumberFormatException.class);
    takeTurns(10);
    assertThat(owed).hasValue(0);
  }

  @Test
  void aClosedKeyIsAskedOnlyOnce() {
    AtomicInteger asked = new AtomicInteger();
    new Refiller(
            () -> {
              asked.incrementAndGet();
              throw new IllegalStateException("closed");
            })
        .wake();
    takeTurns(10);
    assertThat(asked).hasValue(1);
  }

  /** All keys share one thread, step by step, so each other key gets as many steps meanwhile. */
  private static void takeTurns(int turns) {
    AtomicInteger left = new AtomicInteger(turns);
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    new Refiller(() -> left.decrementAndGet() > 0 || !done.complete(true)).wake();
    done.orTimeout(1, TimeUnit.MINUTES).join();
  }
}
