package dev.tacit.sql.resolve;

import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A query that also returns, after its own columns, the {@link TableShape#ROW_NUMBER} of each
 * encrypted table's row from which a row of the answer comes.
 *
 * @param tables that of each number
 */
public record NumberedRows(Resolved query, List<TableInfo> tables) {
  /** For each table that it neither groups nor reads in a subquery. */
  public static NumberedRows ofAll(Resolved query) {
    return of(query, source -> true);
  }

  /** For the table whose column is its first output. */
  public static NumberedRows ofFirst(Resolved query) {
    int first = origin(query.block(), 0);
    NumberedRows numbered = of(query, source -> source == first);
    if (numbered.tables.size() != 1) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          "The rows of this change cannot be traced to its table. Select their keys first, and"
              + " change them by those.");
    }
    return numbered;
  }

  /** The source of an output that is a column, beneath any sort or derived table. */
  private static int origin(Block block, int output) {
    Expr.ColumnRef column = (Expr.ColumnRef) block.outputs().get(output);
    return block
        .from()
        .parts()
        .filter(
            leaf ->
                leaf.id() == column.source()
                    && (leaf instanceof Block.Sorted || leaf instanceof Block.Derived))
        .mapToInt(leaf -> origin(leaf.blocks().get(0), column.index()))
        .findFirst()
        .orElse(column.source());
  }

  private static NumberedRows of(Resolved query, IntPredicate wanted) {
    List<TableInfo> tables = new ArrayList<>();
    Block block = number(query.block(), wanted, tables);
    List<Column> columns =
        Stream.concat(query.columns().stream(), tables.stream().map(table -> TableShape.ROW_NUMBER))
            .toList();
    return new NumberedRows(
        new Resolved(block, columns, query.tables(), query.normalized()), tables);
  }

  private static Block number(Block block, IntPredicate wanted, List<TableInfo> tables) {
    if (block.groupBy() != null) {
      return block;
    }
    List<Expr> outputs = new ArrayList<>(block.outputs());
    return block.withFrom(number(block.from(), wanted, tables, outputs)).select(outputs);
  }

  private static Block.Source number(
      Block.Source source, IntPredicate wanted, List<TableInfo> tables, List<Expr> outputs) {
    if (source instanceof Block.Joined join) {
      return new Block.Joined(
          join.kind(),
          number(join.left(), wanted, tables, outputs),
          number(join.right(), wanted, tables, outputs),
          join.on());
    } else if (source instanceof Block.Stored stored) {
      if (stored.table().encryption() != null
          && !stored.table().view()
          && wanted.test(stored.id())) {
        tables.add(stored.table());
        outputs.add(
            new Expr.ColumnRef(
                stored.id(),
                TableShape.ROW_NUMBER.name(),
                TableShape.ROW_NUMBER.type(),
                true,
                true));
      }
    } else if (source instanceof Block.Sorted || source instanceof Block.Derived) {
      int id = ((Block.Leaf) source).id();
      return source.map(
          UnaryOperator.identity(),
          inner -> {
            Block numbered = number(inner, wanted, tables);
            for (int i = inner.outputs().size(); i < numbered.outputs().size(); i++) {
              outputs.add(Expr.ColumnRef.to(id, i, numbered.outputs().get(i)));
            }
            return numbered;
          });
    }
    return source;
  }
}
