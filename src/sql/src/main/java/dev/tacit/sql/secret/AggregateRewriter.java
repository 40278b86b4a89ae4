package dev.tacit.sql.secret;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Frame;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.algebra.WindowFunction;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.secret.ScalarRewriter.Context;
import dev.tacit.sql.secret.Terms.Constant;
import dev.tacit.sql.secret.Terms.Term;
import dev.tacit.sql.secret.Terms.Tree;
import dev.tacit.sql.syntax.Syntax;
import dev.tacit.sql.syntax.WindowSyntax;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.jspecify.annotations.Nullable;

/** Rewrites a call of an aggregate or a window function, with the clauses that follow it. */
final class AggregateRewriter {
  private static final Set<String> BOOLEANS = Set.of("BOOL_AND", "BOOL_OR", "EVERY");

  static final Set<String> NAMES =
      Streams.concat(
              Stream.of(AggregateKind.values()).map(Enum::name),
              Stream.of(WindowFunction.values()).map(Enum::name),
              BOOLEANS.stream(),
              Stream.of("MEDIAN", "STDDEV", "VARIANCE", "VAR"))
          .collect(Collectors.toUnmodifiableSet());

  private final ScalarRewriter outer;
  private final ScalarRewriter scalars;
  private final Terms terms;
  private final Context context;
  private final SqlCall call;
  private final String name;
  private @Nullable SqlNode filter;
  private @Nullable Term kept;
  private @Nullable SqlNodeList withinGroup;
  private List<SqlNode> order = List.of();
  private @Nullable WindowSyntax window;

  private AggregateRewriter(ScalarRewriter outer, SqlCall whole, Context context) {
    this.outer = outer;
    this.terms = outer.terms;
    this.context = context;
    SqlCall inner = whole;
    for (; isClause(inner); inner = inner.operand(0)) {
      switch (inner.getKind()) {
        case FILTER -> filter = inner.operand(1);
        case WITHIN_GROUP -> withinGroup = inner.operand(1);
        case OVER -> window = WindowSyntax.of(inner.operand(1), outer.windows);
        default -> order = inner.<SqlNodeList>operand(1);
      }
    }
    this.call = inner;
    this.name = name(inner);
    // Inside an aggregate, a repeat of a group key is an expression of its own.
    this.scalars = window == null && !name.equals("GROUPING") ? outer.withoutKeys() : outer;
  }

  private static boolean isClause(SqlCall call) {
    return call.isA(Set.of(SqlKind.FILTER, SqlKind.WITHIN_GROUP, SqlKind.OVER))
        || call.getOperator().equals(Syntax.ORDERED);
  }

  /** That of the function, in upper case. */
  static String name(SqlCall whole) {
    return isClause(whole)
        ? name(whole.operand(0))
        : whole.getOperator().getName().toUpperCase(Locale.ROOT);
  }

  /** Whether the call reads more than one row. */
  static boolean takes(SqlCall call) {
    return isClause(call) || NAMES.contains(name(call));
  }

  static Term rewrite(ScalarRewriter scalars, SqlCall call, Context context) {
    return new AggregateRewriter(scalars, call, context).rewrite();
  }

  private Term rewrite() {
    boolean distinct = call.getFunctionQuantifier() != null;
    WindowFunction ranking = WindowFunction.named(name).orElse(null);
    if (ranking != null) {
      require(
          window != null && filter == null && withinGroup == null && order.isEmpty() && !distinct,
          name + " takes OVER and no other clause. Write " + name + "(...) OVER (ORDER BY x).");
      requireArguments(ranking.takes(call.operandCount()));
      return over(name, call.getOperandList().stream().map(this::value).toList());
    }
    if (BOOLEANS.contains(name)) {
      requireArguments(call.operandCount() == 1);
      return verdict(name.equals("BOOL_OR"));
    }
    AggregateKind kind =
        name.equals("MEDIAN")
            ? AggregateKind.PERCENTILE_CONT
            : Aggregator.named(name)
                .filter(known -> known != AggregateKind.RANKED || outer.query.template())
                .orElseThrow(
                    () ->
                        ScalarRewriter.unsupported(
                            call,
                            name + " as an aggregate or a window function",
                            "Use COUNT, SUM, AVG, MIN, MAX, STRING_AGG or RANK."));
    boolean sortsItself =
        kind == AggregateKind.MODE || (kind.percentile() && !name.equals("MEDIAN"));
    require(
        sortsItself ? withinGroup != null && withinGroup.size() == 1 : withinGroup == null,
        "Percentiles and MODE, and no other aggregates, take WITHIN GROUP. Write"
            + " PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY x).");
    if (window != null
        && (distinct
            || !order.isEmpty()
            || kind.percentile()
            || kind == AggregateKind.MODE
            || kind == AggregateKind.GROUPING)) {
      throw ScalarRewriter.unsupported(
          call,
          "OVER with DISTINCT, ORDER BY, a percentile, MODE or GROUPING",
          "Aggregate in a subquery with GROUP BY, and join it.");
    }
    if (kind == AggregateKind.GROUPING) {
      return aggregate(
          kind,
          List.of(terms.tuple(call, call.getOperandList().stream().map(this::value).toList())));
    }
    requireArguments(call.operandCount() == (kind == AggregateKind.MODE ? 0 : kind.arity()));
    if (kind.percentile()) {
      return percentile(kind);
    }
    if (kind == AggregateKind.COUNT
        && window != null
        && !(call.operand(0) instanceof SqlIdentifier)) {
      return countOver(value(call.operand(0)));
    }
    List<Term> values = new ArrayList<>();
    if (kind == AggregateKind.MODE) {
      order = requireNonNull(withinGroup);
      values.add(filtered(value(SortKeySyntax.of(order.get(0)).value())));
    }
    for (SqlNode operand : call.getOperandList()) {
      Term argument = argument(kind, operand);
      values.add(values.isEmpty() || !kind.ordered() ? filtered(argument) : argument);
    }
    return kind.ordered() && window == null ? ordered(kind, values) : aggregate(kind, values);
  }

  /** A hidden constant counts every row or none, and the client decides which. */
  private Term countOver(Term value) {
    boolean hidden = Terms.hidden(value);
    Term count = over(name, List.of(filtered(hidden ? shown(Typing.integer(1)) : value)));
    return hidden
        ? terms.apply(
            Builtin.CASE,
            call,
            List.of(
                terms.apply(Builtin.IS_NULL, call, List.of(value)),
                shown(Typing.integer(0)),
                count))
        : count;
  }

  /** BOOL_OR or BOOL_AND, from the counts of true and of false. */
  private Term verdict(boolean any) {
    Term holds = filtered(new Tree(scalars.truth(call.operand(0), context)));
    Term fails = terms.apply(Builtin.NOT, call, List.of(holds));
    List<Term> parts = new ArrayList<>();
    // The second count is compared with the first, which a minimum size may have made NULL.
    Term floor = shown(Typing.integer(0));
    for (boolean verdict : List.of(any, !any)) {
      Term one = choose(verdict ? holds : fails, shown(Typing.integer(1)));
      Term count = aggregate(AggregateKind.COUNT, List.of(one));
      parts.add(terms.apply(Builtin.GREATER, call, List.of(count, floor)));
      parts.add(flag(verdict));
      floor = count;
    }
    parts.add(shown(Typing.NULL));
    return terms.apply(Builtin.CASE, call, parts);
  }

  private Term percentile(AggregateKind kind) {
    if (withinGroup == null) {
      Term half = shown(Typing.literal(new BigDecimal("0.5"), DataType.Kind.DECIMAL));
      return aggregate(kind, List.of(filtered(value(call.operand(0))), half, flag(false)));
    }
    SortKeySyntax key = SortKeySyntax.of(requireNonNull(withinGroup.get(0)));
    Term sorted = value(key.value());
    Term fraction = value(call.operand(0));
    // As in PostgreSQL, its fraction and so its result are doubles. MEDIAN stays exact.
    return aggregate(
        kind,
        List.of(
            filtered(sorted),
            kind == AggregateKind.PERCENTILE_CONT
                ? scalars.cast(call, fraction, DataType.DOUBLE)
                : fraction,
            flag(key.direction().descending())));
  }

  private Term ordered(AggregateKind kind, List<Term> arguments) {
    List<Term> tuple = new ArrayList<>(arguments);
    for (SqlNode written : order) {
      SortKeySyntax key = SortKeySyntax.of(written);
      tuple.add(kind == AggregateKind.MODE ? arguments.get(0) : value(key.value()));
      tuple.add(flag(key.direction().descending()));
      tuple.add(flag(key.direction().nullsFirst()));
    }
    return aggregate(kind, List.of(terms.tuple(call, tuple)));
  }

  private Term aggregate(AggregateKind kind, List<Term> values) {
    return window != null
        ? over(kind.name(), values)
        : new Tree(
            requireNonNull(Aggregator.ALL.get(kind))
                .createCall(
                    call.getFunctionQuantifier(),
                    call.getParserPosition(),
                    values.stream().map(terms::node).toList()));
  }

  private Term over(String function, List<Term> arguments) {
    WindowSyntax over = requireNonNull(window);
    List<SortKeySyntax> keys = over.order().stream().map(SortKeySyntax::of).toList();
    Stream<Term> clauses =
        Stream.of(
                over.partition().stream(),
                keys.stream().map(SortKeySyntax::value),
                over.offsets().stream())
            .flatMap(part -> part.map(this::value));
    return new Tree(
        RowsOperator.call(
            new RowsOperator.Over(
                function,
                arguments.size(),
                over.partition().size(),
                keys.stream().map(SortKeySyntax::direction).toList(),
                Objects.requireNonNullElse(over.frame(), Frame.DEFAULT)),
            call,
            Stream.concat(arguments.stream(), clauses).map(terms::node).toList()));
  }

  /** Each argument of a call has the same condition, and so the same secrets. */
  private Term filtered(Term value) {
    if (filter != null && kept == null) {
      kept = new Tree(scalars.condition(filter, context));
    }
    return kept == null ? value : choose(kept, value);
  }

  private Term choose(Term condition, Term value) {
    return terms.apply(Builtin.CASE, call, List.of(condition, value, shown(Typing.NULL)));
  }

  private Term argument(AggregateKind kind, SqlNode operand) {
    boolean star = operand instanceof SqlIdentifier column && column.isStar();
    if (star && (kind != AggregateKind.COUNT || ((SqlIdentifier) operand).names.size() > 1)) {
      throw ScalarRewriter.unsupported(
          call, "An aggregate of a whole row, other than COUNT(*),", "Name one of its columns.");
    }
    return star || (kind == AggregateKind.COUNT && operand instanceof SqlNumericLiteral)
        ? shown(Typing.integer(1))
        : value(operand);
  }

  private Term value(SqlNode node) {
    return scalars.rewrite(node, context);
  }

  private Term flag(boolean value) {
    return shown(new Expr.Literal(value, DataType.BOOLEAN));
  }

  private Term shown(Expr.Literal literal) {
    return new Constant(literal, false, call);
  }

  private void requireArguments(boolean right) {
    int count = call.operandCount();
    require(
        right,
        name
            + " with "
            + count
            + (count == 1 ? " argument" : " arguments")
            + " does not exist. Check its arguments and parentheses.");
  }

  private void require(boolean condition, String message) {
    if (!condition) {
      throw Parser.position(call).error(ErrorCode.INVALID_QUERY, message);
    }
  }
}
