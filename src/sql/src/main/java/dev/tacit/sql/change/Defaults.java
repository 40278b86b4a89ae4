package dev.tacit.sql.change;

import com.google.common.base.Suppliers;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.secret.QueryRewriter;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;

/** Computes the values that read no column: those of VALUES and of DEFAULT. */
public final class Defaults {
  private Defaults() {}

  /** Each call gives the value for one more row. */
  public static Supplier<Expr.Literal> of(String sql) {
    SqlNode value = Parsed.guarded(() -> Parser.scalar(sql));
    Supplier<Expr.Literal> next =
        () -> Parsed.guarded(() -> constant(value, new QueryRewriter(List.of())));
    return isRandom(value) ? next : Suppliers.ofInstance(next.get());
  }

  static Expr.Literal constant(SqlNode value, QueryRewriter rewriter) {
    if (isRandom(value)) {
      return new Expr.Literal(UUID.randomUUID().toString(), DataType.TEXT);
    }
    RowSyntax.requireScalar(value);
    return rewriter
        .constant(value)
        .orElseThrow(
            () ->
                Parser.position(value)
                    .error(
                        ErrorCode.INVALID_QUERY,
                        "A value to insert cannot read a column. Write a constant; text takes"
                            + " single quotes."));
  }

  private static boolean isRandom(SqlNode value) {
    return value instanceof SqlCall call
        && call.operandCount() == 0
        && call.getOperator().getName().equalsIgnoreCase("gen_random_uuid");
  }
}
