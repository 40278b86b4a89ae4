package dev.tacit.sql.split;

import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.SortOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A finish, taken apart so that each page of a step can be finished without the others. That holds
 * for filters, outputs, UNION ALL and joins with rows that the client holds, under one LIMIT, and
 * under an ORDER BY that the step follows. Any other finish is one part, which waits for all rows.
 *
 * @param parts whose rows, one after another, are those below the window
 * @param window null if there is no ORDER BY, LIMIT or OFFSET to apply to the parts
 */
public record PagedFinish(List<Part> parts, @Nullable Window window) {
  /** The step as which the block of a {@link Window} reads the rows that pass it. */
  public static final int WINDOW = -1;

  /**
   * Blocks whose rows go into the answer.
   *
   * @param step the one that they read a page at a time; null if they read whole steps only
   */
  public record Part(@Nullable Integer step, List<Block> blocks) {}

  /**
   * An offset and a limit on rows that come in order.
   *
   * @param above makes the answer of the rows that pass
   */
  public record Window(SortOrder order, Block above) {}

  /** The order that a step's rows must have, for the answer to have its own. */
  record Order(int step, List<SortOrder.Key> keys) {}

  /** A branch of a UNION ALL, and the paged step that drives it, if one does. */
  private record Branch(@Nullable Integer step, Block block) {}

  public static PagedFinish of(Query query) {
    Block finish = query.finish();
    PagedFinish whole = new PagedFinish(List.of(new Part(null, List.of(finish))), null);
    if (query.steps().stream().noneMatch(Step::paged)) {
      return whole;
    }
    Block.Sorted sorted = sorted(finish).orElse(null);
    List<Part> parts = parts(query, sorted == null ? finish : sorted.block());
    if (parts.stream().allMatch(part -> part.step == null)
        || (sorted != null && !sorted.order().keys().isEmpty() && !inOrder(query))) {
      return whole;
    }
    return new PagedFinish(
        parts,
        sorted == null
            ? null
            : new Window(
                sorted.order(), finish.withFrom(new Block.Fetched(sorted.id(), WINDOW, false))));
  }

  /** Whether the step's pages are finished as they come, and not gathered. */
  public boolean streams(int step) {
    return parts.stream().anyMatch(part -> Objects.equals(part.step, step));
  }

  /** Empty unless the answer's rows are those of one step, and it has each key of the ORDER BY. */
  static Optional<Order> order(Query query) {
    return sorted(query.finish()).flatMap(sorted -> order(sorted.block(), sorted.order().keys()));
  }

  private static Optional<Order> order(Block block, List<SortOrder.Key> keys) {
    if (block.groupBy() != null || !(block.from() instanceof Block.Leaf source)) {
      return Optional.empty();
    }
    List<SortOrder.Key> below = new ArrayList<>();
    for (SortOrder.Key key : keys) {
      Expr value = block.outputs().get(key.column());
      if (value instanceof Expr.ColumnRef column && column.source() == source.id()) {
        below.add(new SortOrder.Key(column.index(), key.descending(), key.nullsFirst()));
      } else if (!value.constant()) {
        return Optional.empty();
      }
    }
    if (source instanceof Block.Fetched fetched) {
      return Optional.of(new Order(fetched.step(), below));
    }
    return source instanceof Block.Derived derived
        ? order(derived.block(), below)
        : Optional.empty();
  }

  private static boolean inOrder(Query query) {
    return order(query)
        .filter(
            order ->
                Optional.ofNullable(query.steps().get(order.step).rows())
                    .map(Step.Rows::top)
                    .filter(top -> top.keys().equals(order.keys))
                    .isPresent())
        .isPresent();
  }

  private static Optional<Block.Sorted> sorted(Block finish) {
    return finish.groupBy() == null && finish.from() instanceof Block.Sorted sorted
        ? Optional.of(sorted)
        : Optional.empty();
  }

  /** Branches that one step drives share its pages. */
  private static List<Part> parts(Query query, Block block) {
    Set<Integer> paged = new HashSet<>();
    IntStream.range(0, query.steps().size())
        .filter(step -> query.steps().get(step).paged())
        .forEach(paged::add);
    query.feeds().forEach(feed -> paged.removeAll(feed.steps()));
    // Whatever reads a step in another way needs all of its rows.
    paged.removeIf(step -> reads(query.finish(), step) != drives(block, step));
    List<Part> parts = new ArrayList<>();
    Map<Integer, Part> driven = new HashMap<>();
    for (Branch branch : branches(block, paged)) {
      Part part = branch.step == null ? null : driven.get(branch.step);
      if (part == null) {
        part = new Part(branch.step, new ArrayList<>());
        parts.add(part);
        driven.put(branch.step, part);
      }
      part.blocks.add(branch.block);
    }
    return parts;
  }

  private static long reads(Block block, int step) {
    return block
        .leaves()
        .filter(leaf -> leaf instanceof Block.Fetched fetched && fetched.step() == step)
        .count();
  }

  private static long drives(Block block, int step) {
    return branches(block, Set.of(step)).stream().filter(branch -> branch.step != null).count();
  }

  /** Blocks whose rows together are the block's, and add up over the pages of their steps. */
  private static List<Branch> branches(Block block, Set<Integer> paged) {
    List<Branch> whole = List.of(new Branch(null, block));
    if (block.groupBy() != null
        || !(block.from().factors().findFirst().orElseThrow() instanceof Block.Leaf first)) {
      return whole;
    }
    if (first instanceof Block.Fetched fetched) {
      return paged.contains(fetched.step()) ? List.of(new Branch(fetched.step(), block)) : whole;
    }
    if (!(first instanceof Block.Derived || first instanceof Block.United)) {
      return whole;
    }
    return first.blocks().stream()
        .flatMap(inner -> branches(inner, paged).stream())
        .map(
            inner ->
                new Branch(
                    inner.step,
                    block.withFrom(
                        block
                            .from()
                            .factors()
                            .skip(1)
                            .reduce(
                                new Block.Derived(first.id(), inner.block), Block.Joined::cross))))
        .toList();
  }
}
