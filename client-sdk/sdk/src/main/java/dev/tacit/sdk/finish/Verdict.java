package dev.tacit.sdk.finish;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What some conditions say of the current rows. A condition's failure counts only for a combination
 * that no other condition rejects, so the order of a join never decides whether a guard holds.
 */
record Verdict(boolean rejected, @Nullable TacitException failure) {
  static final Verdict PASSED = new Verdict(false, null);
  private static final Verdict REJECTED = new Verdict(true, null);

  /** This one, with more conditions. */
  Verdict and(List<Expr> conditions, Evaluator evaluator) {
    Verdict verdict = this;
    for (int i = 0; i < conditions.size(); i++) {
      try {
        if (!evaluator.holds(conditions.get(i), List.of())) {
          return REJECTED;
        }
      } catch (TacitException e) {
        verdict = verdict.and(new Verdict(false, Evaluator.ofValue(e)));
      }
    }
    return verdict;
  }

  /** Of two that do not reject. */
  Verdict and(Verdict later) {
    return failure == null ? later : this;
  }
}
