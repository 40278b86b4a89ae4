package dev.tacit.planner.prepared;

import dev.tacit.planner.cube.CellTable;
import dev.tacit.planner.cube.Condition;
import dev.tacit.planner.cube.CubeQuery;
import dev.tacit.planner.cube.Template;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Failures;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.type.NumberTypes;
import dev.tacit.sql.type.SessionZone;
import dev.tacit.sql.view.Canonical;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A template, as the columns that its cube is grouped by and the measures that it adds up. It is
 * resolved as if every column could be NULL, so that neither a log nor a first NULL changes it.
 */
public final class CubeTemplate {
  public final String sql;

  /** The tables that it reads, as they are stored. */
  public final List<TableInfo> tables;

  /** Its rows, with all conditions. */
  public final Block rows;

  /** The group keys, of which the first {@link #named} go into the step's rows. */
  public final List<Expr> keys;

  public final int named;

  /** The value of its order statistics, if it asks for those. */
  public final @Nullable Expr ranked;

  /**
   * The count of rows, its own counts and sums, and then counts of the rows on which those fail.
   */
  public final List<Expr.Aggregation> summands;

  /** How many counts and sums it has. */
  public final int parts;

  /** The conditions that the database applies to make the cells. */
  final List<Expr> filters;

  /** Those that are left for the cells. */
  final List<Expr> conditions;

  /** The keys and the ranked value, and then what the conditions read. */
  final List<Expr> columns;

  /** The summands, each once, without what only a NULL could tell apart. */
  final List<Expr.Aggregation> measures;

  final Canonical.From from;

  /** {@code tables} must have those that the template names. */
  public CubeTemplate(String sql, List<TableInfo> tables) {
    this.sql = sql;
    this.tables = tables;
    Snapshot standIns = new Snapshot(tables.stream().map(CubeTemplate::standIn).toList());
    Template template =
        Template.of(
            SessionZone.within(ZoneOffset.UTC, () -> Parsed.template(sql).resolve(standIns))
                .block(),
            null);
    this.rows = template.source();
    this.keys = template.keys();
    this.named = template.named();
    this.ranked = template.ranked();
    List<Expr.Aggregation> asked = ranked == null ? template.aggregates() : List.of();
    this.parts = asked.size();
    this.summands =
        Stream.of(
                Stream.of(Typing.rowCount()),
                asked.stream().map(CubeTemplate::tolerant),
                asked.stream().filter(CubeTemplate::mayFail).map(CubeTemplate::failures))
            .flatMap(some -> some)
            .toList();
    this.filters = rows.where().stream().filter(Exact::inDatabase).toList();
    this.conditions =
        rows.where().stream().filter(condition -> !filters.contains(condition)).toList();
    this.from = new Canonical.From(rows.from());
    this.columns =
        distinct(
            Stream.of(
                    keys.stream(),
                    Stream.ofNullable(ranked),
                    conditions.stream()
                        .flatMap(Condition::leavesOf)
                        .flatMap(CubeTemplate::operands))
                .flatMap(some -> some)
                .filter(column -> !column.constant()));
    this.measures = distinct(summands.stream().map(this::onStoredRows));
  }

  /**
   * A public table in place of an encrypted one, so that a query on it splits into the steps of
   * cubes.
   */
  public static TableInfo standIn(TableInfo table) {
    return new TableInfo(table.name(), table.version(), table.rows(), table.columns())
        .allNullable();
  }

  private <T extends Expr> List<T> distinct(Stream<T> values) {
    Set<Expr> seen = new HashSet<>();
    return values.filter(value -> seen.add(from.spell(value))).toList();
  }

  private static Stream<Expr> operands(Expr leaf) {
    if (leaf instanceof Expr.Match match) {
      return match.comparison().test()
          ? match.operand().args().stream()
          : Stream.of(match.operand());
    }
    return Stream.of(leaf);
  }

  private static boolean mayFail(Expr.Aggregation part) {
    return !Exact.inDatabase(part) && !Exact.safe(part);
  }

  /** A secret condition may exclude the rows on which it fails. */
  private static Expr.Aggregation tolerant(Expr.Aggregation part) {
    return mayFail(part)
        ? (Expr.Aggregation) part.map(value -> Failures.call(Builtin.TRY, value))
        : part;
  }

  private static Expr.Aggregation failures(Expr.Aggregation part) {
    Expr fails = Failures.call(Builtin.FAILS, part.args().get(0));
    return Typing.aggregation(
        AggregateKind.COUNT,
        List.of(Typing.call(Builtin.CASE, fails, Typing.integer(1), Typing.NULL)),
        false);
  }

  /** A summand without its tests for NULL in columns that store none. */
  Expr.Aggregation onStoredRows(Expr.Aggregation summand) {
    Expr.Aggregation plain = (Expr.Aggregation) summand.map(this::withoutTestsForNull);
    return plain.kind() == AggregateKind.COUNT && plain.args().stream().noneMatch(this::mayBeNull)
        ? Typing.rowCount()
        : plain;
  }

  private Expr withoutTestsForNull(Expr value) {
    Expr inner = value.map(this::withoutTestsForNull);
    return inner.is(Builtin.CASE)
            && inner.args().size() == 3
            && inner.args().get(0).is(Builtin.IS_NULL)
            && !mayBeNull(inner.args().get(0).args().get(0))
            && inner.args().get(2).type().equals(inner.type())
        ? inner.args().get(2)
        : inner;
  }

  private boolean mayBeNull(Expr value) {
    return value
        .replace(
            part ->
                part instanceof Expr.ColumnRef column && isNeverNull(column)
                    ? new Expr.ColumnRef(
                        column.source(), column.name(), column.type(), false, column.bigint())
                    : null)
        .nullable();
  }

  private boolean isNeverNull(Expr.ColumnRef column) {
    return rows.from()
        .factors()
        .flatMap(
            factor ->
                factor instanceof Block.Stored stored && stored.id() == column.source()
                    ? tables.stream().filter(table -> table.name().equals(stored.table().name()))
                    : Stream.empty())
        .flatMap(table -> table.columns().stream())
        .anyMatch(stored -> stored.name().equals(column.name()) && !stored.nullable());
  }

  /** Whether each row of one table adds to its totals by itself, so that a change can be added. */
  public boolean isLinear() {
    return rows.from() instanceof Block.Stored
        && whole().walk().noneMatch(Expr.Subquery.class::isInstance);
  }

  /** With all that it reads. */
  public Block whole() {
    return rows.select(Stream.concat(columns.stream(), summands.stream()).toList());
  }

  /** An expression of a linear template, on a row of its table. */
  public Expr onRow(Expr expression) {
    List<String> names = tables.get(0).columns().stream().map(Column::name).toList();
    return expression.replace(
        part ->
            part instanceof Expr.ColumnRef column
                ? new Expr.Field(names.indexOf(column.name()), column.type())
                : null);
  }

  /** What one row adds to a summand, once that is {@link #onRow}. */
  public static BigDecimal share(Expr summand, List<@Nullable Object> row) {
    Object value =
        summand.args().isEmpty()
            ? BigDecimal.ONE
            : Evaluator.PUBLIC.evaluate(summand.args().get(0), row);
    return value == null
        ? BigDecimal.ZERO
        : ((Expr.Aggregation) summand).kind() == AggregateKind.COUNT
            ? BigDecimal.ONE
            : (BigDecimal) value;
  }

  /** The aggregation that gives its cells. */
  CubeQuery cellQuery() {
    return new CubeQuery(
        new Template(rows.withWhere(filters), columns, columns.size(), measures, null));
  }

  CellTable.Builder newCells() {
    return new CellTable.Builder(
        columns.stream().map(Expr::type).toList(),
        measures.stream()
            .map(
                measure ->
                    measure.type().precision() < NumberTypes.QUOTIENT.precision()
                        ? measure.type().scale()
                        : 0)
            .toList());
  }
}
