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
    block
        .from()
        .parts()
        .map(Block.Stored.class::cast)
        .forEach(
            table -> stored.put(table.id(), new StoredColumns(shapes.apply(table.table().name()))));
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
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          "An aggregate has a condition on two encrypted tables, and each is scanned by itself."
              + " Move it to WHERE.");
    }
    return read.stream().findFirst().orElse(stored.firstKey());
  }
}
