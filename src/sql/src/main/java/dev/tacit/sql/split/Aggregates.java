package dev.tacit.sql.split;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.Aggregation;
import dev.tacit.sql.algebra.TableKind;
import dev.tacit.sql.algebra.Typing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes an aggregation local. Each step gives a piece: rows of the keys and of partial results,
 * with NULL for the aggregates that it has no part in. The client unites the pieces and merges by
 * key.
 */
final class Aggregates {
  private static final Expr SURELY = new Expr.Literal(true, DataType.BOOLEAN);

  private final Splitter splitter;
  private final Block block;
  private final List<Aggregation> aggregates;
  private final List<Block> pieces = new ArrayList<>();
  private final @Nullable Restriction restriction;
  private final boolean noisy;

  /** How many pieces each aggregate has a part in. */
  private final Multiset<Integer> shares = HashMultiset.create();

  /** The percentiles and distinct counts that one step answers by itself. */
  private final Set<Integer> answered = new HashSet<>();

  /** How a step gets an aggregate's partial results. */
  private enum Method {
    ADD,
    RANK,
    /** One group for each distinct value, which stays on the service. */
    COUNT_GROUPS,
    /** Counts by whatever the argument reads, and the client computes the argument. */
    HISTOGRAM
  }

  /** What one step does. Aggregates with the same task share it. */
  private record Task(List<Expr> conditions, Method method, @Nullable Object subject) {}

  Aggregates(Splitter splitter, Block block) {
    this.splitter = splitter;
    this.block = block;
    this.aggregates = block.aggregates();
    this.restriction = Restriction.of(block).orElse(null);
    this.noisy = restriction != null && restriction.noisy();
  }

  Block local() {
    List<Block> variants =
        splitter.rules.expand(block, splitter.reach()).stream()
            .map(new Preparation(splitter)::of)
            .flatMap(this::byKeyCases)
            .toList();
    variants.forEach(variant -> addPieces(variant, variants.size() == 1));
    if (restriction != null) {
      return restricted();
    }
    Block united =
        Block.over(new Block.United(splitter.steps.newSource(), pieces), block.outputs());
    int keys = requireNonNull(block.groupBy()).size();
    List<Aggregation> merged =
        IntStream.range(0, aggregates.size())
            .mapToObj(i -> merge(i, united.outputs().get(keys + i)))
            .toList();
    Block result =
        Block.over(
            new Block.Derived(
                splitter.steps.newSource(),
                united.aggregate(united.outputs().subList(0, keys), merged)),
            block.outputs());
    List<Expr> outputs = new ArrayList<>(result.outputs());
    for (int i = 0; i < aggregates.size(); i++) {
      if (aggregates.get(i).kind() == AggregateKind.COUNT) {
        outputs.set(
            keys + i, Typing.call(Builtin.COALESCE, outputs.get(keys + i), Typing.integer(0)));
      }
    }
    return result.select(outputs);
  }

  /**
   * Under noise it keeps the groups that surely have a row. Otherwise an aggregate needs all its
   * pieces.
   */
  private Block restricted() {
    int keys = requireNonNull(block.groupBy()).size();
    int count = aggregates.size();
    Block united =
        Block.over(
            new Block.United(splitter.steps.newSource(), pieces),
            row(
                block.outputs().subList(0, keys),
                Maps.toMap(IntStream.range(0, count).iterator(), aggregates::get),
                SURELY));
    List<Expr> columns = united.outputs().subList(keys, united.outputs().size());
    List<Aggregation> merged =
        new ArrayList<>(IntStream.range(0, count).mapToObj(i -> merge(i, columns.get(i))).toList());
    if (noisy) {
      merged.add(Typing.aggregation(AggregateKind.MAX, List.of(columns.get(count)), false));
    } else {
      columns.forEach(
          column ->
              merged.add(
                  new Aggregation(
                      AggregateKind.COUNT, List.of(column), false, Typing.rowCount().type())));
    }
    Block groups = united.aggregate(united.outputs().subList(0, keys), merged);
    Block result =
        Block.over(new Block.Derived(splitter.steps.newSource(), groups), groups.outputs());
    List<Expr> outputs = new ArrayList<>(result.outputs().subList(0, keys + count));
    for (int i = 0; i < count; i++) {
      Expr value = outputs.get(keys + i);
      if (!noisy) {
        Expr whole =
            Typing.call(
                Builtin.EQUAL,
                result.outputs().get(keys + count + i),
                Typing.integer(shares.count(i)));
        value = Typing.call(Builtin.CASE, whole, value, Typing.NULL);
      } else if (aggregates.get(i).kind() == AggregateKind.COUNT) {
        value =
            new Expr.Call(
                Builtin.NOT_NEGATIVE,
                List.of(Typing.call(Builtin.COALESCE, value, Typing.integer(0))),
                value.type());
      }
      outputs.set(keys + i, value);
    }
    return result
        .select(outputs)
        .and(noisy && keys > 0 ? List.of(result.outputs().get(keys + count)) : List.of());
  }

  private Aggregation merge(int index, Expr column) {
    Aggregation aggregate = aggregates.get(index);
    AggregateKind kind = aggregate.kind();
    if (answered.contains(index) || (kind.additive() && !aggregate.distinct())) {
      return new Aggregation(
          kind.additive() ? AggregateKind.SUM : AggregateKind.MIN,
          List.of(column),
          false,
          aggregate.type());
    }
    return with(aggregate, column);
  }

  private static Aggregation with(Aggregation aggregate, Expr value) {
    return new Aggregation(
        aggregate.kind(),
        Stream.concat(Stream.of(value), aggregate.args().stream().skip(1)).toList(),
        aggregate.distinct(),
        aggregate.type());
  }

  /**
   * A key with secret conditions gets a step for each case, so no finer group reaches the client.
   */
  private Stream<Block> byKeyCases(Block variant) {
    List<Expr> keys = requireNonNull(variant.groupBy());
    return splits(variant)
        ? Cases.of(keys.stream().map(Cases::asValue).toList(), Cases.Use.STEPS).stream()
            .map(one -> variant.and(one.conditions()).aggregate(one.values(), variant.aggregates()))
        : Stream.of(variant);
  }

  private boolean splits(Block variant) {
    return splitter.reach() == TableKind.PUBLIC
        && variant.from().factors().allMatch(splitter.reach()::has);
  }

  private void addPieces(Block variant, boolean alone) {
    List<Expr> keys = requireNonNull(variant.groupBy());
    Map<List<Expr>, Pushdown> cuts = new HashMap<>();
    Function<List<Expr>, Pushdown> cut =
        conditions ->
            cuts.computeIfAbsent(conditions, added -> new Pushdown(splitter, variant.and(added)));
    Map<Task, Map<Integer, Aggregation>> tasks = new LinkedHashMap<>();
    boolean showsGroups = keys.isEmpty();
    for (int i = 0; i < aggregates.size(); i++) {
      Aggregation aggregate = variant.aggregates().get(i);
      List<Cases.Case> cases = cases(aggregate, splits(variant));
      for (Cases.Case one : cases) {
        Aggregation part = one.values().isEmpty() ? aggregate : with(aggregate, one.value());
        Pushdown own = cut.apply(one.conditions());
        Method method =
            method(part, own, keys, alone && cases.size() == 1 && own.keepsGroups(keys));
        if (restriction != null) {
          restriction.requireAllowed(part);
          if (method == Method.HISTOGRAM || !(noisy || (alone && own.keepsGroups(keys)))) {
            throw restriction.ofFinerGroups();
          }
          shares.add(i);
        }
        if (method == Method.RANK || method == Method.COUNT_GROUPS) {
          part = with(part, own.checks.value(part.args().get(0)));
        }
        if (method == Method.COUNT_GROUPS || (method == Method.RANK && part.kind().percentile())) {
          answered.add(i);
        }
        tasks
            .computeIfAbsent(
                new Task(one.conditions(), method, subject(method, part, i)),
                task -> new LinkedHashMap<>())
            .put(i, part);
        showsGroups |=
            one.conditions().isEmpty()
                && (method != Method.RANK || noisy || !part.args().get(0).nullable());
      }
    }
    if (!showsGroups) {
      Pushdown all = cut.apply(List.of());
      if (restriction != null && !noisy && !(alone && all.keepsGroups(keys))) {
        throw restriction.ofFinerGroups();
      }
      pieces.add(piece(restriction == null ? Method.HISTOGRAM : Method.ADD, all, keys, Map.of()));
    }
    tasks.forEach(
        (task, parts) -> pieces.add(piece(task.method, cut.apply(task.conditions), keys, parts)));
  }

  /** The cases in which the argument may not be NULL. */
  private static List<Cases.Case> cases(Aggregation aggregate, boolean split) {
    List<Expr> argument = aggregate.args().stream().limit(1).toList();
    if (argument.isEmpty() || !split) {
      return List.of(new Cases.Case(List.of(), argument));
    }
    Cases.Use use =
        aggregate.kind().extreme()
            ? Cases.Use.RANKS
            : aggregate.kind().additive() && !aggregate.distinct()
                ? Cases.Use.SUMS
                : Cases.Use.STEPS;
    return Cases.of(argument, use).stream().filter(one -> !Exact.vanishes(one.value())).toList();
  }

  /** With {@code whole}, each group of the query is one group of one step. */
  private Method method(Aggregation part, Pushdown cut, List<Expr> keys, boolean whole) {
    AggregateKind kind = part.kind();
    if (kind.additive() && !part.distinct()) {
      SumParts trial = new SumParts((index, aggregate) -> aggregate, noisy);
      trial.rewrite(part);
      return !cut.remote.isEmpty() && trial.all().stream().allMatch(cut::onService)
          ? Method.ADD
          : Method.HISTOGRAM;
    }
    if (!cut.onService(part.args().get(0))) {
      return Method.HISTOGRAM;
    }
    boolean direct = whole && splitter.reach() == TableKind.PUBLIC;
    if (kind.extreme()
        || (kind.percentile() && (direct || (whole && descends(part.args().get(0), cut, keys))))) {
      return Method.RANK;
    }
    return direct && kind == AggregateKind.COUNT ? Method.COUNT_GROUPS : Method.HISTOGRAM;
  }

  /** Whether one encrypted table can count a value by its digits, in just the query's groups. */
  private static boolean descends(Expr value, Pushdown cut, List<Expr> keys) {
    return cut.complete()
        && cut.remote.size() == 1
        && !keys.contains(value)
        && keys.stream().allMatch(key -> key.constant() || key instanceof Expr.ColumnRef)
        && cut.shape(value).filter(ColumnShape::ordered).isPresent();
  }

  private @Nullable Object subject(Method method, Aggregation part, int index) {
    return switch (method) {
      case ADD -> null;
      case RANK -> byRank(part) ? part.args().get(0) : part;
      case COUNT_GROUPS -> part.args().get(0);
      case HISTOGRAM -> index;
    };
  }

  /**
   * On an encrypted table, MIN and MAX take more kinds of argument than a percentile, and need no
   * ranks.
   */
  private boolean byRank(Aggregation part) {
    return splitter.reach() == TableKind.PUBLIC || part.kind().percentile();
  }

  private Block piece(
      Method method, Pushdown cut, List<Expr> keys, Map<Integer, Aggregation> parts) {
    if (method == Method.HISTOGRAM) {
      return histogram(cut, keys, parts);
    }
    StepBuilder fetch = new StepBuilder(splitter, cut, true);
    List<Expr> exported = fetch.export(keys);
    Map<Integer, Expr> results = new HashMap<>();
    List<Aggregation> all = List.copyOf(parts.values());
    if (method == Method.ADD) {
      SumParts sums = new SumParts(fetch::part, noisy);
      if (fetch.keyed() || !keys.isEmpty()) {
        // The count tells which groups exist, and the service needs it first.
        sums.rowCount();
      }
      parts.forEach(
          (index, part) ->
              results.put(
                  index,
                  restriction == null
                      ? sums.rewrite(part)
                      : restriction.ofParts(sums.rewrite(part))));
      if (sums.all().isEmpty() && noisy) {
        sums.rowCount();
      }
      Expr exists =
          keys.isEmpty() || fetch.keyed() || noisy
              ? null
              : Typing.call(Builtin.GREATER, sums.rowCount(), Typing.integer(0));
      return fetch
          .aggregate(
              List.of(),
              sums.all(),
              sums.all(),
              row(exported, results, fetch.evidence(sums.all().size())))
          .and(Stream.ofNullable(exists).toList());
    }
    Expr value = all.get(0).args().get(0);
    if (method == Method.RANK) {
      parts.forEach((index, part) -> results.put(index, fetch.part(all.indexOf(part), part)));
      List<Aggregation> asked =
          byRank(all.get(0))
              ? List.of(Typing.aggregation(AggregateKind.RANKED, List.of(value), false))
              : all;
      return fetch.aggregate(
          List.of(), asked, all, row(exported, results, fetch.evidence(all.size())));
    }
    // Each value's group counts one, unless its value is NULL.
    SumParts counts = new SumParts(fetch::part);
    Expr exists = Typing.call(Builtin.GREATER, counts.rowCount(), Typing.integer(0));
    Expr counted =
        Typing.call(
            Builtin.GREATER,
            counts.rewrite(Typing.aggregation(AggregateKind.COUNT, List.of(value), false)),
            Typing.integer(0));
    parts
        .keySet()
        .forEach(
            index ->
                results.put(
                    index,
                    Typing.call(Builtin.CASE, counted, Typing.integer(1), Typing.integer(0))));
    List<Expr> unnamed = value.constant() || fetch.hasKey(value) ? List.of() : List.of(value);
    return fetch
        .aggregate(unnamed, counts.all(), counts.all(), row(exported, results))
        .and(List.of(exists));
  }

  /** For one aggregate, or for none, which shows only that groups exist. */
  private Block histogram(Pushdown cut, List<Expr> keys, Map<Integer, Aggregation> parts) {
    StepBuilder fetch = new StepBuilder(splitter, cut, true);
    List<Expr> exported = fetch.export(keys);
    Map<Integer, List<Expr>> arguments = new HashMap<>();
    parts.forEach(
        (index, part) ->
            arguments.put(index, fetch.export(part.args().stream().limit(1).toList())));
    return fetch.counted(
        parts.values().stream().anyMatch(part -> part.kind().percentile() || part.kind().ordered()),
        count -> {
          Map<Integer, Expr> results = new HashMap<>();
          parts.forEach(
              (index, part) ->
                  results.put(index, weighted(part, requireNonNull(arguments.get(index)), count)));
          return row(exported, results);
        });
  }

  private static Expr weighted(Aggregation part, List<Expr> argument, Expr count) {
    if (!part.kind().additive() || part.distinct()) {
      return argument.get(0);
    }
    return part.kind() == AggregateKind.COUNT
        ? Typing.unlessNull(argument, count)
        : Typing.call(Builtin.MULTIPLY, argument.get(0), count);
  }

  /** Only a noisy piece has the evidence that its group exists. */
  private List<Expr> row(List<Expr> keys, Map<Integer, ? extends Expr> results, Expr evidence) {
    return Stream.concat(
            row(keys, Map.copyOf(results)).stream(), Stream.of(evidence).limit(noisy ? 1 : 0))
        .toList();
  }

  private List<Expr> row(List<Expr> keys, Map<Integer, Expr> results) {
    return Stream.concat(
            keys.stream(),
            IntStream.range(0, aggregates.size())
                .mapToObj(i -> results.getOrDefault(i, Typing.NULL)))
        .toList();
  }
}
