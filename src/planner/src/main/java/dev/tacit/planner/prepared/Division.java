package dev.tacit.planner.prepared;

import dev.tacit.planner.cube.CellTable;
import dev.tacit.planner.cube.Condition;
import dev.tacit.protocol.plan.Atom;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A step's conditions, divided between the server and the client.
 *
 * @param served what the circuit applies
 * @param tests the client tabulates each on its atom's column, where no comparison of codes will do
 * @param residual what the client applies to the groups or the cells that come back
 */
record Division(Condition.And served, Map<Atom, Expr> tests, List<Expr> residual) {
  /** Past the number of any parameter. */
  private static final int FIRST_TEST = 1 << 24;

  /** Empty if neither side has all that a condition or a key reads. */
  static Optional<Division> of(StepOnCells step, CubeSizes sizes, CubeLayout layout) {
    if (layout instanceof SlicedLayout) {
      return Optional.of(new Division(new Condition.And(List.of()), Map.of(), step.conditions()));
    }
    List<Integer> returned =
        Stream.concat(sizes.listed().stream(), layout.spread().stream()).toList();
    List<Condition> served = new ArrayList<>();
    Map<Atom, Expr> tests = new LinkedHashMap<>();
    List<Expr> residual = new ArrayList<>();
    for (Expr condition : step.conditions()) {
      List<Integer> columns = StepOnCells.columnsOf(condition);
      boolean onServer =
          layout.served().containsAll(columns)
              && !layout.served().isEmpty()
              && StepOnCells.isSeparable(condition);
      // Behind a gate the client has no aggregates left to filter.
      if (returned.containsAll(columns) && !(layout instanceof GatedLayout)) {
        residual.add(condition);
      } else if (onServer) {
        served.addAll(
            Condition.of(
                    List.of(condition),
                    (leaf, negated) -> leaf(leaf, negated, layout.served().get(0), tests))
                .parts());
      } else {
        return Optional.empty();
      }
    }
    // A test may fail on a value that no row has, so it needs a domain of just those that rows
    // have.
    boolean exact =
        tests.keySet().stream()
            .allMatch(atom -> sizes.points(List.of(atom.dimension())) <= CellTable.EXACT_DOMAIN);
    return exact && returned.containsAll(step.grouped())
        ? Optional.of(new Division(new Condition.And(served), tests, residual))
        : Optional.empty();
  }

  private static Condition leaf(Expr leaf, boolean negated, int anyColumn, Map<Atom, Expr> tests) {
    if (leaf instanceof Expr.Match match && match.operand() instanceof Expr.Field field) {
      return new Condition.Compare(
          new Atom(
              field.index(),
              negated ? match.comparison().negate() : match.comparison(),
              match.secret(),
              match.length()));
    }
    Atom atom =
        new Atom(
            StepOnCells.columnsOf(leaf).stream().findFirst().orElse(anyColumn),
            Comparison.PASSES,
            FIRST_TEST + tests.size(),
            1);
    tests.put(atom, negated ? Typing.not(leaf) : leaf);
    return new Condition.Compare(atom);
  }
}
