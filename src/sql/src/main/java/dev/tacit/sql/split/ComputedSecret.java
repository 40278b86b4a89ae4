package dev.tacit.sql.split;

import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A secret that the client computes, from constants and the rows of earlier steps.
 *
 * @param tuple for a test, the source whose columns are the tested values; null for a single value
 */
public record ComputedSecret(Expr value, @Nullable Integer tuple) {
  /** The steps that it reads. */
  public SortedSet<Integer> steps() {
    return value
        .walk()
        .filter(Expr.Subquery.class::isInstance)
        .flatMap(subquery -> ((Expr.Subquery) subquery).block().leaves())
        .filter(Block.Fetched.class::isInstance)
        .map(leaf -> ((Block.Fetched) leaf).step())
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
