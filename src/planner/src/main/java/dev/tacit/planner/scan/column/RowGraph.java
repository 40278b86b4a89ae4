package dev.tacit.planner.scan.column;

import dev.tacit.circuit.Arithmetic;
import dev.tacit.circuit.Balancing;
import dev.tacit.planner.scan.owner.SecretScalars;
import dev.tacit.protocol.encrypted.ScanRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Arithmetic on the rows of one table. Every value is right on the live rows only, so a total must
 * have {@link #live} among its factors.
 */
public final class RowGraph implements Arithmetic<RowValue> {
  private final Map<RowValue.Form, RowValue> known = new HashMap<>();
  public final RowValue zero = intern(0, new RowValue.Sum(Map.of()));
  public final RowValue one;
  public final RowValue live;

  RowGraph(ScanRequest.Plane livePlane) {
    one = intern(0, new RowValue.Stored(livePlane, true));
    live = plane(livePlane);
  }

  public RowValue plane(ScanRequest.Plane plane) {
    return intern(0, new RowValue.Stored(plane, false));
  }

  /**
   * The sum of each scalar times a value. For a deep value, the scalar first becomes one itself.
   */
  public RowValue lookup(List<RowValue> basis, SecretScalars family) {
    List<RowValue> stored = basis.stream().map(value -> value.depth == 0 ? value : zero).toList();
    List<RowValue> terms = new ArrayList<>();
    if (!stored.stream().allMatch(RowValue::isZero)) {
      terms.add(intern(1, new RowValue.Lookup(family, stored)));
    }
    for (int i = 0; i < basis.size(); i++) {
      if (basis.get(i).depth > 0) {
        List<RowValue> alone = new ArrayList<>(Collections.nCopies(i, zero));
        alone.add(one);
        terms.add(times(intern(1, new RowValue.Lookup(family, alone)), basis.get(i)));
      }
    }
    return sum(terms);
  }

  @Override
  public RowValue weigh(List<RowValue> values, List<Integer> weights) {
    return intern(
        1 + values.stream().mapToInt(value -> value.depth).max().orElseThrow(),
        new RowValue.Weighed(values, weights));
  }

  public RowValue whole(RowValue value) {
    return value.depth == 0 ? value : intern(value.depth, new RowValue.Whole(value));
  }

  @Override
  public RowValue add(RowValue a, RowValue b) {
    return sum(List.of(a, b));
  }

  public RowValue sum(List<RowValue> values) {
    return combine(values, List.of());
  }

  public RowValue minus(RowValue a, RowValue b) {
    return combine(List.of(a), List.of(b));
  }

  public RowValue not(RowValue mask) {
    return minus(one, mask);
  }

  @Override
  public RowValue times(RowValue a, RowValue b) {
    if (a.isZero() || b.equals(one)) {
      return a;
    }
    if (b.isZero() || a.equals(one)) {
      return b;
    }
    return of(Map.of(a.id <= b.id ? new RowValue.Term(a, b) : new RowValue.Term(b, a), 1));
  }

  /** At the least depth. */
  public RowValue product(List<RowValue> factors) {
    List<RowValue> rest = factors.stream().filter(factor -> !factor.equals(one)).toList();
    return rest.isEmpty()
        ? one
        : Balancing.shallowestFirst(
            rest, Comparator.comparingInt(value -> value.depth), this::times);
  }

  private RowValue combine(List<RowValue> added, List<RowValue> subtracted) {
    Map<RowValue.Term, Integer> terms = new LinkedHashMap<>();
    added.forEach(
        value -> terms(value).forEach((term, count) -> terms.merge(term, count, Integer::sum)));
    subtracted.forEach(
        value -> terms(value).forEach((term, count) -> terms.merge(term, -count, Integer::sum)));
    terms.values().removeIf(count -> count == 0);
    return of(terms);
  }

  private static Map<RowValue.Term, Integer> terms(RowValue value) {
    return value.form instanceof RowValue.Sum sum
        ? sum.terms()
        : Map.of(new RowValue.Term(value, null), 1);
  }

  private RowValue of(Map<RowValue.Term, Integer> terms) {
    int depth = 0;
    for (Map.Entry<RowValue.Term, Integer> entry : terms.entrySet()) {
      RowValue left = entry.getKey().left();
      RowValue right = entry.getKey().right();
      if (terms.size() == 1 && right == null && entry.getValue() == 1) {
        return left;
      }
      depth = Math.max(depth, right == null ? left.depth : Math.max(left.depth, right.depth) + 1);
    }
    return intern(depth, new RowValue.Sum(terms));
  }

  private RowValue intern(int depth, RowValue.Form form) {
    return known.computeIfAbsent(form, added -> new RowValue(known.size(), depth, added));
  }
}
