package dev.tacit.planner.cube;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The least and the greatest number among the rows of an aggregates-only table that are behind each
 * cell. A join or a union can repeat a row, so a group's count does not tell that it has only one.
 */
final class RowSpans {
  private static final String NUMBER = "tacit row number";

  private static final DataType TYPE = DataType.integer(DuckDbWriter.NARROW_DIGITS);

  /** The source, with whatever outputs the spans read. */
  final Block.Source source;

  /** A least and a greatest number for each place where such a table is read. */
  private final List<Expr> ends;

  private RowSpans(Block.Source source, List<Expr> ends) {
    this.source = source;
    this.ends = ends;
  }

  /** With no ends, for a source whose rows are counted as they are. */
  static RowSpans none(Block.Source source) {
    return new RowSpans(source, List.of());
  }

  static RowSpans of(Block.Source source) {
    if (source.alone().tables().noneMatch(table -> table.policy().aggregatesOnly())) {
      return none(source);
    } else if (source instanceof Block.Stored stored) {
      Expr number = new Expr.ColumnRef(stored.id(), NUMBER, TYPE, true, true);
      return new RowSpans(source, List.of(number, number));
    } else if (source instanceof Block.Joined join) {
      RowSpans left = of(join.left());
      RowSpans right = of(join.right());
      return new RowSpans(
          new Block.Joined(join.kind(), left.source, right.source, join.on()),
          Stream.concat(left.ends.stream(), right.ends.stream()).toList());
    }
    Block.Leaf leaf = (Block.Leaf) source;
    int count = leaf.blocks().stream().mapToInt(block -> width(block.from())).max().orElse(0);
    int first =
        leaf.blocks().get(0).outputs().size()
            + (leaf instanceof Block.Windowed windowed ? windowed.windows().size() : 0);
    return new RowSpans(
        leaf.map(UnaryOperator.identity(), block -> passedOn(block, count)),
        IntStream.range(first, first + count)
            .<Expr>mapToObj(i -> Expr.ColumnRef.to(leaf.id(), i, new Expr.Field(0, TYPE)))
            .toList());
  }

  /** The SQL that reads a table, with the numbers of its rows if it is aggregates only. */
  static String numbered(TableInfo table, String relation) {
    return table.policy().aggregatesOnly()
        ? "(SELECT row_number() OVER () AS \"" + NUMBER + "\", * FROM " + relation + ")"
        : relation;
  }

  /** How many ends a source has. */
  private static int width(Block.Source source) {
    return source
        .parts()
        .mapToInt(
            leaf ->
                leaf instanceof Block.Stored stored
                    ? stored.table().policy().aggregatesOnly() ? 2 : 0
                    : leaf.blocks().stream().mapToInt(block -> width(block.from())).max().orElse(0))
        .sum();
  }

  /** The block with so many further outputs. */
  private static Block passedOn(Block block, int count) {
    RowSpans spans = of(block.from());
    List<Expr> outputs = new ArrayList<>(block.outputs());
    outputs.addAll(block.groupBy() == null ? spans.ends : spans.aggregates());
    outputs.addAll(Collections.nCopies(count - spans.ends.size(), new Expr.Literal(null, TYPE)));
    return new Block(spans.source, block.where(), outputs, block.groupBy());
  }

  /** The ends of a group's spans, in pairs. */
  List<Expr.Aggregation> aggregates() {
    return IntStream.range(0, ends.size())
        .mapToObj(
            i ->
                Typing.aggregation(
                    i % 2 == 0 ? AggregateKind.MIN : AggregateKind.MAX,
                    List.of(ends.get(i)),
                    false))
        .toList();
  }

  /**
   * Whether several groups have a row of the table, and none has two.
   *
   * @param least for each cell, or zero if it has no row; so too {@code greatest}
   */
  static boolean oneRowEach(Sums least, Sums greatest, int[] groupOfCell) {
    Map<Integer, BigInteger> rows = new HashMap<>();
    for (int cell = 0; cell < groupOfCell.length; cell++) {
      BigInteger row = least.get(cell);
      if (row.signum() > 0
          && !(row.equals(greatest.get(cell))
              && row.equals(rows.computeIfAbsent(groupOfCell[cell], group -> row)))) {
        return false;
      }
    }
    return rows.size() > 1;
  }
}
