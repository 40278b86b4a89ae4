package dev.tacit.sdk.cube;

import dev.tacit.circuit.Polynomials;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.plan.Gate;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.split.Verdict;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The corners into which the secret thresholds cut the compared aggregates, with the verdict at
 * each.
 */
final class ThresholdGrid {
  private static final int T = Ring.WORD_MODULUS;

  private final Verdict verdict;
  private final Gate gate;
  private final int parts;
  // For each compared aggregate, the first value of each stretch, in order.
  private final int[][] starts;
  private final int[] strides;
  private final int[] verdicts;

  ThresholdGrid(Verdict verdict, Gate gate, int parts, IntFunction<Secret> secrets) {
    this.verdict = verdict;
    this.gate = gate;
    this.parts = parts;
    starts = new int[gate.ranges().size()][];
    strides = new int[starts.length];
    int corners = 1;
    for (int axis = 0; axis < starts.length; axis++) {
      starts[axis] = starts(verdict.compared().get(axis), gate.ranges().get(axis), secrets);
      strides[axis] = corners;
      corners *= starts[axis].length;
    }
    Evaluator evaluator = new Evaluator(secrets);

    Map<List<@Nullable Object>, Integer> numbers = new HashMap<>();
    verdicts = new int[corners];
    for (int corner = 0; corner < corners; corner++) {
      List<@Nullable Object> row = row(corner);
      if (verdict.conditions().stream().allMatch(condition -> evaluator.holds(condition, row))) {
        verdicts[corner] =
            numbers.computeIfAbsent(
                evaluator.evaluateAll(verdict.labels(), row), labels -> numbers.size() + 1);
      }
    }
  }

  /** Stretches that the secrets leave unused are empty ones at the start. */
  private static int[] starts(
      Verdict.Compared compared, Gate.Range range, IntFunction<Secret> secrets) {
    List<BigDecimal> cuts =
        new ArrayList<>(compared.presence() ? List.of(BigDecimal.ONE) : List.of());
    for (Expr.Match test : compared.tests()) {
      boolean strict =
          test.comparison() == Comparison.GREATER || test.comparison() == Comparison.AT_MOST;
      for (Object value : secrets.apply(test.secret()).values()) {
        BigDecimal scaled = ((BigDecimal) value).movePointRight(range.scale());
        if (!strict) {
          cuts.add(scaled.setScale(0, RoundingMode.CEILING));
        }
        if (strict || test.comparison().list()) {
          cuts.add(scaled.setScale(0, RoundingMode.FLOOR).add(BigDecimal.ONE));
        }
      }
    }
    BigDecimal low = BigDecimal.valueOf(range.low());
    BigDecimal end = low.add(BigDecimal.valueOf(range.size()));
    cuts.addAll(Collections.nCopies(compared.stretches() - cuts.size(), low));
    return cuts.stream().mapToInt(cut -> cut.max(low).min(end).intValue()).sorted().toArray();
  }

  private int stretch(int corner, int axis) {
    return corner / strides[axis] % starts[axis].length;
  }

  /** The step's parts at a corner. Those that are not compared are zero. */
  private List<@Nullable Object> row(int corner) {
    List<@Nullable Object> row = new ArrayList<>(Collections.nCopies(parts, BigDecimal.ZERO));
    for (int axis = 0; axis < starts.length; axis++) {
      row.set(
          verdict.compared().get(axis).part(),
          BigDecimal.valueOf(starts[axis][stretch(corner, axis)], gate.ranges().get(axis).scale()));
    }
    return row;
  }

  /** What the gate takes. */
  RoundInputs.Supplied tables() {
    return gate.tabulated()
        ? new RoundInputs.Supplied(
            List.of(),
            Map.of(
                new Formula.Flag(new Axis(0, BigInteger.ONE, (int) gate.points(), false)),
                atPoints()))
        : new RoundInputs.Supplied(atCorners(), Map.of());
  }

  private int[] atPoints() {
    int[] corners = {0};
    for (int axis = 0; axis < starts.length; axis++) {
      Gate.Range range = gate.ranges().get(axis);
      int[] longer = new int[corners.length * range.size()];
      for (int value = 0; value < range.size(); value++) {
        int step = stretchOf(range.low() + value, axis) * strides[axis];
        for (int i = 0; i < corners.length; i++) {
          longer[value * corners.length + i] = corners[i] + step;
        }
      }
      corners = longer;
    }
    return Arrays.stream(corners).map(corner -> verdicts[corner]).toArray();
  }

  private int stretchOf(int value, int axis) {
    return (int) Arrays.stream(starts[axis]).filter(start -> start <= value).count() - 1;
  }

  private List<int[]> atCorners() {
    List<int[]> tables = new ArrayList<>();
    tables.add(Gate.ONES, Arrays.stream(verdicts).map(any -> 1).toArray());
    tables.add(Gate.VERDICT, differences(verdicts.clone()));
    tables.add(Gate.PASS, differences(Arrays.stream(verdicts).map(Integer::signum).toArray()));
    for (int axis = 0; axis < starts.length; axis++) {
      int own = axis;
      tables.add(
          IntStream.range(0, verdicts.length)
              .map(corner -> Polynomials.shift(starts[own][stretch(corner, own)], T))
              .toArray());
    }
    return tables;
  }

  /** Turns values into weights, such that those of all corners up to one add up to its value. */
  private int[] differences(int[] values) {
    for (int axis = 0; axis < starts.length; axis++) {
      for (int corner = values.length - 1; corner >= 0; corner--) {
        if (stretch(corner, axis) > 0) {
          values[corner] = Math.floorMod(values[corner] - values[corner - strides[axis]], T);
        }
      }
    }
    return values;
  }

  /**
   * Parts on which the finish comes to that verdict: the {@code shown} ones as they are, and the
   * others from a corner. Empty if there are none.
   */
  Optional<List<@Nullable Object>> standIn(int wanted, Map<Integer, BigDecimal> shown) {
    IntPredicate fits = corner -> verdicts[corner] == wanted;
    for (int axis = 0; axis < starts.length; axis++) {
      BigDecimal value = shown.get(verdict.compared().get(axis).part());
      if (value != null) {
        int own = axis;
        int whole = value.movePointRight(gate.ranges().get(axis).scale()).intValue();
        int stretch = stretchOf(whole, axis);
        fits = fits.and(corner -> stretch(corner, own) == stretch);
      }
    }
    Optional<List<@Nullable Object>> row =
        IntStream.range(0, verdicts.length).filter(fits).mapToObj(this::row).findFirst();
    row.ifPresent(values -> shown.forEach(values::set));
    return row;
  }
}
