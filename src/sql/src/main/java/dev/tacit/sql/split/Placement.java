package dev.tacit.sql.split;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Conjuncts;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Prediction;
import dev.tacit.sql.algebra.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Turns a condition on a public table's rows into what a step can apply: AND, OR, NOT and IS TRUE
 * over public conditions and comparisons with secrets. What no rule reaches becomes a test, which
 * the client evaluates on every combination of the values that it reads.
 */
final class Placement {
  private final Splitter splitter;
  private final Set<Integer> remote;

  Placement(Splitter splitter, Set<Integer> remote) {
    this.splitter = splitter;
    this.remote = remote;
  }

  /** Applies the rules. It adds no step. */
  static Expr simplify(Expr condition) {
    return simplify(condition, true);
  }

  /** With {@code truthOnly}, false and unknown need not be told apart. */
  private static Expr simplify(Expr condition, boolean truthOnly) {
    if (Exact.vanishes(condition)) {
      return new Expr.Literal(null, DataType.BOOLEAN);
    }
    if (placed(condition)) {
      return condition;
    }
    Optional<Prediction> tree = Prediction.within(condition);
    Expr tested = condition.is(Builtin.NOT) ? condition.args().get(0) : condition;
    if (tree.isPresent() && !connective(tested) && unguarded(condition, tree.get())) {
      return byLeaf(condition, tree.get(), truthOnly);
    }
    if (connective(condition)) {
      boolean inner = condition.is(Builtin.IS_TRUE) || (truthOnly && !condition.is(Builtin.NOT));
      return condition.map(arg -> simplify(arg, inner));
    }
    if (tree.isPresent()) {
      return condition;
    }
    List<Cases.Case> cases = Cases.of(List.of(condition), Cases.Use.STEPS);
    // A CASE may be what keeps a division from failing, and its cases would be tested unguarded.
    if (cases.size() > 1 && Exact.safe(condition)) {
      return simplify(
          Typing.call(Builtin.OR, cases.stream().map(Placement::guarded).toList()), truthOnly);
    }
    if (condition instanceof Expr.Subquery subquery) {
      return bestRow(subquery, truthOnly).orElse(condition);
    }
    if (condition instanceof Expr.Match match
        && match.length() == 1
        && !match.comparison().pattern()) {
      Expr constant = new Expr.Hidden(match.secret(), match.operand().type(), match.position());
      return Isolation.of(Builtin.of(match.comparison()), match.operand(), constant)
          .orElse(condition);
    }
    return condition instanceof Expr.Call call && call.builtin().comparison()
        ? Isolation.of(call.builtin(), call.args().get(0), call.args().get(1)).orElse(condition)
        : condition;
  }

  /** Whether the tree's tests may run on every row. */
  private static boolean unguarded(Expr condition, Prediction tree) {
    return Exact.safe(condition)
        || tree.replace(condition, Typing.NULL)
            .walk()
            .noneMatch(part -> part.is(Builtin.CASE) || part.is(Builtin.COALESCE));
  }

  /**
   * Whether a leaf's label meets the condition is one more secret, so all trees of a shape look
   * alike.
   */
  private static Expr byLeaf(Expr condition, Prediction tree, boolean truthOnly) {
    List<Expr> leaves = new ArrayList<>();
    for (Prediction.Leaf leaf : tree.leaves()) {
      Expr settled = tree.replace(condition, leaf.label());
      boolean never =
          condition.equals(Typing.call(Builtin.IS_NULL, tree.call()))
              && !Exact.vanishes(leaf.label());
      if (!never && !(truthOnly && Exact.vanishes(settled))) {
        leaves.add(
            Typing.call(
                Builtin.AND,
                simplify(leaf.reached(), true),
                Isolation.closed(settled) && !Exact.vanishes(settled)
                    ? Typing.call(Builtin.EQUAL, new Expr.Literal(true, DataType.BOOLEAN), settled)
                    : simplify(settled, truthOnly)));
      }
    }
    return leaves.isEmpty()
        ? new Expr.Literal(false, DataType.BOOLEAN)
        : Typing.call(Builtin.ONE_OF, leaves);
  }

  private static Expr guarded(Cases.Case one) {
    return Conjuncts.all(
        Stream.concat(
                one.conditions().stream().map(guard -> Typing.call(Builtin.IS_TRUE, guard)),
                one.values().stream())
            .toList());
  }

  /** Some row is above a secret just when the greatest is, which the service finds by itself. */
  private static Optional<Expr> bestRow(Expr.Subquery subquery, boolean truthOnly) {
    Block rows = subquery.block();
    if (subquery.use() == Expr.Subquery.Use.IN) {
      Expr equal = Typing.call(Builtin.EQUAL, subquery.args().get(0), rows.outputs().get(0));
      return truthOnly || !equal.nullable()
          ? bestRow(Expr.Subquery.exists(rows.and(List.of(equal))), true)
          : Optional.empty();
    }
    List<Expr> secret = rows.where().stream().filter(Expr::holdsSecret).toList();
    if (subquery.use() != Expr.Subquery.Use.EXISTS
        || secret.size() != 1
        || !(secret.get(0) instanceof Expr.Match match)
        || !(match.comparison().lowerBound() || match.comparison().upperBound())
        || match.operand().sources().isEmpty()
        || !rows.from()
            .parts()
            .map(Block.Leaf::id)
            .toList()
            .containsAll(match.operand().sources())) {
      return Optional.empty();
    }
    AggregateKind best = match.comparison().lowerBound() ? AggregateKind.MAX : AggregateKind.MIN;
    Expr value =
        Expr.Subquery.scalar(
            rows.withWhere(rows.where().stream().filter(part -> !part.holdsSecret()).toList())
                .aggregate(List.of(), List.of(Typing.aggregation(best, match.args(), false))));
    return Exact.onService(value)
        ? Optional.of(Typing.call(Builtin.IS_TRUE, match.map(operand -> value)))
        : Optional.empty();
  }

  /**
   * Whether a simplified condition has a test on several values, whose combinations may be many.
   */
  boolean wide(Expr condition) {
    if (placed(condition) || isolated(condition)) {
      return false;
    }
    return connective(condition)
        ? condition.args().stream().anyMatch(this::wide)
        : operands(condition).size() > 1;
  }

  /** The step's form of a simplified condition. It adds the steps that its feeds read. */
  Expr place(Expr condition) {
    if (placed(condition)) {
      return condition;
    }
    if (connective(condition)) {
      return condition.map(this::place);
    }
    if (isolated(condition)) {
      return splitter.steps.compare(
          condition.args().get(0),
          requireNonNull(((Expr.Call) condition).builtin().withSecret()),
          new ComputedSecret(splitter.local(condition.args().get(1)), null));
    }
    return test(condition, splitter::local);
  }

  /** A test of the condition's own operands. {@code local} finishes it once they are columns. */
  Expr test(Expr condition, UnaryOperator<Expr> local) {
    int tuple = splitter.steps.newSource();
    Exports operands = new Exports(splitter.reach(), remote, tuple, false);
    Expr value = local.apply(operands.export(condition));
    return splitter.steps.compare(
        Typing.call(Builtin.TUPLE, operands.values()),
        Comparison.PASSES,
        new ComputedSecret(value, tuple));
  }

  List<Expr> operands(Expr condition) {
    Exports operands = new Exports(splitter.reach(), remote, 0, false);
    operands.export(condition);
    return operands.values();
  }

  private static boolean placed(Expr condition) {
    return condition instanceof Expr.Match match
        ? Exact.onService(match.operand())
            && !(match.comparison().pattern() && match.operand().constant())
        : Exact.onService(condition);
  }

  private static boolean isolated(Expr condition) {
    return condition instanceof Expr.Call call
        && call.builtin().comparison()
        && Exact.onService(call.args().get(0))
        && Isolation.closed(call.args().get(1));
  }

  private static boolean connective(Expr condition) {
    return condition instanceof Expr.Call call && call.builtin().connective();
  }
}
