package dev.tacit.planner.scan.mask;

import dev.tacit.planner.scan.owner.Expressions;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.HiddenTypes;
import dev.tacit.sql.algebra.Typing;
import java.util.List;
import java.util.Optional;

/** An expression split at a CASE, COALESCE, NULLIF or ABS, into two that have one choice less. */
public record Choice(Expr condition, Expr whenTrue, Expr otherwise) {
  /** Splits at the outermost choice that reads a column. */
  public static Optional<Choice> within(Expr expression) {
    return expression
        .walk()
        .filter(part -> !Expressions.columns(part).isEmpty())
        .flatMap(
            part ->
                at(part).stream()
                    .map(
                        choice ->
                            new Choice(
                                choice.condition,
                                replace(expression, part, typed(choice.whenTrue, part, expression)),
                                replace(
                                    expression, part, typed(choice.otherwise, part, expression)))))
        .findFirst();
  }

  public static Optional<Choice> at(Expr expression) {
    if (!(expression instanceof Expr.Call call)) {
      return Optional.empty();
    }
    List<Expr> args = call.args();
    Expr first = args.get(0);
    return switch (call.builtin()) {
      case CASE -> Optional.of(new Choice(first, args.get(1), rest(call, 2)));
      case COALESCE ->
          Optional.of(
              new Choice(
                  Typing.call(Builtin.NOT, Typing.call(Builtin.IS_NULL, first)),
                  first,
                  rest(call, 1)));
      case NULLIF ->
          Optional.of(
              new Choice(
                  Typing.call(Builtin.EQUAL, args), new Expr.Literal(null, call.type()), first));
      case ABS ->
          Optional.of(
              new Choice(
                  Typing.call(Builtin.LESS, first, Typing.integer(0)),
                  Typing.call(Builtin.NEGATE, first),
                  first));
      default -> Optional.empty();
    };
  }

  /** A branch has the type of its choice: one between a date and a timestamp is a timestamp. */
  private static Expr typed(Expr branch, Expr choice, Expr whole) {
    Optional<Expr.Secretive> deciding = HiddenTypes.decidingSecret(List.of(choice));
    if (deciding.isPresent()
        && choice.type().numeric()
        && whole.walk().anyMatch(HiddenTypes::isOpenDivision)) {
      // The division must stay open in the branches that have no hidden constant.
      Expr zero = HiddenTypes.opened(Typing.integer(0), choice.type(), deciding.get());
      return new Expr.Call(Builtin.ADD, List.of(branch, zero), choice.type());
    }
    if (HiddenTypes.isOpenTime(choice) && !branch.constant()) {
      // Even a cast that changes nothing stays, since whether it does follows a hidden constant.
      return new Expr.Call(Builtin.CAST, List.of(branch), choice.type());
    }
    return choice.type().temporal() ? Typing.cast(branch, choice.type()) : branch;
  }

  private static Expr rest(Expr.Call call, int skipped) {
    List<Expr> rest = call.args().subList(skipped, call.args().size());
    return rest.isEmpty()
        ? new Expr.Literal(null, call.type())
        : rest.size() == 1 ? rest.get(0) : new Expr.Call(call.builtin(), rest, call.type());
  }

  private static Expr replace(Expr expression, Expr old, Expr replacement) {
    return expression.equals(old)
        ? replacement
        : expression.map(arg -> replace(arg, old, replacement));
  }
}
