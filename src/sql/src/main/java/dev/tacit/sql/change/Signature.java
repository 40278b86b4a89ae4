package dev.tacit.sql.change;

import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.ComparedTypes;
import dev.tacit.sql.parse.SqlText;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.secret.DecisionTree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a statement takes and gives.
 *
 * @param parameters by the index of the {@code ?}; it lacks those that no column gives a type
 * @param columns those of a query, or of RETURNING
 */
public record Signature(
    Map<Integer, DataType> parameters, List<Column> columns, boolean hidesNothing) {
  private Signature(Map<Integer, DataType> parameters, List<Column> columns) {
    this(parameters, columns, false);
  }

  /** {@code views} puts the queries of views in the place of their names. */
  public static Signature of(
      String sql,
      List<?> arguments,
      Function<String, DecisionTree> models,
      Supplier<Snapshot> snapshot,
      UnaryOperator<Parsed> views) {
    Change change = Change.parse(sql, arguments).orElse(null);
    if (change instanceof Insert insert) {
      Snapshot tables = snapshot.get();
      TableInfo table = tables.require(insert.table());
      Map<Integer, DataType> types = new HashMap<>(InsertParser.parameters(sql, insert, table));
      Optional.ofNullable(insert.query())
          .ifPresent(query -> types.putAll(of(views.apply(query.get()), tables).parameters));
      Optional.ofNullable(insert.onConflict())
          .ifPresent(clause -> types.putAll(clause.parameters(table)));
      return new Signature(types, returned(insert.returning(), table));
    } else if (change instanceof Modify modify) {
      Snapshot tables = snapshot.get();
      return new Signature(
          modify.parameters(views, tables),
          returned(modify.returning, tables.require(modify.table())));
    } else if (change != null || SqlText.controlsTransaction(sql)) {
      return new Signature(Map.of(), List.of());
    }
    Parsed parsed = Parsed.query(sql, arguments, models);
    Snapshot tables = snapshot.get();
    return of(views.apply(parsed), tables);
  }

  private static List<Column> returned(@Nullable Returning clause, TableInfo table) {
    return clause == null ? List.of() : clause.resolve(table).columns();
  }

  private static Signature of(Parsed parsed, Snapshot snapshot) {
    Resolved resolved = parsed.resolve(snapshot);
    return new Signature(
        parsed.marks.types(ComparedTypes.in(resolved.block().walk()).types()),
        resolved.columns(),
        resolved.encrypted().isEmpty() && parsed.secrets().isEmpty());
  }
}
