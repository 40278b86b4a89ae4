package dev.tacit.sql.change;

import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.sql.algebra.ComparedTypes;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.secret.DecisionTree;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What a statement takes and gives.
 *
 * @param parameters by the index of the {@code ?}; it lacks those that no column gives a type
 * @param columns empty unless it is a query
 */
public record Signature(Map<Integer, DataType> parameters, List<Column> columns) {
  public static Signature of(
      String sql,
      List<?> arguments,
      Function<String, DecisionTree> models,
      Supplier<Snapshot> snapshot) {
    Change change = Change.parse(sql, arguments).orElse(null);
    if (change instanceof Change.Insert insert) {
      return new Signature(InsertParser.parameters(sql, insert, snapshot.get()), List.of());
    } else if (change instanceof Change.Modify) {
      return new Signature(ModifyParser.parameters(sql, arguments, snapshot.get()), List.of());
    } else if (change != null) {
      return new Signature(Map.of(), List.of());
    }
    Parsed parsed = Parsed.query(sql, arguments, models);
    Resolved resolved = parsed.resolve(snapshot.get());
    return new Signature(
        parsed.marks.types(ComparedTypes.in(resolved.block().walk()).types()), resolved.columns());
  }
}
