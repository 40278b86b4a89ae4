package dev.tacit.sql.split;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.HiddenTypes;
import dev.tacit.sql.algebra.Prediction;
import dev.tacit.sql.algebra.Typing;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Takes apart the choices that hold a secret: values become a list of cases, of which each row is
 * in just one. A case's conditions can then join a WHERE, or guard a sum.
 */
final class Cases {
  private static final int MAX_CASES = 16;

  private final Use use;

  /** What the cases are for, which decides the choices that come apart. */
  enum Use {
    /** A step for each. The service computes a case's values on the other cases' rows too. */
    STEPS,
    /** A step of sums for each. There, a failure on the rows of other cases does no harm. */
    SUMS,
    /** As STEPS, and also for the choices that hold a secret only in their results. */
    RANKS,
    /** Guards within one step, so only for conditions that hold no secret. */
    GUARDS
  }

  /** The values, on the rows where the conditions are all true. */
  record Case(List<Expr> conditions, List<Expr> values) {
    Expr value() {
      return values.get(0);
    }
  }

  private Cases(Use use) {
    this.use = use;
  }

  /** One case with the values as they are, if there would be too many. */
  static List<Case> of(List<Expr> values, Use use) {
    return new Cases(use).split(values);
  }

  private List<Case> split(List<Expr> values) {
    Deque<Case> open =
        new ArrayDeque<>(
            List.of(new Case(List.of(), values.stream().map(this::spelledOut).toList())));
    List<Case> settled = new ArrayList<>();
    while (!open.isEmpty()) {
      if (open.size() + settled.size() > MAX_CASES) {
        return List.of(new Case(List.of(), values));
      }
      Case next = open.pop();
      Optional<Expr> condition = next.values.stream().flatMap(this::conditions).findFirst();
      if (condition.isEmpty()) {
        settled.add(next);
      } else {
        open.push(assume(next, condition.get(), false));
        open.push(assume(next, condition.get(), true));
      }
    }
    return use == Use.GUARDS
        ? settled
        : settled.stream().flatMap(one -> byLabel(one).stream()).toList();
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

  /** Whether the choices in it stay as they are. */
  private boolean staysWhole(Expr value) {
    if (!value.holdsSecret() || value.is(Builtin.PREDICT) || value instanceof Expr.Subquery) {
      return true;
    }
    if (use == Use.GUARDS && whens(value).anyMatch(Expr::holdsSecret)) {
      return true;
    }
    // As a test, such a condition would be tried on combinations of values that no row has.
    if (whens(value)
        .flatMap(Expr::walk)
        .anyMatch(part -> dividesByColumn(part) && part.holdsSecret())) {
      return true;
    }
    // A secret in a divisor may be what keeps it from zero.
    if (dividesByColumn(value)
        && (use == Use.STEPS || use == Use.RANKS)
        && value.args().get(1).holdsSecret()) {
      return true;
    }
    // An integer may stand in for a decimal in a case, and would call another function of the name.
    if (value.is(Builtin.FUNCTION)
        && value.args().stream()
            .anyMatch(arg -> arg.type().numeric() && !arg.constant() && arg.holdsSecret())) {
      return true;
    }
    // Without its hidden constants, a case would show their type.
    return HiddenTypes.isOpenTime(value)
        || (HiddenTypes.isOpenDivision(value)
            && !(value.args().get(1).constant() && value.args().get(1).holdsSecret()));
  }

  private static boolean dividesByColumn(Expr value) {
    return (value.is(Builtin.DIVIDE) || value.is(Builtin.MOD)) && !value.args().get(1).constant();
  }

  private Expr spelledOut(Expr value) {
    if (staysWhole(value) || value.constant()) {
      return value;
    }
    Expr mapped = value.map(this::spelledOut);
    List<Expr> args = mapped.args();
    List<Expr> choice = new ArrayList<>();
    if (mapped.is(Builtin.NULLIF) && args.get(1).holdsSecret() && use != Use.GUARDS) {
      choice.addAll(
          List.of(
              Typing.call(Builtin.EQUAL, args),
              new Expr.Literal(null, mapped.type()),
              args.get(0)));
    } else if (mapped.is(Builtin.ABS) && use == Use.RANKS) {
      Expr negative = Typing.call(Builtin.LESS, args.get(0), Typing.integer(0));
      choice.addAll(List.of(negative, Typing.call(Builtin.NEGATE, args), args.get(0)));
    } else if (mapped.is(Builtin.COALESCE) && (use == Use.RANKS || use == Use.GUARDS)) {
      int last = 0;
      for (; last < args.size() - 1 && args.get(last).nullable(); last++) {
        choice.add(Typing.not(Typing.call(Builtin.IS_NULL, args.get(last))));
        choice.add(args.get(last));
      }
      choice.add(args.get(last));
    }
    return choice.isEmpty()
        ? mapped
        : choice.size() == 1
            ? Typing.standIn(choice.get(0), mapped.type())
            : new Expr.Call(Builtin.CASE, choice, mapped.type());
  }

  private static Stream<Expr> whens(Expr value) {
    return IntStream.range(0, value.is(Builtin.CASE) ? value.args().size() / 2 : 0)
        .mapToObj(i -> value.args().get(2 * i));
  }

  private Stream<Expr> conditions(Expr value) {
    if (staysWhole(value)) {
      return Stream.empty();
    }
    // A condition in WHERE is computed on every row, and no longer only after those before it.
    boolean shownToo =
        use == Use.GUARDS || (use == Use.RANKS && whens(value).allMatch(Exact::safe));
    return Stream.concat(
        whens(value).filter(when -> shownToo || when.holdsSecret()),
        value.args().stream().flatMap(this::conditions));
  }

  private Case assume(Case known, Expr condition, boolean holds) {
    return new Case(
        Stream.concat(
                known.conditions.stream(), Stream.of(holds ? condition : Typing.notTrue(condition)))
            .toList(),
        known.values.stream().map(value -> assume(value, condition, holds)).toList());
  }

  private Expr assume(Expr value, Expr condition, boolean holds) {
    if (staysWhole(value)) {
      return value;
    }
    if (!value.is(Builtin.CASE)) {
      return value.map(arg -> assume(arg, condition, holds));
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
    // Typed again, so that the type of a hidden constant in a dropped branch leaves no trace.
    boolean typed = Typing.branches(kept).stream().anyMatch(branch -> !Exact.vanishes(branch));
    kept.replaceAll(
        arg ->
            typed
                    && arg instanceof Expr.Literal
                    && Exact.vanishes(arg)
                    && !arg.type().equals(DataType.BOOLEAN)
                ? Typing.NULL
                : assume(arg, condition, holds));
    return Typing.standIn(
        kept.size() == 1 ? kept.get(0) : Typing.call(Builtin.CASE, kept), value.type());
  }
}
