package dev.tacit.sql.split;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.algebra.TableKind;
import dev.tacit.sql.optimizer.Optimized;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.rule.BlockRules;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a query into steps and a finish. It never looks at the value of a secret.
 *
 * <p>A block is local when it reads the rows of steps and no stored table. Every method here makes
 * something local, and adds the steps that this takes.
 */
public final class Splitter {
  final Steps steps;
  final Storage storage;
  final BlockRules rules;

  private final boolean wideTestsOnClient;
  private final Map<Expr, Expr> subqueries = new HashMap<>();
  private final Map<Integer, Block.Source> known = new HashMap<>();

  /** A block that several others read, as grouping sets do, is split once. */
  private final Map<List<?>, Block> locals = new HashMap<>();

  private TableKind reach = TableKind.PUBLIC;
  private boolean hasFallback;

  private Splitter(Block query, Storage storage, Optimizer optimizer, boolean wideTestsOnClient) {
    this.rules = new BlockRules(optimizer, storage.views());
    this.steps = new Steps(query);
    this.storage = storage;
    this.wideTestsOnClient = wideTestsOnClient;
  }

  /** For a query on public tables alone. */
  public static Query split(Resolved resolved) {
    return split(resolved, Storage.NONE, Optimizer.ALL_RULES);
  }

  public static Query split(Resolved resolved, Storage storage, Optimizer optimizer) {
    return split(resolved, storage, optimizer, false);
  }

  private static Query split(
      Resolved resolved, Storage storage, Optimizer optimizer, boolean wideTestsOnClient) {
    return Deadline.within(
        Deadline.STATEMENT,
        () -> {
          Splitter splitter = new Splitter(resolved.block(), storage, optimizer, wideTestsOnClient);
          Block rest =
              new Reads(resolved.block(), storage.read()).apply(resolved.block(), splitter.steps);
          Block finish = splitter.local(rest, true, null);
          Map<String, Long> readable = new TreeMap<>(resolved.tables());
          readable.keySet().removeAll(storage.shapes().keySet());
          splitter.steps.all().forEach(Restriction::check);
          ErrorBounds.Bounded bounded =
              splitter.steps.all().stream().anyMatch(Step::noisy)
                  ? new ErrorBounds(splitter.steps).of(finish)
                  : new ErrorBounds.Bounded(finish, List.of());
          return new Query(
              Verdicts.add(splitter.steps.all(), splitter.steps.feeds(), resolved.block(), finish),
              splitter.steps.feeds(),
              bounded.block(),
              readable,
              resolved.columns(),
              splitter.hasFallback ? () -> split(resolved, storage, optimizer, true) : null,
              new Optimized(
                  resolved.normalized().plan(),
                  Stream.concat(
                          resolved.normalized().rules().stream(), splitter.rules.fired().stream())
                      .distinct()
                      .toList()),
              bounded.noisy());
        });
  }

  /** That of the block which is being split. */
  TableKind reach() {
    return reach;
  }

  /**
   * A local block with the same rows.
   *
   * @param answer whether they go into the answer, and so are held to the row cap
   * @param top if it is not null, the rows past these may be left out
   */
  Block local(Block block, boolean answer, @Nullable SortOrder top) {
    List<?> request = Arrays.asList(block, answer, top);
    Block local = locals.get(request);
    if (local == null) {
      local = reaching(block, () -> divide(block, answer, top));
      locals.put(request, local);
    }
    return local;
  }

  /** Does some work while that block is the one being split. */
  <T> T reaching(Block block, Supplier<T> work) {
    TableKind outer = reach;
    reach = TableKind.of(block);
    T result = work.get();
    reach = outer;
    return result;
  }

  private Block divide(Block block, boolean answer, @Nullable SortOrder top) {
    if (block.groupBy() != null
        && !storage.read().isEmpty()
        && block
            .from()
            .parts()
            .noneMatch(leaf -> leaf.readsRows() && leaf.alone().tables().findAny().isPresent())) {
      return overRows(block);
    }
    if (block.groupBy() != null) {
      return Retrievals.distinct(this, block, answer, top).orElseGet(() -> aggregation(block));
    }
    if (!block.from().readsRows()) {
      return above(block, answer, top);
    }
    List<Block> variants = rules.expand(block, reach).stream().flatMap(this::byLabel).toList();
    if (!variants.equals(List.of(block))) {
      List<Block> locals = variants.stream().map(variant -> local(variant, answer, top)).toList();
      return Block.over(new Block.United(steps.newSource(), locals), block.outputs());
    }
    Block prepared = new Preparation(this).of(block);
    if (!prepared.from().readsRows()) {
      return above(prepared, answer, null);
    }
    return Optional.ofNullable(top)
        .flatMap(order -> SortKeys.local(this, prepared, answer, order))
        .orElseGet(() -> Retrievals.rows(this, prepared, answer, top));
  }

  /** An aggregation in which no step has a part. Its rows pass once, for all aggregates. */
  private Block overRows(Block block) {
    int keys = requireNonNull(block.groupBy()).size();
    if (!block.from().readsRows()) {
      Block rows = above(block.select(block.outputs()), false, null);
      return new Block(rows.from(), rows.where(), rows.outputs(), rows.outputs().subList(0, keys));
    }
    List<Expr> values =
        Stream.concat(
                block.outputs().stream().limit(keys),
                block.aggregates().stream()
                    .flatMap(aggregate -> aggregate.args().stream().limit(1)))
            .filter(value -> !value.constant())
            .distinct()
            .toList();
    Block rows =
        Block.over(
            new Block.Derived(steps.newSource(), local(block.select(values), false, null)), values);
    UnaryOperator<Expr> column =
        value -> values.contains(value) ? rows.outputs().get(values.indexOf(value)) : value;
    return rows.aggregate(
        block.outputs().stream().limit(keys).map(column).toList(),
        block.aggregates().stream().map(aggregate -> aggregate.map(column)).toList());
  }

  private Block aggregation(Block block) {
    UnaryOperator<Block> local = aggregation -> new Aggregates(this, aggregation).local();
    // The rule takes a NULL for an aggregate of no rows, and not for one that is withheld.
    boolean withholds =
        Restriction.of(block).filter(restriction -> !restriction.noisy()).isPresent();
    Block hoisted = withholds ? block : rules.hoistConstants(block, reach, steps::newSource);
    return hoisted.groupBy() != null
        ? local.apply(block)
        : hoisted.withFrom(hoisted.from().map(UnaryOperator.identity(), local));
  }

  /**
   * The rows of each label come apart, so that the columns which a tree reads stay on the service.
   */
  private Stream<Block> byLabel(Block rows) {
    return reach == TableKind.PUBLIC && rows.from().factors().allMatch(reach::has)
        ? Cases.byLabel(new Cases.Case(List.of(), rows.outputs())).stream()
            .map(one -> rows.and(one.conditions()).select(one.values()))
        : Stream.of(rows);
  }

  /** A block that only works on the results of others. */
  private Block above(Block block, boolean answer, @Nullable SortOrder top) {
    boolean passesOn =
        block.where().isEmpty()
            && block.from() instanceof Block.Derived derived
            && block.equals(Block.over(derived, derived.block().outputs()));
    // A window reads rows that the answer may leave out, and the row cap is not for those.
    boolean keepsAll = block.where().isEmpty() && top == null;
    Block.Source from =
        block
            .from()
            .factors()
            .map(
                factor ->
                    local(
                        factor,
                        answer
                            && !(factor instanceof Block.ClientLeaf)
                            && (keepsAll || !(factor instanceof Block.Windowed)),
                        passesOn ? top : null))
            .reduce(Block.Joined::cross)
            .orElseThrow();
    return new Block(from, local(block.where()), local(block.outputs()), null);
  }

  Block.Source local(Block.Source source, boolean answer, @Nullable SortOrder top) {
    if (source.parts().anyMatch(Block.Stored.class::isInstance)) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          "No step can read this join. Join subqueries of its tables instead.");
    }
    if (source instanceof Block.Sorted sorted
        && sorted.block().from() instanceof Block.Stored stored
        && storage.skipping().containsKey(stored.id())) {
      Optional<Block.Source> skipped =
          Retrievals.pastOffset(
              this, sorted, requireNonNull(storage.skipping().get(stored.id())), answer);
      if (skipped.isPresent()) {
        return remember(skipped.get());
      }
    }
    SortOrder own =
        source instanceof Block.Sorted sorted && sorted.order().limit() != null
            ? sorted.order().fromStart()
            : top;
    return remember(source.map(UnaryOperator.identity(), block -> local(block, answer, own)));
  }

  List<Expr> local(List<Expr> expressions) {
    return expressions.stream().map(this::local).toList();
  }

  Expr local(Expr expression) {
    if (!(expression instanceof Expr.Subquery subquery)) {
      return expression.map(this::local);
    }
    if (!subqueries.containsKey(subquery)) {
      Expr local = subquery.on(local(subquery.block(), false, null)).map(this::local);
      subqueries.put(subquery, local);
    }
    return requireNonNull(subqueries.get(subquery));
  }

  /** Notes a local source whose rows a later step's feed may read. */
  Block.Source remember(Block.Source source) {
    if (source instanceof Block.Leaf leaf && !leaf.correlated()) {
      known.put(leaf.id(), leaf);
    }
    return source;
  }

  /** The cross product of those local sources, if all are known by now. */
  Optional<Block.Source> known(Set<Integer> sources) {
    return known.keySet().containsAll(sources)
        ? sources.stream().map(known::get).reduce(Block.Joined::cross)
        : Optional.empty();
  }

  /** Decides where a test on several values runs, in a block that has other secret conditions. */
  boolean keepsWideTest() {
    hasFallback |= !wideTestsOnClient;
    return wideTestsOnClient;
  }
}
