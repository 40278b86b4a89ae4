package dev.tacit.planner.cube;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.algebra.AggregateKind;
import dev.tacit.planner.algebra.Block;
import dev.tacit.planner.algebra.Builtin;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.algebra.Expr.Aggregation;
import dev.tacit.planner.algebra.Typing;
import dev.tacit.planner.split.SecretPlacement;
import dev.tacit.planner.sql.Resolved;
import dev.tacit.planner.sql.Stage;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Atom;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.TableInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The plaintext work of a template: one aggregation in the database, grouped by the keys and by the
 * columns that meet a secret. Arithmetic that the database cannot do exactly (quotients, and
 * numbers past 38 digits) is left to Java, and the database groups by its inputs instead.
 */
public final class CubeQuery {
  private final List<Expr> grouped = new ArrayList<>();
  private final List<Aggregation> summed = new ArrayList<>();
  private final List<Expr> dimensions = new ArrayList<>();
  private final List<Expr> keys;
  private final List<Term> terms = new ArrayList<>();
  private final Condition condition;
  private final @Nullable Expr extreme;
  private final Block block;

  /**
   * How a cell's COUNT or SUM is found: it is the database's aggregate number {@code total}, or,
   * with a {@code value}, that row count times the value (for COUNT, times whether it is not NULL).
   */
  record Term(AggregateKind kind, int total, @Nullable Expr value, int scale) {}

  /** Analyses a template, which is untrusted. */
  public CubeQuery(Resolved template) {
    Block source = template.aggregation();
    List<Expr> groupBy = requireNonNull(source.groupBy());
    List<Aggregation> aggregates =
        source.outputs().stream().skip(groupBy.size()).map(Aggregation.class::cast).toList();
    checkShape(template, groupBy, aggregates);
    SecretPlacement.check(source);
    if (!DuckDbWriter.exact(source.from().walk())) {
      throw inexact();
    }

    Map<Boolean, List<Expr>> inDatabase =
        source.where().stream().collect(Collectors.partitioningBy(DuckDbWriter::exact));
    condition = connect(true, requireNonNull(inDatabase.get(false)), false);
    keys = groupBy.stream().map(this::lift).toList();
    extreme = aggregates.get(0).kind().extreme() ? lift(aggregates.get(0).args().get(0)) : null;
    for (Aggregation aggregate : extreme == null ? aggregates : List.of(rowCount())) {
      boolean direct = DuckDbWriter.exact(aggregate);
      terms.add(
          new Term(
              aggregate.kind(),
              indexIn(summed, direct ? aggregate : rowCount()),
              direct ? null : lift(aggregate.args().get(0)),
              aggregate.type().precision() < Typing.QUOTIENT.precision()
                  ? aggregate.type().scale()
                  : 0));
    }
    block = source.withWhere(requireNonNull(inDatabase.get(true))).aggregate(grouped, summed);
  }

  private static void checkShape(
      Resolved template, List<Expr> groupBy, List<Aggregation> aggregates) {
    boolean additive =
        aggregates.stream()
            .noneMatch(a -> a.kind().derived() || a.kind().extreme() || a.distinct());
    boolean valid =
        !aggregates.isEmpty()
            && (additive
                ? groupBy.isEmpty() || aggregates.get(0).equals(rowCount())
                : aggregates.size() == 1 && aggregates.get(0).kind().extreme())
            && template.stages().stream()
                .allMatch(
                    stage ->
                        stage instanceof Stage.Compute compute
                            && inOrder(compute.expressions(), groupBy.size() + aggregates.size()));
    if (!valid) {
      throw new TacitException(
          ErrorCode.INVALID_QUERY,
          "A template lists its keys, then COUNT(*) and other counts and sums, or one MIN or MAX."
              + " Make templates with a Tacit client.");
    }
  }

  private static boolean inOrder(List<Expr> outputs, int count) {
    return outputs.size() == count
        && IntStream.range(0, count)
            .allMatch(i -> outputs.get(i) instanceof Expr.Field field && field.index() == i);
  }

  private Condition condition(Expr expression, boolean negated) {
    if (expression instanceof Expr.Match match) {
      return new Condition.Compare(
          new Atom(
              indexIn(dimensions, lift(match.operand())),
              negated ? match.comparison().negate() : match.comparison(),
              match.secret(),
              match.length()));
    }
    if (!expression.holdsSecret()) {
      return new Condition.IsTrue(
          indexIn(
              dimensions,
              lift(
                  Typing.call(
                      Builtin.IS_TRUE,
                      negated ? Typing.call(Builtin.NOT, expression) : expression))));
    }
    Builtin builtin = ((Expr.Call) expression).builtin();
    return builtin == Builtin.NOT
        ? condition(expression.args().get(0), !negated)
        : connect((builtin == Builtin.AND) != negated, expression.args(), negated);
  }

  private Condition connect(boolean conjunction, List<Expr> operands, boolean negated) {
    List<Condition> parts = new ArrayList<>();
    for (Expr operand : operands) {
      Condition part = condition(operand, negated);
      parts.addAll(
          conjunction && part instanceof Condition.And and
              ? and.parts()
              : !conjunction && part instanceof Condition.Or or ? or.parts() : List.of(part));
    }
    return conjunction ? new Condition.And(parts) : new Condition.Or(parts);
  }

  /** An expression on the database's grouped columns. */
  private Expr lift(Expr expression) {
    if (expression.constant()) {
      return expression;
    }
    if (DuckDbWriter.exact(expression)) {
      return new Expr.Field(indexIn(grouped, expression), expression.type());
    }
    if (expression instanceof Expr.Subquery) {
      throw inexact();
    }
    return expression.map(this::lift);
  }

  private static <T> int indexIn(List<T> list, T item) {
    if (!list.contains(item)) {
      list.add(item);
    }
    return list.indexOf(item);
  }

  private static Aggregation rowCount() {
    return Typing.aggregation(AggregateKind.COUNT, List.of(), false);
  }

  private static TacitException inexact() {
    return new TacitException(
        ErrorCode.UNSUPPORTED,
        "A quotient, a narrowing cast or a number past 38 digits cannot be computed exactly inside"
            + " a subquery or an outer join. Move it to the outer query, or multiply instead of"
            + " dividing.");
  }

  /** The columns of the database's result: the grouped values, then the totals. */
  List<ResultColumn> columns() {
    return IntStream.range(0, block.outputs().size())
        .mapToObj(i -> new ResultColumn(block.outputs().get(i).type(), i))
        .toList();
  }

  String sql(Function<TableInfo, String> relations) {
    StringJoiner outputs = new StringJoiner(", ");
    StringJoiner names = new StringJoiner(", ");
    List<ResultColumn> columns = columns();
    for (int i = 0; i < columns.size(); i++) {
      names.add("c" + i);
      outputs.add(columns.get(i).select("c" + i));
    }
    return "SELECT "
        + outputs
        + " FROM ("
        + new DuckDbWriter(relations).select(block)
        + ") AS cells("
        + names
        + ") LIMIT "
        + (Limits.CUBE_CELLS + 1);
  }

  List<Expr> grouped() {
    return grouped;
  }

  List<Expr> dimensions() {
    return dimensions;
  }

  List<Expr> keys() {
    return keys;
  }

  List<Term> terms() {
    return terms;
  }

  Condition condition() {
    return condition;
  }

  /** The argument of MIN or MAX, if that is what the template asks for. */
  @Nullable Expr extreme() {
    return extreme;
  }
}
