package dev.tacit.sql.change;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.resolve.Parsed;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * INSERT.
 *
 * @param columns empty for the table's, in order
 * @param rows of one length, with null for DEFAULT; their values still need {@link
 *     Assignment#convert}
 * @param query gives the rows instead; there are then as many in {@code rows} as its text tells,
 *     all empty
 * @param overriding whether it may give values to a column that is GENERATED ALWAYS
 */
public record Insert(
    @Override String table,
    List<String> columns,
    List<List<Expr.@Nullable Literal>> rows,
    @Nullable Supplier<Parsed> query,
    boolean overriding,
    @Nullable OnConflict onConflict,
    @Nullable Returning returning)
    implements Change {

  /** Whether it only stores the rows that it lists. */
  public boolean plain() {
    return query == null && onConflict == null && returning == null;
  }

  /** The rows of plain statements that fill the same columns of one table. */
  public static Insert join(List<Insert> parts) {
    if (parts.stream()
            .map(part -> List.of(part.table, part.columns, part.overriding))
            .distinct()
            .count()
        != 1) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "The INSERTs of a batch name one table and the same columns. Run others apart.");
    }
    List<List<Expr.@Nullable Literal>> rows =
        parts.stream().flatMap(part -> part.rows.stream()).toList();
    if (rows.stream().map(List::size).distinct().count() > 1) {
      throw new TacitException(
          ErrorCode.INVALID_QUERY,
          "The rows of the batch differ in length. Give each one value for each column.");
    }
    Insert first = parts.get(0);
    return new Insert(first.table, first.columns, rows, null, first.overriding, null, null);
  }

  @Override
  public String toString() {
    return "Insert[table=" + table + ", columns=" + columns + ", rows=redacted]";
  }
}
