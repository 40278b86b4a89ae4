package dev.tacit.planner.scan.sum;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.scan.column.CalendarParts;
import dev.tacit.planner.scan.column.StoredColumns;
import dev.tacit.planner.scan.mask.Conditions;
import dev.tacit.planner.scan.outcome.Allowance;
import dev.tacit.planner.scan.outcome.Obstacles;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** The encrypted tables of a block, by the numbers of its sources. */
public final class Sources {
  public final Obstacles obstacles;
  private final NavigableMap<Integer, StoredColumns> stored = new TreeMap<>();
  private final Map<Integer, Conditions> conditions = new HashMap<>();

  public Sources(Block block, Function<String, TableShape> shapes, Allowance allowance) {
    this.obstacles = new Obstacles(allowance);
    block
        .from()
        .parts()
        .map(Block.Stored.class::cast)
        .forEach(
            table ->
                stored.put(
                    table.id(), new StoredColumns(shapes.apply(table.table().name()), obstacles)));
    stored.forEach((source, columns) -> columns.requirePlanes(source, block));
  }

  /** The block on the {@link CalendarParts} of its times. */
  public Block onPlanes(Block block) {
    return CalendarParts.rewrite(block, column -> stored(column).table);
  }

  public List<Integer> numbers() {
    return List.copyOf(stored.keySet());
  }

  public StoredColumns stored(int source) {
    return requireNonNull(stored.get(source));
  }

  public StoredColumns stored(ColumnRef column) {
    return stored(column.source());
  }

  public Conditions conditions(int source) {
    return conditions.computeIfAbsent(source, key -> new Conditions(stored(key)));
  }

  public int bits(Collection<ColumnRef> columns) {
    return columns.stream().mapToInt(column -> stored(column).shape(column).bits()).sum();
  }

  /** The one source that a condition reads; the first, if it reads none. */
  public int of(Expr condition) {
    Set<Integer> read = condition.sources();
    if (read.size() > 1) {
      obstacles.add(
          new TacitException(
              ErrorCode.UNSUPPORTED,
              "An aggregate has a condition on two encrypted tables, and each is scanned by itself."
                  + " Move it to WHERE."));
    }
    return read.stream().findFirst().orElse(stored.firstKey());
  }
}
