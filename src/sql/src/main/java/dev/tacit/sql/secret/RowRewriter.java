package dev.tacit.sql.secret;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Writes a test of row values as tests of their fields. */
final class RowRewriter {
  private static final SqlOperator AND = SqlStdOperatorTable.AND;
  private static final SqlOperator OR = SqlStdOperatorTable.OR;
  private static final Set<SqlKind> NULL_TESTS = Set.of(SqlKind.IS_NULL, SqlKind.IS_NOT_NULL);

  private RowRewriter() {}

  static boolean isRow(SqlNode node) {
    return node.getKind() == SqlKind.ROW;
  }

  /** The fields of a row, or any other value alone. */
  static List<SqlNode> fields(SqlNode node) {
    return isRow(node) ? ((SqlCall) node).getOperandList() : List.of(node);
  }

  /** Empty unless the call tests a row. */
  static Optional<SqlNode> expand(SqlCall call) {
    if (call.getKind() == SqlKind.BETWEEN
        && call.getOperandList().stream().anyMatch(RowRewriter::isRow)) {
      SqlParserPos at = call.getParserPosition();
      return Optional.of(
          AND.createCall(
              at,
              SqlStdOperatorTable.GREATER_THAN_OR_EQUAL.createCall(
                  at, call.operand(0), call.operand(1)),
              SqlStdOperatorTable.LESS_THAN_OR_EQUAL.createCall(
                  at, call.operand(0), call.operand(2))));
    }
    if (!call.isA(SqlKind.BINARY_COMPARISON) && !call.isA(NULL_TESTS)) {
      return Optional.empty();
    }
    if (call.getOperandList().stream().noneMatch(RowRewriter::isRow)) {
      return Optional.empty();
    }
    SqlParserPos pos = call.getParserPosition();
    List<SqlNode> left = fields(call.operand(0));
    if (call.operandCount() == 1) {
      return Optional.of(
          chain(AND, left.stream().map(field -> call.getOperator().createCall(pos, field)), pos));
    }
    List<SqlNode> right = fields(call.operand(1));
    if (!isRow(call.operand(0)) || !isRow(call.operand(1)) || left.size() != right.size()) {
      throw ScalarRewriter.unsupported(
          call,
          "Comparing a row with anything but a row of as many values",
          "Compare its values one by one, or write IN before a subquery.");
    }
    SqlKind kind = call.getKind();
    if (kind.belongsTo(SqlKind.ORDER_COMPARISON) && !left.isEmpty()) {
      return Optional.of(order(call, left, right));
    }
    return Optional.of(
        chain(
            kind == SqlKind.NOT_EQUALS ? OR : AND,
            Streams.zip(
                left.stream(), right.stream(), (a, b) -> call.getOperator().createCall(pos, a, b)),
            pos));
  }

  /** The first pair of fields that is not equal decides. */
  private static SqlNode order(SqlCall call, List<SqlNode> left, List<SqlNode> right) {
    SqlParserPos pos = call.getParserPosition();
    SqlOperator strict =
        call.isA(Set.of(SqlKind.LESS_THAN, SqlKind.LESS_THAN_OR_EQUAL))
            ? SqlStdOperatorTable.LESS_THAN
            : SqlStdOperatorTable.GREATER_THAN;
    int last = left.size() - 1;
    SqlNode rest = call.getOperator().createCall(pos, left.get(last), right.get(last));
    for (int i = last - 1; i >= 0; i--) {
      SqlNode equal = SqlStdOperatorTable.EQUALS.createCall(pos, left.get(i), right.get(i));
      rest =
          OR.createCall(
              pos,
              strict.createCall(pos, left.get(i), right.get(i)),
              AND.createCall(pos, equal, rest));
    }
    return rest;
  }

  /** The AND or the OR of some conditions. */
  static SqlNode chain(SqlOperator connective, Stream<? extends SqlNode> links, SqlParserPos pos) {
    return links
        .map(SqlNode.class::cast)
        .reduce((a, b) -> connective.createCall(pos, a, b))
        .orElseGet(() -> SqlLiteral.createBoolean(connective.equals(AND), pos));
  }
}
