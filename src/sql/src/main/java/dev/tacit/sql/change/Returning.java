package dev.tacit.sql.change;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.syntax.RowStatement;
import dev.tacit.sql.syntax.Syntax;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** A RETURNING clause. */
public final class Returning {
  private final RowSyntax syntax;

  /** The columns of the answer, and their values on a changed row. */
  public record Outputs(List<Column> columns, RowFunctions functions) {}

  private Returning(RowSyntax syntax) {
    this.syntax = syntax;
  }

  static @Nullable Returning of(RowSyntax syntax) {
    RowStatement change = syntax.statement;
    for (SqlNode output : change.returning) {
      if (!(output instanceof SqlIdentifier name)) {
        RowSyntax.requireScalar(output);
      } else if (name.isStar()
          && name.names.size() == 1
          && change.source != null
          && !syntax.inserts()) {
        throw Parser.position(output)
            .error(
                ErrorCode.UNSUPPORTED,
                "RETURNING gives the columns of the changed table alone. Write "
                    + change.name()
                    + ".*");
      }
    }
    return change.returning.isEmpty() ? null : new Returning(syntax);
  }

  public Outputs resolve(TableInfo table) {
    Parsed select =
        syntax.query(
            change ->
                Syntax.select(change.returning, change.target(), change.table.getParserPosition()));
    List<TableInfo> tables = List.of(table.allNullable());
    Resolved resolved = select.resolve(new Snapshot(tables));
    return new Outputs(
        resolved.columns(), RowFunctions.of(resolved, resolved.bind(select.secrets()), tables));
  }
}
