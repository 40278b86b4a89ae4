package dev.tacit.sql.change;

import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableLayout;
import dev.tacit.sql.Position;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.parse.SqlText;
import dev.tacit.sql.syntax.Definition;
import dev.tacit.sql.syntax.Syntax;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.jspecify.annotations.Nullable;

/** Checks a statement that defines a table or a view, and makes a {@link Change} of it. */
final class Definitions {
  private Definitions() {}

  static Change parse(String sql) {
    Definition written = Parser.definition(sql);
    // A granted table is owner.table.
    String table =
        written.verb() == Definition.Verb.TRUST
            ? String.join(".", Syntax.withoutSchema(written.table()).names)
            : RowSyntax.name(written.table(), "a table");
    Settings settings = Settings.of(written.settings());
    return switch (written.verb()) {
      case CREATE_TABLE ->
          new Change.Create(
              table, written.conditional(), columns(written), settings.depth, settings.security);
      case CREATE_VIEW ->
          new Change.CreateView(
              table, written.conditional(), query(sql, written), settings.depth, settings.security);
      case ALTER ->
          written.columns().isEmpty()
              ? new Change.AlterTable(table, settings.depth, settings.security)
              : ColumnOptions.alteration(table, written.columns().get(0));
      case DROP_TABLE -> new Change.Drop(table, written.conditional(), false);
      case DROP_VIEW -> new Change.Drop(table, written.conditional(), true);
      case REFRESH -> new Change.Refresh(table);
      case TRUST -> new Change.Trust(table);
      case VACUUM -> new Change.Vacuum(table);
    };
  }

  private static List<ColumnSpec> columns(Definition written) {
    // Queries match names without regard to case, even quoted ones.
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Definition.Column column : written.columns()) {
      if (!names.add(column.name().getSimple())) {
        throw Parser.position(column.name())
            .error(
                ErrorCode.INVALID_QUERY,
                "Column " + column.name() + " is declared twice. Rename one of them.");
      }
    }
    return written.columns().stream().map(ColumnOptions::declaration).toList();
  }

  /** With blanks in place of what comes before it, so that positions in it stay right. */
  private static String query(String sql, Definition view) {
    int start =
        SqlText.tokens(sql)
            .filter(token -> token.is("AS") && Position.of(sql, token.start()).equals(view.query()))
            .findFirst()
            .orElseThrow()
            .end();
    return sql.substring(0, start).replaceAll("[^\r\n]", " ") + sql.substring(start);
  }

  /** A layout stands for a depth. */
  private record Settings(@Nullable Integer depth, @Nullable Integer security) {
    static Settings of(List<Definition.Option> written) {
      Set<String> named = new HashSet<>();
      TableLayout layout = null;
      Integer depth = null;
      Integer security = null;
      for (Definition.Option setting : written) {
        if (!named.add(setting.name())) {
          throw setting
              .position()
              .error(
                  ErrorCode.INVALID_QUERY, "The " + setting.name() + " is set twice. Set it once.");
        }
        SqlNode value = setting.values().get(0);
        switch (setting.name()) {
          case "layout" -> layout = layout(value);
          case "depth" -> depth = number(value);
          case "security" -> security = number(value);
          default -> throw expected(setting.position(), "layout, depth or security");
        }
      }
      Integer chosen = written.isEmpty() ? null : TableRings.depth(layout, depth, security);
      return new Settings(
          chosen == null ? depth : chosen,
          layout == TableLayout.WORD ? Integer.valueOf(TableRings.DEFAULT_SECURITY) : security);
    }

    private static TableLayout layout(SqlNode value) {
      String name = value instanceof SqlLiteral text ? text.toValue() : value.toString();
      if (name == null || !name.matches("(?i)digits|word")) {
        throw expected(Parser.position(value), "digits or word");
      }
      return TableLayout.parse(name);
    }

    private static int number(SqlNode value) {
      if (!(value instanceof SqlNumericLiteral number) || !number.toValue().matches("\\d{1,9}")) {
        throw expected(Parser.position(value), "a whole number of up to 9 digits");
      }
      return number.intValue(true);
    }
  }

  static TacitException expected(Position position, String what) {
    return position.error(ErrorCode.SYNTAX_ERROR, "Syntax error. Write " + what + " here.");
  }
}
