package dev.tacit.sql.syntax;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.algebra.Frame;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * What stands in the parentheses after OVER.
 *
 * @param base the named window that it extends
 * @param offsets those of the frame's ends that have one
 */
public record WindowSyntax(
    @Nullable SqlIdentifier base,
    List<SqlNode> partition,
    List<SqlNode> order,
    @Nullable Frame frame,
    List<SqlNode> offsets) {

  private static final class Operator extends SqlSpecialOperator {
    private final WindowSyntax window;

    Operator(WindowSyntax window) {
      super("WINDOW " + window.base + " " + window.frame, SqlKind.OTHER);
      this.window = window;
    }
  }

  /** Its expressions are the node's operands too, so that equal windows have equal nodes. */
  public SqlNode node(SqlParserPos pos) {
    return new Operator(this)
        .createCall(
            pos,
            Stream.of(partition, order, offsets).map(part -> new SqlNodeList(part, pos)).toList());
  }

  /** The window after OVER, with what it takes from those that a WINDOW clause names. */
  public static WindowSyntax of(SqlNode node, List<SqlNode> named) {
    if (node instanceof SqlIdentifier name) {
      for (int i = 0; i < named.size(); i++) {
        SqlCall definition = (SqlCall) named.get(i);
        if (definition.operand(1).toString().equalsIgnoreCase(name.getSimple())) {
          return of(definition.operand(0), named.subList(0, i));
        }
      }
      throw invalid(node, "There is no window " + name + ". Define it in a WINDOW clause first.");
    }
    WindowSyntax own = ((Operator) ((SqlCall) node).getOperator()).window;
    if (own.frame != null && !own.frame.valid()) {
      throw invalid(node, "This frame starts after it ends. Swap its ends.");
    }
    if (own.base == null) {
      return own;
    }
    WindowSyntax base = of(own.base, named);
    if (!own.partition.isEmpty()
        || base.frame != null
        || !(own.order.isEmpty() || base.order.isEmpty())) {
      throw invalid(
          node,
          "A window can only add an ORDER BY and a frame to one that lacks them. Write it in"
              + " full.");
    }
    return new WindowSyntax(
        null, base.partition, own.order.isEmpty() ? base.order : own.order, own.frame, own.offsets);
  }

  private static TacitException invalid(SqlNode node, String message) {
    return Syntax.position(node).error(ErrorCode.INVALID_QUERY, message);
  }

  @Override
  public String toString() {
    return "WindowSyntax[redacted]";
  }
}
