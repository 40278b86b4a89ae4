package dev.tacit.sql.algebra;

import dev.tacit.protocol.table.TableInfo;
import java.util.Comparator;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a step can compute, on one kind of table. */
public enum TableKind {
  /** Anything without a secret, if DuckDB or the service's Java computes it exactly. */
  PUBLIC,
  /** Any expression on stored tables; the scan planner refuses those that it cannot run. */
  ENCRYPTED;

  /**
   * Where both kinds of table are joined, that of the aggregated columns, or else of the largest
   * table.
   */
  public static TableKind of(Block block) {
    if (tables(block.from()).allMatch(table -> table.encryption() == null)) {
      return PUBLIC;
    }
    Set<Integer> aggregated =
        block.aggregates().stream()
            .flatMap(aggregate -> aggregate.sources().stream())
            .collect(Collectors.toSet());
    return block
        .from()
        .parts()
        .filter(Block.Stored.class::isInstance)
        .map(Block.Stored.class::cast)
        .max(
            Comparator.<Block.Stored, Boolean>comparing(table -> aggregated.contains(table.id()))
                .thenComparing(
                    table -> aggregated.contains(table.id()) && table.table().encryption() != null)
                .thenComparingLong(table -> table.table().rows()))
        .map(table -> table.table().encryption() == null ? PUBLIC : ENCRYPTED)
        .orElse(ENCRYPTED);
  }

  private static Stream<TableInfo> tables(Block.Source source) {
    return source.alone().tables();
  }

  public boolean has(Expr expression) {
    return this == ENCRYPTED ? !expression.holdsSubquery() : Exact.onService(expression);
  }

  public boolean has(Block.Source source) {
    return has(source, Set.of());
  }

  /** The source may read those that stand before it in the step. */
  public boolean has(Block.Source source, Set<Integer> before) {
    if (this == ENCRYPTED) {
      return source instanceof Block.Stored;
    }
    return Exact.inDatabase(source)
        && before.containsAll(source.alone().outerSources())
        && tables(source).findAny().isPresent();
  }
}
