package dev.tacit.sdk.step;

import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.protocol.plan.Explained;
import dev.tacit.sql.algebra.Secret;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** One planned step, on either kind of table. */
public interface StepRun {
  /** Its encrypted exchanges, and in {@code keys} the size of each evaluation key that it needs. */
  ExplainedStep explain(Map<String, Long> keys);

  AccessPath path();

  /** What it reads of whole sealed columns. */
  default long wholeColumnBytes() {
    return 0;
  }

  /** How the optimizer came to its circuits. That takes another search. */
  Explained optimization();

  /** Of one page. */
  int rounds();

  /** The ids of the secret keys that decrypt its replies. */
  Stream<String> keys();

  /** About the most rows that it has to decode for a page, whatever the secrets. */
  long mostRows();

  /** Uploads the evaluation keys that its exchanges will need. */
  void uploadKeys();

  /** Its exchanges with those secrets. The first page is always due. */
  Pages pages(IntFunction<Secret> secrets, DeferredFailure deferred);
}
