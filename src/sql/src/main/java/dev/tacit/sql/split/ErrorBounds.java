package dev.tacit.sql.split;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Uncertainty;
import dev.tacit.sql.algebra.Window;
import dev.tacit.sql.algebra.WindowFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Carries the 95% intervals of noisy steps through a finish. Each block gets two more outputs for
 * each that has noise in it: its least and its greatest value.
 */
final class ErrorBounds {
  private static final Set<WindowFunction> MONOTONE =
      Set.of(
          WindowFunction.SUM,
          WindowFunction.MIN,
          WindowFunction.MAX,
          WindowFunction.LAG,
          WindowFunction.LEAD,
          WindowFunction.FIRST_VALUE,
          WindowFunction.LAST_VALUE,
          WindowFunction.NTH_VALUE);

  /** In place of the column of a lower end, where nothing bounds the value. */
  private static final int UNKNOWN = -1;

  private final Steps steps;

  /**
   * By source, and then by each noisy column, the column of its lower end. The upper one follows
   * it.
   */
  private final Map<Integer, Map<Integer, Integer>> ends = new HashMap<>();

  /** A block, and those of its outputs whose ends come after all of them. */
  record Bounded(Block block, List<Integer> noisy) {}

  ErrorBounds(Steps steps) {
    this.steps = steps;
  }

  Bounded of(Block block) {
    Block read = reading(block);
    List<Integer> noisy = noisy(read);
    return new Bounded(withEnds(read, noisy), noisy);
  }

  /** The block on sources that have their ends. */
  private Block reading(Block block) {
    return block.withFrom(source(block.from()));
  }

  private List<Integer> noisy(Block read) {
    return IntStream.range(0, read.outputs().size())
        .filter(i -> Uncertainty.isIn(spread(read.outputs().get(i))))
        .boxed()
        .toList();
  }

  private Block withEnds(Block read, List<Integer> columns) {
    List<Expr> outputs =
        new ArrayList<>(read.outputs().stream().map(this::withRootsOfZero).toList());
    for (int column : columns) {
      for (Builtin end : List.of(Builtin.LOWEST, Builtin.HIGHEST)) {
        Expr value = outputs.get(column);
        outputs.add(
            read.groupBy() == null ? Uncertainty.end(end, spread(value)) : ofGroup(end, value));
      }
    }
    return new Block(
        read.from(),
        read.where().stream().map(this::withRootsOfZero).toList(),
        outputs,
        read.groupBy() == null ? null : outputs.subList(0, read.groupBy().size()));
  }

  /** Noise can make a variance negative. */
  private Expr withRootsOfZero(Expr value) {
    Expr inner = value.map(this::withRootsOfZero);
    return (inner.is(Builtin.SQRT) || inner.is(Builtin.DOUBLE_SQRT))
            && Uncertainty.isIn(spread(inner))
        ? inner.map(arg -> new Expr.Call(Builtin.NOT_NEGATIVE, List.of(arg), arg.type()))
        : inner;
  }

  private Expr ofGroup(Builtin end, Expr value) {
    if (value instanceof Expr.Aggregation aggregate
        && !aggregate.distinct()
        && !aggregate.args().isEmpty()
        && (aggregate.kind() == AggregateKind.SUM
            || aggregate.kind().extreme()
            || aggregate.kind().percentile())) {
      List<Expr> args = new ArrayList<>(aggregate.args());
      args.set(0, Uncertainty.end(end, spread(args.get(0))));
      return new Expr.Aggregation(aggregate.kind(), args, false, args.get(0).type());
    }
    Expr each =
        Uncertainty.end(
            end,
            value instanceof Expr.Aggregation ? Uncertainty.unknown(value.type()) : spread(value));
    return new Expr.Aggregation(
        end == Builtin.LOWEST ? AggregateKind.MIN : AggregateKind.MAX,
        List.of(each),
        false,
        each.type());
  }

  /** The value with a spread in place of each noisy column. */
  private Expr spread(Expr value) {
    if (value instanceof Expr.ColumnRef column) {
      Integer low = ends.getOrDefault(column.source(), Map.of()).get(column.index());
      Expr end = Uncertainty.end(Builtin.LOWEST, column);
      return low == null
          ? column
          : low == UNKNOWN
              ? Uncertainty.unknown(column.type())
              : Uncertainty.spread(
                  Expr.ColumnRef.to(column.source(), low, end),
                  Expr.ColumnRef.to(column.source(), low + 1, end),
                  column.type());
    } else if (value instanceof Expr.Subquery subquery
        && subquery.use() == Expr.Subquery.Use.SCALAR) {
      Bounded inner = of(subquery.block());
      if (!inner.noisy.contains(0)) {
        return subquery;
      }
      Block all =
          Block.over(new Block.Derived(steps.newSource(), inner.block), inner.block.outputs());
      IntFunction<Expr> end =
          i ->
              Expr.Subquery.scalar(
                  all.select(List.of(all.outputs().get(subquery.block().outputs().size() + i))));
      return Uncertainty.spread(end.apply(0), end.apply(1), subquery.type());
    }
    return value instanceof Expr.Aggregation aggregate && aggregate.kind() == AggregateKind.COUNT
        ? value
        : value.map(this::spread);
  }

  private Block.Source source(Block.Source source) {
    if (source instanceof Block.Joined join) {
      return new Block.Joined(join.kind(), source(join.left()), source(join.right()), join.on());
    } else if (source instanceof Block.Fetched fetched) {
      Step step = steps.all().get(fetched.step());
      int keys = step.keys().size();
      int parts = step.noisy() ? step.parts().size() : 0;
      ends.put(
          fetched.id(), placed(IntStream.range(keys, keys + parts).boxed().toList(), keys + parts));
      return source;
    }
    Block.Leaf leaf = (Block.Leaf) source;
    List<Block> blocks = leaf.blocks().stream().map(this::reading).toList();
    List<Integer> noisy =
        blocks.stream().flatMap(block -> noisy(block).stream()).distinct().sorted().toList();
    int width = blocks.isEmpty() ? 0 : blocks.get(0).outputs().size();
    if (noisy.isEmpty() || leaf instanceof Block.ClientLeaf) {
      // A series has one column more than its block.
      ends.put(
          leaf.id(),
          noisy.isEmpty()
              ? Map.of()
              : Maps.toMap(IntStream.rangeClosed(0, width).iterator(), column -> UNKNOWN));
      return leaf;
    } else if (leaf instanceof Block.Windowed windowed) {
      return windowed(windowed, withEnds(blocks.get(0), noisy), placed(noisy, width));
    }
    ends.put(leaf.id(), placed(noisy, width));
    Iterator<Block> next = blocks.iterator();
    return leaf.map(UnaryOperator.identity(), block -> withEnds(next.next(), noisy));
  }

  private static Map<Integer, Integer> placed(List<Integer> noisy, int width) {
    return Maps.toMap(noisy, column -> width + 2 * noisy.indexOf(column));
  }

  /**
   * A window of a noisy column runs on each of its ends too. The source keeps the places of its
   * columns.
   */
  private Block.Source windowed(Block.Windowed source, Block block, Map<Integer, Integer> below) {
    List<Window> windows = new ArrayList<>(source.windows());
    int own = windows.size();
    Map<Integer, Integer> places = new HashMap<>();
    below.forEach((column, low) -> places.put(own + column, own + low));
    for (int i = 0; i < own; i++) {
      Window window = windows.get(i);
      if (MONOTONE.contains(window.function()) && below.containsKey(window.args().get(0))) {
        places.put(i, block.outputs().size() + windows.size());
        for (int end = 0; end < 2; end++) {
          List<Integer> args = new ArrayList<>(window.args());
          args.set(0, requireNonNull(below.get(args.get(0))) + end);
          windows.add(
              new Window(
                  window.function(),
                  args,
                  window.partition(),
                  window.order(),
                  window.frame(),
                  window.limits(),
                  block.outputs().get(args.get(0)).type()));
        }
      }
    }
    ends.put(source.id(), places);
    List<Expr> all =
        Block.over(
                new Block.Unit(steps.newSource()),
                Stream.concat(
                        windows.stream().<Expr>map(window -> new Expr.Field(0, window.type())),
                        block.outputs().stream())
                    .toList())
            .outputs();
    Block.Windowed widened =
        new Block.Windowed(((Expr.ColumnRef) all.get(0)).source(), windows, block);
    return new Block.Derived(
        source.id(),
        widened
            .alone()
            .select(
                Stream.of(
                        all.subList(0, own),
                        all.subList(windows.size(), all.size()),
                        all.subList(own, windows.size()))
                    .flatMap(List::stream)
                    .toList()));
  }
}
