package dev.tacit.sql.algebra;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.TableInfo;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One SELECT, with inner joins and derived tables flattened into it.
 *
 * @param where conjuncts
 * @param groupBy the keys, which are also the first outputs; null if it does not aggregate
 */
public record Block(
    Source from, List<Expr> where, List<Expr> outputs, @Nullable List<Expr> groupBy) {
  /** What a block reads. Sources are numbered, so that no alias survives. */
  public sealed interface Source {
    <R> R accept(Visitor<R> visitor);

    /** Whether its rows are stored ones, and not only the results of other blocks. */
    boolean readsRows();

    /** This source, or those joined within it. */
    default Stream<Leaf> parts() {
      return Stream.of((Leaf) this);
    }

    /** The sources whose cross product this is. */
    default Stream<Source> factors() {
      return Stream.of(this);
    }

    /** Whether its rows depend on those of an enclosing block. */
    default boolean correlated() {
      return !alone().outerSources().isEmpty();
    }

    /** A block of just this source, with no outputs. */
    default Block alone() {
      return new Block(this, List.of(), List.of(), null);
    }

    /** Every expression inside the source. */
    default Stream<Expr> walk() {
      return ((Leaf) this).blocks().stream().flatMap(Block::walk);
    }

    /** The source with each of its expressions and blocks replaced. */
    default Source map(UnaryOperator<Expr> expressions, UnaryOperator<Block> blocks) {
      return this;
    }
  }

  /**
   * One method for each kind of source, so that a new kind fails to compile until each pass knows
   * it.
   */
  public interface Visitor<R> {
    R stored(Stored stored);

    R unit(Unit unit);

    R fetched(Fetched fetched);

    R derived(Derived derived);

    R united(United united);

    R sorted(Sorted sorted);

    R windowed(Windowed windowed);

    R series(Series series);

    R recursive(Recursive recursive);

    R previous(Previous previous);

    R joined(Joined joined);
  }

  /** A source that is not a join. But for a stored table, its columns are c1, c2 and so on. */
  public sealed interface Leaf extends Source {
    int id();

    default List<Block> blocks() {
      return List.of();
    }

    /** Whether no database can stand in for the client here, whatever its expressions are. */
    default boolean clientOnly() {
      return false;
    }

    /** The values of its blocks that show in one of its columns. */
    default Stream<Expr> origins(int column) {
      return blocks().stream().map(block -> block.outputs.get(column));
    }
  }

  /** A stored table. */
  public record Stored(@Override int id, TableInfo table) implements Leaf {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.stored(this);
    }

    @Override
    public boolean readsRows() {
      return true;
    }
  }

  /** The one empty row of a SELECT without FROM. */
  public record Unit(@Override int id) implements Leaf {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.unit(this);
    }

    @Override
    public boolean readsRows() {
      return false;
    }
  }

  /**
   * The rows that a step gave the client.
   *
   * @param repeated each stands as many times as its last column says
   */
  public record Fetched(@Override int id, int step, boolean repeated) implements Leaf {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.fetched(this);
    }

    @Override
    public boolean clientOnly() {
      return true;
    }

    @Override
    public boolean readsRows() {
      return false;
    }
  }

  /** The rows of a block. */
  public record Derived(@Override int id, Block block) implements Leaf {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.derived(this);
    }

    @Override
    public boolean readsRows() {
      return block.readsRows();
    }

    @Override
    public List<Block> blocks() {
      return List.of(block);
    }

    @Override
    public Source map(UnaryOperator<Expr> expressions, UnaryOperator<Block> blocks) {
      return new Derived(id, blocks.apply(block));
    }
  }

  /** UNION ALL. */
  public record United(@Override int id, @Override List<Block> blocks) implements Leaf {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.united(this);
    }

    @Override
    public boolean readsRows() {
      return blocks.stream().anyMatch(Block::readsRows);
    }

    @Override
    public Source map(UnaryOperator<Expr> expressions, UnaryOperator<Block> replace) {
      return new United(id, blocks.stream().map(replace).toList());
    }
  }

  /** The rows of a block in order. */
  public record Sorted(@Override int id, Block block, SortOrder order) implements Leaf {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.sorted(this);
    }

    @Override
    public boolean readsRows() {
      return false;
    }

    @Override
    public List<Block> blocks() {
      return List.of(block);
    }

    @Override
    public Source map(UnaryOperator<Expr> expressions, UnaryOperator<Block> blocks) {
      return new Sorted(id, blocks.apply(block), order);
    }

    /** One that neither sorts nor cuts is there to be a step of its own. */
    @Override
    public boolean clientOnly() {
      return order.equals(SortOrder.NONE);
    }

    @Override
    public Stream<Expr> walk() {
      return Stream.concat(block.walk(), Stream.ofNullable(order.window()));
    }
  }

  /** The rows of a block, each with the value of every window before its own columns. */
  public record Windowed(@Override int id, List<Window> windows, Block block) implements Leaf {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.windowed(this);
    }

    @Override
    public boolean readsRows() {
      return block.readsRows() && TableKind.PUBLIC.has(this);
    }

    /** A database would lose the order of a sorted block. */
    @Override
    public boolean clientOnly() {
      return block.from instanceof Sorted || !windows.stream().allMatch(Window::inDatabase);
    }

    @Override
    public Stream<Expr> origins(int column) {
      return column < windows.size()
          ? block.outputs.stream()
          : Stream.of(block.outputs.get(column - windows.size()));
    }

    @Override
    public List<Block> blocks() {
      return List.of(block);
    }

    @Override
    public Source map(UnaryOperator<Expr> expressions, UnaryOperator<Block> blocks) {
      return new Windowed(id, windows, blocks.apply(block));
    }
  }

  /** A source that only the client computes. */
  public sealed interface ClientLeaf extends Leaf {
    @Override
    default boolean readsRows() {
      return false;
    }

    @Override
    default boolean clientOnly() {
      return true;
    }
  }

  /**
   * The rows of a block, each once for every value of a series, which comes before its own columns.
   * Those start with the series' first value, its last, and its step.
   *
   * @param next from a value and the step, as fields
   */
  public record Series(@Override int id, Block block, Expr next) implements ClientLeaf {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.series(this);
    }

    @Override
    public List<Block> blocks() {
      return List.of(block);
    }

    @Override
    public Source map(UnaryOperator<Expr> expressions, UnaryOperator<Block> blocks) {
      return new Series(id, blocks.apply(block), next);
    }
  }

  /** The rows of a first level, and of each level that the step makes of the one before. */
  public record Recursive(@Override int id, Block seed, Block step, boolean distinct)
      implements ClientLeaf {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.recursive(this);
    }

    @Override
    public List<Block> blocks() {
      return List.of(seed, step);
    }

    @Override
    public Source map(UnaryOperator<Expr> expressions, UnaryOperator<Block> blocks) {
      return new Recursive(id, blocks.apply(seed), blocks.apply(step), distinct);
    }
  }

  /** In the step of a recursion, the level before. */
  public record Previous(@Override int id, int recursion) implements ClientLeaf {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.previous(this);
    }

    /** It reads the number of the level, so that it counts as correlated and is never cached. */
    @Override
    public Stream<Expr> walk() {
      return Stream.of(Expr.ColumnRef.to(recursion, 0, Typing.integer(0)));
    }
  }

  /** A join; an inner one is CROSS, with its condition in the block's WHERE. */
  public record Joined(Kind kind, Source left, Source right, List<Expr> on) implements Source {
    /** The joins that remain after flattening. */
    public enum Kind {
      CROSS,
      LEFT,
      FULL
    }

    public static Source cross(Source left, Source right) {
      return new Joined(Kind.CROSS, left, right, List.of());
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.joined(this);
    }

    @Override
    public boolean readsRows() {
      return kind != Kind.CROSS || left.readsRows() || right.readsRows();
    }

    @Override
    public Stream<Leaf> parts() {
      return Stream.concat(left.parts(), right.parts());
    }

    @Override
    public Stream<Source> factors() {
      return kind == Kind.CROSS ? Stream.concat(left.factors(), right.factors()) : Stream.of(this);
    }

    @Override
    public Stream<Expr> walk() {
      return Stream.of(left.walk(), right.walk(), on.stream().flatMap(Expr::walk)).flatMap(s -> s);
    }

    @Override
    public Source map(UnaryOperator<Expr> expressions, UnaryOperator<Block> blocks) {
      return new Joined(
          kind,
          left.map(expressions, blocks),
          right.map(expressions, blocks),
          on.stream().map(expressions).toList());
    }
  }

  private boolean readsRows() {
    return groupBy == null && from.readsRows();
  }

  /** Every expression in the block, at any depth. */
  public Stream<Expr> walk() {
    return Stream.concat(
        from.walk(), Stream.concat(outputs.stream(), where.stream()).flatMap(Expr::walk));
  }

  /** Every source of the block, at any depth. */
  public Stream<Leaf> leaves() {
    return Stream.concat(
            Stream.of(this),
            walk()
                .filter(Expr.Subquery.class::isInstance)
                .map(subquery -> ((Expr.Subquery) subquery).block()))
        .flatMap(Block::nestedParts);
  }

  private Stream<Leaf> nestedParts() {
    return from.parts()
        .flatMap(
            leaf ->
                Stream.concat(Stream.of(leaf), leaf.blocks().stream().flatMap(Block::nestedParts)));
  }

  /** Every stored table that the block reads, at any depth. */
  public Stream<TableInfo> tables() {
    return leaves().filter(Stored.class::isInstance).map(leaf -> ((Stored) leaf).table);
  }

  /** The sources of enclosing blocks that it reads. */
  public Set<Integer> outerSources() {
    return new Expr.Subquery(Expr.Subquery.Use.EXISTS, List.of(), this, DataType.BOOLEAN).sources();
  }

  /** The block with each of its own expressions replaced, and those of its derived tables. */
  public Block map(UnaryOperator<Expr> replace) {
    List<Expr> replaced = outputs.stream().map(replace).toList();
    return new Block(
        from.map(replace, inner -> inner.map(replace)),
        where.stream().map(replace).toList(),
        replaced,
        groupBy == null ? null : replaced.subList(0, groupBy.size()));
  }

  /** This block's rows aggregated. */
  public Block aggregate(List<Expr> keys, List<? extends Expr> aggregates) {
    return new Block(from, where, Stream.concat(keys.stream(), aggregates.stream()).toList(), keys);
  }

  /** The outputs after the keys. */
  public List<Expr.Aggregation> aggregates() {
    return groupBy == null
        ? List.of()
        : outputs.stream().skip(groupBy.size()).map(Expr.Aggregation.class::cast).toList();
  }

  /** Whether it aggregates all its rows into one. */
  public boolean total() {
    return groupBy != null && groupBy.isEmpty();
  }

  public Block withFrom(Source source) {
    return new Block(source, where, outputs, groupBy);
  }

  public Block withWhere(List<Expr> conjuncts) {
    return new Block(from, conjuncts, outputs, groupBy);
  }

  public Block and(List<Expr> conjuncts) {
    return withWhere(Stream.concat(where.stream(), conjuncts.stream()).distinct().toList());
  }

  /** The same rows with other outputs, and no aggregation. */
  public Block select(List<Expr> expressions) {
    return new Block(from, where, expressions, null);
  }

  /** Every column of a source whose rows are like {@code values}. */
  public static Block over(Leaf source, List<Expr> values) {
    return new Block(
        source,
        List.of(),
        IntStream.range(0, values.size())
            .<Expr>mapToObj(i -> Expr.ColumnRef.to(source.id(), i, values.get(i)))
            .toList(),
        null);
  }
}
