package dev.tacit.sql.split;

import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.view.View;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * What the splitter knows of encrypted tables. All of it is public shape.
 *
 * @param shapes by name, those of views included
 * @param listed the sources whose matching rows the client fetches, since no scan can do their part
 * @param read the sources whose whole columns it reads
 * @param skipping the sources whose step is to skip an OFFSET itself, each with its LIMIT rounded
 *     up
 */
public record Storage(
    Map<String, TableShape> shapes,
    List<View> views,
    Set<Integer> listed,
    Set<Integer> read,
    Map<Integer, Long> skipping) {
  /** For a query on public tables alone. */
  public static final Storage NONE = new Storage(Map.of(), List.of(), Set.of(), Set.of(), Map.of());

  TableShape shape(Block.Source source) {
    return Objects.requireNonNull(shapes.get(((Block.Stored) source).table().name()));
  }

  boolean lists(Block.Source source) {
    return source instanceof Block.Stored stored && listed.contains(stored.id());
  }
}
