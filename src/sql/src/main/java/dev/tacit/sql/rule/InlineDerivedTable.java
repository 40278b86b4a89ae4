package dev.tacit.sql.rule;

import dev.tacit.sql.algebra.Block;
import java.util.List;

/**
 * Pulls the conditions of a derived table above the join that reads it, where they can be masks.
 * The padded side of an outer join is such a table, once the join is expanded.
 *
 * <pre>
 * before: Select(a, (b WHERE y > ?) WHERE a.k = b.k)
 * after:  Select(a, b WHERE a.k = b.k AND y > ?)
 * </pre>
 */
final class InlineDerivedTable extends SourceRule {
  @Override
  List<Block> open(Select select, Block.Source source, List<Block.Source> others) {
    return source instanceof Block.Derived derived && derived.readsRows()
        ? List.of(inline(select.block, others, derived, derived.block()))
        : List.of();
  }
}
