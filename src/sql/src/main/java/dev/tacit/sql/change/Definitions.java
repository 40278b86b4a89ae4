package dev.tacit.sql.change;

import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SqlState;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.TableLayout;
import dev.tacit.sql.Position;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.syntax.Definition;
import dev.tacit.sql.syntax.Syntax;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.jspecify.annotations.Nullable;

/** Checks a statement that defines a table or a view, and makes a {@link Change} of it. */
final class Definitions {
  private Definitions() {}

  static Change parse(String sql) {
    List<Definition> all = Parser.definition(sql);
    Definition last = all.get(all.size() - 1);
    Definition.Flags flags = last.whole();
    List<String> tables = all.stream().map(Definitions::table).toList();
    return switch (last.verb()) {
      case DROP_TABLE ->
          new Change.Drop(tables, Change.Kind.TABLE, last.conditional(), flags.cascade());
      case DROP_VIEW ->
          new Change.Drop(tables, Change.Kind.VIEW, last.conditional(), flags.cascade());
      case DROP_MATERIALIZED_VIEW ->
          new Change.Drop(
              tables, Change.Kind.MATERIALIZED_VIEW, last.conditional(), flags.cascade());
      case TRUNCATE -> new Change.Truncate(tables, flags.restarts(), flags.cascade());
      default ->
          all.size() == 1 && !flags.ifTableExists()
              ? part(last, flags)
              : new Change.Several(
                  all.stream().map(part -> part(part, flags)).toList(), flags.ifTableExists());
    };
  }

  private static String table(Definition written) {
    SqlIdentifier name = written.table();
    if (written.verb() == Definition.Verb.TRUST) {
      // A granted table is owner.table.
      return String.join(".", Syntax.withoutSchema(name).names);
    } else if (written.verb() != Definition.Verb.COMMENT_ON_COLUMN) {
      return RowSyntax.name(name, "a table");
    } else if (name.names.size() != 2) {
      throw expected(Parser.position(name), "table.column");
    }
    return name.names.get(0);
  }

  private static Change part(Definition written, Definition.Flags flags) {
    String table = table(written);
    Settings settings = Settings.of(written.settings());
    boolean conditional = written.conditional();
    List<String> names = written.names();
    String text = Objects.requireNonNullElse(written.text(), "");
    return switch (written.verb()) {
      case CREATE_TABLE ->
          new Change.Create(
              table,
              conditional,
              columns(written),
              written.constraints(),
              settings.depth,
              settings.security);
      case CREATE_TABLE_AS ->
          new Change.CreateAs(
              table,
              conditional,
              names,
              () -> Parsed.query(text, List.of()),
              flags.empty(),
              settings.depth,
              settings.security);
      case CREATE_MATERIALIZED_VIEW ->
          new Change.CreateView(table, conditional, text, settings.depth, settings.security);
      case CREATE_VIEW -> new Change.DefineView(table, conditional, names, text);
      case CREATE_INDEX ->
          new Alteration.AddConstraint(table, written.constraints().get(0), conditional, true);
      case ALTER -> new Alteration.Settings(table, settings.depth, settings.security);
      case ALTER_COLUMN -> ColumnOptions.alteration(table, written.columns().get(0));
      case ADD ->
          written.columns().isEmpty()
              ? new Alteration.AddConstraint(table, written.constraints().get(0), false, false)
              : new Alteration.AddColumn(
                  table, columns(written).get(0), written.constraints(), conditional);
      case DROP_COLUMN ->
          new Alteration.DropColumn(table, names.get(0), conditional, written.cascade());
      case DROP_CONSTRAINT ->
          new Alteration.DropConstraint(table, names.get(0), conditional, written.cascade());
      case RENAME_COLUMN -> new Alteration.RenameColumn(table, names.get(0), names.get(1));
      case RENAME_TABLE -> new Alteration.RenameTable(table, names.get(0));
      case COMMENT -> new Alteration.Comment(table, "", written.text());
      case COMMENT_ON_COLUMN ->
          new Alteration.Comment(table, written.table().names.get(1), written.text());
      case DROP_INDEX -> new Change.DropIndex(table, conditional, flags.cascade());
      case REFRESH -> new Change.Refresh(table);
      case TRUST -> new Change.Trust(table);
      case VACUUM -> new Change.Vacuum(table);
      case DROP_TABLE, DROP_VIEW, DROP_MATERIALIZED_VIEW, TRUNCATE ->
          throw new IllegalArgumentException("it is one change for all its tables");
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
                "Column " + column.name() + " is declared twice. Rename one of them.")
            .as(SqlState.DUPLICATE_COLUMN);
      }
    }
    return written.columns().stream().map(ColumnOptions::declaration).toList();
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
