package dev.tacit.sql.secret;

import dev.tacit.protocol.limit.Deadline;
import dev.tacit.sql.Position;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.parse.Parser;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/**
 * Carries one scalar operation through Calcite, which resolves the names inside it but cannot
 * retype or simplify it. Calcite's types are not PostgreSQL's, and a rule that saw a constant could
 * give two queries of one template different plans.
 */
public class OpaqueOperator extends SqlSpecialOperator {
  private final String label;
  private final boolean condition;
  private final Function<List<Expr>, Expr> build;

  /** Two operators are equal when their names are. The label is what a printed plan shows. */
  OpaqueOperator(String name, String label, boolean condition, Function<List<Expr>, Expr> build) {
    super(name, SqlKind.OTHER_FUNCTION);
    this.label = label;
    this.condition = condition;
    this.build = build;
  }

  static SqlNode call(
      String name,
      boolean condition,
      SqlNode origin,
      List<SqlNode> operands,
      Function<List<Expr>, Expr> build) {
    return call(name, name, condition, origin, operands, build);
  }

  static SqlNode call(
      String name,
      String label,
      boolean condition,
      SqlNode origin,
      List<SqlNode> operands,
      Function<List<Expr>, Expr> build) {
    Position position = Parser.position(origin);
    return new OpaqueOperator(
            name, label, condition, args -> position.locate(() -> build.apply(args)))
        .createCall(origin.getParserPosition(), operands);
  }

  /** The operator that a call in a plan stands for, if it is opaque. */
  public static Optional<OpaqueOperator> of(RexNode node) {
    return node instanceof RexCall call && call.getOperator() instanceof Labelled labelled
        ? Optional.of(labelled.operator)
        : Optional.empty();
  }

  public static boolean isTuple(RexNode node) {
    return of(node).filter(operator -> operator.getName().equals(Builtin.TUPLE.name())).isPresent();
  }

  /** A validated call of this operator, as a plan has it. */
  public RexNode toPlan(RexBuilder builder, SqlParserPos position, List<RexNode> operands) {
    return builder.makeCall(position, type(builder.getTypeFactory()), new Labelled(this), operands);
  }

  /** Whether Calcite knows the node to be a condition. */
  static boolean isCondition(SqlNode node) {
    return node instanceof SqlCall call
        && (call.getOperator() instanceof OpaqueOperator opaque
            ? opaque.condition
            : call.getKind() == SqlKind.EXISTS);
  }

  public Expr build(List<Expr> args) {
    return build.apply(args);
  }

  RelDataType type(RelDataTypeFactory types) {
    Deadline.check();
    return types.createTypeWithNullability(
        types.createSqlType(condition ? SqlTypeName.BOOLEAN : SqlTypeName.ANY), true);
  }

  @Override
  public RelDataType inferReturnType(SqlOperatorBinding binding) {
    return type(binding.getTypeFactory());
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

  /** Calcite prints a call by its operator's name. */
  private static final class Labelled extends SqlSpecialOperator {
    private final OpaqueOperator operator;

    Labelled(OpaqueOperator operator) {
      super(operator.label, SqlKind.OTHER_FUNCTION);
      this.operator = operator;
    }

    @Override
    public SqlSyntax getSyntax() {
      return SqlSyntax.FUNCTION_ID;
    }

    @Override
    public RelDataType inferReturnType(SqlOperatorBinding binding) {
      return operator.inferReturnType(binding);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Labelled labelled && operator.equals(labelled.operator);
    }

    @Override
    public int hashCode() {
      return operator.hashCode();
    }
  }
}
