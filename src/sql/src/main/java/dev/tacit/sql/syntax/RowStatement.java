package dev.tacit.sql.syntax;

import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** An INSERT, UPDATE or DELETE, whose parts the grammar fills in as it meets them. */
public final class RowStatement {
  public SqlIdentifier table = SqlIdentifier.STAR;
  public @Nullable SqlIdentifier alias;

  /** Those that an INSERT lists. */
  public final SqlNodeList columns = new SqlNodeList(SqlParserPos.ZERO);

  public boolean overriding;

  /** The rows of an INSERT, or the other tables of an UPDATE or DELETE. */
  public @Nullable SqlNode source;

  public boolean onConflict;
  public List<String> conflictColumns = List.of();
  public @Nullable String conflictKey;

  /** What SET assigns, also after ON CONFLICT. */
  public final SqlNodeList targets = new SqlNodeList(SqlParserPos.ZERO);

  public final SqlNodeList values = new SqlNodeList(SqlParserPos.ZERO);
  public @Nullable SqlNode where;
  public final SqlNodeList returning = new SqlNodeList(SqlParserPos.ZERO);

  /** Its table, as a FROM clause would name it. */
  public SqlNode target() {
    return Syntax.as(table, name(), SqlNodeList.EMPTY);
  }

  /** What its table's columns are qualified by. */
  public SqlIdentifier name() {
    return alias != null ? alias : table.getComponent(table.names.size() - 1);
  }
}
