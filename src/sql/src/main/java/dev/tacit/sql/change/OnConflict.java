package dev.tacit.sql.change;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.syntax.RowStatement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlIdentifier;
import org.jspecify.annotations.Nullable;

/** An ON CONFLICT clause. */
public final class OnConflict {
  private static final String EXCLUDED = "excluded";

  /** Those of the key that it is about, if it lists them. */
  public final List<String> columns;

  /** The name of that key, if it gives one. */
  public final @Nullable String key;

  private final RowSyntax syntax;

  /** The columns of DO UPDATE, and their values on the stored row followed by the proposed one. */
  public record Update(List<Column> columns, RowFunctions functions) {}

  OnConflict(RowSyntax syntax) {
    RowStatement insert = syntax.statement;
    this.syntax = syntax;
    this.columns = insert.conflictColumns;
    this.key = insert.conflictKey;
    insert.values.forEach(RowSyntax::requireScalar);
    Optional.ofNullable(insert.where).ifPresent(RowSyntax::requireScalar);
    if (updates() && columns.isEmpty() && key == null) {
      throw Parser.position(insert.targets.get(0))
          .error(ErrorCode.SYNTAX_ERROR, "DO UPDATE needs a key. Write ON CONFLICT (its columns).");
    }
  }

  public boolean updates() {
    return !syntax.statement.targets.isEmpty();
  }

  /**
   * {@code defaults} gives the SQL of a column's DEFAULT, and {@code refused} gets the failure of a
   * constant.
   */
  public Update resolve(
      TableInfo table, UnaryOperator<String> defaults, Consumer<TacitException> refused) {
    Parsed select = select(defaults);
    List<TableInfo> tables = tables(table);
    Resolved resolved = select.resolve(new Snapshot(tables));
    List<Secret> secrets = resolved.bind(select.secrets());
    return new Update(
        syntax.assigned(table, resolved.block().outputs(), secrets, refused),
        RowFunctions.of(resolved, secrets, tables));
  }

  Map<Integer, DataType> parameters(TableInfo table) {
    return updates()
        ? syntax.parameters(select(Modify.NO_DEFAULTS), new Snapshot(tables(table)))
        : Map.of();
  }

  private Parsed select(UnaryOperator<String> defaults) {
    return syntax.query(
        insert ->
            RowSyntax.select(
                insert,
                List.of(),
                new SqlIdentifier(EXCLUDED, insert.table.getParserPosition()),
                defaults));
  }

  private static List<TableInfo> tables(TableInfo table) {
    TableInfo own = table.allNullable();
    return List.of(
        own,
        new TableInfo(
            EXCLUDED,
            own.version(),
            0,
            own.columns(),
            own.encryption(),
            List.of(),
            Policy.OPEN,
            Map.of()));
  }
}
