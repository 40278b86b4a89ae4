package dev.tacit.planner.cube;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.PlannerOptions;
import dev.tacit.planner.algebra.AggregateKind;
import dev.tacit.planner.algebra.Evaluator;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.table.TableInfo;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a {@link CubeQuery} on DuckDB and reads the cells. */
public final class CubeReader {
  /** Bounds the heap that the cells of one cube take while they are read. */
  private static final long MAX_VALUES = 40_000_000;

  private final CubeQuery query;
  private final PlannerOptions options;
  private final List<ResultColumn> columns;
  private final List<@Nullable Object> row;
  private final List<Interned> dimensions;
  private final List<Interned> keys;
  private final List<Sums> totals;
  private final Sums faults = new Sums(0);
  private final @Nullable Interned extreme;
  private final boolean computesInJava;
  private final long maxCells;
  private boolean anyFault;
  private int cells;

  private CubeReader(CubeQuery query, PlannerOptions options) {
    this.query = query;
    this.options = options;
    columns = query.columns();
    row = Arrays.asList(new Object[query.grouped().size()]);
    dimensions = query.dimensions().stream().map(e -> new Interned(e.type())).toList();
    keys = query.keys().stream().map(e -> new Interned(e.type())).toList();
    totals = query.terms().stream().map(term -> new Sums(term.scale())).toList();
    extreme = query.extreme() == null ? null : new Interned(query.extreme().type());
    computesInJava = query.terms().stream().anyMatch(term -> term.value() != null);
    maxCells =
        Math.min(Limits.CUBE_CELLS, MAX_VALUES / (dimensions.size() + keys.size() + totals.size()));
  }

  /**
   * Builds the cubes.
   *
   * @param relations the SQL that reads each table
   */
  public static Cubes read(
      CubeQuery query,
      Statement database,
      Function<TableInfo, String> relations,
      PlannerOptions options)
      throws SQLException {
    CubeReader reader = new CubeReader(query, options);
    try (ResultSet rows = database.executeQuery(query.sql(relations))) {
      while (rows.next()) {
        reader.add(rows);
      }
    }
    return reader.cubes();
  }

  private void add(ResultSet rows) throws SQLException {
    if (++cells > maxCells) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "The group keys and the columns under secret conditions have over "
              + maxCells
              + " combinations. Use fewer or coarser ones, or make a condition PUBLIC(...).");
    }
    for (int i = 0; i < row.size(); i++) {
      row.set(i, columns.get(i).value(rows));
    }
    append(query.dimensions(), dimensions, row);
    append(query.keys(), keys, row);
    if (extreme != null) {
      extreme.append(Evaluator.PUBLIC.evaluate(requireNonNull(query.extreme()), row));
    }
    BigDecimal failed = BigDecimal.ZERO;
    for (int i = 0; i < totals.size(); i++) {
      CubeQuery.Term term = query.terms().get(i);
      BigDecimal total = columns.get(row.size() + term.total()).total(rows);
      if (term.value() != null) {
        try {
          Object value = Evaluator.PUBLIC.evaluate(term.value(), row);
          total =
              value == null
                  ? BigDecimal.ZERO
                  : term.kind() == AggregateKind.COUNT ? total : total.multiply((BigDecimal) value);
        } catch (TacitException e) {
          // A secret condition may exclude these rows, as in SUM(a / b) WHERE b <> 0.
          failed = total;
          total = BigDecimal.ZERO;
          anyFault = true;
        }
      }
      totals.get(i).append(total);
    }
    if (computesInJava) {
      faults.append(failed);
    }
  }

  private static void append(
      List<Expr> expressions, List<Interned> columns, List<@Nullable Object> row) {
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).append(Evaluator.PUBLIC.evaluate(expressions.get(i), row));
    }
  }

  private Cubes cubes() {
    Domains domains = new Domains(options);
    List<Coded> coded = new ArrayList<>();
    for (Interned dimension : dimensions) {
      boolean equalityOnly =
          query.condition().atomsOn(coded.size()).allMatch(atom -> atom.comparison().list());
      coded.add(equalityOnly ? domains.unordered(dimension) : domains.ordered(dimension));
    }
    List<Coded> codedKeys = keys.stream().map(domains::ordered).toList();
    List<Domain.Ordered> keyDomains =
        codedKeys.stream().map(key -> (Domain.Ordered) key.domain()).toList();
    Groups groups = new Groups(codedKeys, cells);
    if (extreme != null) {
      DescentCubes descent =
          new DescentCubes(groups, domains.ordered(extreme), totals.get(0), options.descentRadix());
      return new Cubes(
          groups.count(), keyDomains, descent.descent(), descent.cubes(coded, query.condition()));
    }
    List<Map.Entry<Measure.Role, Sums>> measures = new ArrayList<>();
    totals.forEach(sums -> measures.add(Map.entry(Measure.Role.AGGREGATE, sums)));
    groups.keyMeasure(IntStream.range(0, cells).toArray(), totals.get(0)).ifPresent(measures::add);
    if (anyFault) {
      measures.add(Map.entry(Measure.Role.FAULTS, faults));
    }
    return new Cubes(
        groups.count(),
        keyDomains,
        null,
        List.of(new Cube(coded, query.condition(), groups.count(), groups.ofCell(), measures)));
  }
}
