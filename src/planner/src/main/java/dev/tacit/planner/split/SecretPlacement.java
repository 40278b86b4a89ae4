package dev.tacit.planner.split;

import dev.tacit.planner.algebra.Block;
import dev.tacit.planner.algebra.Builtin;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.protocol.error.ErrorCode;
import java.util.EnumSet;
import java.util.stream.Stream;

/** Says where a secret can go: into a comparison that AND, OR and NOT join to the top WHERE. */
public final class SecretPlacement {
  private SecretPlacement() {}

  /** Refuses a block with a secret anywhere else. */
  public static void check(Block block) {
    refuseAny(
        block.from().walk(),
        "inside an outer join's condition or optional side, or in a subquery that aggregates");
    refuseAny(block.outputs().stream().flatMap(Expr::walk), "inside this aggregate");
    block.where().forEach(SecretPlacement::checkCondition);
  }

  private static boolean connective(Expr expression) {
    return expression instanceof Expr.Call call
        && EnumSet.of(Builtin.AND, Builtin.OR, Builtin.NOT).contains(call.builtin());
  }

  private static void checkCondition(Expr condition) {
    if (connective(condition)) {
      condition.args().forEach(SecretPlacement::checkCondition);
      return;
    }
    Expr plain = condition instanceof Expr.Match match ? match.operand() : condition;
    refuseAny(
        plain.walk(),
        plain.walk().anyMatch(Expr.Subquery.class::isInstance)
            ? "in or beside a subquery"
            : "inside an expression on columns; only a constant on its own side of a comparison can"
                + " be");
  }

  private static void refuseAny(Stream<Expr> expressions, String place) {
    expressions
        .filter(Expr.Secretive.class::isInstance)
        .findFirst()
        .ifPresent(
            secret -> {
              throw ((Expr.Secretive) secret)
                  .position()
                  .error(
                      ErrorCode.CANNOT_HIDE,
                      "This constant cannot be hidden "
                          + place
                          + ". Write it as PUBLIC(...) if the service may see it.");
            });
  }
}
