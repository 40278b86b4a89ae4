package dev.tacit.sql.secret;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.sql.Position;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Frame;
import dev.tacit.sql.parse.Parser;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;

/**
 * Carries an operation on many rows through Calcite as if it were a scalar one. Calcite resolves
 * the names and aggregates in its operands, and the stage that types the plan makes a source of it.
 */
public final class RowsOperator extends OpaqueOperator {
  public final Form form;
  public final Position position;

  /** The operation. */
  public sealed interface Form {}

  /** The direction of a sort key. */
  public record Direction(boolean descending, boolean nullsFirst) {}

  /**
   * A window function. Its operands are its arguments, its partition, its sort keys and the offsets
   * of its frame.
   *
   * @param function the name of a {@link WindowFunction} or an {@link AggregateKind}
   */
  public record Over(
      String function, int arguments, int partition, List<Direction> order, Frame frame)
      implements Form {}

  /** GENERATE_SERIES. */
  public record Series() implements Form {}

  /** A column of VALUES, with an operand for each row. */
  public record ValuesColumn() implements Form {}

  /**
   * Whether the operands compare so with any row of the last one, which is an EXISTS.
   *
   * @param truthOnly whether unknown is as good as false
   */
  public record Any(Builtin comparison, boolean truthOnly) implements Form {}

  /** A column of an enclosing query, by the number of its FROM item. */
  public record Outer(int item, int column) implements Form {}

  public RowsOperator(Form form, Position position) {
    super(
        form.toString(),
        form.toString(),
        form instanceof Any,
        args -> {
          throw position.error(
              ErrorCode.INVALID_QUERY,
              "A window function or GENERATE_SERIES cannot stand here. Select it in a subquery, and"
                  + " use its column.");
        });
    this.form = form;
    this.position = position;
  }

  static SqlNode call(Form form, SqlNode origin, List<SqlNode> operands) {
    return new RowsOperator(form, Parser.position(origin))
        .createCall(origin.getParserPosition(), operands);
  }

  /** The operator of a call in a plan, if it has that form. */
  public static Optional<RowsOperator> of(RexNode node, Class<? extends Form> form) {
    return OpaqueOperator.of(node)
        .filter(operator -> operator instanceof RowsOperator rows && form.isInstance(rows.form))
        .map(RowsOperator.class::cast);
  }
}
