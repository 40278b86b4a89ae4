package dev.tacit.planner.scan;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.circuit.Costs;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Puts each wire at the lowest level that its readers allow, where its work is cheapest. */
final class Levels {
  final int bottom;
  final int top;
  private final Map<Wire, Integer> levels = new LinkedHashMap<>();
  private final Map<Family, Integer> families = new HashMap<>();
  private final Map<Family, List<Wire>> lookups = new HashMap<>();
  private final Map<Integer, Set<Scan.Scalar>> scalars = new HashMap<>();

  /** The roots are the factors of the last products, which happen at {@code bottom}. */
  Levels(List<Wire> roots, int bottom) {
    this.bottom = bottom;
    this.top = bottom + roots.stream().mapToInt(root -> root.depth).max().orElse(0);
    Set<Wire> seen = new HashSet<>();
    roots.forEach(root -> collect(root, seen));
    List<Wire> readersFirst =
        seen.stream().sorted(Comparator.comparingInt(wire -> -wire.id)).toList();
    roots.forEach(root -> need(root, bottom));
    for (Wire wire : readersFirst) {
      if (wire.depth > 0 && wire.form instanceof Wire.Sum sum) {
        sum.terms()
            .keySet()
            .forEach(
                term -> {
                  need(term.left(), of(wire) + (term.right() == null ? 0 : 1));
                  if (term.right() != null) {
                    need(term.right(), of(wire) + 1);
                  }
                });
      } else if (wire.form instanceof Wire.Lookup lookup) {
        families.merge(lookup.family(), of(wire) + 1, Math::max);
      } else if (wire.form instanceof Wire.Weighed) {
        wire.operands().forEach(term -> need(term, of(wire) + 1));
      } else if (wire.form instanceof Wire.Whole whole) {
        need(whole.wire(), of(wire));
      }
    }
    for (Wire wire : readersFirst) {
      if (wire.form instanceof Wire.Lookup lookup) {
        place(wire, lookup);
      } else if (wire.depth == 0) {
        wire.operands().forEach(plane -> levels.merge(plane, of(wire), Math::max));
      }
    }
  }

  /** The level of a wire once it is rescaled. */
  int of(Wire wire) {
    return requireNonNull(levels.get(wire));
  }

  List<Wire> lookups(Family family) {
    return requireNonNull(lookups.get(family));
  }

  int scalarsAt(int level) {
    return scalars.getOrDefault(level, Set.of()).size();
  }

  /** Enough of an estimate to rank the ways to arrange a scan. */
  double seconds(Costs costs, int chunks) {
    double seconds =
        IntStream.rangeClosed(0, top)
            .mapToDouble(level -> scalarsAt(level) * costs.keySwitch(level))
            .sum();
    for (Wire wire : levels.keySet()) {
      int level = of(wire) + 1;
      seconds +=
          chunks
              * (wire.operands().size() * costs.multiplyAdd(level)
                  + costs.rescale(level)
                  + (wire.depth == 0 ? 0 : costs.keySwitch(level)));
    }
    return seconds;
  }

  /** A family's scalars have the scale of one level, so all its lookups happen there. */
  private void place(Wire wire, Wire.Lookup lookup) {
    int level = requireNonNull(families.get(lookup.family()));
    levels.put(wire, level - 1);
    lookups.computeIfAbsent(lookup.family(), family -> new ArrayList<>()).add(wire);
    for (int i = 0; i < lookup.basis().size(); i++) {
      levels.merge(lookup.basis().get(i), level, Math::max);
      if (!lookup.basis().get(i).isZero()) {
        scalars
            .computeIfAbsent(level, key -> new HashSet<>())
            .add(new Scan.Scalar(lookup.family(), i));
      }
    }
  }

  /** Below the top, a stored plane needs a spare limb to take on its reader's scale. */
  private void need(Wire wire, int level) {
    levels.merge(wire, wire.depth == 0 && level < top ? level + 1 : level, Math::max);
  }

  private static void collect(Wire wire, Set<Wire> seen) {
    if (seen.add(wire)) {
      wire.operands().forEach(operand -> collect(operand, seen));
    }
  }
}
