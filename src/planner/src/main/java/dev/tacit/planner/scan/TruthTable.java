package dev.tacit.planner.scan;

import dev.tacit.planner.algebra.Expr.ColumnRef;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The mask of any test on a few narrow columns, from one secret scalar for each combination of
 * codes.
 */
final class TruthTable {
  static final int MAX_BITS = 16;

  private final StoredColumns stored;
  private final Predicate<Owner> test;
  // The first is looked up, and the rest select among the lookups.
  private final List<Place> places = new ArrayList<>();

  private record Place(ColumnRef column, Digit digit) {}

  private TruthTable(StoredColumns stored, Set<ColumnRef> columns, Predicate<Owner> test) {
    this.stored = stored;
    this.test = test;
    columns.forEach(
        column -> stored.digits(column).forEach(digit -> places.add(new Place(column, digit))));
    places.sort(Comparator.comparingInt(place -> -place.digit.positions().size()));
  }

  static Wire of(StoredColumns stored, Set<ColumnRef> columns, Predicate<Owner> test) {
    if (columns.isEmpty()) {
      return stored.graph.lookup(
          List.of(stored.graph.one), new Family(owner -> new int[] {test.test(owner) ? 1 : 0}));
    }
    columns.forEach(stored::requireSearchable);
    TruthTable table = new TruthTable(stored, columns, test);
    return table.select(table.places.size() - 1, new int[table.places.size()]);
  }

  private Wire select(int place, int[] chosen) {
    List<Wire> positions = places.get(place).digit.positions();
    if (place == 0) {
      return stored.graph.lookup(
          positions,
          new Family(
              owner ->
                  IntStream.range(0, positions.size())
                      .map(v -> test.test(row(owner, with(chosen, 0, v))) ? 1 : 0)
                      .toArray()));
    }
    return stored.graph.sum(
        IntStream.range(0, positions.size())
            .mapToObj(
                v ->
                    stored.graph.times(positions.get(v), select(place - 1, with(chosen, place, v))))
            .toList());
  }

  private static int[] with(int[] chosen, int place, int value) {
    int[] copy = chosen.clone();
    copy[place] = value;
    return copy;
  }

  private Owner row(Owner owner, int[] chosen) {
    Map<ColumnRef, Integer> positions = new HashMap<>();
    for (int i = 0; i < chosen.length; i++) {
      positions.merge(
          places.get(i).column, chosen[i] << places.get(i).digit.slice().shift(), Integer::sum);
    }
    Owner row = owner;
    for (Map.Entry<ColumnRef, Integer> position : positions.entrySet()) {
      row = row.at(position.getKey(), stored.key(position.getKey()).code(position.getValue()));
    }
    return row;
  }
}
