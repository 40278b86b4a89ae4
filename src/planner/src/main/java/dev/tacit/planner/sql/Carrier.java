package dev.tacit.planner.sql;

import dev.tacit.planner.algebra.Deadline;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.algebra.Position;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * Carries one scalar expression through Calcite, which resolves the names inside it but cannot
 * retype or simplify it. Calcite's scalar rules are not PostgreSQL's, and a simplifier that saw a
 * constant could give two queries of one template different shapes.
 */
final class Carrier extends SqlSpecialOperator {
  private final SqlTypeName typeName;
  private final Function<List<Expr>, Expr> build;

  /** Two carriers are equal when their names are. */
  private Carrier(String name, boolean condition, Function<List<Expr>, Expr> build) {
    super(name, SqlKind.OTHER_FUNCTION);
    this.typeName = condition ? SqlTypeName.BOOLEAN : SqlTypeName.ANY;
    this.build = build;
  }

  static SqlNode call(
      String name,
      boolean condition,
      SqlNode origin,
      List<SqlNode> operands,
      Function<List<Expr>, Expr> build) {
    Position position = Parser.position(origin);
    return new Carrier(name, condition, args -> position.locate(() -> build.apply(args)))
        .createCall(origin.getParserPosition(), operands);
  }

  Expr build(List<Expr> args) {
    return build.apply(args);
  }

  @Override
  public RelDataType inferReturnType(SqlOperatorBinding binding) {
    Deadline.check();
    RelDataTypeFactory types = binding.getTypeFactory();
    return types.createTypeWithNullability(types.createSqlType(typeName), true);
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    call.getOperandList().forEach(operand -> validator.deriveType(scope, operand));
    return inferReturnType(new SqlCallBinding(validator, scope, call));
  }

  @Override
  public boolean checkOperandTypes(SqlCallBinding binding, boolean throwOnFailure) {
    return true;
  }

  @Override
  public void unparse(SqlWriter writer, SqlCall call, int leftPrecedence, int rightPrecedence) {
    Deadline.check();
    SqlWriter.Frame frame = writer.startList(getName() + "(", ")");
    for (SqlNode operand : call.getOperandList()) {
      writer.sep(",");
      operand.unparse(writer, 0, 0);
    }
    writer.endList(frame);
  }
}
