package dev.tacit.planner.view;

import dev.tacit.planner.algebra.Block;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Rewrites blocks to read materialized views. */
public final class Views {
  /** Self-joins can lay one view over a block in many ways. */
  private static final int MAX_PLACEMENTS = 1000;

  private final List<View> views;

  public Views(List<View> views) {
    this.views =
        views.stream()
            .sorted(
                Comparator.<View>comparingInt(view -> -view.sources().size())
                    .thenComparingLong(view -> view.table().rows())
                    .thenComparing(view -> view.table().name()))
            .toList();
  }

  /**
   * The block with views in place of its joins and computed values, those of the most tables first.
   */
  public Block joined(Block block) {
    Block result = block;
    for (View view : views) {
      result = view.rollup() ? result : rewrite(view, result).orElse(result);
    }
    return result;
  }

  /** An aggregation as one of the smallest rollup that has it. */
  public Optional<Block> rolledUp(Block block) {
    return views.stream()
        .filter(
            view ->
                view.rollup()
                    && block.groupBy() != null
                    && view.sources().size() == block.from().factors().count())
        .flatMap(view -> rewrite(view, block).stream())
        .findFirst();
  }

  private static Optional<Block> rewrite(View view, Block block) {
    List<Block.Stored> tables =
        block
            .from()
            .factors()
            .filter(Block.Stored.class::isInstance)
            .map(Block.Stored.class::cast)
            .toList();
    List<List<Integer>> placements = List.of(List.of());
    for (Block.Stored wanted : view.sources()) {
      placements =
          placements.stream()
              .flatMap(
                  taken ->
                      tables.stream()
                          .filter(
                              table ->
                                  table.table().equals(wanted.table())
                                      && !taken.contains(table.id()))
                          .map(
                              table ->
                                  Stream.concat(taken.stream(), Stream.of(table.id())).toList()))
              .limit(MAX_PLACEMENTS)
              .toList();
    }
    return placements.stream()
        .flatMap(sources -> new Match(view, block, sources).rewritten().stream())
        // A view that only copies columns saves nothing.
        .filter(
            rewritten ->
                view.rollup()
                    || view.sources().size() > 1
                    || rewritten.walk().count() < block.walk().count())
        .findFirst();
  }
}
