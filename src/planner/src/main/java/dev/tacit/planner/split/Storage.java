package dev.tacit.planner.split;

import dev.tacit.planner.algebra.Block;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.view.Views;
import dev.tacit.protocol.encrypted.TableShape;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * What the splitter knows of encrypted tables. All of it is public shape.
 *
 * @param shapes by name, those of views included
 * @param listed the sources whose matching rows the client fetches, since no scan can do their part
 * @param masks whether a scan can apply a condition to a table
 */
public record Storage(
    Map<String, TableShape> shapes,
    Views views,
    Set<Integer> listed,
    BiPredicate<TableShape, Expr> masks) {
  static final Storage NONE =
      new Storage(Map.of(), new Views(List.of()), Set.of(), (table, condition) -> false);

  TableShape shape(Block.Source source) {
    return Objects.requireNonNull(shapes.get(((Block.Stored) source).table().name()));
  }

  boolean lists(Block.Source source) {
    return source instanceof Block.Stored stored && listed.contains(stored.id());
  }
}
