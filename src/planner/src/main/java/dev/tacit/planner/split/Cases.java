package dev.tacit.planner.split;

import dev.tacit.planner.algebra.Builtin;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.algebra.Prediction;
import dev.tacit.planner.algebra.Typing;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.DataType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Takes secret conditions out of CASE: values become a list of cases, of which each row is in just
 * one. A case's conditions can then join a WHERE.
 */
final class Cases {
  private static final int MAX_CASES = 16;

  /** The values, on the rows where the conditions are all true. */
  record Case(List<Expr> conditions, List<Expr> values) {
    Expr value() {
      return values.get(0);
    }
  }

  private Cases() {}

  /** One case with the values as they are, if there would be too many. */
  static List<Case> of(List<Expr> values) {
    Deque<Case> open =
        new ArrayDeque<>(
            List.of(new Case(List.of(), values.stream().map(Cases::spelledOut).toList())));
    List<Case> settled = new ArrayList<>();
    while (!open.isEmpty()) {
      if (open.size() + settled.size() > MAX_CASES) {
        return List.of(new Case(List.of(), values));
      }
      Case next = open.pop();
      Optional<Expr> condition = next.values.stream().flatMap(Cases::secretConditions).findFirst();
      if (condition.isEmpty()) {
        settled.add(next);
      } else {
        open.push(assume(next, condition.get(), false));
        open.push(assume(next, condition.get(), true));
      }
    }
    return settled.stream().flatMap(one -> byLabel(one).stream()).toList();
  }

  /** A case for each label of the trees in some values. */
  static List<Case> byLabel(Case known) {
    Prediction tree =
        known.values.stream()
            .flatMap(value -> Prediction.within(value).stream())
            .findFirst()
            .orElse(null);
    if (tree == null) {
      return List.of(known);
    }
    List<Case> cases = new ArrayList<>();
    for (Expr label : tree.labels()) {
      cases.addAll(
          byLabel(
              new Case(
                  Stream.concat(known.conditions.stream(), Stream.of(tree.gives(label))).toList(),
                  known.values.stream().map(value -> tree.replace(value, label)).toList())));
      if (cases.size() > Limits.STEPS) {
        throw new TacitException(
            ErrorCode.LIMIT_EXCEEDED,
            "PREDICT takes a step for each label, padded to a power of two, and one for NULL, and"
                + " the limit is "
                + Limits.STEPS
                + " steps. Use a tree with fewer labels, or use it in WHERE.");
      }
    }
    return cases;
  }

  /** A condition as a value that cases can be made of. */
  static Expr asValue(Expr value) {
    return value instanceof Expr.Match
            || (value instanceof Expr.Call call
                && call.builtin().predicate()
                && value.holdsSecret()
                && !value.constant())
        ? Typing.call(
            Builtin.CASE,
            value,
            new Expr.Literal(true, DataType.BOOLEAN),
            Typing.not(value),
            new Expr.Literal(false, DataType.BOOLEAN),
            Typing.NULL)
        : value;
  }

  private static Expr spelledOut(Expr value) {
    Expr mapped = value instanceof Expr.Subquery ? value : value.map(Cases::spelledOut);
    return mapped.is(Builtin.NULLIF) && mapped.args().get(1).holdsSecret() && !mapped.constant()
        ? new Expr.Call(
            Builtin.CASE,
            List.of(
                Typing.call(Builtin.EQUAL, mapped.args()),
                new Expr.Literal(null, mapped.type()),
                mapped.args().get(0)),
            mapped.type())
        : mapped;
  }

  private static Stream<Expr> secretConditions(Expr value) {
    List<Expr> args = value.is(Builtin.PREDICT) ? List.of() : value.args();
    Stream<Expr> own =
        IntStream.range(0, value.is(Builtin.CASE) ? args.size() / 2 : 0)
            .mapToObj(i -> args.get(2 * i))
            .filter(Expr::holdsSecret);
    return Stream.concat(own, args.stream().flatMap(Cases::secretConditions));
  }

  private static Case assume(Case known, Expr condition, boolean holds) {
    return new Case(
        Stream.concat(
                known.conditions.stream(), Stream.of(holds ? condition : Typing.notTrue(condition)))
            .toList(),
        known.values.stream().map(value -> assume(value, condition, holds)).toList());
  }

  private static Expr assume(Expr value, Expr condition, boolean holds) {
    if (!value.is(Builtin.CASE)) {
      return value.is(Builtin.PREDICT) ? value : value.map(arg -> assume(arg, condition, holds));
    }
    List<Expr> args = value.args();
    List<Expr> kept = new ArrayList<>();
    int last = args.size() - 1;
    for (int i = 0; i < last; i += 2) {
      if (!args.get(i).equals(condition)) {
        kept.addAll(args.subList(i, i + 2));
      } else if (holds) {
        last = i + 1;
        break;
      }
    }
    kept.add(args.get(last));
    kept.replaceAll(arg -> assume(arg, condition, holds));
    // Typed again, so that the type of a hidden constant in a dropped branch leaves no trace.
    return Typing.standIn(
        kept.size() == 1 ? kept.get(0) : Typing.call(Builtin.CASE, kept), value.type());
  }
}
