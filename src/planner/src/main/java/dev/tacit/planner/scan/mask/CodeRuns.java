package dev.tacit.planner.scan.mask;

import dev.tacit.planner.scan.column.RowGraph;
import dev.tacit.planner.scan.column.RowValue;
import dev.tacit.planner.scan.column.StoredColumns;
import dev.tacit.planner.scan.owner.CodeRange;
import dev.tacit.planner.scan.owner.Codebook;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.owner.SecretScalars;
import dev.tacit.planner.scan.owner.SignedCondition;
import dev.tacit.protocol.table.Role;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * The mask of a test on text that has too many values for a truth table, as a few ranges of codes.
 * A load sorts its new values, so a range or a prefix is one run of codes for each load.
 */
final class CodeRuns {
  private static final int RUNS = 3;

  private CodeRuns() {}

  static RowValue of(StoredColumns stored, ColumnRef column, SignedCondition claim) {
    RowGraph graph = stored.graph;
    Comparisons comparisons = new Comparisons(stored);
    BigInteger end = BigInteger.ONE.shiftLeft(stored.shape(column).bits());
    RowValue mask =
        graph.lookup(
            List.of(graph.not(stored.known(column)), stored.known(column)),
            new SecretScalars(owner -> new int[] {claim.holds(owner.at(column, null)) ? 1 : 0, 0}));
    for (int i = 0; i < 2 * RUNS; i++) {
      int number = i;
      RowValue from =
          comparisons.from(
              column,
              owner -> {
                List<BigInteger> edges =
                    owner.edges(claim, () -> edges(stored, column, claim, owner));
                return new CodeRange(number < edges.size() ? edges.get(number) : end, end);
              });
      mask = i % 2 == 0 ? graph.sum(List.of(mask, from)) : graph.minus(mask, from);
    }
    return mask;
  }

  /** The codes at which the claim starts or stops holding. */
  private static List<BigInteger> edges(
      StoredColumns stored, ColumnRef column, SignedCondition claim, Owner owner) {
    Codebook book = owner.codebook(column);
    List<BigInteger> edges = new ArrayList<>();
    for (BigInteger code = book.first();
        code.compareTo(book.end()) < 0;
        code = code.add(BigInteger.ONE)) {
      if (claim.holds(owner.at(column, code)) == (edges.size() % 2 == 0)) {
        edges.add(code);
      }
      if (edges.size() > 2 * RUNS) {
        throw stored.missing(
            column, Role.SEARCH, "a condition that picks scattered values among over 1,024");
      }
    }
    return edges;
  }
}
