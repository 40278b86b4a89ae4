package dev.tacit.sql.change;

import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.TableLayout;
import dev.tacit.sql.parse.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Parses CREATE, ALTER, DROP, REFRESH, TRUST and VACUUM. */
final class TableParser {
  private static final String LAYOUT = "layout";
  private static final String DEPTH = "depth";
  private static final String SECURITY = "security";

  private final Tokens tokens;
  private final ColumnParser columns;

  TableParser(Tokens tokens) {
    this.tokens = tokens;
    this.columns = new ColumnParser(tokens);
  }

  Change statement() {
    Change change =
        switch (tokens.next().toUpperCase(Locale.ROOT)) {
          case "CREATE" -> create();
          case "ALTER" -> alter();
          case "DROP" -> drop();
          case "REFRESH" -> refresh();
          case "TRUST" -> trust();
          default -> vacuum();
        };
    tokens.end();
    return change;
  }

  private Change trust() {
    tokens.take("TABLE");
    String name = tokens.name("a table");
    // A granted table is owner.table.
    return new Change.Trust(tokens.take(".") ? name + "." + tokens.name("a table") : name);
  }

  private Change create() {
    tokens.take("ENCRYPTED");
    if (tokens.take("MATERIALIZED", "VIEW")) {
      return createView();
    }
    tokens.expect("TABLE");
    boolean ifAbsent = tokens.take("IF", "NOT", "EXISTS");
    String table = tokens.name("a table");
    if (tokens.at("AS")) {
      throw tokens.error(
          ErrorCode.UNSUPPORTED,
          "CREATE TABLE AS is not supported. List the columns, then use INSERT or `tacit load`.");
    }
    tokens.expect("(");
    List<ColumnSpec> specs = new ArrayList<>();
    // Queries match names without regard to case, even quoted ones.
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    do {
      int offset = tokens.offset();
      ColumnSpec spec = columns.column();
      if (!names.add(spec.name())) {
        throw tokens.error(
            offset,
            ErrorCode.INVALID_QUERY,
            "Column " + spec.name() + " is declared twice. Rename one of them.");
      }
      specs.add(spec);
    } while (tokens.take(","));
    tokens.expect(")");
    Map<String, Integer> settings = tokens.take("WITH") ? settings() : Map.of();
    return new Change.Create(
        table, ifAbsent, List.copyOf(specs), settings.get(DEPTH), settings.get(SECURITY));
  }

  private Change createView() {
    boolean ifAbsent = tokens.take("IF", "NOT", "EXISTS");
    String view = tokens.name("a view");
    Map<String, Integer> settings = tokens.take("WITH") ? settings() : Map.of();
    tokens.expect("AS");
    return new Change.CreateView(
        view, ifAbsent, tokens.rest(), settings.get(DEPTH), settings.get(SECURITY));
  }

  private Change refresh() {
    tokens.expect("MATERIALIZED");
    tokens.expect("VIEW");
    return new Change.Refresh(tokens.name("a view"));
  }

  /** Takes TABLE or MATERIALIZED VIEW, and says whether it was the second. */
  private boolean view() {
    boolean view = tokens.take("MATERIALIZED", "VIEW");
    if (!view) {
      tokens.expect("TABLE");
    }
    return view;
  }

  private Change alter() {
    view();
    String table = tokens.name("a table");
    if (tokens.take("SET")) {
      Map<String, Integer> settings = settings();
      return new Change.AlterTable(table, settings.get(DEPTH), settings.get(SECURITY));
    }
    if (tokens.at("ADD", "DROP", "RENAME")) {
      throw tokens.error(
          ErrorCode.UNSUPPORTED,
          "ALTER TABLE cannot add, drop or rename. Make a new table, and load the rows into it.");
    }
    if (!tokens.take("ALTER")) {
      throw tokens.expected("SET or ALTER COLUMN");
    }
    tokens.take("COLUMN");
    String column = tokens.name("a column");
    if (tokens.take("SET", "ROLES")) {
      return new Change.AlterColumn(table, column, columns.roles(), null);
    }
    if (tokens.take("SET", "DOMAIN")) {
      return new Change.AlterColumn(table, column, null, tokens.name("a domain"));
    }
    throw tokens.expected("SET ROLES or SET DOMAIN");
  }

  private Change drop() {
    boolean view = view();
    boolean ifExists = tokens.take("IF", "EXISTS");
    return new Change.Drop(tokens.name("a table"), ifExists, view);
  }

  private Change vacuum() {
    tokens.take("FULL");
    return new Change.Vacuum(tokens.name("a table"));
  }

  /** A layout comes back as its depth. */
  private Map<String, Integer> settings() {
    Map<String, Integer> settings = new HashMap<>();
    Set<String> named = new HashSet<>();
    TableLayout layout = null;
    tokens.expect("(");
    do {
      if (!tokens.at(LAYOUT, DEPTH, SECURITY)) {
        throw tokens.expected(LAYOUT + ", " + DEPTH + " or " + SECURITY);
      }
      int offset = tokens.offset();
      String name = tokens.name("a setting");
      tokens.expect("=");
      if (!named.add(name)) {
        throw tokens.error(
            offset, ErrorCode.INVALID_QUERY, "The " + name + " is set twice. Set it once.");
      }
      if (!name.equals(LAYOUT)) {
        settings.put(name, tokens.wholeNumber());
      } else if (tokens.at("digits", "word", "'digits'", "'word'")) {
        layout = TableLayout.parse(tokens.next());
      } else {
        throw tokens.expected("digits or word");
      }
    } while (tokens.take(","));
    tokens.expect(")");
    Integer depth = TableRings.depth(layout, settings.get(DEPTH), settings.get(SECURITY));
    if (depth != null) {
      settings.put(DEPTH, depth);
    }
    if (layout == TableLayout.WORD) {
      settings.put(SECURITY, TableRings.DEFAULT_SECURITY);
    }
    return settings;
  }
}
