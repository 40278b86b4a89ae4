package dev.tacit.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.Callable;

/** Waits for what happens in the background. The limit only ends a test that would hang. */
public final class Eventually {
  private Eventually() {}

  public static void eventually(String what, Callable<Boolean> condition) throws Exception {
    for (int i = 0; !condition.call(); i++) {
      assertThat(i).as(what).isLessThan(2400);
      Thread.sleep(50);
    }
  }
}
