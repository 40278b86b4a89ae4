package dev.tacit.sql.syntax;

import static java.util.Objects.requireNonNull;

import dev.tacit.sql.Position;
import dev.tacit.sql.type.TypeName;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * A statement that defines a table or a view, as it is written.
 *
 * @param conditional whether it has IF EXISTS or IF NOT EXISTS
 * @param query the place of the AS before a view's query
 */
public record Definition(
    Verb verb,
    SqlIdentifier table,
    boolean conditional,
    List<Column> columns,
    List<Option> settings,
    @Nullable Position query) {

  /** The kinds of statement. */
  public enum Verb {
    CREATE_TABLE,
    CREATE_VIEW,
    ALTER,
    DROP_TABLE,
    DROP_VIEW,
    REFRESH,
    TRUST,
    VACUUM
  }

  /** One that is altered has no type. */
  public record Column(
      SqlIdentifier name, @Nullable TypeName type, Position typePosition, List<Option> options) {}

  /** An option of a column, or a setting of a table. */
  public record Option(String name, Position position, List<SqlNode> values) {
    public static Option of(String name, SqlParserPos pos, SqlNode... values) {
      return new Option(name, Syntax.position(pos), List.of(values));
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /** Takes the parts as the grammar meets them. */
  public static final class Builder {
    public @Nullable Verb verb;
    public @Nullable SqlIdentifier table;
    public boolean conditional;
    public final List<Column> columns = new ArrayList<>();
    public final List<Option> settings = new ArrayList<>();
    public @Nullable Position query;

    public Definition build() {
      return new Definition(
          requireNonNull(verb), requireNonNull(table), conditional, columns, settings, query);
    }
  }
}
