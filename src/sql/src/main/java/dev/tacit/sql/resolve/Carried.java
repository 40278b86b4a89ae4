package dev.tacit.sql.resolve;

import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.HiddenTypes;
import dev.tacit.sql.algebra.Typing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The values that a window or a series takes from the rows below it, as the columns of a block. */
final class Carried {
  private final Block input;
  private final Set<Integer> sources;
  private final List<Expr> columns = new ArrayList<>();

  Carried(Block input) {
    this.input = input;
    this.sources = input.from().parts().map(Block.Leaf::id).collect(Collectors.toSet());
  }

  /** Adds a column, even if there is an equal one. */
  void append(Expr value) {
    columns.add(value);
  }

  int column(Expr value) {
    if (!columns.contains(value)) {
      append(value);
    }
    return columns.indexOf(value);
  }

  /**
   * The expression on a source whose columns these are, from {@code first} on. What may fail or
   * holds a secret is still computed above, where it was written.
   */
  Expr lift(Expr expression, int source, int first) {
    return expression.replace(
        part -> {
          Set<Integer> read = part.sources();
          if (Collections.disjoint(read, sources)) {
            return part;
          }
          boolean whole =
              sources.containsAll(read)
                  && !(part instanceof Expr.Aggregation)
                  && !part.holdsSecret()
                  && Exact.safe(part)
                  && HiddenTypes.unconverted(part).equals(part);
          return whole ? Expr.ColumnRef.to(source, first + column(part), part) : null;
        });
  }

  Block block() {
    return input.select(columns.isEmpty() ? List.of(Typing.integer(1)) : List.copyOf(columns));
  }
}
