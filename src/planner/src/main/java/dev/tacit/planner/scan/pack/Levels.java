package dev.tacit.planner.scan.pack;

import static java.util.Objects.requireNonNull;

import dev.tacit.circuit.Costs;
import dev.tacit.planner.scan.column.RowValue;
import dev.tacit.planner.scan.owner.SecretScalars;
import dev.tacit.protocol.encrypted.ScanRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Puts each value at the lowest level that its readers allow, where its work is cheapest. */
final class Levels {
  final int bottom;
  final int top;
  private final Map<RowValue, Integer> levels = new LinkedHashMap<>();
  private final Map<SecretScalars, Integer> families = new HashMap<>();
  private final Map<SecretScalars, List<RowValue>> lookups = new HashMap<>();
  private final Map<Integer, Set<Scan.Scalar>> scalars = new HashMap<>();

  /** The roots are the factors of the last products, which happen at {@code bottom}. */
  Levels(List<RowValue> roots, int bottom) {
    this.bottom = bottom;
    this.top = bottom + roots.stream().mapToInt(root -> root.depth).max().orElse(0);
    Set<RowValue> seen = new HashSet<>();
    roots.forEach(root -> collect(root, seen));
    List<RowValue> readersFirst =
        seen.stream().sorted(Comparator.comparingInt(value -> -value.id)).toList();
    roots.forEach(root -> need(root, bottom));
    for (RowValue value : readersFirst) {
      if (value.depth > 0 && value.form instanceof RowValue.Sum sum) {
        sum.terms()
            .keySet()
            .forEach(
                term -> {
                  need(term.left(), of(value) + (term.right() == null ? 0 : 1));
                  if (term.right() != null) {
                    need(term.right(), of(value) + 1);
                  }
                });
      } else if (value.form instanceof RowValue.Lookup lookup) {
        families.merge(lookup.family(), of(value) + 1, Math::max);
      } else if (value.form instanceof RowValue.Weighed) {
        value.operands().forEach(term -> need(term, of(value) + 1));
      } else if (value.form instanceof RowValue.Whole whole) {
        need(whole.value(), of(value));
      }
    }
    for (RowValue value : readersFirst) {
      if (value.form instanceof RowValue.Lookup lookup) {
        place(value, lookup);
      } else if (value.depth == 0) {
        value.operands().forEach(plane -> levels.merge(plane, of(value), Math::max));
      }
    }
  }

  /** The level of a value once it is rescaled. */
  int of(RowValue value) {
    return requireNonNull(levels.get(value));
  }

  /** How many levels higher all could run, with planes stored at those levels. */
  int spare(ToIntFunction<ScanRequest.Plane> stored, int depth) {
    int spare = depth - top;
    for (Map.Entry<RowValue, Integer> value : levels.entrySet()) {
      if (value.getKey().form instanceof RowValue.Stored plane) {
        spare = Math.min(spare, stored.applyAsInt(plane.plane()) - value.getValue());
      }
    }
    return spare;
  }

  List<RowValue> lookups(SecretScalars family) {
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
    for (RowValue value : levels.keySet()) {
      int level = of(value) + 1;
      seconds +=
          chunks
              * (value.operands().size() * costs.multiplyAdd(level)
                  + costs.rescale(level)
                  + (value.depth == 0 ? 0 : costs.keySwitch(level)));
    }
    return seconds;
  }

  /** A family's scalars have the scale of one level, so all its lookups happen there. */
  private void place(RowValue value, RowValue.Lookup lookup) {
    int level = requireNonNull(families.get(lookup.family()));
    levels.put(value, level - 1);
    lookups.computeIfAbsent(lookup.family(), family -> new ArrayList<>()).add(value);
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
  private void need(RowValue value, int level) {
    levels.merge(value, value.depth == 0 && level < top ? level + 1 : level, Math::max);
  }

  private static void collect(RowValue value, Set<RowValue> seen) {
    if (seen.add(value)) {
      value.operands().forEach(operand -> collect(operand, seen));
    }
  }
}
