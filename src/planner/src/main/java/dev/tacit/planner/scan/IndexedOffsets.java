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
public final class IndexedOffsets {
  private IndexedOffsets() {}

  /**
   * For each source whose LIMIT has an OFFSET of any size, that LIMIT rounded up to a power of two.
   * It is then the row cap, and so structure.
   */
  public static Map<Integer, Long> in(Block query, IntFunction<Secret> secrets) {
    Map<Integer, Long> limits = new HashMap<>();
    query
        .leaves()
        .forEach(
            leaf -> {
              if (leaf instanceof Block.Sorted sorted
                  && sorted.order().limit() != null
                  && sorted.order().hasOffset(secrets)
                  && sorted.block().from() instanceof Block.Stored stored
                  && stored.table().encryption() != null
                  && isPlain(sorted.block())) {
                SortOrder order = sorted.order();
                long kept = Objects.requireNonNull(order.exact(secrets).limit());
                limits.put(stored.id(), order.window() == null ? kept : Powers.atLeast((int) kept));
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
