package dev.tacit.planner.split;

import dev.tacit.planner.algebra.Block;
import dev.tacit.planner.algebra.Exact;
import dev.tacit.planner.algebra.Expr;
import java.util.List;

/** What a step can compute, on one kind of table. */
enum Reach {
  /** Anything without a secret, if DuckDB or the service's Java computes it exactly. */
  PUBLIC,
  /** Any expression on stored tables; the scan planner refuses those that it cannot run. */
  ENCRYPTED;

  boolean has(Expr expression) {
    return this == ENCRYPTED ? !expression.holdsSubquery() : Exact.onService(expression);
  }

  boolean has(Block.Source source) {
    if (this == ENCRYPTED) {
      return source instanceof Block.Stored || source instanceof Block.Joined;
    }
    return Exact.inDatabase(source.walk())
        && !source.correlated()
        && new Block(source, List.of(), List.of(), null).tables().findAny().isPresent();
  }
}
