package dev.tacit.sql.split;

import dev.tacit.protocol.plan.Gate;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.Aggregation;
import dev.tacit.sql.algebra.Prediction;
import dev.tacit.sql.algebra.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds the {@link Verdict} of a query whose answer comes from the groups of one step. */
final class Verdicts {
  private final Block outer;
  private final Block.Derived groups;
  private final Step step;
  private final List<Aggregation> parts;
  private final Map<Integer, List<Expr.Match>> tests = new TreeMap<>();
  private final Set<Integer> presence = new TreeSet<>();
  private final Set<Integer> shown = new TreeSet<>();
  private final List<Expr> labels = new ArrayList<>();

  private Verdicts(Block outer, Block.Derived groups, Step step) {
    this.outer = outer;
    this.groups = groups;
    this.step = step;
    this.parts = step.parts().stream().map(Step.Part::aggregate).toList();
  }

  /** The steps, with a verdict on the one that has any. */
  static List<Step> add(List<Step> steps, List<ComputedSecret> feeds, Block query, Block finish) {
    List<Integer> read =
        finish
            .leaves()
            .filter(Block.Fetched.class::isInstance)
            .map(leaf -> ((Block.Fetched) leaf).step())
            .toList();
    if (read.size() != 1 || feeds.stream().anyMatch(feed -> feed.steps().contains(read.get(0)))) {
      return steps;
    }
    List<Step> decided = new ArrayList<>(steps);
    Step step = steps.get(read.get(0));
    find(query, step).ifPresent(verdict -> decided.set(read.get(0), step.with(verdict)));
    return List.copyOf(decided);
  }

  private static Optional<Verdict> find(Block block, Step step) {
    if (!(block.from() instanceof Block.Leaf leaf) || leaf.blocks().size() != 1) {
      return Optional.empty();
    }
    Block inner = leaf.blocks().get(0);
    boolean same =
        inner.groupBy() != null
            && inner.groupBy().equals(step.block().groupBy())
            && inner.from().equals(step.block().from())
            && !(step.encrypted()
                || step.restricted().isPresent()
                || step.ranked()
                || step.provisional()
                || step.unnamedKey() != null);
    return same && leaf instanceof Block.Derived groups
        ? new Verdicts(block, groups, step).verdict()
        : find(inner, step);
  }

  private Optional<Verdict> verdict() {
    List<Expr> having = outer.where().stream().filter(this::readsAggregate).toList();
    if (Stream.concat(outer.where().stream(), outer.outputs().stream())
            .anyMatch(Expr::holdsSubquery)
        || !groups.block().aggregates().stream().allMatch(this::madeOfParts)
        || !having.stream().allMatch(this::decidable)) {
      return Optional.empty();
    }
    List<Expr> conditions = new ArrayList<>(having.stream().map(this::onParts).toList());
    outer.outputs().forEach(this::addOutput);
    boolean filters = having.stream().anyMatch(Expr::holdsSecret);
    boolean hides =
        labels.stream().anyMatch(label -> Prediction.within(label).isPresent())
            && !shown.containsAll(tests.keySet());
    if (!step.block().total()) {
      presence.add(0);
      conditions.add(Typing.call(Builtin.GREATER, field(0), Typing.integer(0)));
    }
    presence.forEach(part -> tests.putIfAbsent(part, List.of()));
    Verdict verdict =
        new Verdict(
            tests.entrySet().stream()
                .map(
                    e ->
                        new Verdict.Compared(
                            e.getKey(),
                            presence.contains(e.getKey()),
                            e.getValue().stream().distinct().toList()))
                .toList(),
            conditions,
            labels,
            List.copyOf(shown));
    return Optional.of(verdict)
        .filter(
            found ->
                (filters || hides)
                    && !tests.isEmpty()
                    && tests.size() <= Gate.MAX_COMPARED
                    && found.corners() <= Gate.MAX_CORNERS);
  }

  private boolean madeOfParts(Aggregation aggregate) {
    return aggregate.kind().additive()
        && !aggregate.distinct()
        && fields(value(aggregate)).allMatch(part -> part >= 0);
  }

  private Expr value(Aggregation aggregate) {
    return new SumParts((index, part) -> new Expr.Field(parts.indexOf(part), part.type()))
        .rewrite(aggregate);
  }

  private Expr field(int part) {
    return new Expr.Field(part, parts.get(part).type());
  }

  private static Stream<Integer> fields(Expr value) {
    return value
        .walk()
        .filter(Expr.Field.class::isInstance)
        .map(field -> ((Expr.Field) field).index());
  }

  private Optional<Aggregation> aggregate(Expr value) {
    return value instanceof Expr.ColumnRef column
            && groups.block().outputs().get(column.index()) instanceof Aggregation found
        ? Optional.of(found)
        : Optional.empty();
  }

  private boolean readsAggregate(Expr value) {
    return value.walk().anyMatch(part -> aggregate(part).isPresent());
  }

  /** Whether it reads aggregates only by comparing each with a secret, and cannot fail. */
  private boolean decidable(Expr value) {
    if (value instanceof Expr.Match || value.is(Builtin.IS_NULL)) {
      Expr operand = value.args().get(0);
      return aggregate(operand).map(parts::contains).orElseGet(() -> decidable(operand));
    }
    return value instanceof Expr.Call call
        ? (call.builtin().connective() || call.is(Builtin.CASE) || call.is(Builtin.PREDICT))
            && call.args().stream().allMatch(this::decidable)
        : value instanceof Expr.Hidden || value instanceof Expr.Literal;
  }

  private void addOutput(Expr output) {
    if (readsAggregate(output) && output.holdsSecret() && decidable(output)) {
      labels.add(onParts(output));
    } else {
      aggregate(output).ifPresent(found -> fields(value(found)).forEach(shown::add));
      output.args().forEach(this::addOutput);
    }
  }

  /** Notes the tests of a decidable expression. */
  private Expr onParts(Expr decidable) {
    decidable
        .walk()
        .forEach(
            test ->
                test.args().stream()
                    .flatMap(arg -> aggregate(arg).stream())
                    .forEach(
                        compared -> {
                          if (test instanceof Expr.Match match) {
                            tests
                                .computeIfAbsent(parts.indexOf(compared), part -> new ArrayList<>())
                                .add(match);
                          }
                          if (compared.kind() == AggregateKind.SUM) {
                            // A sum is NULL where the count that comes first in it is zero.
                            fields(value(compared)).findFirst().ifPresent(presence::add);
                          }
                        }));
    return decidable.replace(part -> aggregate(part).map(this::value).orElse(null));
  }
}
