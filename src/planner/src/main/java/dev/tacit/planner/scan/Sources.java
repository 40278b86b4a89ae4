package dev.tacit.planner.scan;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.algebra.Block;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.algebra.Expr.ColumnRef;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** The encrypted tables of a block, by the numbers of its sources. */
final class Sources {
  private final NavigableMap<Integer, StoredColumns> stored = new TreeMap<>();
  private final Map<Integer, Conditions> conditions = new HashMap<>();

  Sources(Block block, Function<String, TableShape> shapes) {
    add(block.from(), shapes);
    if (block.walk().anyMatch(Expr.Subquery.class::isInstance)) {
      throw unsupported("A subquery");
    }
  }

  private void add(Block.Source source, Function<String, TableShape> shapes) {
    if (source instanceof Block.Stored table) {
      stored.put(table.id(), new StoredColumns(shapes.apply(table.table().name())));
    } else if (source instanceof Block.Joined join && join.kind() == Block.Joined.Kind.CROSS) {
      add(join.left(), shapes);
      add(join.right(), shapes);
    } else {
      throw unsupported(
          source instanceof Block.Joined ? "An outer join" : "A subquery that aggregates");
    }
  }

  List<Integer> numbers() {
    return List.copyOf(stored.keySet());
  }

  StoredColumns stored(int source) {
    return requireNonNull(stored.get(source));
  }

  StoredColumns stored(ColumnRef column) {
    return stored(column.source());
  }

  Conditions conditions(int source) {
    return conditions.computeIfAbsent(source, key -> new Conditions(stored(key)));
  }

  int bits(Collection<ColumnRef> columns) {
    return columns.stream().mapToInt(column -> stored(column).shape(column).bits()).sum();
  }

  /** The one source that a condition reads; the first, if it reads none. */
  int of(Expr condition) {
    Set<Integer> read = condition.sources();
    if (read.size() > 1) {
      throw unsupported("A condition on two tables inside an aggregate");
    }
    return read.stream().findFirst().orElse(stored.firstKey());
  }

  private static TacitException unsupported(String what) {
    return new TacitException(
        ErrorCode.UNSUPPORTED,
        what
            + " is not supported on encrypted tables. Use an inner join, or run the parts as"
            + " separate queries.");
  }
}
