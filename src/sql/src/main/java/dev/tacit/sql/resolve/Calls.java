package dev.tacit.sql.resolve;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.plan.Comparison;
import dev.tacit.sql.Position;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.secret.ComparedSecret;
import dev.tacit.sql.secret.Logic;
import dev.tacit.sql.secret.OpaqueOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Types the scalar calls of Calcite's plan. */
final class Calls {
  private Calls() {}

  static Expr translate(RexCall call, Position position, Function<RexNode, Expr> operands) {
    Optional<Builtin> logic = Logic.builtin(call.getOperator());
    for (int side = 0; logic.filter(Builtin::comparison).isPresent() && side < 2; side++) {
      if (OpaqueOperator.of(call.operands.get(1 - side)).orElse(null)
          instanceof ComparedSecret secret) {
        Comparison comparison = requireNonNull(logic.get().withSecret());
        return secret.match(
            operands.apply(call.operands.get(side)), side == 0 ? comparison : comparison.mirror());
      }
    }
    List<Expr> args = call.operands.stream().map(operands).toList();
    return OpaqueOperator.of(call)
        .map(opaque -> opaque.build(args))
        .orElseGet(
            () ->
                position.locate(
                    () ->
                        logic
                            .map(builtin -> logic(builtin, args))
                            .orElseGet(() -> ofUsing(call.getKind(), args))));
  }

  /**
   * Calcite flattens AND and OR. They become chains again, so that a view may store their first
   * links, and neighbours without a secret become one value, for the service to compute.
   */
  private static Expr logic(Builtin builtin, List<Expr> args) {
    if (args.size() <= 2) {
      return Typing.call(builtin, args);
    }
    List<List<Expr>> runs = new ArrayList<>();
    boolean open = false;
    for (Expr arg : args) {
      boolean shown = !arg.holdsSecret();
      if (!(open && shown)) {
        runs.add(new ArrayList<>());
      }
      runs.get(runs.size() - 1).add(arg);
      open = shown;
    }
    return chain(builtin, runs.stream().map(run -> chain(builtin, run)).toList());
  }

  private static Expr chain(Builtin builtin, List<Expr> links) {
    return links.size() > Logic.SHORT_CHAIN
        ? Typing.call(builtin, links)
        : links.stream().reduce((a, b) -> Typing.call(builtin, a, b)).orElseThrow();
  }

  /** Calcite itself writes only what JOIN ... USING needs. */
  private static Expr ofUsing(SqlKind kind, List<Expr> args) {
    return switch (kind) {
      case CAST -> args.get(0);
      case CASE, COALESCE -> Typing.call(Builtin.valueOf(kind.name()), args);
      case IS_NOT_NULL -> Typing.not(Typing.call(Builtin.IS_NULL, args));
      default -> throw new IllegalArgumentException("Calcite has written " + kind);
    };
  }
}
