package dev.tacit.sql.rule;

import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Conjuncts;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.optimizer.Rule;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptRuleCall;

/**
 * Takes out of an OR what each of its branches has, so that a join which is repeated there is a
 * join. It works on typed blocks, where it sees through a derived table's columns and drops no
 * branch unchecked.
 *
 * <pre>
 * before: Select(WHERE (a = b AND x) OR (a = b AND y))
 * after:  Select(WHERE a = b AND (x OR y))
 * </pre>
 */
final class FactorDisjunction extends Rule {
  FactorDisjunction() {
    super(pattern -> pattern.operand(Select.class).noInputs());
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Select select = call.rel(0);
    List<Expr> factors = select.block.where().stream().flatMap(FactorDisjunction::factors).toList();
    if (!factors.equals(select.block.where())) {
      call.transformTo(select.with(List.of(select.block.withWhere(factors))));
    }
  }

  private static Stream<Expr> factors(Expr condition) {
    return Conjuncts.of(condition).stream()
        .flatMap(part -> part.is(Builtin.OR) ? ofDisjunction(part) : Stream.of(part));
  }

  private static Stream<Expr> ofDisjunction(Expr disjunction) {
    List<List<Expr>> branches =
        branches(disjunction).map(branch -> factors(branch).toList()).toList();
    List<Expr> common =
        branches.get(0).stream()
            .filter(part -> branches.stream().allMatch(branch -> branch.contains(part)))
            .toList();
    if (common.isEmpty()) {
      return Stream.of(disjunction);
    }
    List<List<Expr>> rests =
        branches.stream()
            .map(branch -> branch.stream().filter(part -> !common.contains(part)).toList())
            .toList();
    return rests.stream().anyMatch(List::isEmpty)
        ? common.stream()
        : Stream.concat(
            common.stream(),
            Stream.of(Typing.call(Builtin.OR, rests.stream().map(Conjuncts::all).toList())));
  }

  private static Stream<Expr> branches(Expr condition) {
    return condition.is(Builtin.OR)
        ? condition.args().stream().flatMap(FactorDisjunction::branches)
        : Stream.of(condition);
  }
}
