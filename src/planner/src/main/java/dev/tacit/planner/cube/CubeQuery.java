package dev.tacit.planner.cube;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Atom;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.Aggregation;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.type.NumberTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The plaintext work of a template: one aggregation in the database, grouped by the keys and by the
 * columns that meet a secret. Arithmetic that the database cannot do exactly (quotients, and
 * numbers past 38 digits) is left to Java, and the database groups by its inputs instead.
 */
public final class CubeQuery {
  final Template template;
  final Guard guard;

  private final List<Expr> grouped = new ArrayList<>();
  private final List<Aggregation> summed = new ArrayList<>();
  private final List<Expr> dimensions = new ArrayList<>();
  private final Map<Integer, String> unpublished = new HashMap<>();
  private final List<Expr> keys;
  private final List<Term> terms = new ArrayList<>();
  private final Condition condition;
  private final @Nullable Expr ranked;
  private final Block block;

  /** The rows that it aggregates. */
  private final Block rows;

  /**
   * How a cell's COUNT or SUM is found: it is the database's aggregate number {@code total}, or,
   * with a {@code value}, that row count times the value (for COUNT, times whether it is not NULL).
   */
  record Term(AggregateKind kind, int total, @Nullable Expr value, int scale) {}

  /**
   * Analyses a template, which is untrusted. Its plan follows the rows, so no table may be
   * restricted.
   */
  public CubeQuery(Template template) {
    Preconditions.checkArgument(template.restricted().isEmpty());
    this.template = template;
    guard = new Guard(template);
    guard.requirePublished(
        Stream.concat(
            template.keys().stream().limit(template.named()),
            Stream.ofNullable(template.ranked())));
    Block source = template.source();
    if (!Exact.inDatabase(source.from())) {
      throw inexact();
    }
    Map<Boolean, List<Expr>> inDatabase =
        source.where().stream().collect(Collectors.partitioningBy(Exact::inDatabase));
    condition = Condition.of(requireNonNull(inDatabase.get(false)), this::leaf);
    keys = template.keys().stream().map(this::lift).toList();
    Expr value = template.ranked();
    ranked = value == null ? null : lift(value);
    for (Aggregation aggregate :
        ranked == null ? template.aggregates() : List.of(Typing.rowCount())) {
      boolean direct = Exact.inDatabase(aggregate);
      terms.add(
          new Term(
              aggregate.kind(),
              indexIn(summed, direct ? aggregate : Typing.rowCount()),
              direct ? null : lift(aggregate.args().get(0)),
              aggregate.type().precision() < NumberTypes.QUOTIENT.precision()
                  ? aggregate.type().scale()
                  : 0));
    }

    rows = source.withWhere(requireNonNull(inDatabase.get(true)));
    block = rows.aggregate(grouped, summed);
  }

  private Condition leaf(Expr expression, boolean negated) {
    if (expression instanceof Expr.Match match) {
      int dimension = indexIn(dimensions, lift(match.operand()));
      guard
          .unpublished(match.operand())
          .findFirst()
          .ifPresent(column -> unpublished.put(dimension, column));
      return new Condition.Compare(
          new Atom(
              dimension,
              negated ? match.comparison().negate() : match.comparison(),
              match.secret(),
              match.length()));
    }
    return new Condition.IsTrue(
        indexIn(
            dimensions,
            lift(Typing.call(Builtin.IS_TRUE, negated ? Typing.not(expression) : expression))));
  }

  /** An expression on the database's grouped columns. */
  private Expr lift(Expr expression) {
    if (expression.constant()) {
      return expression;
    }
    // The database can group by an owner's NUMERIC column, though it cannot compute on it.
    if (Exact.inDatabase(expression) || expression instanceof Expr.ColumnRef) {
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

  private static TacitException inexact() {
    return new TacitException(
        ErrorCode.UNSUPPORTED,
        "A quotient, a narrowing cast or a number past 38 digits cannot be computed exactly inside"
            + " a subquery or an outer join. Move it to the outer query, or multiply instead of"
            + " dividing.");
  }

  /** The columns of the database's result: the grouped values, then the totals. */
  List<ResultColumn> columns() {
    return ResultColumn.of(block);
  }

  String sql(Function<TableInfo, String> relations) {
    return ResultColumn.sql(block, cells().sql(), relations);
  }

  /** The query that estimates its cells, in one pass with no table of them. */
  String estimateSql(Function<TableInfo, String> relations) {
    String names =
        IntStream.range(0, grouped.size()).mapToObj(i -> "c" + i).collect(Collectors.joining(", "));
    return "SELECT approx_count_distinct(hash(%s)) FROM (%s) AS cells(%s)"
        .formatted(names, new DuckDbWriter(relations).select(rows.select(grouped)), names);
  }

  /** Whether it reads all its cells, and its tables may give more than so many. */
  boolean mayPass(long cells) {
    return !readsFirstCells() && !grouped.isEmpty() && mostRows(rows) > cells;
  }

  /** A subquery in a condition adds none, and an outer join may add a row of NULLs to each side. */
  private static double mostRows(Block block) {
    return block
        .from()
        .parts()
        .mapToDouble(
            leaf ->
                1
                    + (leaf instanceof Block.Stored stored
                        ? stored.table().rows()
                        : leaf instanceof Block.Derived || leaf instanceof Block.United
                            ? leaf.blocks().stream().mapToDouble(CubeQuery::mostRows).sum()
                            : Double.POSITIVE_INFINITY))
        .reduce(1, (a, b) -> a * b);
  }

  /** The cells to read. With no secret condition, every row matches and the first few will do. */
  private SortOrder cells() {
    if (!readsFirstCells()) {
      return new SortOrder(List.of(), 0, Limits.CUBE_CELLS + 1L);
    }
    Template.Rows wanted = requireNonNull(template.rows());
    return new SortOrder(
        wanted.order().stream()
            .map(
                key ->
                    new SortOrder.Key(
                        ((Expr.Field) keys.get(key.column())).index(),
                        key.descending(),
                        key.nullsFirst()))
            .toList(),
        0,
        Math.min(Limits.CUBE_CELLS, wanted.most()) + 1);
  }

  private boolean readsFirstCells() {
    return template.rows() != null
        && dimensions.isEmpty()
        && keys.stream().allMatch(Expr.Field.class::isInstance);
  }

  List<Expr> grouped() {
    return grouped;
  }

  List<Expr> dimensions() {
    return dimensions;
  }

  /** The unpublished column, if any, that a dimension shows. */
  Optional<String> unpublished(int dimension) {
    return Optional.ofNullable(unpublished.get(dimension));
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

  /** The argument of RANKED, if that is what the template asks for. */
  @Nullable Expr ranked() {
    return ranked;
  }
}
