package dev.tacit.planner.scan.mask;

import dev.tacit.planner.scan.column.Digit;
import dev.tacit.planner.scan.column.RowValue;
import dev.tacit.planner.scan.column.StoredColumns;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.owner.SecretScalars;
import dev.tacit.sql.algebra.Expr.ColumnRef;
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
public final class TruthTable {
  public static final int MAX_BITS = 16;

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

  static RowValue of(StoredColumns stored, Set<ColumnRef> columns, Predicate<Owner> test) {
    if (columns.isEmpty()) {
      return stored.graph.lookup(
          List.of(stored.graph.one),
          new SecretScalars(owner -> new int[] {test.test(owner) ? 1 : 0}));
    }

    TruthTable table = new TruthTable(stored, columns, test);
    if (!stored.obstacles.afford(
            columns.iterator().next().source(), Math.scalb(1.0, stored.bits(columns)))
        || stored.obstacles.any()) {
      return stored.graph.zero;
    }
    return table.select(table.places.size() - 1, new int[table.places.size()]);
  }

  private RowValue select(int place, int[] chosen) {
    List<RowValue> positions = places.get(place).digit.positions();
    if (place == 0) {
      return stored.graph.lookup(
          positions,
          new SecretScalars(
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
