package dev.tacit.sql.secret;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.BiMap;
import com.google.common.collect.ImmutableBiMap;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Typing;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The operations that mean the same to Calcite as to PostgreSQL, and so are open to its rules. */
public final class Logic {
  /** An AND or OR of more links is one call, so that it is not deep. */
  public static final int SHORT_CHAIN = 32;

  private static final BiMap<Builtin, SqlOperator> OPERATORS =
      ImmutableBiMap.of(
          Builtin.AND, SqlStdOperatorTable.AND,
          Builtin.OR, SqlStdOperatorTable.OR,
          Builtin.NOT, SqlStdOperatorTable.NOT,
          Builtin.EQUAL, SqlStdOperatorTable.EQUALS,
          Builtin.NOT_EQUAL, SqlStdOperatorTable.NOT_EQUALS,
          Builtin.LESS, SqlStdOperatorTable.LESS_THAN,
          Builtin.AT_MOST, SqlStdOperatorTable.LESS_THAN_OR_EQUAL,
          Builtin.GREATER, SqlStdOperatorTable.GREATER_THAN,
          Builtin.AT_LEAST, SqlStdOperatorTable.GREATER_THAN_OR_EQUAL);

  private Logic() {}

  public static Optional<Builtin> builtin(SqlOperator operator) {
    return Optional.ofNullable(OPERATORS.inverse().get(operator));
  }

  static boolean has(Builtin builtin) {
    return OPERATORS.containsKey(builtin);
  }

  /**
   * A call that is opaque while it is validated, since the validator would convert its operands.
   */
  static SqlNode call(Builtin builtin, SqlNode origin, List<SqlNode> operands) {
    return new Unvalidated(builtin).createCall(origin.getParserPosition(), operands);
  }

  private static final class Unvalidated extends OpaqueOperator {
    private final SqlOperator standard;

    Unvalidated(Builtin builtin) {
      super(builtin.name(), builtin.name(), true, args -> Typing.call(builtin, args));
      this.standard = requireNonNull(OPERATORS.get(builtin));
    }

    /**
     * The operands' types must play no part, since a hidden constant may have given them theirs.
     */
    @Override
    public RexNode toPlan(RexBuilder builder, SqlParserPos position, List<RexNode> operands) {
      return builder.makeCall(
          position,
          type(builder.getTypeFactory()),
          standard,
          standard.getKind() == SqlKind.AND || standard.getKind() == SqlKind.OR
              ? RexUtil.flatten(operands, standard)
              : operands);
    }
  }
}
