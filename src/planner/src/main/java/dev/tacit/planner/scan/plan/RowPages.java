package dev.tacit.planner.scan.plan;

import dev.tacit.planner.lookup.PageFetch;
import dev.tacit.planner.scan.owner.Expressions;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a step gets the rows that an index or a scan has located.
 *
 * @param residual the conditions that the client applies to them
 * @param fetch null if there is no row or no column to fetch
 */
public record RowPages(List<ColumnRef> columns, List<Expr> residual, @Nullable PageFetch fetch) {
  /** For up to {@code most} rows. Empty if that passes a limit. */
  public static Optional<RowPages> plan(
      TableShape table, Ring ring, List<Expr> outputs, List<Expr> residual, int most) {
    List<ColumnRef> columns =
        Stream.concat(outputs.stream(), residual.stream())
            .flatMap(value -> Expressions.columns(value).stream())
            .distinct()
            .toList();

    // In the table's order, so that all statements on these columns share the encoded pages.
    List<FileName> files =
        columns.stream()
            .map(column -> table.indexOf(column.name()))
            .filter(column -> column != table.rowNumber())
            .distinct()
            .sorted()
            .map(FileName::cells)
            .toList();
    if (files.isEmpty() || table.rows() == 0) {
      return Optional.of(new RowPages(columns, residual, null));
    }
    return PageFetch.cheapest(table, ring, files, most)
        .map(fetch -> new RowPages(columns, residual, fetch));
  }
}
