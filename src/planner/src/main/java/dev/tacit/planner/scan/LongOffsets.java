package dev.tacit.planner.scan;

import dev.tacit.protocol.circuit.Powers;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.algebra.SortOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;

/** Finds where an index should skip the rows of an OFFSET, which other steps would return. */
public final class LongOffsets {
  /** Up to so many rows come back for about the price of a few. */
  private static final long SHORT_ROWS = 64;

  private LongOffsets() {}

  /**
   * For each such source, its LIMIT rounded up to a power of two. That is a row cap, and so
   * structure; the OFFSET shows only as far as the cap of both together does.
   */
  public static Map<Integer, Long> in(Block query, IntFunction<Secret> secrets) {
    Map<Integer, Long> limits = new HashMap<>();
    query
        .leaves()
        .forEach(
            leaf -> {
              if (leaf instanceof Block.Sorted sorted
                  && sorted.order().limit() != null
                  && sorted.block().from() instanceof Block.Stored stored
                  && stored.table().encryption() != null
                  && isPlain(sorted.block())) {
                SortOrder order = sorted.order();
                long kept = Objects.requireNonNull(order.exact(secrets).limit());
                long cap = order.window() == null ? kept : Powers.atLeast((int) kept);
                if (Objects.requireNonNull(order.fromStart().limit()) > Math.max(SHORT_ROWS, cap)) {
                  limits.put(stored.id(), cap);
                }
              }
            });
    return limits;
  }

  private static boolean isPlain(Block block) {
    return block.groupBy() == null
        && block.outerSources().isEmpty()
        && block.walk().noneMatch(Expr.Subquery.class::isInstance);
  }
}
