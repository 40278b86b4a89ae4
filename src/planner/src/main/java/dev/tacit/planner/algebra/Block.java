package dev.tacit.planner.algebra;

import dev.tacit.protocol.table.TableInfo;
import java.util.List;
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
    /** This source and those joined within it. */
    default Stream<Source> parts() {
      return Stream.of(this);
    }

    /** Every expression inside the source. */
    default Stream<Expr> walk() {
      return Stream.empty();
    }
  }

  /** A stored table. */
  public record Stored(int id, TableInfo table) implements Source {}

  /** A block whose outputs are the columns c1, c2 and so on. */
  public record Derived(int id, Block block) implements Source {
    @Override
    public Stream<Expr> walk() {
      return block.walk();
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

    @Override
    public Stream<Source> parts() {
      return Stream.concat(left.parts(), right.parts());
    }

    @Override
    public Stream<Expr> walk() {
      return Stream.of(left.walk(), right.walk(), on.stream().flatMap(Expr::walk)).flatMap(s -> s);
    }
  }

  /** Every expression in the block, at any depth. */
  public Stream<Expr> walk() {
    return Stream.concat(
        from.walk(), Stream.concat(outputs.stream(), where.stream()).flatMap(Expr::walk));
  }

  /** Every stored table that the block reads, at any depth. */
  public Stream<TableInfo> tables() {
    return Stream.concat(
            Stream.of(this),
            walk()
                .filter(Expr.Subquery.class::isInstance)
                .map(subquery -> ((Expr.Subquery) subquery).block()))
        .flatMap(block -> block.from.parts())
        .flatMap(
            source ->
                source instanceof Stored stored
                    ? Stream.of(stored.table)
                    : source instanceof Derived derived ? derived.block.tables() : Stream.empty());
  }

  /** This block's rows aggregated. */
  public Block aggregate(List<Expr> keys, List<? extends Expr> aggregates) {
    return new Block(from, where, Stream.concat(keys.stream(), aggregates.stream()).toList(), keys);
  }

  public Block withWhere(List<Expr> conjuncts) {
    return new Block(from, conjuncts, outputs, groupBy);
  }
}
