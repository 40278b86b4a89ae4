package dev.tacit.sql.syntax;

import static java.util.Objects.requireNonNull;

import dev.tacit.sql.Position;
import dev.tacit.sql.type.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * A statement that defines a table or a view, as it is written.
 *
 * @param conditional whether it has IF EXISTS, IF NOT EXISTS or OR REPLACE
 * @param names of the columns or the constraint that it lists, drops or renames, and then the new
 *     name
 * @param text a query or a comment
 * @param whole what holds for all the definitions of its statement
 */
public record Definition(
    Verb verb,
    SqlIdentifier table,
    boolean conditional,
    boolean cascade,
    List<Column> columns,
    List<Constraint> constraints,
    List<Option> settings,
    List<String> names,
    @Nullable String text,
    Flags whole) {
  /** The kinds of definition. */
  public enum Verb {
    CREATE_TABLE,
    CREATE_TABLE_AS,
    CREATE_VIEW,
    CREATE_MATERIALIZED_VIEW,
    CREATE_INDEX,
    ALTER,
    ALTER_COLUMN,
    ADD,
    DROP_COLUMN,
    DROP_CONSTRAINT,
    RENAME_COLUMN,
    RENAME_TABLE,
    DROP_TABLE,
    DROP_VIEW,
    DROP_MATERIALIZED_VIEW,
    DROP_INDEX,
    TRUNCATE,
    COMMENT,
    COMMENT_ON_COLUMN,
    REFRESH,
    TRUST,
    VACUUM
  }

  /** ALTER TABLE IF EXISTS; a last CASCADE; RESTART IDENTITY; and WITH NO DATA. */
  public record Flags(boolean ifTableExists, boolean cascade, boolean restarts, boolean empty) {}

  @Override
  public String toString() {
    return "Definition[" + verb + " " + table + "]";
  }

  /** One that is altered has a type only if that is new. */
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
    public boolean cascade;
    public boolean restarts;
    public boolean empty;
    public final List<Column> columns = new ArrayList<>();
    public final List<Constraint> constraints = new ArrayList<>();
    public final List<Option> settings = new ArrayList<>();
    public List<String> names = new ArrayList<>();
    public @Nullable String text;

    private final String sql;
    private final List<Definition> earlier = new ArrayList<>();
    private boolean ifTableExists;

    public Builder(String sql) {
      this.sql = sql;
    }

    /** The IF EXISTS so far is that of an altered table, and not of an action. */
    public void ifTableExists() {
      ifTableExists = conditional;
    }

    public String between(int start, int end) {
      return sql.substring(start, end);
    }

    /** The same with blanks for what comes before, so that positions in it stay right. */
    public String inPlace(int start, int end) {
      return sql.substring(0, start).replaceAll("[^\r\n]", " ") + between(start, end);
    }

    /** Ends one definition. The next has its table, unless it names another. */
    public void next() {
      earlier.add(
          new Definition(
              requireNonNull(verb),
              requireNonNull(table),
              conditional,
              cascade,
              List.copyOf(columns),
              List.copyOf(constraints),
              List.copyOf(settings),
              List.copyOf(names),
              text,
              new Flags(ifTableExists, cascade, restarts, empty)));
      Stream.of(columns, constraints, settings, names).forEach(List::clear);
    }

    /** The flags of the last are those of the statement. */
    public List<Definition> build() {
      next();
      return earlier;
    }
  }
}
