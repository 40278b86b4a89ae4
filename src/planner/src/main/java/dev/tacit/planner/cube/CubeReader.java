package dev.tacit.planner.cube;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.RowCodec;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a {@link CubeQuery} on DuckDB and reads the cells. */
public final class CubeReader {
  /** A value takes up to 8 bytes, and more while its array grows or its cube is seated. */
  private static final long MAX_VALUES = Runtime.getRuntime().maxMemory() / 32;

  /** Several cubes of this many values fit the heap beside the largest. */
  private static final long SMALL_VALUES = 250_000;

  /** DuckDB's estimate of a count is within this factor, by over five of its deviations. */
  private static final int ESTIMATE_ERROR = 2;

  /** A smaller table is cheap to look up from any slot. */
  private static final int MIN_ANCHOR = 1024;

  /** Reading the clock costs as much as reading a plain cell. */
  private static final int CELLS_PER_CHECK = 16;

  private final CubeQuery query;
  private final PlannerOptions options;
  private final List<ResultColumn> columns;
  private final List<@Nullable Object> row;
  private final List<Interned> dimensions;
  private final List<Interned> keys;
  private final List<Sums> totals;
  private final Sums faults = new Sums(0);

  private final @Nullable Interned ranked;
  private final boolean computesInJava;

  /** Whether any value is worked out from the database's columns, and is not just one of them. */
  private final boolean evaluates;

  private final long maxCells;
  private final long smallCells;
  private final BitSet faulty = new BitSet();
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
    ranked = query.ranked() == null ? null : new Interned(query.ranked().type());
    computesInJava = query.terms().stream().anyMatch(term -> term.value() != null);

    int values = dimensions.size() + keys.size() + totals.size();
    evaluates =
        computesInJava
            || !Stream.of(
                    query.dimensions().stream(),
                    query.keys().stream(),
                    Stream.ofNullable(query.ranked()))
                .flatMap(all -> all)
                .allMatch(Expr.Field.class::isInstance);
    maxCells = Math.min(Limits.CUBE_CELLS, MAX_VALUES / values);
    smallCells = SMALL_VALUES / values;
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
    return read(query, database, relations, options, () -> {});
  }

  /**
   * The same, beside other cubes.
   *
   * @param awaitRoom runs once, before the cube grows large
   */
  public static Cubes read(
      CubeQuery query,
      Statement database,
      Function<TableInfo, String> relations,
      PlannerOptions options,
      Runnable awaitRoom)
      throws SQLException {
    CubeReader reader = new CubeReader(query, options);
    reader.addAll(database, relations, reader.isNearLimit(database, relations), awaitRoom);
    return reader.cubes();
  }

  /** The cells of a query that has keys, counts and sums, and no condition left. */
  public static CellTable cells(
      CubeQuery query, Statement database, Function<TableInfo, String> relations)
      throws SQLException {
    CubeReader reader = new CubeReader(query, PlannerOptions.DEFAULT);
    // An owner's rows are decrypted as they are read, so no pass is spent on an estimate.
    reader.addAll(database, relations, false, () -> {});
    CellTable cells = new CellTable(reader.keys, reader.totals, reader.cells);
    boolean distinct =
        !query.grouped().isEmpty()
            && !reader.computesInJava
            && query.keys().stream().allMatch(Expr.Field.class::isInstance);
    return distinct ? cells : cells.merged();
  }

  /**
   * Reading cells takes far longer than making them, so if they are {@code counted}, a refusal
   * comes with the first.
   */
  private void addAll(
      Statement database,
      Function<TableInfo, String> relations,
      boolean counted,
      Runnable awaitRoom)
      throws SQLException {
    // DuckDB need not hold the cells of a cube that will be refused.
    String sql = query.sql(relations) + " LIMIT " + (maxCells + 1);

    try (ResultSet rows =
        database.executeQuery(
            counted ? "SELECT *, COUNT(*) OVER () AS cells FROM (" + sql + ")" : sql)) {
      while (rows.next()) {
        if (counted && cells == 0) {
          requireRoomFor(rows.getLong("cells"));
        }
        if (cells % CELLS_PER_CHECK == 0) {
          Deadline.check();
        }
        if (cells == smallCells) {
          awaitRoom.run();
        }
        add(rows);
      }
    }
    dimensions.forEach(Interned::finish);
    keys.forEach(Interned::finish);
    totals.forEach(Sums::trim);
  }

  /** Refuses a cube that is surely past the limit, without building it. */
  private boolean isNearLimit(Statement database, Function<TableInfo, String> relations)
      throws SQLException {
    if (!query.mayPass(maxCells)) {
      return false;
    }
    try (ResultSet estimate = database.executeQuery(query.estimateSql(relations))) {
      estimate.next();
      requireRoomFor(estimate.getLong(1) / ESTIMATE_ERROR);
      return estimate.getLong(1) * ESTIMATE_ERROR > maxCells;
    }
  }

  private void requireRoomFor(long count) {
    if (count > maxCells) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "The keys or returned columns, and the columns under secret conditions, have over "
              + maxCells
              + " combinations. Use fewer or coarser ones, or write constants as PUBLIC(...).");
    }
  }

  private void add(ResultSet rows) throws SQLException {
    requireRoomFor(++cells);
    for (int i = 0; evaluates && i < row.size(); i++) {
      row.set(i, columns.get(i).value(rows));
    }
    for (int i = 0; i < dimensions.size(); i++) {
      append(query.dimensions().get(i), dimensions.get(i), rows);
    }
    if (query.template.rows() != null && evaluates) {
      appendOutputs();
    } else {
      for (int i = 0; i < keys.size(); i++) {
        append(query.keys().get(i), keys.get(i), rows);
      }
    }
    if (ranked != null) {
      append(requireNonNull(query.ranked()), ranked, rows);
    }
    BigDecimal failed = BigDecimal.ZERO;
    for (int i = 0; i < totals.size(); i++) {
      CubeQuery.Term term = query.terms().get(i);
      ResultColumn column = columns.get(row.size() + term.total());
      if (term.value() == null) {
        column.appendTotal(rows, totals.get(i));
        continue;
      }
      BigDecimal total = column.total(rows);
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
      totals.get(i).append(total);
    }
    if (computesInJava) {
      faults.append(failed);
    }
  }

  private void append(Expr expression, Interned column, ResultSet rows) throws SQLException {
    if (expression instanceof Expr.Field field) {
      columns.get(field.index()).appendValue(rows, column);
    } else {
      column.append(Evaluator.PUBLIC.evaluate(expression, row));
    }
  }

  /** An output may fail on a row that the secret conditions exclude. */
  private void appendOutputs() {
    List<@Nullable Object> values = Collections.nCopies(keys.size(), null);
    try {
      values = Evaluator.PUBLIC.evaluateAll(query.keys(), row);
    } catch (TacitException e) {
      faulty.set(cells - 1);
    }
    for (int i = 0; i < keys.size(); i++) {
      keys.get(i).append(values.get(i));
    }
  }

  private Cubes cubes() {
    Domains domains = new Domains(options);
    List<Coded> coded =
        IntStream.range(0, dimensions.size())
            .mapToObj(d -> domains.compared(query, d, dimensions.get(d)))
            .toList();
    Sums counts = totals.get(0);
    Template.Rows wanted = query.template.rows();
    if (wanted != null) {
      return new RowCubes(
              wanted,
              new RowOrder(wanted, keys, faulty, counts, cells, options.random()),
              coded,
              query.condition(),
              options)
          .cubes(encodedRows(), options.rings().get(0).slots());
    }
    List<Coded> named = keys.stream().limit(query.template.named()).map(domains::ordered).toList();
    List<Domain.Ordered> keyDomains =
        named.stream().map(key -> (Domain.Ordered) key.domain()).toList();
    List<Coded> chosen = SharedResults.chosen(query.condition(), coded);
    Groups groups =
        new Groups(
            keys,
            named,
            new Groups.Compared(
                ranked == null ? anchor(coded) : null,
                chosen,
                coded.stream().filter(one -> !chosen.contains(one)).toList()),
            totals,
            cells,
            options);

    if (ranked != null) {
      DescentCubes descent =
          new DescentCubes(groups, domains.ordered(ranked), counts, options.descentRadix());
      return new Cubes(
          groups.count(),
          keyDomains,
          groups.limbBits(),
          descent.descent(),
          descent.cubes(coded, query.condition()),
          null,
          List.of());
    }
    int[] parts = groups.parts();
    List<Cube.Fact> facts = new ArrayList<>();
    totals.forEach(
        sums -> facts.add(Cube.Fact.of(Measure.Role.AGGREGATE, sums, parts, groups.partCount())));
    facts.addAll(groups.keyFacts(cell -> cell, parts, groups.partCount()));
    if (anyFault) {
      facts.add(Cube.Fact.of(Measure.Role.FAULTS, faults, parts, groups.partCount()));
    }
    Cube cube = new Cube(coded, query.condition(), groups.count(), groups.ofCell(), facts);
    return new Cubes(
        groups.count(),
        keyDomains,
        groups.limbBits(),
        null,
        List.of(cube),
        null,
        groups.hiddenKeys());
  }

  private IntFunction<byte[]> encodedRows() {
    List<IntFunction<byte[]>> values = keys.stream().map(Interned::encoded).toList();
    return cell -> {
      ByteArrayOutputStream encoded = new ByteArrayOutputStream();
      encoded.write(faulty.get(cell) ? RowCodec.FAULTY : RowCodec.SOUND);
      values.forEach(value -> encoded.writeBytes(value.apply(cell)));
      return encoded.toByteArray();
    };
  }

  /** The largest dimension that needs a whole table and that the named keys determine. */
  private @Nullable Coded anchor(List<Coded> coded) {
    List<Expr> named = query.keys().subList(0, query.template.named());
    return IntStream.range(0, coded.size())
        .filter(d -> query.condition().atomsOn(d).anyMatch(atom -> atom.comparison().arbitrary()))
        .filter(
            d -> {
              Expr value = query.dimensions().get(d);
              return named.containsAll(value.is(Builtin.TUPLE) ? value.args() : List.of(value));
            })
        .mapToObj(coded::get)
        .filter(dimension -> dimension.domain().size().longValue() > MIN_ANCHOR)
        .max(Comparator.comparing(dimension -> dimension.domain().size()))
        .orElse(null);
  }
}
