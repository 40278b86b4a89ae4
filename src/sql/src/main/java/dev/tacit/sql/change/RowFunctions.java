package dev.tacit.sql.change;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.syntax.Syntax;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Expressions that the client computes on one row of a table, or on two side by side. */
public final class RowFunctions {
  /** The places in a row that they read. */
  public final Set<Integer> reads = new TreeSet<>();

  public final List<Expr> values;
  private final List<Expr> where;
  private final Evaluator evaluator;

  /** {@code place} gives that of a column in a row. */
  public RowFunctions(
      List<Expr> values,
      List<Expr> where,
      List<Secret> secrets,
      ToIntFunction<Expr.ColumnRef> place) {
    UnaryOperator<Expr> onFields =
        value ->
            value.replace(
                part -> {
                  if (!(part instanceof Expr.ColumnRef column)) {
                    return null;
                  }
                  reads.add(place.applyAsInt(column));
                  return new Expr.Field(place.applyAsInt(column), column.type());
                });
    this.values = values.stream().map(onFields).toList();
    this.where = where.stream().map(onFields).toList();
    this.evaluator = new Evaluator(secrets);
  }

  /** Those of a SELECT from these tables, whose columns follow each other in a row. */
  static RowFunctions of(Resolved select, List<Secret> secrets, List<TableInfo> tables) {
    Map<Integer, TableInfo> sources = new HashMap<>();
    select
        .block()
        .from()
        .parts()
        .forEach(leaf -> sources.put(leaf.id(), ((Block.Stored) leaf).table()));
    return new RowFunctions(
        select.block().outputs(),
        select.block().where(),
        secrets,
        column -> {
          TableInfo table = requireNonNull(sources.get(column.source()));
          return tables.indexOf(table) * table.columns().size()
              + Iterables.indexOf(table.columns(), own -> own.name().equals(column.name()));
        });
  }

  /** The condition of a CHECK on a table with those columns, as its one value. */
  public static RowFunctions check(String sql, TableInfo table) {
    Parsed parsed = condition(sql, table);
    List<TableInfo> tables = List.of(table.allNullable());
    Resolved resolved = parsed.resolve(new Snapshot(tables));
    if (!resolved.columns().get(0).type().equals(DataType.BOOLEAN)) {
      throw new TacitException(
          ErrorCode.INVALID_QUERY, "A CHECK is a condition. Compare its value with something.");
    }
    return of(resolved, resolved.bind(parsed.secrets()), tables);
  }

  /** The condition of a new CHECK, as it is to be stored. */
  public static String stored(String check, TableInfo table) {
    return ZonedLiterals.fix(
        check,
        sql -> {
          Parsed parsed = condition(sql, table);
          return ZonedLiterals.meaning(
              parsed.resolve(new Snapshot(List.of(table.allNullable()))), parsed.secrets());
        });
  }

  private static Parsed condition(String sql, TableInfo table) {
    return Parsed.part(
        () -> {
          SqlNode condition = Parser.scalar(sql);
          RowSyntax.requireScalar(condition);
          return Syntax.select(
              condition, new SqlIdentifier(table.name(), condition.getParserPosition()));
        },
        List.of());
  }

  public boolean holds(List<@Nullable Object> row) {
    return where.stream().allMatch(condition -> evaluator.holds(condition, row));
  }

  public @Nullable Object value(int index, List<@Nullable Object> row) {
    return evaluator.evaluate(values.get(index), row);
  }

  public List<@Nullable Object> values(List<@Nullable Object> row) {
    return evaluator.evaluateAll(values, row);
  }

  /** The size of the expressions, which their time follows. */
  public long operations() {
    return Stream.concat(where.stream(), values.stream()).flatMap(Expr::walk).count();
  }

  @Override
  public String toString() {
    return "RowFunctions[redacted]";
  }
}
