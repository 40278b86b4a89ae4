package dev.tacit.planner.scan;

import dev.tacit.planner.circuit.Arithmetic;
import dev.tacit.protocol.encrypted.ScanRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Arithmetic on the rows of one table. Every wire is right on the live rows only, so a total must
 * have {@link #live} among its factors.
 */
final class Graph implements Arithmetic<Wire> {
  private final Map<Wire.Form, Wire> known = new HashMap<>();
  final Wire zero = intern(0, new Wire.Sum(Map.of()));
  final Wire one;
  final Wire live;

  Graph(ScanRequest.Plane livePlane) {
    one = intern(0, new Wire.Stored(livePlane, true));
    live = plane(livePlane);
  }

  Wire plane(ScanRequest.Plane plane) {
    return intern(0, new Wire.Stored(plane, false));
  }

  /** The sum of each scalar times a wire. For a deep wire, the scalar first becomes one itself. */
  Wire lookup(List<Wire> basis, Family family) {
    List<Wire> stored = basis.stream().map(wire -> wire.depth == 0 ? wire : zero).toList();
    List<Wire> terms = new ArrayList<>();
    if (!stored.stream().allMatch(Wire::isZero)) {
      terms.add(intern(1, new Wire.Lookup(family, stored)));
    }
    for (int i = 0; i < basis.size(); i++) {
      if (basis.get(i).depth > 0) {
        List<Wire> alone = new ArrayList<>(Collections.nCopies(i, zero));
        alone.add(one);
        terms.add(times(intern(1, new Wire.Lookup(family, alone)), basis.get(i)));
      }
    }
    return sum(terms);
  }

  @Override
  public Wire weigh(List<Wire> wires, List<Integer> weights) {
    return intern(
        1 + wires.stream().mapToInt(wire -> wire.depth).max().orElseThrow(),
        new Wire.Weighed(wires, weights));
  }

  Wire whole(Wire wire) {
    return wire.depth == 0 ? wire : intern(wire.depth, new Wire.Whole(wire));
  }

  @Override
  public Wire add(Wire a, Wire b) {
    return sum(List.of(a, b));
  }

  Wire sum(List<Wire> wires) {
    return combine(wires, List.of());
  }

  Wire minus(Wire a, Wire b) {
    return combine(List.of(a), List.of(b));
  }

  Wire not(Wire mask) {
    return minus(one, mask);
  }

  @Override
  public Wire times(Wire a, Wire b) {
    if (a.isZero() || b.equals(one)) {
      return a;
    }
    if (b.isZero() || a.equals(one)) {
      return b;
    }
    return of(Map.of(a.id <= b.id ? new Wire.Term(a, b) : new Wire.Term(b, a), 1));
  }

  /** Multiplies the shallowest first, which gives the least depth. */
  Wire product(List<Wire> factors) {
    List<Wire> rest = new ArrayList<>(factors);
    rest.removeIf(one::equals);
    while (rest.size() > 1) {
      rest.sort(Comparator.comparingInt(wire -> wire.depth));
      rest.add(times(rest.remove(0), rest.remove(0)));
    }
    return rest.isEmpty() ? one : rest.get(0);
  }

  private Wire combine(List<Wire> added, List<Wire> subtracted) {
    Map<Wire.Term, Integer> terms = new LinkedHashMap<>();
    added.forEach(
        wire -> terms(wire).forEach((term, count) -> terms.merge(term, count, Integer::sum)));
    subtracted.forEach(
        wire -> terms(wire).forEach((term, count) -> terms.merge(term, -count, Integer::sum)));
    terms.values().removeIf(count -> count == 0);
    return of(terms);
  }

  private static Map<Wire.Term, Integer> terms(Wire wire) {
    return wire.form instanceof Wire.Sum sum ? sum.terms() : Map.of(new Wire.Term(wire, null), 1);
  }

  private Wire of(Map<Wire.Term, Integer> terms) {
    int depth = 0;
    for (Map.Entry<Wire.Term, Integer> entry : terms.entrySet()) {
      Wire left = entry.getKey().left();
      Wire right = entry.getKey().right();
      if (terms.size() == 1 && right == null && entry.getValue() == 1) {
        return left;
      }
      depth = Math.max(depth, right == null ? left.depth : Math.max(left.depth, right.depth) + 1);
    }
    return intern(depth, new Wire.Sum(terms));
  }

  private Wire intern(int depth, Wire.Form form) {
    return known.computeIfAbsent(form, added -> new Wire(known.size(), depth, added));
  }
}
