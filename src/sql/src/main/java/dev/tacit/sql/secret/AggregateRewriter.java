package dev.tacit.sql.secret;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.secret.ScalarRewriter.Context;
import dev.tacit.sql.secret.Terms.Constant;
import dev.tacit.sql.secret.Terms.Term;
import dev.tacit.sql.secret.Terms.Tree;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.jspecify.annotations.Nullable;

/** Rewrites an aggregate call, with its FILTER and WITHIN GROUP. */
final class AggregateRewriter {
  private final ScalarRewriter scalars;
  private final Terms terms;
  private final Context context;
  private final boolean template;

  /**
   * {@code scalars} knows no group key: inside an aggregate, a repeat of one is its own expression.
   */
  AggregateRewriter(ScalarRewriter scalars, Terms terms, Context context, boolean template) {
    this.scalars = scalars;
    this.terms = terms;
    this.context = context;
    this.template = template;
  }

  /** Empty if the call is no aggregate. */
  Optional<Term> rewrite(SqlCall whole) {
    SqlCall call = whole;
    SqlNode filter = null;
    SqlNodeList order = null;
    while (call.isA(Set.of(SqlKind.FILTER, SqlKind.WITHIN_GROUP))
        && call.operand(0) instanceof SqlCall inner) {
      filter = call.getKind() == SqlKind.FILTER ? call.operand(1) : filter;
      order = call.getKind() == SqlKind.WITHIN_GROUP ? call.operand(1) : order;
      call = inner;
    }
    String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
    boolean median = name.equals("MEDIAN");
    AggregateKind kind =
        median ? AggregateKind.PERCENTILE_CONT : Aggregator.named(name).orElse(null);
    if (kind == null
        || call.operandCount() != kind.arity()
        || (kind == AggregateKind.RANKED && !template)) {
      return Optional.empty();
    }
    if ((order != null) != (kind.percentile() && !median) || (order != null && order.size() != 1)) {
      throw Parser.position(whole)
          .error(
              ErrorCode.INVALID_QUERY,
              "Percentiles, and no other aggregates, take WITHIN GROUP. Write PERCENTILE_CONT(0.5)"
                  + " WITHIN GROUP (ORDER BY x).");
    }
    List<Term> values = new ArrayList<>();
    List<Term> constants = new ArrayList<>();
    SqlNode sorted = order == null ? null : order.get(0);
    boolean descending = false;
    while (sorted instanceof SqlCall direction && direction.isA(QueryRewriter.DIRECTIONS)) {
      descending |= direction.getKind() == SqlKind.DESCENDING;
      sorted = direction.operand(0);
    }
    for (SqlNode operand : sorted == null ? call.getOperandList() : List.of(sorted)) {
      values.add(argument(kind, call, operand));
    }
    if (kind.percentile()) {
      constants.add(
          median
              ? new Constant(
                  Typing.literal(new BigDecimal("0.5"), DataType.Kind.DECIMAL), false, call)
              : kind == AggregateKind.PERCENTILE_CONT
                  // As in PostgreSQL, its fraction and so its result are doubles. MEDIAN stays
                  // exact.
                  ? scalars.cast(call, scalars.rewrite(call.operand(0), context), DataType.DOUBLE)
                  : scalars.rewrite(call.operand(0), context));
      constants.add(new Constant(new Expr.Literal(descending, DataType.BOOLEAN), false, call));
    }
    return Optional.of(
        new Tree(
            requireNonNull(Aggregator.ALL.get(kind))
                .createCall(
                    call.getFunctionQuantifier(),
                    call.getParserPosition(),
                    Stream.concat(filtered(values, filter, call), constants.stream())
                        .map(terms::node)
                        .toList())));
  }

  private Stream<Term> filtered(List<Term> values, @Nullable SqlNode filter, SqlCall call) {
    if (filter == null) {
      return values.stream();
    }
    Term kept = new Tree(scalars.condition(filter, context));
    Term otherwise = new Constant(Typing.NULL, false, call);
    return values.stream()
        .map(value -> terms.apply(Builtin.CASE, call, List.of(kept, value, otherwise)));
  }

  private Term argument(AggregateKind kind, SqlCall call, SqlNode operand) {
    boolean star = operand instanceof SqlIdentifier name && name.isStar();
    if (star && (kind != AggregateKind.COUNT || ((SqlIdentifier) operand).names.size() > 1)) {
      throw ScalarRewriter.unsupported(call, "An aggregate of a whole row, other than COUNT(*),");
    }
    return star || (kind == AggregateKind.COUNT && operand instanceof SqlNumericLiteral)
        ? new Constant(Typing.integer(1), false, call)
        : scalars.rewrite(operand, context);
  }
}
