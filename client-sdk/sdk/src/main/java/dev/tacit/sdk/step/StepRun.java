package dev.tacit.sdk.step;

import dev.tacit.protocol.plan.Explained;
import dev.tacit.sql.algebra.Secret;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One planned step, on either kind of table. */
public interface StepRun {
  /** Its encrypted exchanges, and in {@code keys} the size of each evaluation key that it needs. */
  ExplainedStep explain(Map<String, Long> keys);

  /** How the optimizer came to its circuits. That takes another search. */
  Explained optimization();

  int rounds();

  /** The ids of the secret keys that decrypt its replies. */
  Stream<String> keys();

  /** About the most rows that it has to decode, whatever the secrets. */
  long mostRows();

  /** Uploads the evaluation keys that its exchanges will need. */
  void uploadKeys();

  /**
   * Makes every request. No secret and no decrypted value may fail this or change a request: such a
   * failure goes to {@code deferred}, or waits for the rows to be asked for.
   */
  Supplier<List<List<@Nullable Object>>> exchange(
      IntFunction<Secret> secrets, DeferredFailure deferred);
}
